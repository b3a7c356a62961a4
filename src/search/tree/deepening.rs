//! Iterative deepening: searches the root ever deeper, each line inside an aspiration window.

use std::sync::atomic::Ordering::Relaxed;

use super::alternatives::Alternatives;
use super::node::{Root, Window};
use super::progress::Progress;
use super::worker::{Searched, Worker};
use crate::chess::Move;
use crate::search::mate::SideSearch;
use crate::search::ordering::picker::MovePicker;
use crate::search::report::Reporter;
use crate::search::time::manager::Stability;
use crate::search::tt::Entry;
use crate::search::{Bound, MAX_PLY, Score, parameters as p};

/// A move at the root, with what is known of it.
#[derive(Clone)]
pub struct RootMove {
    pub mv: Move,
    /// The move and its expected sequel.
    pub variation: Vec<Move>,
    pub score: Score,
    pub bound: Bound,
    /// A running average of its exact scores, which swings less than they do.
    pub average_score: Option<Score>,
    /// The iteration that gave the score; 0 if none has.
    pub depth: i32,
    pub selective_depth: usize,
    pub effort: u64,
}

impl RootMove {
    pub fn unsearched(mv: Move, score: Score) -> Self {
        Self {
            mv,
            variation: vec![mv],
            score,
            bound: Bound::Exact,
            average_score: None,
            depth: 0,
            selective_depth: 0,
            effort: 0,
        }
    }
}

/// Puts a result that was found elsewhere at the front, in place of what is known of its move.
fn put_first(result: RootMove, moves: &mut [RootMove]) {
    let place = moves.iter().position(|it| it.mv == result.mv).expect("a root move");
    moves[..=place].rotate_right(1);
    moves[0] = result;
}

