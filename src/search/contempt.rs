//! Contempt: in a game, the engine may count a draw as less than even, or as more.

use super::worker::Worker;
use super::{Request, Score};
use crate::chess::Color;

impl Request {
    /// What a draw is worth to the side that moves at `ply`.
    pub(super) fn draw_score(&self, ply: usize) -> Score {
        Score::DRAW + if ply.is_multiple_of(2) { -self.settings.contempt } else { self.settings.contempt }
    }

    pub(super) fn contempt_for_white(&self) -> i32 {
        let plays_white = self.game.position().side_to_move() == Color::White;
        if plays_white { self.settings.contempt } else { -self.settings.contempt }
    }
}

impl Worker<'_> {
    pub fn draw_score(&self) -> Score {
        self.job.request.draw_score(self.path.ply())
    }
}
