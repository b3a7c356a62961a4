//! Direct attacks: on a piece that hangs, on two at once, and on one that has nowhere to go.

use std::cmp::Reverse;

use super::{Motif, xray};
use crate::chess::PieceKind::{self, King, Pawn};
use crate::chess::{Move, Position, see_value};
use crate::coach::board::{
    self, EXCHANGE, PAWN, Placed, attacks_from, capture_of, captures_on, defenders, see,
};
use crate::coach::line::Step;

/// Why a piece can simply be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weakness {
    Undefended,
    CheaperAttacker(PieceKind),
    TooFewDefenders,
}

pub fn hanging(step: &Step) -> Option<Motif> {
    let square = step.mv.to();
    let victim = Placed::on(&step.before, square).filter(|_| step.is_capture())?;
    if see(&step.before, step.mv) < PAWN {
        return None;
    }
    let recapturers = board::attackers(&step.after, !step.side(), square);
    let weakness = if defenders(&step.before, square).is_empty() && recapturers.is_empty() {
        Weakness::Undefended
    } else if step.piece() != King && see_value(step.piece()) < victim.value() {
        Weakness::CheaperAttacker(step.piece())
    } else if captures_on(&step.after, square).next().is_some()
        || recapturers == step.after.king(!step.side()).into()
    {
        Weakness::TooFewDefenders
    } else {
        // The defenders are there, and it is a pin or a check that stops them.
        return None;
    };
    Some(Motif::Hanging(victim, weakness))
}

pub fn fork(steps: &[Step]) -> Option<Motif> {
    let (step, rest) = steps.split_first()?;
    let forker = Placed::on(&step.after, step.to())?;
    let mut targets: Vec<_> = targets(step).collect();
    let falls = |target: &Placed| match rest {
        // To take the forker is no way out, if that costs a piece that is worth more.
        [reply, next, ..] if reply.captures_on(forker.square) => {
            target.kind != Pawn && next.captures_on(forker.square) && next.gain() > forker.value()
        }
        _ => capture_of(target.square, rest).is_some_and(|capture| capture.mv.from() == forker.square),
    };
    targets.retain(|target| target.kind != Pawn || falls(target));
    targets.sort_by_key(|target| Reverse(target.kind));
    (targets.len() >= 2 && targets.iter().any(falls)).then_some(Motif::Fork(targets))
}

/// A fork of pieces by one that cannot simply be taken, whatever comes of it.
pub fn standing_fork(step: &Step) -> Option<Motif> {
    let mut targets = Vec::from_iter(targets(step).filter(|target| target.kind != Pawn));
    targets.sort_by_key(|target| Reverse(target.kind));
    let is_safe = captures_on(&step.after, step.to()).all(|mv| see(&step.after, mv) < 0);
    (targets.len() >= 2 && is_safe).then_some(Motif::Fork(targets))
}

/// The pieces that the moved one now threatens.
pub fn targets(step: &Step) -> impl Iterator<Item = Placed> {
    let (position, attacker) = (&step.after, Placed::on(&step.after, step.to()));
    let attacked = attacks_from(position, step.to()) & position.by_color(!step.side());
    Placed::all(position, attacked)
        .filter(move |target| attacker.is_some_and(|it| target.is_target_for(it, position)))
}

/// A threat of mate that material has to pay for.
pub fn mate_threat(steps: &[Step]) -> Option<Motif> {
    let [step, reply, _, ..] = steps else { return None };
    let square = board::mate_threat(&step.after).filter(|_| !reply.captures_on(step.to()))?;
    let lost = targets(step).find(|target| steps[2].captures_on(target.square) && target.square != square);
    Some(lost.map_or(Motif::MateThreat(square), |piece| Motif::DoubleThreat(piece, square)))
}

pub fn trap(steps: &[Step]) -> Option<Motif> {
    let (step, rest) = steps.split_first()?;
    trapped(step).find(|piece| capture_of(piece.square, rest).is_some()).map(Motif::Trap)
}

/// The pieces that a move attacks, and that have nowhere to go.
pub fn trapped(step: &Step) -> impl Iterator<Item = Placed> {
    let (position, side) = (&step.after, step.side());
    let pieces = position.by_color(!side) & !(position.by_kind(Pawn) | position.by_kind(King));
    Placed::all(position, pieces).filter(move |piece| {
        board::winnings_on(&step.before, piece.square) < EXCHANGE
            && !xray::pins(position, side).any(|pin| pin.front == *piece)
            && is_trapped(position, *piece)
    })
}

pub fn is_trapped(position: &Position, piece: Placed) -> bool {
    let flees = |mv: Move| mv.from() == piece.square && see(position, mv) > -PAWN;
    board::threat_on(position, piece.square) >= EXCHANGE && !position.legal_moves().into_iter().any(flees)
}
