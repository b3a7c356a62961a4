//! How the player does when short of time.

use serde::{Deserialize, Serialize};

use super::results::Results;
use super::summary::Summary;
use crate::chess::Color;
use crate::coach::accuracy::{Accuracy, Sums};
use crate::coach::review::Review;

/// A player is in time trouble with less than this share of the time that the clock started with.
const SHORT: f64 = 0.15;

/// How a player does when short of time.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TimeTrouble {
    /// The games that have clock times.
    pub games_with_clocks: usize,
    /// The games in which the player ran short.
    pub games: Results,
    /// The moves that were made then.
    pub short_of_time: Accuracy,
    /// The other moves.
    pub with_time: Accuracy,
}

/// The same of one game.
#[derive(Serialize, Deserialize)]
pub(super) struct ClockUse {
    /// The first ply that left the player short.
    pub short_from: Option<usize>,
    short_of_time: Sums,
    with_time: Sums,
}

impl ClockUse {
    pub fn of(review: &Review, side: Color) -> Option<Self> {
        let (clocks, moves) = (review.game.clocks(), review.moves_of(side));
        let timed: Vec<_> = moves.filter_map(|(ply, it)| Some((ply, clocks.after(ply)?, it))).collect();
        let short = clocks.start(side).filter(|_| !timed.is_empty())?.mul_f64(SHORT);
        let (mut short_of_time, mut with_time) = (Accuracy::default(), Accuracy::default());
        for &(_, left, verdict) in &timed {
            if left < short { &mut short_of_time } else { &mut with_time }.add(verdict);
        }
        let short_from = timed.iter().find(|(_, left, _)| *left < short).map(|&(ply, ..)| ply);
        Some(Self { short_from, short_of_time: short_of_time.sums(), with_time: with_time.sums() })
    }
}

impl TimeTrouble {
    pub(super) fn add(&mut self, summary: &Summary) {
        let Some(clock) = &summary.clock else { return };
        self.games_with_clocks += 1;
        if clock.short_from.is_some() {
            self.games.add(summary);
        }
        self.short_of_time.add_sums(clock.short_of_time);
        self.with_time.add_sums(clock.with_time);
    }
}
