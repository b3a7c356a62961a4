//! The results and the accuracy of some games.

use serde::Serialize;

use super::Played;
use crate::coach::accuracy::Accuracy;
use crate::notation::pgn::GameResult;

#[derive(Default, Serialize)]
pub struct Results {
    /// With those that have no result.
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    #[serde(flatten)]
    pub accuracy: Accuracy,
}

impl Results {
    pub(super) fn add(&mut self, Played { review, side, .. }: Played) {
        self.games += 1;
        match review.game.result {
            GameResult::Win(winner) if winner == side => self.wins += 1,
            GameResult::Win(_) => self.losses += 1,
            GameResult::Draw => self.draws += 1,
            GameResult::Unknown => {}
        }
        review.moves_of(side).for_each(|(_, verdict)| self.accuracy.add(verdict));
    }

    /// The percentage of the points, if any game has a result.
    pub fn score(&self) -> Option<f64> {
        let finished = self.wins + self.draws + self.losses;
        (finished > 0).then(|| 50.0 * (2 * self.wins + self.draws) as f64 / finished as f64)
    }
}
