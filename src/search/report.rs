//! Decides what the outside hears of a search, and when: enough to follow it, and never a flood.

use std::time::Duration;

use super::{Event, Line, Score};
use crate::chess::{Game, Move};
use crate::search::tree::deepening::RootMove;
use crate::search::tree::progress::CurrentMove;
use crate::search::tree::worker::Worker;

/// A search this long also shows its failed windows and the move in hand.
const LONG_SEARCH: Duration = Duration::from_secs(3);
/// Every iteration up to this depth is shown. Trivial positions race far beyond it in no time.
const ALWAYS_SHOWN_DEPTH: i32 = 24;
/// The least pause between later reports.
const LEAST_PAUSE: Duration = Duration::from_millis(50);
const ANNOUNCEMENT_PAUSE: Duration = Duration::from_millis(500);

pub struct Reporter {
    lines: usize,
    last_time: Duration,
    last_best: Option<Move>,
    /// The nodes at the last report, to tell whether there is more to say.
    last_nodes: Option<u64>,
    /// A mate that was proved outside the tree. It is shown, and played, until the tree has one as short.
    mate: Option<RootMove>,
}

impl Reporter {
    pub fn new(lines: usize) -> Self {
        Self { lines, last_time: Duration::ZERO, last_best: None, last_nodes: None, mate: None }
    }

    pub fn note_mate(&mut self, mate: RootMove) {
        self.mate = Some(mate);
    }

    /// The noted mate, unless the tree has as good a line.
    pub fn mate_beyond(&self, searched: &RootMove) -> Option<&RootMove> {
        self.mate.as_ref().filter(|mate| mate.score > searched.score)
    }

    fn better_of<'a>(&'a self, searched: &'a RootMove) -> &'a RootMove {
        self.mate_beyond(searched).unwrap_or(searched)
    }

    pub fn iteration(&mut self, worker: &mut Worker, moves: &[RootMove]) {
        if worker.root_depth <= ALWAYS_SHOWN_DEPTH || self.is_due(worker, moves) {
            self.show(worker, moves);
        }
    }

    /// The score fell outside the aspiration window.
    pub fn failed_window(&mut self, worker: &mut Worker, moves: &[RootMove]) {
        if worker.reports
            && self.lines == 1
            && worker.control.elapsed() >= LONG_SEARCH
            && self.is_due(worker, moves)
        {
            self.show(worker, moves);
        }
    }

    /// The best line has changed without any further nodes.
    pub fn forget_last(&mut self) {
        self.last_nodes = None;
    }

    /// Shows the final state unless it has been shown, and returns the best line.
    pub fn finish(mut self, worker: &mut Worker, moves: &[RootMove]) -> Vec<Move> {
        let game = &worker.job.request.game;
        if worker.reports && moves.is_empty() {
            let score = if game.position().in_check() { Score::mated_in(0) } else { Score::DRAW };
            worker.job.report(Event::Line(Line { rank: 1, score, ..Line::default() }));
        } else if worker.reports && self.last_nodes != Some(worker.report_nodes()) {
            self.show(worker, moves);
        }
        moves.first().map_or(Vec::new(), |best| until_game_ends(game, &worker.variation_of(best)))
    }

    /// The pauses grow with the search, so a trivial position gets a number of lines that is logarithmic
    /// in its time. A new best move is news sooner.
    fn is_due(&self, worker: &Worker, moves: &[RootMove]) -> bool {
        let is_news = self.last_best != Some(self.better_of(&moves[0]).mv);
        let pause = if is_news { Duration::ZERO } else { (self.last_time / 8).min(LONG_SEARCH) };
        worker.control.elapsed() >= self.last_time + LEAST_PAUSE + pause
    }

    fn show(&mut self, worker: &mut Worker, moves: &[RootMove]) {
        let (nodes, elapsed, hashfull) =
            (worker.report_nodes(), worker.control.elapsed(), worker.tt.hashfull());
        (self.last_time, self.last_best, self.last_nodes) =
            (elapsed, Some(self.better_of(&moves[0]).mv), Some(nodes));
        for (rank, root_move) in (1..).zip(&moves[..self.lines]) {
            if rank > 1 && root_move.depth == 0 {
                break;
            }
            let (depth, root_move) = (root_move.depth as u32, self.better_of(root_move));
            let (score, bound) = worker.job.tablebase.score(root_move);
            worker.job.report(Event::Line(Line {
                rank,
                depth,
                selective_depth: root_move.selective_depth as u32,
                score,
                bound,
                pv: until_game_ends(&worker.job.request.game, &worker.variation_of(root_move)),
                nodes,
                elapsed,
                hashfull,
                table_hits: worker.job.tablebase.hits(),
                is_table_draw: !score.is_decisive() && worker.job.tablebase.knows_draw(root_move.mv),
            }));
        }
    }
}

/// Clients object to moves after a draw, which the search may have played past.
fn until_game_ends(game: &Game, variation: &[Move]) -> Vec<Move> {
    let mut game = game.clone();
    let ends_game = |&mv: &Move| {
        game.play(mv);
        game.outcome().is_some()
    };
    let length = variation.iter().position(ends_game).map_or(variation.len(), |last| last + 1);
    variation[..length].to_vec()
}

impl Worker<'_> {
    /// Names the root move in hand, at a pace that a person can read.
    pub fn announce_root_move(&mut self, current: &CurrentMove) {
        let elapsed = self.control.elapsed();
        if self.reports && elapsed >= LONG_SEARCH.max(self.last_announcement + ANNOUNCEMENT_PAUSE) {
            self.last_announcement = elapsed;
            let (depth, number) = (self.root_depth as u32, current.number as usize);
            self.job.report(Event::CurrentMove { depth, mv: current.mv, number });
        }
    }
}
