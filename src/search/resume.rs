//! Taking up a saved analysis where it stopped, instead of deepening from the start.

use super::report::Reporter;
use super::{Bound, Score};
use crate::chess::{Game, Move};
use crate::search::tree::deepening::RootMove;
use crate::search::tree::worker::Worker;
use crate::search::tt::{Entry, Origin};

impl Worker<'_> {
    /// Leaves the best line in the table as it was last reported, in case the analysis is saved.
    pub fn leave_bookmark(&self, moves: &[RootMove]) {
        let position = self.job.request.game.position();
        let entry = self.probe(position);
        if let Some(best) = moves.first().filter(|best| best.depth > 0 && entry.result.is_some())
            && self.reports
            && self.analyses_all_moves()
        {
            let result = Some((best.score, best.bound));
            self.store(position, Entry { mv: Some(best.mv), result, depth: best.depth, ..entry });
        }
    }

    /// Gives the first root move the result that a loaded table holds for the root. Returns the last
    /// iteration that need not be repeated: 0 if there is no such result.
    pub fn resume(&mut self, moves: &mut [RootMove], last_depth: i32, reporter: &mut Reporter) -> i32 {
        let request = &self.job.request;
        let may_be_from_file = match self.tt.origin() {
            Origin::FreshFile => request.game.position().in_check(),
            origin => origin == Origin::File,
        };
        if !may_be_from_file || !self.analyses_all_moves() || request.settings.lines > 1 {
            return 0;
        }
        let entry = self.probe(request.game.position());
        let (Some(best), Some((score, bound))) = (moves.first_mut(), entry.result) else { return 0 };
        if !entry.tt_pv || entry.mv != Some(best.mv) || entry.depth < 1 {
            return 0;
        }
        let variation = self.stored_variation(entry.depth as usize);
        if score != Score::DRAW && ends_in_a_draw(&request.game, &variation) {
            return 0;
        }
        (best.score, best.bound, best.depth) = (score, bound, entry.depth.min(last_depth));
        (best.selective_depth, best.variation) = (variation.len(), variation);
        if self.reports {
            self.control.note_result();
            reporter.iteration(self, moves);
        }
        // A bound is what an unfinished iteration left behind.
        last_depth.min(entry.depth - i32::from(bound != Bound::Exact))
    }

    fn analyses_all_moves(&self) -> bool {
        let limits = &self.job.request.limits;
        limits.search_moves.is_empty() && limits.clock.is_none()
    }

    fn stored_variation(&self, plies: usize) -> Vec<Move> {
        let mut position = *self.job.request.game.position();
        let follow = || {
            let mv = self.tt.probe(&position, 0)?.mv?;
            position.play(mv);
            Some(mv)
        };
        std::iter::from_fn(follow).take(plies).collect()
    }
}

/// Whether the first move or its answer draws this game, which may have come here by another way.
fn ends_in_a_draw(game: &Game, variation: &[Move]) -> bool {
    let mut game = game.clone();
    variation.iter().take(2).any(|&mv| {
        game.play(mv);
        game.outcome().is_some_and(|outcome| outcome.winner().is_none())
    })
}