impl Worker<'_> {
    /// Searches until a limit is reached, and returns the best line: empty if there is no legal move.
    pub fn deepen(&mut self) -> Vec<Move> {
        let request = &self.job.request;
        self.stack.start_at_root(&request.game);
        let mut moves = self.root_moves();
        let lines = request.settings.lines.min(moves.len());
        let mut reporter = Reporter::new(lines);
        let (mut side_search, mut alternatives) = (SideSearch::default(), Alternatives::default());
        let last_score = self.histories.last_score(request.game.position().side_to_move());
        let mut stability = Stability::new(last_score.load(Relaxed));

        let last_depth = request.limits.depth.unwrap_or(u32::MAX).clamp(1, MAX_PLY as u32) as i32;
        let known_depth = self.resume(&mut moves, last_depth, &mut reporter);
        for depth in (known_depth + 1..=last_depth).take_while(|_| lines > 0) {
            if depth > known_depth + 1 && alternatives.take_turn(self, &mut moves, lines).is_err() {
                break;
            }
            (self.root_depth, self.best_move_changes) = (depth, 0);
            if self.search_lines(&mut moves, lines, &mut reporter).is_err() {
                break;
            }
            if self.reports {
                self.control.note_result();
                if let Some(mate) = side_search.take_turn(self, &moves[0]) {
                    reporter.note_mate(mate);
                }
                reporter.iteration(self, &moves);
                self.poll();
                if self.has_thought_enough(&moves, &mut stability) && self.control.finish_unless_pondering() {
                    break;
                }
            }
        }
        self.follow_vote(&mut moves, &mut reporter);
        if let Some(mate) = moves.first().and_then(|best| reporter.mate_beyond(best)) {
            self.store_mate(mate);
            put_first(RootMove { depth: moves[0].depth, ..mate.clone() }, &mut moves);
        }
        if let Some(best) = moves.first().filter(|_| self.reports) {
            last_score.store(best.score.centipawns(), Relaxed);
        }
        self.store_root_lines(&moves);
        reporter.finish(self, &moves)
    }

    /// The legal moves that the limits allow, in a first good order.
    fn root_moves(&mut self) -> Vec<RootMove> {
        let (position, allowed) = (self.job.request.game.position(), self.job.request.allowed_moves());
        let mut picker = MovePicker::all(self.probe(position).mv, None);
        let mut moves: Vec<_> =
            std::iter::from_fn(|| picker.next(position, self.histories, &self.stack)).collect();
        moves.retain(|mv| allowed.contains(mv));
        moves.sort_by_key(|&mv| -self.job.tablebase.rank(mv));
        let score = Score::estimate(self.stack.evaluator.evaluate(position));
        moves.into_iter().map(|mv| RootMove::unsearched(mv, score)).collect()
    }

    /// Puts first the line that the teams elect. A search to a depth is the first team's, which has reached it.
    fn follow_vote(&self, moves: &mut [RootMove], reporter: &mut Reporter) {
        let request = &self.job.request;
        if self.reports
            && request.settings.lines == 1
            && request.limits.depth.is_none()
            && let Some(elected) = self.job.teams.elect()
        {
            put_first(elected, moves);
            reporter.forget_last();
        }
    }

    /// One iteration: finds the best move, then the best of the rest, and so on.
    fn search_lines(
        &mut self,
        moves: &mut [RootMove],
        lines: usize,
        reporter: &mut Reporter,
    ) -> Searched<()> {
        for line in 0..lines {
            self.selective_depth = 0;
            self.aspirate(moves, line, reporter)?;
            moves[..=line]
                .sort_by_key(|root_move| (-self.job.tablebase.rank(root_move.mv), -root_move.score));
        }
        Ok(())
    }

    /// Guesses that the score is near the last one, since a narrow window is quick; widens it if not.
    fn aspirate(&mut self, moves: &mut [RootMove], line: usize, reporter: &mut Reporter) -> Searched<()> {
        let last = moves[line].score;
        let guess = moves[line].average_score.filter(|_| !last.is_decisive()).unwrap_or(last);
        let around = |score: Score, offset: i32| (score + offset).clamp(-Score::INFINITE, Score::INFINITE);
        // Large scores swing more.
        let mut width = p::aspiration_window() + guess.centipawns().abs() / p::aspiration_score_divisor();
        // Teams with different windows drift apart, and repeat less of each other's work.
        width += self.team as i32 % p::team_window_spread();
        if self.root_depth < p::aspiration_depth() {
            width = 2 * Score::INFINITE.centipawns();
        }
        let mut window = Window::around(guess, width);
        let mut depth = self.root_depth;
        let rivals = line..self.job.tablebase.end_of_rivals(moves, line);
        let has_all = rivals.len() == moves.len();
        loop {
            let score = self.search_root(&mut moves[rivals.clone()], window, depth, has_all)?;
            match Bound::of(score, window.alpha, window.beta) {
                Bound::Exact => {
                    let is_estimate = !score.is_decisive() && !guess.is_decisive() && self.root_depth > 1;
                    moves[line].average_score = is_estimate.then(|| guess + (score - guess) / 2);
                    return Ok(());
                }
                Bound::Upper => {
                    window = Window {
                        alpha: around(score, -width),
                        beta: window.alpha + (window.beta - window.alpha + 1) / 2,
                    };
                    depth = self.root_depth;
                }
                Bound::Lower => {
                    window.alpha = window.alpha.max(around(window.beta, -width));
                    window.beta = around(score, width);
                    // A move that keeps failing high is good enough; confirm it more cheaply.
                    if self.is_selective() && !score.is_decisive() {
                        depth = (depth - 1).max(self.root_depth - p::aspiration_plies_saved()).max(1);
                    }
                }
            }
            reporter.failed_window(self, moves);
            width += 1 + width * p::aspiration_growth_percent() / 100;
        }
    }

    /// Searches these moves once, and brings the best to the front. A better move found before an abort
    /// is kept.
    fn search_root(&mut self, moves: &mut [RootMove], window: Window, depth: i32, has_all: bool) -> Searched {
        debug_assert!(window.is_valid() && (1..=self.root_depth).contains(&depth));
        self.proceed()?;
        let position = self.job.request.game.position();
        let entry = Entry { mv: Some(moves[0].mv), ..self.probe(position) };
        let node = self.open_node::<Root>(position, window, depth, false, entry);
        let mut progress =
            Progress::new(MovePicker::listed(moves.iter().map(|root_move| root_move.mv)), window.alpha);
        let outcome = self.search_moves::<Root>(position, &node, &mut progress);

        let index_of = |moves: &[RootMove], mv| moves.iter().position(|it| it.mv == mv).expect("a root move");
        for &(mv, effort) in &progress.efforts {
            moves[index_of(moves, mv)].effort += effort;
        }
        if let Some(mv) = progress.best_move {
            let index = index_of(moves, mv);
            moves[..=index].rotate_right(1);
            self.best_move_changes += u32::from(index > 0);
            moves[0].variation = progress.variation.to_vec();
        }
        if progress.best_move.is_some() || outcome.is_ok() {
            let (best, bound) = (&mut moves[0], Bound::of(progress.best_score, window.alpha, window.beta));
            (best.score, best.bound) = (progress.best_score, bound);
            (best.depth, best.selective_depth) = (self.root_depth, self.selective_depth);
            // Until all moves are searched, the best so far being lost proves nothing.
            if outcome.is_ok() || !best.score.is_loss() {
                self.job.teams.nominate(self.team, best);
            }
        }
        outcome?;
        // The best of some of the moves is not the position's score.
        if has_all && self.job.request.limits.search_moves.is_empty() {
            self.close_node::<Root>(position, &node, &progress);
        }
        Ok(progress.best_score)
    }

    /// Whether another iteration is not worth its time.
    fn has_thought_enough(&self, moves: &[RootMove], stability: &mut Stability) -> bool {
        let best = &moves[0];
        let Some(target) = self.job.time_limits.soft else { return false };
        let effort = best.effort as f64 / moves.iter().map(|it| it.effort).sum::<u64>().max(1) as f64;
        let factor = stability.weigh(self.best_move_changes, best.score, effort);
        // A forced move needs only a score and a reply to ponder on.
        let is_forced =
            self.job.tablebase.leaves_no_choice(moves) && self.root_depth >= p::clock_least_depth();
        let mate_is_settled = best
            .score
            .mate_plies()
            .is_some_and(|plies| self.root_depth >= 2 * plies + p::clock_least_depth());
        is_forced || mate_is_settled || self.control.elapsed().as_secs_f64() >= target.as_secs_f64() * factor
    }
}
