//! How a move deals with an idea of the opponent's.

use super::idea::Idea;
use super::material::takes_same;
use super::trade::gain;
use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Position, Square, attacks};
use crate::coach::board::{self, PAWN, Placed};
use crate::coach::line::{Step, rest_after};
use crate::coach::reason::{Fact, ReasonKind};

/// What the first of some steps does against an idea that the rest avoid. `error` would have allowed it.
pub fn against(steps: &[Step], idea: &Idea, error: Option<&Step>) -> Option<Fact> {
    let (step, blows) = (steps.first()?, idea.line.steps());
    let is_avoided = steps.get(1).zip(blows.first()).is_none_or(|(reply, blow)| reply.mv != blow.mv);
    (of_mate(step)
        .or_else(|| capture(step, &blows).filter(|_| !error.is_some_and(|it| takes_same(it, step)))))
    .or_else(|| flight(steps, &blows, error))
    .or_else(|| shelter(steps, idea))
    .or_else(|| {
        let blow = blows.first()?;
        let in_vain = error.and_then(|error| obstacle(error, blow, true)).map(|fact| fact.words);
        obstacle(step, blow, is_avoided).filter(|fact| Some(&fact.words) != in_vain.as_ref())
    })
}

fn defence(words: String) -> Fact {
    Fact::new(ReasonKind::Defence, words)
}

/// It takes one of the pieces that would strike.
fn capture(step: &Step, blows: &[Step]) -> Option<Fact> {
    let is_taken = |blow: &Step| step.captures_on(blow.mv.from()) && step.victim() == Some(blow.piece());
    let strikes = blows.iter().step_by(2).any(is_taken);
    let striker = Placed::on(&step.before, step.to()).filter(|_| strikes)?;
    let verb = match board::see(&step.before, step.mv) {
        ..0 => "eliminates",
        0 => "exchanges off",
        _ => "takes",
    };
    Some(defence(format!("{verb} {striker}")).on([striker.square]))
}

/// It moves the piece that would be lost.
fn flight(steps: &[Step], blows: &[Step], error: Option<&Step>) -> Option<Fact> {
    let (step, soon) = (steps.first()?, &steps[..rest_after(steps, 3)]);
    let home = board::follow(step.mv.from(), error.map_or(&[], std::slice::from_ref))?;
    let is_prize = board::capture_of(home, blows).is_some_and(|it| board::see(&it.before, it.mv) >= PAWN);
    // A piece that only the error puts in danger needs no saving.
    let is_in_danger = home == step.mv.from() || board::threat_on(&step.before, step.mv.from()) >= PAWN;
    let is_safe = board::winnings_on(&step.after, step.to()) == 0
        && (board::follow(step.mv.from(), soon).is_some() || gain(soon, step.side()) >= 0);
    (is_prize && is_in_danger && is_safe)
        .then(|| defence(format!("takes the {} out of danger", step.piece())).on([step.to()]))
}

/// It moves the king away from a check or a pin.
fn shelter(steps: &[Step], idea: &Idea) -> Option<Fact> {
    let step = steps.first().filter(|step| step.piece() == King && !step.is_capture())?;
    let is_pinned = idea.motifs.iter().any(|(_, motif)| motif.pins_to_king());
    let is_checked = |steps: &[Step]| steps.iter().step_by(2).take(2).any(Step::is_check);
    let fact = defence("takes the king to a safer square".into()).on([step.after.king(step.side())]);
    ((is_pinned || is_checked(&idea.line.steps())) && !is_checked(&steps[1..])).then_some(fact)
}

/// It stands in the way of the first blow, or guards its square.
fn obstacle(step: &Step, blow: &Step, is_avoided: bool) -> Option<Fact> {
    let (before, from, to) = (&step.before, blow.mv.from(), blow.mv.to());
    let has_left = board::follow(to, &[*step]) != Some(to) && before.by_color(step.side()).contains(to);
    if before.piece_on(to) != blow.before.piece_on(to) || has_left {
        return None;
    }
    let is_cut_off = |piece: &Placed| {
        let path = attacks::between(piece.square, to);
        path.contains(step.to()) && (path & before.occupied()).is_empty()
    };
    // The striker itself, or a piece that backs it up.
    let backers = board::attackers(before, !step.side(), to) | from;
    if let Some(piece) = Placed::all(before, backers).find(is_cut_off) {
        return Some(defence(format!("blocks the {}'s path to {to}", piece.kind)).on([step.to()]));
    }
    // The striker no longer shields the square once it has moved.
    let guards = |it: &Position| it.attackers_to(to, it.occupied() ^ from) & it.by_color(step.side());
    let is_stronger =
        guards(&step.after).count() > guards(before).count() && (is_avoided || blow.is_capture());
    let guard = (guards(&step.after) & !guards(before)).first().filter(|_| is_stronger)?;
    let piece = Placed::on(before, to).filter(|piece| piece.kind != Pawn);
    let target = piece.map_or(to.to_string(), |piece| piece.to_string());
    Some(defence(format!("guards {target}")).aiming(guard, [to]))
}

/// What a move does against the threats that stand on the board for all to see, the greatest first.
pub fn plain(step: &Step) -> impl Iterator<Item = Fact> + use<> {
    let Step { before, after, .. } = step;
    let now = |square: Square| if square == step.mv.from() { step.to() } else { square };
    let is_saved = |piece: &Placed| {
        board::threat_on(before, piece.square) >= PAWN && board::winnings_on(after, now(piece.square)) == 0
    };
    // A check puts every threat off, and parries none.
    let pieces = if step.is_check() { step.mv.from().into() } else { before.by_color(step.side()) };
    let mut saved = Vec::from_iter(Placed::all(before, pieces & !before.by_kind(King)).filter(is_saved));
    saved.sort_by_key(|piece| -piece.value());
    let meets = |piece: Placed| defence(format!("meets the threat to {piece}")).on([piece.square]);
    of_mate(step).into_iter().chain(saved.into_iter().map(meets))
}

fn of_mate(step: &Step) -> Option<Fact> {
    let (square, after) = (board::mate_threat(&step.before)?, &step.after);
    let is_parried =
        !step.is_check() && after.legal_moves().iter().all(|&mv| !after.after(mv).is_checkmate());
    is_parried.then(|| defence(format!("stops the threat of mate on {square}")).on([square]))
}
