//! Which moves come to a player's mind, and how much each appeals. Both are drawn from the policy.

use super::level::SkillLevel;
use crate::chess::{Game, Move};
use crate::policy::{Policy, Situation};

/// What is left of a move's probability if it repeats a position. The policy sees too little of the game to tell.
const REPETITION: f64 = 0.1;

/// A move at the root, before any search.
#[derive(Clone, Copy)]
pub struct Noticed {
    pub mv: Move,
    /// Its probability, with noise.
    pub appeal: f64,
}

/// Those of the allowed moves that are noticed, the most appealing first. There is at least one.
pub fn notice(game: &Game, allowed: &[Move], level: &SkillLevel, rng: &mut fastrand::Rng) -> Vec<Noticed> {
    let mut exponential = || -rng.f64().max(f64::MIN_POSITIVE).ln();
    let mut moves = Vec::new();
    for (mv, prior) in Policy::shipped().priors(&Situation::of(game), level.elo) {
        let next = game.position().after(mv);
        let repeats = !level.is_novice() && game.repeatable_keys().contains(&next.key());
        let prior = f64::from(prior.max(f32::MIN_POSITIVE)) * if repeats { REPETITION } else { 1.0 };
        // With this noise, the greatest appeal is a sample of the policy at the level's temperature.
        let appeal = prior / exponential().powf(level.temperature);
        let is_noticed =
            exponential() < prior * level.samples || (level.is_schooled() && next.is_checkmate());
        moves.extend(allowed.contains(&mv).then_some((Noticed { mv, appeal }, is_noticed)));
    }
    moves.sort_by(|a, b| b.0.appeal.total_cmp(&a.0.appeal));
    moves[0].1 = true;
    moves.into_iter().filter_map(|(candidate, is_noticed)| is_noticed.then_some(candidate)).collect()
}
