//! Chooses what to blame for a loss: a mate, a draw, forced material, or else the weightiest thing in which
//! the two lines differ.

use super::contrast::Contrast;
use super::idea::{Idea, Payoff};
use super::material;
use crate::coach::board::EXCHANGE;
use crate::coach::chances::Loss;
use crate::coach::evidence::{Branch, Lines};
use crate::coach::line::Step;

/// A longer mate teaches less than the material that is lost on the way to it.
const PLAIN_MATE: u32 = 5;
/// An advantage of more centipawns than this needs no explaining.
const WINNING: i32 = 450;
/// The weights, in centipawns, of the least that is ever blamed and of a fact that needs no excuse.
const SLIGHT: i32 = 140;
pub const SOLID: i32 = 220;

/// The opponent's idea after a move, and the mover's in its place. The board may show neither.
#[derive(Clone, Debug, Default)]
pub struct Cause {
    pub allowed: Option<Idea>,
    pub missed: Option<Idea>,
}

impl Cause {
    /// None if the move loses too little for a mark, and the board shows no mate either.
    pub fn find(played: Step, lines: &Lines<Branch>) -> Option<Self> {
        let (better, sequel) = (lines.better.as_ref()?, lines.sequel.as_ref()?);
        let allowed = Contrast::new(Some(played), sequel, lines.reply_threat.as_ref(), better.line.steps());
        let missed = Contrast::new(None, better, lines.better_threat.as_ref(), allowed.whole());
        let apart = |cause: Self| {
            let own = |idea: Option<Idea>, contrast| idea.and_then(|idea| idea.apart_from(contrast));
            Self::some(own(cause.allowed, &allowed), own(cause.missed, &missed))
        };
        let loss = Loss::between(better.evaluation, sequel.evaluation);
        let capped = |branch: &Branch| branch.evaluation.centipawns(played.side()).clamp(-WINNING, WINNING);
        let at_stake = capped(better) - capped(sequel);
        let is_long = |idea: &Idea| matches!(idea.payoff, Payoff::Mate(moves, _) if moves > PLAIN_MATE);
        let by_material = || material::forced(played, better, sequel, at_stake).and_then(apart);
        Some(match Self::mates(better, sequel).and_then(apart) {
            Some(mates) if mates.allowed.iter().chain(&mates.missed).all(is_long) => {
                by_material().unwrap_or(mates)
            }
            Some(mates) => mates,
            None if loss.mark().is_none() => return None,
            None => (Self::draws(played, better, sequel).and_then(apart).or_else(by_material))
                .unwrap_or_else(|| Self::weightiest([&allowed, &missed], loss, at_stake)),
        })
    }

    pub fn some(allowed: Option<Idea>, missed: Option<Idea>) -> Option<Self> {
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

    /// Nothing, if that is far too slight for the centipawns that are at stake.
    fn weightiest(contrasts: [&Contrast; 2], loss: Loss, at_stake: i32) -> Self {
        let [allowed, missed] = contrasts.map(|contrast| {
            let material = material::in_the_line(contrast, loss);
            contrast.ideas().into_iter().take(1).chain(material).max_by_key(Idea::weight)
        });
        let [lost, not_won] = [&allowed, &missed].map(|idea| idea.as_ref().map_or(0, Idea::weight));
        if lost.max(not_won) < SLIGHT.max(at_stake / 2) {
            return Self::default();
        }
        // The lesser of the two is told only where it is needed, and could stand alone.
        let is_needed = |lesser: i32, greater: i32| greater < at_stake && lesser >= SOLID;
        Self {
            allowed: allowed.filter(|_| lost >= not_won || is_needed(lost, not_won)),
            missed: missed.filter(|_| not_won > lost || is_needed(not_won, lost)),
        }
    }
}
