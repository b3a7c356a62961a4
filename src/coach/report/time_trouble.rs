//! How the player does when short of time.

use serde::Serialize;

use super::Played;
use super::results::Results;
use crate::coach::accuracy::Accuracy;

/// A player is in time trouble with less than this share of the time that the clock started with.
const SHORT: f64 = 0.15;

#[derive(Default, Serialize)]
pub struct TimeTrouble {
    pub games_with_clocks: usize,
    /// The games in which the player ran short.
    pub games: Results,
    /// The moves that were made then, and the others.
    pub short_of_time: Accuracy,
    pub with_time: Accuracy,
}

impl TimeTrouble {
    pub(super) fn add(&mut self, played: Played) {
        let (clocks, moves) = (played.review.game.clocks(), played.review.moves_of(played.side));
        let timed: Vec<_> = moves.filter_map(|(ply, it)| Some((clocks.after(ply)?, it))).collect();
        let Some(start) = clocks.start(played.side).filter(|_| !timed.is_empty()) else { return };
        let short = start.mul_f64(SHORT);
        self.games_with_clocks += 1;
        if timed.iter().any(|&(left, _)| left < short) {
            self.games.add(played);
        }
        for (left, verdict) in timed {
            if left < short { &mut self.short_of_time } else { &mut self.with_time }.add(verdict);
        }
    }
}
