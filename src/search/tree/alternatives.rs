//! For `Tactical`: gives every root move a search of its own, beside the one for the best move.
//!
//! The main search only asks whether a move beats the best. At first a sacrifice seems so far from that, that
//! nearly all below it is pruned. Searched for its own score, it is followed up, and the TT passes on what is found.

use super::deepening::RootMove;
use super::node::{Pv, Window};
use super::worker::{Searched, Worker};
use crate::chess::{Move, Position};
use crate::search::{Bound, Score, parameters as p};

#[derive(Default)]
pub struct Alternatives(Vec<Alternative>);

struct Alternative {
    mv: Move,
    score: Score,
    depth: i32,
    effort: u64,
    /// Its share of the nodes, against 1 for an ordinary move.
    weight: u64,
}

impl Alternatives {
    /// Takes a share of the nodes between two iterations, and orders the moves behind the reported `lines`.
    pub fn take_turn(&mut self, worker: &mut Worker, moves: &mut [RootMove], lines: usize) -> Searched<()> {
        if !worker.is_tactical() || worker.job.tablebase.ranks_root() || moves[0].score.is_decisive() {
            return Ok(());
        }
        let (position, root_depth) = (worker.job.request.game.position(), worker.root_depth);
        if self.0.is_empty() {
            self.0 = moves.iter().map(|it| Alternative::new(position, it.mv)).collect();
        }
        let (reported, others) = moves.split_at_mut(lines);
        let is_open = |it: &Alternative| {
            it.depth < root_depth && !it.score.is_decisive() && reported.iter().all(|line| line.mv != it.mv)
        };
        let share = (worker.effort - self.effort()) * p::tactical_alternatives_percent() as u64 / 100;
        while self.effort() < share
            && let Some(next) =
                self.0.iter_mut().filter(|it| is_open(it)).min_by_key(|it| it.effort / it.weight)
        {
            next.deepen(worker, position)?;
        }
        self.0.sort_by_key(|it| -it.score);
        others.sort_by_key(|root_move| self.0.iter().position(|it| it.mv == root_move.mv));
        Ok(())
    }

    fn effort(&self) -> u64 {
        self.0.iter().map(|it| it.effort).sum()
    }
}

impl Alternative {
    fn new(position: &Position, mv: Move) -> Self {
        let weight = if position.see_ge(mv, 0) {
            1
        } else if position.is_noisy(mv) || position.gives_check(mv) {
            p::tactical_forcing_sacrifice_weight()
        } else {
            p::tactical_quiet_sacrifice_weight()
        };
        Self { mv, score: Score::DRAW, depth: 0, effort: 0, weight: weight as u64 }
    }

    fn deepen(&mut self, worker: &mut Worker, position: &Position) -> Searched<()> {
        let (effort_before, mut width) = (worker.effort, p::tactical_window());
        worker.root_depth = self.depth + 1;
        loop {
            let window = Window::around(self.score, width);
            self.score = worker.after_move(position, self.mv, |worker, next| {
                Ok(-worker.search::<Pv>(next, window.flipped(), self.depth, false)?)
            })?;
            if Bound::of(self.score, window.alpha, window.beta) == Bound::Exact {
                self.depth += 1;
                self.effort += worker.effort - effort_before;
                return Ok(());
            }
            width *= 2;
        }
    }
}
