//! Late move reductions (LMR): the less a move promises, the less deeply it is searched at first.

use super::node::{Kind, Node};
use super::progress::CurrentMove;
use super::worker::Worker;
use crate::chess::Position;
use crate::search::parameters as p;

/// Reductions are summed in hundredths of a ply.
pub const PLY: i32 = 100;

/// The unit of [`LOGARITHMS`].
const SCALE: i32 = 64;

/// Natural logarithms, each from the one before: ln n − ln(n − 1) is very nearly 2 / (2n − 1).
const LOGARITHMS: [i32; 64] = {
    let (mut table, mut logarithm, mut n) = ([0; 64], std::f64::consts::LN_2, 2);
    while n < table.len() {
        table[n] = (logarithm * SCALE as f64 + 0.5) as i32;
        n += 1;
        logarithm += 2.0 / (2 * n - 1) as f64;
    }
    table
};

/// The reduction that follows from the depth and the move's place in the order alone.
#[inline(always)]
pub fn base_reduction(depth: i32, number: i32) -> i32 {
    debug_assert!(depth > 0 && number > 0);
    let logarithm = |n: i32| LOGARITHMS[(n as usize).min(LOGARITHMS.len() - 1)];
    p::reduction_base() + p::reduction_log_product() * logarithm(depth) * logarithm(number) / (SCALE * SCALE)
}

/// How far the best move stands above what the singular test found for the others.
fn lead_over_rivals(node: &Node, current: &CurrentMove) -> i32 {
    let lead = node.rivals_score.map_or(0, |rivals| current.best_score - rivals);
    (lead - p::reduction_lead_least()).clamp(0, p::reduction_lead_most())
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
        let is_all_node = !K::IS_PV && !node.cut_node;
        let many_cutoffs = self.stack.frame().cutoff_count >= p::many_cutoffs() as u32;
        let against = current.base_reduction
            + when(current.alpha > node.window.alpha, p::reduction_alpha_raised())
            + lead_over_rivals(node, current) * p::reduction_lead_percent() / 100
            + noise(position, self.team)
            + when(!node.improving, p::reduction_not_improving())
            + when(!current.is_noisy, shortfall(node, current) * p::reduction_shortfall_percent() / 100)
            + when(node.cut_node, p::reduction_cut_node())
            + when(node.cut_node && node.entry.mv.is_none(), p::reduction_no_tt_move())
            + when(node.entry.result.is_some_and(|(score, _)| score <= current.alpha), p::reduction_tt_fail_low())
            + when(node.tt_move_is_noisy && !current.is_noisy, p::reduction_noisy_tt_move())
            // After many cut-offs among the children, the next child is likely to be refuted too.
            + when(many_cutoffs, p::reduction_cutoff_count())
            + when(many_cutoffs && is_all_node, p::reduction_all_node_cutoff_count());
        let in_favour = current.history / p::reduction_history_divisor()
            + when(current.is_noisy, p::reduction_noisy())
            + when(next.in_check(), p::reduction_check())
            + when(node.tt_pv, p::reduction_tt_pv())
            + when(node.tt_pv && node.entry.depth >= node.depth, p::reduction_deep_tt_pv())
            + when(K::IS_PV, p::reduction_pv())
            // Where the evaluation is known to err, trust the ordering less.
            + correction * p::reduction_correction_percent() / 100;
        (against - in_favour) / PLY
    }

    /// A first move gets no second search. So it loses a ply only where the TT has no move to vouch for it,
    /// and a later move would lose several.
    #[inline(always)]
    pub fn first_move_reduction<K: Kind>(
        &self,
        position: &Position,
        next: &Position,
        node: &Node,
        current: &CurrentMove,
        depth: i32,
    ) -> i32 {
        let is_candidate = !K::IS_PV && node.entry.mv.is_none() && depth > 1 && self.is_selective();
        i32::from(
            is_candidate && self.reduction::<K>(position, next, node, current) >= p::first_move_reduction(),
        )
    }

    /// Revises the parent's reduction, now that the evaluation shows what its move has done. That is done
    /// once, though the position may be searched again to verify a null move.
    pub fn hindsight(&mut self, node: &Node) -> i32 {
        let parent = self.stack.parent_mut();
        let reduction = std::mem::take(&mut parent.reduction);
        let Some((before, now)) = parent.evaluation.zip(node.eval) else { return 0 };
        let our_gain = now.evaluation - -before;
        if reduction >= p::hindsight_deepen_reduction() && our_gain < 0 {
            1
        } else if reduction > 0 && node.depth > 1 && our_gain > p::hindsight_shorten_margin() {
            -1
        } else {
            0
        }
    }
}
