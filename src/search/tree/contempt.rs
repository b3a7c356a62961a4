//! Contempt: in a game, the engine may count a draw as less than even, or as more.

use super::worker::Worker;
use crate::chess::Color;
use crate::search::{Request, Score};

impl Request {
    /// What a draw is worth to the side that moves at `ply`.
    pub(in crate::search) fn draw_score(&self, ply: usize) -> Score {
        Score::DRAW + if ply.is_multiple_of(2) { -self.settings.contempt } else { self.settings.contempt }
    }

    pub(in crate::search) fn contempt_for_white(&self) -> i32 {
        let plays_white = self.game.position().side_to_move() == Color::White;
        if plays_white { self.settings.contempt } else { -self.settings.contempt }
    }
}

impl Worker<'_> {
    pub fn draw_score(&self) -> Score {
        self.job.request.draw_score(self.stack.ply())
    }
}
