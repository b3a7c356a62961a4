//! The results and the accuracy of some games.

use serde::Serialize;

use super::summary::Summary;
use crate::coach::accuracy::Accuracy;

/// The results and the accuracy of some of a player's games.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Results {
    /// With those that have no result.
    pub games: usize,
    /// The games won.
    pub wins: usize,
    /// The games drawn.
    pub draws: usize,
    /// The games lost.
    pub losses: usize,
    /// Of all the player's moves in them.
    #[serde(flatten)]
    pub accuracy: Accuracy,
}

impl Results {
    pub(super) fn add(&mut self, summary: &Summary) {
        self.games += 1;
        match summary.half_points {
            Some(0) => self.losses += 1,
            Some(1) => self.draws += 1,
            Some(_) => self.wins += 1,
            None => {}
        }
        summary.phases.into_iter().for_each(|sums| self.accuracy.add_sums(sums));
    }

    /// The percentage of the points, if any game has a result.
    pub fn score(&self) -> Option<f64> {
        let finished = self.wins + self.draws + self.losses;
        (finished > 0).then(|| 50.0 * (2 * self.wins + self.draws) as f64 / finished as f64)
    }
}
