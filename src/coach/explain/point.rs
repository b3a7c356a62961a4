//! Why a move is good.

use super::contrast::Contrast;
use super::idea::{Idea, Payoff};
use super::motif::{self, Motif};
use super::{activity, defence, initiative};
use crate::chess::PieceKind::{Bishop, King, Pawn, Rook};
use crate::coach::board::{self, PAWN, Placed, attacks_from};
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
            Some(idea) if turn.is_recapture(&idea.line, idea.gain()) => said.append(Explanation {
                text: format!("{} takes back.", idea.line),
                ..idea.explain(Role::Played)
            }),
            Some(idea) => said.append(idea.explain(Role::Played)),
            None => said.say(format!("The line goes on {}.", own.line.gist())),
        }
        if let Some(better) = lines.better.as_ref().filter(|_| !is_best) {
            said.say(format!("The engine prefers {}.", better.line.part(..1)));
        }
    }
    said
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
        let mut rivals =
            error.into_iter().flat_map(|it| at_sight(it).chain(defence::plain(it)).chain(capture(it)));
        !is_attack && rivals.all(|other| other.words != fact.words)
    };
    let at_once = |fact: Option<Fact>| fact.filter(is_own).map(|fact| contrast.shows(fact, 1));
    let is_short = |idea: &Idea| {
        matches!(&idea.payoff, Payoff::Feature(fact) if is_own(fact)) && idea.line.moves().len() <= 2
    };
    at_once(capture(step).filter(|_| !contrast.is_taken(0)))
        .or_else(|| at_once(danger.and_then(|danger| defence::against(&contrast.steps, danger, error))))
        .or_else(|| at_once(defence::plain(step).filter(|_| danger.is_some() || error.is_none())))
        .or_else(|| contrast.ideas().into_iter().find(is_short))
        .or_else(|| at_once(defence::plain(step)))
        .or_else(|| at_once(at_sight(step).find(is_own).filter(|_| board::see(&step.before, step.mv) >= 0)))
}

fn capture(step: &Step) -> Option<Fact> {
    let Motif::Hanging(piece, _) = motif::hanging(step)? else { return None };
    Some(Fact::new(ReasonKind::Material, format!("takes {piece}")).on([piece.square]))
}

/// The small things that a move does, for when it does nothing greater.
fn at_sight(step: &Step) -> impl Iterator<Item = Fact> {
    let (Step { before, after, .. }, kind, to) = (step, step.piece(), step.to());
    let newly_reached = attacks_from(after, to) & !attacks_from(before, step.mv.from());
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
    let friends = after.by_color(step.side()) ^ to;
    let victim = Placed::on(before, to).filter(|_| step.is_capture() && board::see(before, step.mv) == 0);
    let is_passed = kind == Pawn && after.passed_pawns(step.side()).contains(to);
    let ward = Placed::all(after, newly_reached & friends).find(is_under_fire);
    let freed = Placed::all(after, friends).find(is_freed);
    let widens = !matches!(kind, Pawn | King) && activity::widening(step) > 1;
    let facts = [
        victim.map(|victim| (ReasonKind::Exchange, format!("exchanges off {victim}"), to)),
        initiative::attacked(step).first().map(|it| (ReasonKind::Threat, format!("attacks {it}"), it.square)),
        offered.map(|square| (ReasonKind::Exchange, format!("offers an exchange of {kind}s"), square)),
        is_passed.then(|| (ReasonKind::PassedPawn, "advances the passed pawn".into(), to)),
        ward.map(|ward| (ReasonKind::Defence, format!("supports {ward}"), ward.square)),
        freed.map(|freed| (ReasonKind::Activity, format!("opens a line for {freed}"), freed.square)),
        widens.then(|| (ReasonKind::Activity, format!("gives the {kind} more scope"), to)),
    ];
    facts.into_iter().flatten().map(|(kind, words, square)| Fact::new(kind, words).on([square]))
}
