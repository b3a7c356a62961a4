//! The choice at the root, where the policy meets the search.

use std::cmp::Reverse;

use super::attention::{self, Noticed};
use super::lapse;
use super::tree::LimitedSearch;
use crate::chess::Move;
use crate::search::Score;
use crate::search::tree::node::Window;
use crate::search::tree::worker::Searched;

/// A root move, with its score from a search of some depth.
#[derive(Clone, Copy)]
pub struct Scored {
    pub mv: Move,
    pub score: Score,
    pub depth: i32,
}

impl LimitedSearch<'_> {
    /// The move that the level plays, of some that are allowed.
    pub fn choose(&mut self, allowed: &[Move], last_depth: i32, rng: &mut fastrand::Rng) -> Move {
        let position = self.game.position();
        let mut noticed = attention::notice(self.game, allowed, &self.level, rng);
        let sound = self.deepen(&mut noticed, last_depth);
        if rng.f64() >= self.level.chance_of_lapse(position, sound.score) {
            return sound.mv;
        }
        let natural = lapse::natural_moves(&noticed, sound.mv);
        let scored = self.ranked(&natural, sound.depth);
        lapse::most_tempting(&scored, &noticed, self.evaluator.evaluate(position), &self.level).mv
    }

    /// These moves by their scores alone, the best first. Each may take the level's nodes.
    fn ranked(&mut self, moves: &[Move], last_depth: i32) -> Vec<Scored> {
        let mut scored: Vec<_> = moves.iter().map(|&mv| self.at_a_glance(mv)).collect();
        for depth in 1..=last_depth {
            self.begin_iteration(depth, moves.len());
            let Ok(deeper) = moves.iter().map(|&mv| self.score(mv, depth)).collect() else { break };
            scored = deeper;
        }
        scored.sort_by_key(|it| Reverse(it.score));
        scored
    }

    fn score(&mut self, mv: Move, depth: i32) -> Searched<Scored> {
        let window = Window { alpha: -Score::INFINITE, beta: Score::INFINITE };
        Ok(Scored { mv, score: self.search_move(self.game.position(), mv, window, depth, 0)?, depth })
    }

    /// The best sum of a move's score and a bonus for its appeal, from as deep a search as the nodes allow.
    fn deepen(&mut self, noticed: &mut [Noticed], last_depth: i32) -> Scored {
        let mut choice = self.at_a_glance(noticed[0].mv);
        for depth in 1..=last_depth {
            self.begin_iteration(depth, 1);
            let is_complete = self.search_root(noticed, depth, &mut choice).is_ok();
            if !is_complete || choice.score.mate_plies().is_some_and(|plies| plies <= depth) {
                break;
            }
        }
        choice
    }

    /// One iteration, which brings the best move to the front. A better move found before an abort is kept.
    fn search_root(&mut self, noticed: &mut [Noticed], depth: i32, choice: &mut Scored) -> Searched<()> {
        // No appeal outweighs a mate.
        let shifted = |score: Score, by| {
            if score.is_decisive() { score } else { Score::estimate(score.centipawns() + by) }
        };
        let mut best_sum = -Score::INFINITE;
        for index in 0..noticed.len() {
            let Noticed { mv, appeal } = noticed[index];
            let bonus = (self.level.tolerance * appeal.ln()).round() as i32;
            let window = Window { alpha: shifted(best_sum, -bonus), beta: Score::INFINITE };
            let score = self.search_move(self.game.position(), mv, window, depth, index)?;
            if score > window.alpha {
                (*choice, best_sum) = (Scored { mv, score, depth }, shifted(score, bonus));
                noticed[..=index].rotate_right(1);
            }
        }
        Ok(())
    }

    /// For when there is no time to search a move.
    fn at_a_glance(&mut self, mv: Move) -> Scored {
        self.evaluator.push(self.game.position());
        let score = -self.evaluator.evaluate(&self.game.position().after(mv));
        self.evaluator.pop();
        Scored { mv, score, depth: 1 }
    }
}
