//! How the player does when short of time.

use serde::Serialize;

use super::Played;
use super::record::Record;
use crate::coach::accuracy::Accuracy;
use crate::coach::tags;

/// A player is in time trouble with less than this share of the time that the clock started with.
const SHORT: f64 = 0.15;

#[derive(Default, Serialize)]
pub struct TimeTrouble {
    pub games_with_clocks: usize,
    /// The games in which the player ran short.
    pub games: Record,
    /// The moves that were made then, and the others.
    pub short_of_time: Accuracy,
    pub with_time: Accuracy,
}

impl TimeTrouble {
    pub(super) fn add(&mut self, played: Played) {
        let (game, moves) = (&played.review.game, played.review.moves_of(played.side));
        let timed = moves.filter_map(|(ply, it)| Some((tags::clock(&game.main_line.plies[ply])?, it)));
        let timed: Vec<_> = timed.collect();
        let Some(&(first, _)) = timed.first() else { return };
        let short = SHORT * tags::time_control(game).map_or(first, |control| control.base);
        self.games_with_clocks += 1;
        if timed.iter().any(|&(left, _)| left < short) {
            self.games.add(played);
        }
        for (left, judgement) in timed {
            if left < short { &mut self.short_of_time } else { &mut self.with_time }.add(judgement);
        }
    }
}
