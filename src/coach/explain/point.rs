//! Why a move is good.

use super::contrast::Contrast;
use super::idea::{Idea, Payoff};
use super::material::takes_same;
use super::motif::{self, Motif};
use super::{activity, defence, initiative};
use crate::chess::Bitboard;
use crate::chess::PieceKind::{Bishop, King, Pawn, Queen, Rook};
use crate::coach::board::{self, EXCHANGE, PAWN, Placed, attacks_from};
use crate::coach::chances::Loss;
use crate::coach::evidence::{Branch, Findings, Merit};
use crate::coach::line::Step;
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
        let is_best = findings.best == turn.played;
        let threat = if is_best { &lines.better_threat } else { &lines.played_threat };
        let danger = lines.threat.as_ref().and_then(|threat| Idea::threat(threat, own.evaluation));
        let contrast = Contrast::new(None, &own, threat.as_ref(), Vec::new());
        match achievement(&own).or_else(|| point(&contrast, danger.as_ref(), None)) {
            Some(idea) if turn.is_recapture(&idea.line, idea.gain()) => {
                said.append(Explanation { text: "It takes back.".into(), ..idea.explain(Role::Played) });
            }
            Some(idea) => {
                said.append(idea.explain(Role::Played));
                said.append(danger.and_then(|danger| parried(&contrast, &idea, &danger)).unwrap_or_default());
            }
            None => said.say(format!("The line goes on {}.", own.line.gist())),
        }
        let is_behind = Loss::between(findings.before, findings.after).centipawns > 0;
        if let Some(better) = lines.better.as_ref().filter(|_| !is_best && is_behind) {
            said.say(format!("The engine prefers {}.", better.line.part(..1)));
        }
    }
    said
}

/// The threat that a move is played against, if its point is a defence that does not name one.
fn parried(contrast: &Contrast, point: &Idea, danger: &Idea) -> Option<Explanation> {
    let Payoff::Feature(fact) = &point.payoff else { return None };
    let defence = defence::against(&contrast.steps, danger, None)?;
    let is_named = defence::plain(&contrast.steps[0]).any(|plain| plain.words == fact.words);
    (defence.words == fact.words && !is_named).then(|| Explanation {
        text: format!("That meets the threat of {}.", danger.line.part(..1)),
        reasons: danger.reasons(Role::Threat),
    })
}

fn achievement(branch: &Branch) -> Option<Idea> {
    Idea::mate(branch).or_else(|| Idea::draw(branch)).or_else(|| Idea::material(None, &branch.line, PAWN))
}

/// What the first move of a line does, in a clause. There may be a `danger`, and an `error` that allows it.
pub fn point(contrast: &Contrast, danger: Option<&Idea>, error: Option<&Step>) -> Option<Idea> {
    let step = contrast.steps.first()?;
    // What the error does as well is no reason to prefer this move.
    let is_own = |fact: &Fact| {
        let is_attack = fact.kind == ReasonKind::Threat && contrast.reaches_anyway(&fact.squares);
        let mut rivals = error.into_iter().flat_map(|it| at_sight(it).chain(defence::plain(it)));
        !is_attack && rivals.all(|other| other.words != fact.words)
    };
    // Beside a mate, a draw or a lost piece, nobody cares about a pawn or a little scope.
    let is_mate = danger.is_some_and(|danger| matches!(danger.payoff, Payoff::Mate(..)));
    let is_grave = danger.is_some_and(|danger| match &danger.payoff {
        Payoff::Material(trade) => trade.gain >= EXCHANGE,
        Payoff::Feature(_) => false,
        Payoff::Mate(..) | Payoff::Perpetual | Payoff::Draw(_) => true,
    });
    let is_apt = |fact: &Fact| {
        let is_on_pawns = fact.squares.iter().all(|&it| step.before.by_kind(Pawn).contains(it));
        let is_trifle = match fact.kind {
            ReasonKind::Defence | ReasonKind::Threat | ReasonKind::PawnBreak => is_on_pawns,
            ReasonKind::Activity => fact.weight == 0,
            _ => false,
        };
        is_own(fact) && !(is_grave && is_trifle)
    };
    let at_once = |fact: Option<Fact>| fact.filter(is_apt).map(|fact| contrast.shows(fact, 1));
    let is_short = |idea: &Idea| {
        matches!(&idea.payoff, Payoff::Feature(fact) if is_apt(fact)) && idea.line.moves().len() <= 2
    };
    let defence = danger.and_then(|danger| defence::against(&contrast.steps, danger, error));
    let defence = defence.filter(is_own).map(|fact| contrast.shows(fact, 1));
    let is_won = !contrast.is_taken(0) && !error.is_some_and(|error| takes_same(error, step));
    let prize = at_once(capture(step).filter(|_| is_won));
    if is_mate {
        return defence.or(prize);
    }
    // Nobody captures or checks for the sake of scope, or to offer an exchange.
    let is_worth_saying = |fact: &Fact| {
        let is_offer = fact.kind == ReasonKind::Exchange && fact.squares != [step.to()];
        let is_mild = is_offer || fact.kind == ReasonKind::Activity;
        is_apt(fact)
            && board::see(&step.before, step.mv) >= 0
            && !(is_mild && (step.is_capture() || step.is_check()))
    };
    (prize.or(defence))
        .or_else(|| at_once(defence::plain(step).next().filter(|_| danger.is_some() || error.is_none())))
        .or_else(|| contrast.ideas().into_iter().find(is_short))
        .or_else(|| at_once(defence::plain(step).next()))
        .or_else(|| at_once(at_sight(step).find(is_worth_saying)))
}

