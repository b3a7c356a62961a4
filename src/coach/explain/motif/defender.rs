//! Motifs against a defender, which is taken, or made to leave its post.

use super::{Duty, Motif};
use crate::chess::PieceKind::King;
use crate::chess::Square;
use crate::coach::board::{PAWN, Placed, attacks_from, winnings_on};
use crate::coach::line::Step;

/// The blow on the next move, if it would not have worked at once and the defender had to do with that.
fn duty(steps: &[Step], defender: Placed) -> Option<Duty> {
    let [step, reply, blow, ..] = steps else { return None };
    let square: Square = blow.mv.to();
    let was_guarded = attacks_from(&step.before, defender.square).contains(square);
    if !was_guarded || square == step.to() || square == reply.to() {
        return None;
    }
    if blow.after.is_checkmate() {
        return (defender.kind != King).then_some(Duty::MatingSquare(square));
    }
    let wins_now = winnings_on(&blow.before, square) >= winnings_on(&step.before, square) + PAWN;
    Placed::on(&step.before, square).filter(|_| blow.is_capture() && wins_now).map(Duty::Piece)
}

pub fn removal(steps: &[Step]) -> Option<Motif> {
    let [step, reply, ..] = steps else { return None };
    let is_exchange = step.is_capture() && reply.captures_on(step.to());
    let defender = Placed::on(&step.before, step.to()).filter(|_| is_exchange)?;
    Some(Motif::RemovedDefender { defender, guarded: duty(steps, defender)? })
}

pub fn deflection(steps: &[Step]) -> Option<Motif> {
    let [step, reply, blow, ..] = steps else { return None };
    let defender = Placed::on(&step.after, reply.mv.from())?;
    let guarded = duty(steps, defender)?;
    let takes = reply.captures_on(step.to());
    let is_driven = attacks_from(&step.after, step.to()).contains(defender.square);
    if attacks_from(&blow.after, reply.to()).contains(blow.mv.to())
        || !(takes || is_driven || step.is_check())
    {
        return None;
    }
    Some(if takes && step.is_capture() {
        Motif::Overload { defender, guarded }
    } else {
        Motif::Deflection { defender, guarded }
    })
}
