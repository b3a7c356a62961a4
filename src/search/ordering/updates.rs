//! What a searched node teaches the histories.

use super::history::Slot;
use crate::chess::{Move, Position};
use crate::search::tree::node::Node;
use crate::search::tree::progress::{CurrentMove, Progress};
use crate::search::tree::worker::Worker;
use crate::search::{Bound, Score, parameters as p};

fn bonus(depth: i32) -> i32 {
    (p::history_bonus_per_depth() * depth - p::history_bonus_offset()).min(p::history_bonus_most())
}

fn malus(depth: i32) -> i32 {
    -(p::history_malus_per_depth() * depth - p::history_bonus_offset()).min(p::history_malus_most())
}

impl Worker<'_> {
    /// Rewards the best move, and blames those tried before it.
    pub fn update_histories(&mut self, position: &Position, node: &Node, progress: &Progress, bound: Bound) {
        debug_assert!(progress.best_move.is_none() == (bound == Bound::Upper));
        let Some(best) = progress.best_move else {
            return self.update_after_fail_low(node, progress.best_score);
        };
        let best_is_quiet = !position.is_noisy(best);
        if bound == Bound::Lower {
            let frame = self.stack.frame_mut();
            frame.cutoff_count += 1;
            frame.killer = if best_is_quiet { Some(best) } else { frame.killer };
            self.blame_early_move(node.depth);
        }
        let is_unexpected = node.eval.is_some_and(|it| it.evaluation <= node.window.alpha);
        self.reward(position, best, bonus(node.depth + i32::from(is_unexpected)));
        // Losing to a capture says nothing against a quiet move.
        let mut malus = malus(node.depth) * p::history_first_malus_percent() / 100;
        for &failure in progress.failures.iter().filter(|&&mv| best_is_quiet || position.is_noisy(mv)) {
            self.reward(position, failure, malus);
            // The later a move came, the less was expected of it.
            malus = malus * p::history_malus_decay_percent() / 100;
        }
    }

    /// No move reached alpha, so the opponent's last move was a good one. That is news only where a
    /// cut-off was expected, or where the score fell well short of the evaluation.
    fn update_after_fail_low(&self, node: &Node, score: Score) {
        let parent = self.stack.back(1);
        let was_hopeful = node.cut_node || node.tt_pv;
        match parent.slot {
            Some(slot @ Slot::Quiet(_)) => {
                let is_below_eval =
                    node.eval.is_some_and(|it| score + p::history_below_eval_margin() < it.evaluation);
                let was_late = parent.move_number > p::history_late_move_number();
                let percent = i32::from(was_hopeful) * p::history_fail_low_percent()
                    + i32::from(is_below_eval) * p::history_below_eval_percent()
                    + i32::from(was_late) * p::history_late_move_percent();
                if percent > 0 {
                    let reward = bonus(node.depth) * percent / 100;
                    self.histories.at(slot).reward(reward);
                    self.reward_last_continuations(reward);
                }
            }
            Some(slot) if was_hopeful => self.histories.at(slot).reward(p::history_fail_low_noisy()),
            _ => {}
        }
    }

    /// The opponent's last move is refuted. If it was a quiet one of its first choices, they were poor.
    fn blame_early_move(&self, depth: i32) {
        let parent = self.stack.back(1);
        if parent.played_quiet() && (1..=p::history_early_move_number()).contains(&parent.move_number) {
            self.reward_last_continuations(malus(depth) * p::history_early_move_percent() / 100);
        }
    }

    /// A quiet move that refutes from the TT has earned its reward all the same.
    pub fn update_after_tt_cutoff(&self, position: &Position, mv: Move, depth: i32) {
        if !position.is_noisy(mv) {
            self.reward(position, mv, bonus(depth) * p::history_tt_cutoff_percent() / 100);
        }
        self.blame_early_move(depth);
    }

    /// The swing of the evaluation over the opponent's quiet move is a first opinion of that move.
    pub fn update_from_eval_change(&self, node: &Node) {
        let parent = self.stack.back(1);
        if let Some((before, now)) = parent.evaluation.zip(node.eval)
            && let Some(slot @ Slot::Quiet(_)) = parent.slot
        {
            let (their_gain, most) = (-now.evaluation - before, p::history_eval_most());
            let reward = (their_gain + p::history_eval_tempo()) * p::history_eval_weight();
            self.histories.at(slot).reward(reward.clamp(-most, most));
        }
    }

    /// A reduced move was searched again in full; the stack still ends after it.
    pub fn update_after_re_search(&self, node: &Node, current: &CurrentMove, score: Score) {
        if !current.is_noisy {
            let reward = if score > current.alpha {
                bonus(node.depth)
            } else {
                malus(node.depth) * p::history_re_search_percent() / 100
            };
            self.reward_last_continuations(reward);
        }
    }

    /// Learns the evaluation's error, where the search has bounded it and no capture explains it.
    pub fn update_corrections(&self, position: &Position, node: &Node, progress: &Progress, bound: Bound) {
        if let Some(eval) = node.eval
            && bound.settles(progress.best_score, eval.evaluation)
            && !progress.best_move.is_some_and(|mv| position.is_noisy(mv))
        {
            self.learn_error(position, progress.best_score - eval.evaluation, node.depth);
        }
    }

    pub fn learn_error(&self, position: &Position, error: i32, depth: i32) {
        self.histories.corrections().learn(position, self.stack.previous_moves(0), error, depth);
    }

    fn reward(&self, position: &Position, mv: Move, reward: i32) {
        if position.is_noisy(mv) {
            self.histories.noisy(position, mv).reward(reward);
        } else {
            self.histories.reward_quiet(position, self.stack.previous_moves(0), mv, reward);
        }
    }

    fn reward_last_continuations(&self, reward: i32) {
        self.histories.reward_continuations(self.stack.previous_moves(1), self.stack.back(1).played, reward);
    }
}
