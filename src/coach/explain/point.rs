//! Why a move is good.

use super::idea::{Idea, Payoff};
use crate::chess::Outcome;
use crate::chess::PieceKind::{Bishop, King, Knight};
use crate::coach::board::{self, PAWN, Placed};
use crate::coach::evidence::{Branch, Findings, Merit};
use crate::coach::line::Step;
use crate::coach::opening::Phase;
use crate::coach::reason::{Explanation, Fact, ReasonKind, Role};
use crate::coach::turn::Turn;

/// On a move that is no error. It is empty unless there are lines to go by.
pub fn appraisal(turn: &Turn, findings: &Findings) -> Explanation {
    let mut said = Explanation::default();
    let (Some(mv), lines) = (turn.played, &findings.lines) else { return said };
    match (findings.merit, turn.position().mover(mv).kind()) {
        (Some(Merit::OnlyMove), _) => said.say("The only good move."),
        (Some(Merit::Sacrifice), kind) => said.say(format!("A sound sacrifice of the {kind}.")),
        (None, _) => {}
    }
    if let Some(mate) = lines.sequel.as_ref().and_then(Idea::mate) {
        said.say("No move saves the game.");
        said.append(mate.explain(Role::Allowed));
    } else if let Some(own) = findings.own_line(turn) {
        match point(&own) {
            Some(idea) => said.append(idea.explain(Role::Played)),
            None => said.say(format!("The line goes on {}.", own.line.gist())),
        }
    }
    if let Some(rule @ (Outcome::Repetition | Outcome::FiftyMoves)) = turn.draw()
        && !turn.is_last
        && turn.game.outcome().is_none()
    {
        said.say(format!("Nobody claims the {}, and the game goes on.", rule.to_string().to_lowercase()));
    }
    said
}

fn point(best: &Branch) -> Option<Idea> {
    let (line, start) = (&best.line, best.line.start());
    let step = *line.steps().first()?;
    let at_once = |fact| Idea { line: line.part(..1), motifs: Vec::new(), payoff: Payoff::Feature(fact) };
    (Idea::mate(best).or_else(|| Idea::draw(best)))
        .or_else(|| Idea::material(None, line, PAWN))
        .or_else(|| defence(&step).map(at_once))
        .or_else(|| Idea::feature(start, line, start, 0))
        .or_else(|| development(&step).map(at_once))
}

/// The threat that a move parries.
fn defence(step: &Step) -> Option<Fact> {
    let Step { before, after, .. } = step;
    if let Some(square) = board::mate_threat(before) {
        let is_parried =
            !step.is_check() && after.legal_moves().iter().all(|&mv| !after.after(mv).is_checkmate());
        return is_parried.then(|| {
            Fact::new(ReasonKind::Defence, format!("stops the threat of mate on {square}")).on([square])
        });
    }
    let is_saved = |piece: &Placed| {
        let square = if piece.square == step.mv.from() { step.to() } else { piece.square };
        board::threat_on(before, piece.square) >= PAWN && board::winnings_on(after, square) == 0
    };
    // A check puts every threat off, and parries none.
    let pieces = if step.is_check() { step.mv.from().into() } else { before.by_color(step.side()) };
    let pieces = pieces & !before.by_kind(King);
    Placed::all(before, pieces).filter(is_saved).max_by_key(|piece| piece.value()).map(|piece| {
        Fact::new(ReasonKind::Defence, format!("meets the threat to {piece}")).on([piece.square])
    })
}

fn development(step: &Step) -> Option<Fact> {
    let leaves_home =
        step.mv.from().relative_to(step.side()).rank() == 0 && matches!(step.piece(), Knight | Bishop);
    let develops = leaves_home && step.is_quiet() && Phase::of(&step.before) == Phase::Opening;
    let castles =
        Fact::new(ReasonKind::Castling, "takes the king out of the centre and brings a rook into play");
    let development = Fact::new(ReasonKind::Development, format!("develops the {}", step.piece()));
    step.mv.is_castling().then_some(castles).or(develops.then_some(development))
}
