//! Late move reductions (LMR): the less a move promises, the less deeply it is searched at first.

use once_cell::sync::Lazy;

use super::node::{Kind, Node};
use super::progress::CurrentMove;
use super::worker::Worker;
use crate::chess::Position;
use crate::search::parameters as p;

/// Reductions are summed in hundredths of a ply.
pub const PLY: i32 = 100;

/// The reduction that follows from the depth and the move's place in the order alone.
pub fn base_reduction(depth: i32, number: i32) -> i32 {
    const SCALE: i32 = 64;
    static LOGARITHMS: Lazy<[i32; 64]> =
        Lazy::new(|| std::array::from_fn(|n| ((n.max(1) as f64).ln() * f64::from(SCALE)).round() as i32));
    let logarithm = |n: i32| LOGARITHMS[n.clamp(0, 63) as usize];
    p::reduction_base() + p::reduction_log_product() * logarithm(depth) * logarithm(number) / (SCALE * SCALE)
}

/// What the position lacks of alpha, within the range that a quiet move could plausibly change.
fn shortfall(node: &Node, current: &CurrentMove) -> i32 {
    node.eval
        .map_or(0, |eval| (current.alpha - eval.estimate).clamp(-p::shortfall_least(), p::shortfall_most()))
}

/// Makes the teams' trees differ, so that they repeat less of each other's work. The first team gets none.
fn noise(position: &Position, team: usize) -> i32 {
    let random = (position.key().wrapping_mul(team as u64) >> 56) as i8;
    i32::from(random) * p::team_reduction_noise() / 128
}

impl Worker<'_> {
    /// The plies to take from the search of the move from `position` to `next`; negative for a fine move.
    pub fn reduction<K: Kind>(
        &self,
        position: &Position,
        next: &Position,
        node: &Node,
        current: &CurrentMove,
    ) -> i32 {
        let when = |condition: bool, amount: i32| if condition { amount } else { 0 };
        let correction = node.eval.map_or(0, |eval| eval.correction.abs());
        let against = base_reduction(node.depth, current.number)
            + noise(position, self.team)
            + when(!node.improving, p::reduction_not_improving())
            + when(!current.is_noisy, shortfall(node, current) * p::reduction_shortfall_percent() / 100)
            + when(node.cut_node, p::reduction_cut_node())
            + when(node.cut_node && node.entry.mv.is_none(), p::reduction_no_tt_move())
            + when(node.entry.result.is_some_and(|(score, _)| score <= current.alpha), p::reduction_tt_fail_low())
            + when(node.tt_move_is_noisy && !current.is_noisy, p::reduction_noisy_tt_move())
            // After many cut-offs among the children, the next child is likely to be refuted too.
            + when(self.stack.frame().cutoff_count >= p::many_cutoffs() as u32, p::reduction_cutoff_count());
        let in_favour = current.history / p::reduction_history_divisor()
            + when(current.is_noisy, p::reduction_noisy())
            + when(next.in_check(), p::reduction_check())
            + when(node.tt_pv, p::reduction_tt_pv())
            + when(node.tt_pv && node.entry.depth >= node.depth, p::reduction_deep_tt_pv())
            + when(K::IS_PV, p::reduction_pv())
            // Where the evaluation is known to err, trust the ordering less.
            + correction * p::reduction_correction_percent() / 100;
        self.soften_reduction(against - in_favour, position, next, current) / PLY
    }

    /// Revises the parent's reduction, now that the evaluation shows what its move has done.
    pub fn hindsight(&self, node: &Node) -> i32 {
        let parent = self.stack.back(1);
        let Some((before, now)) = parent.evaluation.zip(self.stack.frame().evaluation) else { return 0 };
        let our_gain = now - -before;
        if parent.reduction >= p::hindsight_deepen_reduction() && our_gain < 0 {
            1
        } else if parent.reduction > 0 && node.depth > 1 && our_gain > p::hindsight_shorten_margin() {
            -1
        } else {
            0
        }
    }
}
