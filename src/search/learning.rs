//! What a searched node teaches the histories.

use super::node::Node;
use super::tally::{Claim, Tally};
use super::worker::Worker;
use super::{Bound, Score, parameters as p};
use crate::chess::{Move, Position};

fn bonus(depth: i32) -> i32 {
    (p::history_bonus_per_depth() * depth - p::history_bonus_offset()).min(p::history_bonus_most())
}

fn malus(depth: i32) -> i32 {
    -(p::history_malus_per_depth() * depth - p::history_bonus_offset()).min(p::history_malus_most())
}

impl Worker<'_> {
    /// Rewards the best move, and blames those tried before it.
    pub fn learn_from_moves(&mut self, position: &Position, node: &Node, tally: &Tally, bound: Bound) {
        let Some(best) = tally.best_move else { return self.learn_from_failure(node, tally.best_score) };
        let best_is_quiet = !position.is_noisy(best);
        if bound == Bound::Lower {
            let frame = self.path.frame_mut();
            frame.refutations += 1;
            frame.killer = if best_is_quiet { Some(best) } else { frame.killer };
        }
        let is_unexpected = node.assessment.is_some_and(|it| it.evaluation <= node.window.alpha);
        self.reward(position, best, bonus(node.depth + i32::from(is_unexpected)));
        // Losing to a capture says nothing against a quiet move.
        for &failure in tally.failures.iter().filter(|&&mv| best_is_quiet || position.is_noisy(mv)) {
            self.reward(position, failure, malus(node.depth));
        }
    }

    /// No move reached alpha, so the opponent's last move was a good one. That is news only where a
    /// cut-off was expected, or where the score fell well short of the evaluation.
    fn learn_from_failure(&self, node: &Node, score: Score) {
        let was_hopeful = node.expects_cut || node.was_pv;
        let is_letdown =
            node.assessment.is_some_and(|it| score + p::history_letdown_margin() < it.evaluation);
        let percent = i32::from(was_hopeful) * p::history_fail_low_percent()
            + i32::from(is_letdown) * p::history_letdown_percent();
        if percent > 0 {
            self.reward_last_move(bonus(node.depth) * percent / 100);
        }
    }

    /// A quiet move that refutes from the table has earned its reward all the same.
    pub fn learn_from_table_cut(&self, position: &Position, mv: Move, depth: i32) {
        if !position.is_noisy(mv) {
            self.reward(position, mv, bonus(depth) / 2);
        }
    }

    /// The swing of the evaluation over the opponent's quiet move is a first opinion of that move.
    pub fn learn_from_swing(&self, node: &Node) {
        let parent = self.path.back(1);
        if let Some((before, now)) = parent.evaluation.zip(node.assessment)
            && let Some(slot) = parent.played.and_then(|played| played.quiet)
        {
            let (their_gain, most) = (-now.evaluation - before, p::history_swing_most());
            let reward = (their_gain + p::history_swing_tempo()) * p::history_swing_weight();
            self.histories.quiet(slot).reward(reward.clamp(-most, most));
        }
    }

    /// A reduced move was searched again in full; the path still ends after it.
    pub fn learn_from_second_look(&self, node: &Node, claim: &Claim, score: Score) {
        if let Some(played) = self.path.back(1).played.filter(|_| !claim.is_noisy) {
            let reward = if score > claim.alpha { bonus(node.depth) } else { malus(node.depth) / 2 };
            self.histories.reward_continuations(self.path.predecessors(1), played.arrival, reward);
        }
    }

    /// Learns the evaluation's error, where the search has bounded it and no capture explains it.
    pub fn learn_correction(&self, position: &Position, node: &Node, tally: &Tally, bound: Bound) {
        if let Some(assessment) = node.assessment
            && bound.settles(tally.best_score, assessment.evaluation)
            && !tally.best_move.is_some_and(|mv| position.is_noisy(mv))
        {
            let error = tally.best_score - assessment.evaluation;
            self.histories.corrections.learn(position, self.path.predecessors(0), error, node.depth);
        }
    }

    fn reward(&self, position: &Position, mv: Move, reward: i32) {
        if position.is_noisy(mv) {
            self.histories.noisy(position, mv).reward(reward);
        } else {
            self.histories.reward_quiet(position, self.path.predecessors(0), mv, reward);
        }
    }

    fn reward_last_move(&self, reward: i32) {
        if let Some(played) = self.path.back(1).played
            && let Some(slot) = played.quiet
        {
            self.histories.quiet(slot).reward(reward);
            self.histories.reward_continuations(self.path.predecessors(1), played.arrival, reward);
        }
    }
}
