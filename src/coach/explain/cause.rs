//! Chooses what to blame for a loss: a mate, a draw, material, or else a positional fact.

use super::idea::{Idea, Payoff};
use super::trade;
use crate::chess::Position;
use crate::coach::board::{EXCHANGE, PAWN};
use crate::coach::chances::Loss;
use crate::coach::evidence::Branch;
use crate::coach::line::{Line, Step};

/// A longer mate teaches less than the material that is lost on the way to it.
const PLAIN_MATE: u32 = 5;
/// An advantage of more centipawns than this needs no explaining by material.
const WINNING: i32 = 450;

/// The opponent's idea after a move, and the mover's in its place. The board may show neither.
#[derive(Clone, Debug)]
pub struct Cause {
    pub allowed: Option<Idea>,
    pub missed: Option<Idea>,
}

impl Cause {
    /// None if the move loses too little for a mark, and the board shows no mate either.
    pub fn find(played: Step, better: &Branch, sequel: &Branch) -> Option<Self> {
        let loss = Loss::between(better.evaluation, sequel.evaluation);
        let is_long = |idea: &Idea| matches!(idea.payoff, Payoff::Mate(moves, _) if moves > PLAIN_MATE);
        let by_material = || Self::material(played, better, sequel);
        Some(match Self::mates(better, sequel) {
            Some(mates) if mates.allowed.iter().chain(&mates.missed).all(is_long) => {
                by_material().unwrap_or(mates)
            }
            Some(mates) => mates,
            None if loss.mark().is_none() => return None,
            None => (Self::draws(played, better, sequel).or_else(by_material))
                .unwrap_or_else(|| Self::features(&played.before, &better.line, &sequel.line, loss)),
        })
    }

    fn some(allowed: Option<Idea>, missed: Option<Idea>) -> Option<Self> {
        (allowed.is_some() || missed.is_some()).then_some(Self { allowed, missed })
    }

    fn mates(better: &Branch, sequel: &Branch) -> Option<Self> {
        let missed = Idea::mate(better);
        let allowed = Idea::mate(sequel).or_else(|| missed.as_ref().and_then(|_| Idea::draw(sequel)));
        Self::some(allowed, missed)
    }

    fn draws(played: Step, better: &Branch, sequel: &Branch) -> Option<Self> {
        let missed = Idea::draw(better);
        let instead = || missed.as_ref().and_then(|_| Idea::material(Some(played), &sequel.line, EXCHANGE));
        Self::some(Idea::draw(sequel).or_else(instead), missed)
    }

    /// Material that is lost, or not won, if it accounts for most of the loss.
    fn material(played: Step, better: &Branch, sequel: &Branch) -> Option<Self> {
        let (mover, best) = (played.side(), *better.line.steps().first()?);
        let capped = |branch: &Branch| branch.evaluation.centipawns(mover).clamp(-WINNING, WINNING);
        // The evaluation makes about half as much again of a piece as its nominal value.
        let accounts_for_loss = |material: i32| {
            let factor = if material >= EXCHANGE { 3 } else { 2 };
            material >= PAWN && factor * material >= capped(better) - capped(sequel)
        };
        let gain_of = |idea: &Option<Idea>| idea.as_ref().map_or(0, Idea::gain);

        // If both moves take the same piece, the count starts after that.
        let takes_same = played.is_capture() && best.captures_on(played.mv.victim_square());
        let unless_same = |step: Step| Some(step).filter(|_| !takes_same);
        // What is lost or won in both lines is not this move's doing.
        let lost_anyway = gain_of(&Idea::material(unless_same(best), &better.line.part(1..), PAWN));
        let as_played = played.gain() + trade::gain(&sequel.line.steps(), mover);
        let won_anyway = as_played.max(if takes_same { played.gain() } else { 0 });

        // A long line that wins far more than the search's own score admits is not the best defence.
        let loss = Loss::between(better.evaluation, sequel.evaluation);
        let is_credible = |idea: &Idea| idea.line.moves().len() <= 4 || idea.gain() <= 3 * loss.centipawns;
        // A capture may lose nothing on balance, and yet give back what could have been kept.
        let allowed = Idea::material(unless_same(played), &sequel.line, lost_anyway + PAWN)
            .or_else(|| Idea::regain(played, &sequel.line).filter(|idea| idea.gain() > lost_anyway))
            .filter(is_credible);
        let missed = Idea::material(None, &better.line, won_anyway + PAWN).filter(is_credible);
        let (lost, not_won) =
            ((gain_of(&allowed) - lost_anyway).max(0), (gain_of(&missed) - won_anyway).max(0));
        // A second reason is given only where it is needed, or too plain to pass over.
        let is_plain = |idea: &Idea| idea.line.moves().len() <= 3 && not_won >= EXCHANGE;
        let missed = missed.filter(|idea| is_plain(idea) || !accounts_for_loss(lost));
        let allowed = allowed.filter(|_| lost >= EXCHANGE || 2 * lost >= not_won || missed.is_none());
        Self::some(allowed, missed).filter(|_| accounts_for_loss(lost + not_won))
    }

    fn features(start: &Position, better: &Line, sequel: &Line, loss: Loss) -> Self {
        let allowed = Idea::feature(start, sequel, &better.end(), loss.centipawns);
        let missed =
            Idea::feature(start, better, &sequel.end(), loss.centipawns).filter(|_| allowed.is_none());
        Self { allowed, missed }
    }
}