fn capture(step: &Step) -> Option<Fact> {
    let Motif::Hanging(piece, _) = motif::hanging(step)? else { return None };
    Some(Fact::new(ReasonKind::Material, format!("takes {piece}")).on([piece.square]))
}

/// The small things that a move does, for when it does nothing greater.
fn at_sight(step: &Step) -> impl Iterator<Item = Fact> {
    let (Step { before, after, .. }, kind, to) = (step, step.piece(), step.to());
    let is_under_fire = |piece: &Placed| {
        let attackers = board::attackers(before, !step.side(), piece.square).count();
        let [guards, now] = [before, after].map(|it| board::defenders(it, piece.square).count());
        piece.kind != King && attackers >= guards.max(1) && now > guards
    };
    let is_freed = |piece: &Placed| {
        matches!(piece.kind, Bishop | Rook)
            && activity::scope(after, piece.square) >= activity::scope(before, piece.square) + 3
    };
    let offered = (attacks_from(after, to) & after.pieces(!step.side(), kind))
        .first()
        .filter(|_| !matches!(kind, Pawn | King));
    let friends = after.by_color(step.side()) & before.by_color(step.side()) & !Bitboard::of(to);
    let victim = Placed::on(before, to).filter(|_| step.is_capture() && board::see(before, step.mv) == 0);
    let is_passed = kind == Pawn && after.passed_pawns(step.side()).contains(to);
    let wards = Placed::all(after, friends).filter(is_under_fire);
    let freed = Placed::all(after, friends).filter(is_freed);
    let widens = !matches!(kind, Pawn | Queen | King) && activity::widening(step) > 1;
    let attacked = initiative::attacked(step).into_iter();
    let facts = (victim.map(|it| (ReasonKind::Exchange, format!("exchanges off {it}"), to)).into_iter())
        .chain(attacked.map(|it| (ReasonKind::Threat, format!("attacks {it}"), it.square)))
        .chain(offered.map(|square| (ReasonKind::Exchange, format!("offers an exchange of {kind}s"), square)))
        .chain(is_passed.then(|| (ReasonKind::PassedPawn, "advances the passed pawn".into(), to)))
        .chain(wards.map(|it| (ReasonKind::Defence, format!("supports {it}"), it.square)))
        .chain(
            activity::develops(step).then(|| (ReasonKind::Development, format!("develops the {kind}"), to)),
        )
        .chain(freed.map(|it| (ReasonKind::Activity, format!("opens a line for {it}"), it.square)))
        .chain(widens.then(|| (ReasonKind::Activity, format!("gives the {kind} more scope"), to)));
    Vec::from_iter(facts.map(|(kind, words, square)| Fact::new(kind, words).on([square]))).into_iter()
}
