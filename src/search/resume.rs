//! Taking up a saved analysis where it stopped, instead of deepening from the start.

use super::report::Reporter;
use super::{Bound, Score};
use crate::chess::{Game, Move, Position};
use crate::search::tree::deepening::RootMove;
use crate::search::tree::worker::Worker;
use crate::search::tt::{Entry, Origin};

impl Worker<'_> {
    /// Leaves the lines in the transposition table as they were last reported, in case it is saved.
    pub fn store_root_lines(&self, moves: &[RootMove]) {
        let (position, lines) = (self.job.request.game.position(), self.job.request.settings.lines);
        let root = self.probe(position);
        if !self.reports || !self.analyses_all_moves() || root.result.is_none() {
            return;
        }
        for (index, line) in moves.iter().take(lines).take_while(|line| line.depth > 0).enumerate() {
            let entry = Entry {
                mv: Some(line.mv),
                result: Some((line.score, line.bound)),
                depth: line.depth,
                ..root
            };
            if index == 0 {
                self.store(position, entry);
            }
            if lines > 1 {
                self.tt.store(line_key(position, index), 0, entry);
            }
        }
    }

    /// Leaves the line of a mate that was proved outside the tree, for a save and for the game's next move.
    pub fn store_mate(&self, mate: &RootMove) {
        let mut position = *self.job.request.game.position();
        for (ply, &mv) in mate.variation.iter().enumerate() {
            let result = if ply % 2 == 0 { (mate.score, Bound::Lower) } else { (-mate.score, Bound::Upper) };
            let known = self.tt.probe(&position, ply).unwrap_or_default();
            let entry = Entry { mv: Some(mv), result: Some(result), depth: known.depth.max(1), ..known };
            self.tt.store(self.tt.key(&position, ply), ply, entry);
            position.play(mv);
        }
    }

    /// Gives the first root moves the results that a loaded file holds for them. Returns the last iteration
    /// that need not be repeated: 0 unless every line has such a result.
    pub fn resume(&mut self, moves: &mut [RootMove], last_depth: i32, reporter: &mut Reporter) -> i32 {
        let request = &self.job.request;
        let may_be_from_file = match self.tt.origin() {
            Origin::FreshFile => request.game.position().in_check(),
            origin => origin == Origin::File,
        };
        if !may_be_from_file || !self.analyses_all_moves() {
            return 0;
        }
        let Some(saved) = self.saved_lines(moves) else { return 0 };
        let mut known_depth = last_depth;
        for (index, line) in saved.into_iter().enumerate() {
            // A bound is what an unfinished iteration left behind.
            known_depth = known_depth.min(line.depth - i32::from(line.bound != Bound::Exact));
            let place = moves.iter().position(|it| it.mv == line.mv).expect("a root move");
            moves[index..=place].rotate_right(1);
            moves[index] = line;
            moves[index].depth = moves[index].depth.min(last_depth);
        }
        if self.reports {
            self.control.note_result();
            reporter.iteration(self, moves);
        }
        known_depth
    }

    /// As many lines as are wanted, the best first. The root's own entry leads, since a search with a single
    /// line may have come after the others were stored.
    fn saved_lines(&self, moves: &[RootMove]) -> Option<Vec<RootMove>> {
        let position = self.job.request.game.position();
        let wanted = self.job.request.settings.lines.min(moves.len());
        let root = Some(self.probe(position)).filter(|root| root.mv == moves.first().map(|best| best.mv))?;
        let mut others = (0..).map_while(|index| self.tt.probe_key(line_key(position, index), 0));
        let mut lines = vec![self.saved_line(root, moves)?];
        while lines.len() < wanted {
            let entry = others.find(|entry| lines.iter().all(|line| Some(line.mv) != entry.mv))?;
            lines.push(self.saved_line(entry, moves)?);
        }
        // Tablebases that were not there at the time may rank the moves otherwise.
        let rank = |line: &RootMove| self.job.tablebase.rank(line.mv);
        lines.iter().zip(moves).all(|(line, in_place)| rank(line) == rank(in_place)).then_some(lines)
    }

    fn saved_line(&self, entry: Entry, moves: &[RootMove]) -> Option<RootMove> {
        let (score, bound) = entry.result.filter(|_| entry.tt_pv && entry.depth > 0)?;
        let mut line = moves.iter().find(|it| Some(it.mv) == entry.mv)?.clone();
        line.variation = self.stored_variation(line.mv, entry.depth as usize);
        (line.score, line.bound, line.depth, line.selective_depth) =
            (score, bound, entry.depth, line.variation.len());
        (score == Score::DRAW || !ends_in_a_draw(&self.job.request.game, &line.variation)).then_some(line)
    }

    fn analyses_all_moves(&self) -> bool {
        let limits = &self.job.request.limits;
        limits.search_moves.is_empty() && limits.clock.is_none()
    }

    fn stored_variation(&self, first: Move, plies: usize) -> Vec<Move> {
        let mut position = self.job.request.game.position().after(first);
        let follow = |ply| {
            // A long shuffle has other keys, but only if the search that was saved met it as one.
            let mv = self.tt.probe(&position, ply).or_else(|| self.tt.probe(&position, 0))?.mv?;
            position.play(mv);
            Some(mv)
        };
        std::iter::once(first).chain((1..plies).map_while(follow)).collect()
    }
}

/// A position has one entry, so each line of a `MultiPV` analysis is stored under a key of its own. Saved
/// files depend on this formula.
fn line_key(root: &Position, index: usize) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    root.key() ^ GOLDEN_RATIO.wrapping_mul(index as u64 + 1)
}

/// Whether the first move or its answer draws this game, which may have come here by another way.
fn ends_in_a_draw(game: &Game, variation: &[Move]) -> bool {
    let mut game = game.clone();
    variation.iter().take(2).any(|&mv| {
        game.play(mv);
        game.outcome().is_some_and(|outcome| outcome.winner().is_none())
    })
}
