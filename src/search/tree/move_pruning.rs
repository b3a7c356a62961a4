//! Forward pruning of single moves that are very unlikely to change a node's result.

use super::node::Node;
use super::progress::CurrentMove;
use super::reduction::PLY;
use super::worker::Worker;
use crate::chess::Position;
use crate::search::{Score, parameters as p};

/// What to do with a move.
pub enum Pruning {
    Search,
    Skip,
    /// Skip this quiet move and those after it, since a good one would have come earlier.
    Late,
    /// Skip this move, which can reach only this score. If it is quiet, later ones will do no better.
    Futile(Score),
}

impl Worker<'_> {
    /// Decides whether a move is searched at all. Nothing is pruned until some move avoids mate.
    #[inline(always)]
    pub fn prune_move(&self, position: &Position, node: &Node, current: &CurrentMove) -> Pruning {
        if current.best_score.is_loss()
            || !self.is_selective()
            || position.non_pawn_pieces(position.side_to_move()).is_empty()
        {
            return Pruning::Search;
        }
        if self.may_shorten_mate(current) || self.is_sharp(position, node, current) {
            return Pruning::Search;
        }
        // The depth to which the move would really be searched.
        let reduced_depth = (node.depth - current.base_reduction / PLY).max(0);
        if current.is_noisy {
            return prune_noisy(position, node, current, reduced_depth);
        }
        // Checks and evasions are few, and a combination stands or falls with each of them.
        if position.gives_check(current.mv) {
            return skip_unless(position.see_ge(current.mv, -p::check_see_per_depth() * node.depth));
        }
        if position.in_check() && node.depth >= p::all_evasions_depth() {
            return Pruning::Search;
        }
        prune_quiet(position, node, current, reduced_depth)
    }

    /// Beside a mate, every quiet move looks futile. They are spared only near the root, since to rule
    /// out every shorter mate takes a full-width search of its length.
    fn may_shorten_mate(&self, current: &CurrentMove) -> bool {
        current.alpha.is_win() && self.stack.ply() as i32 <= p::shorter_mate_plies()
    }
}

#[inline(always)]
fn prune_quiet(position: &Position, node: &Node, current: &CurrentMove, reduced_depth: i32) -> Pruning {
    if current.number > late_move_count(node) {
        return Pruning::Late;
    }
    // A move's history will change its reduction, and so the depth by which it is judged.
    let reduced_depth = (reduced_depth + current.history / p::pruning_history_per_ply()).max(0);
    // Futility: too far below alpha for a quiet move to make up.
    let correction = node.eval.map_or(0, |eval| eval.correction.abs());
    // The moves so far fall well short of the evaluation, so some quiet move may have a threat to parry.
    let is_threatened =
        node.eval.is_some_and(|eval| current.best_score + p::futility_threatened_margin() < eval.evaluation);
    let margin = p::futility_base()
        + i32::from(is_threatened) * p::futility_threatened()
        + p::futility_per_depth() * reduced_depth
        + current.history / p::futility_history_divisor()
        + correction * p::futility_correction_percent() / 100;
    if let Some(reach) = futile_reach(node, current, margin).filter(|_| reduced_depth <= p::futility_depth())
    {
        return Pruning::Futile(reach);
    }
    let has_always_failed = reduced_depth <= p::history_pruning_depth()
        && current.history < -p::history_pruning_per_depth() * node.depth;
    let affordable_loss = p::quiet_see_per_depth_squared() * reduced_depth * reduced_depth;
    skip_unless(!has_always_failed && position.see_ge(current.mv, -affordable_loss))
}

/// The moves that are tried before the quiet ones are given up: more, the more the position has improved.
fn late_move_count(node: &Node) -> i32 {
    let trend = (node.improvement * p::late_move_improvement_percent() / 100)
        .clamp(-p::late_move_worsening_most(), p::late_move_improvement_most());
    let percent = if node.improving { 100 } else { p::late_move_not_improving_percent() };
    (p::late_move_base() + node.depth * node.depth) * (percent + trend) / 100
}

#[inline(always)]
fn prune_noisy(position: &Position, node: &Node, current: &CurrentMove, reduced_depth: i32) -> Pruning {
    let credit = current.history / p::noisy_see_history_divisor();
    let gain = position.material_gain(current.mv) + credit;
    let margin = gain + p::capture_futility_base() + p::capture_futility_per_depth() * reduced_depth;
    let gives_check = position.gives_check(current.mv);
    let may_be_futile = reduced_depth <= p::capture_futility_depth() && !gives_check;
    if let Some(reach) = futile_reach(node, current, margin).filter(|_| may_be_futile) {
        return Pruning::Futile(reach);
    }
    let loss_per_depth = if gives_check { p::noisy_check_see_per_depth() } else { p::noisy_see_per_depth() };
    let affordable_loss = (loss_per_depth * node.depth + credit).max(0);
    skip_unless(position.see_ge(current.mv, -affordable_loss))
}

pub fn skip_unless(is_promising: bool) -> Pruning {
    if is_promising { Pruning::Search } else { Pruning::Skip }
}

/// What a move that gains at most `margin` centipawns can reach, if that does not beat alpha.
fn futile_reach(node: &Node, current: &CurrentMove, margin: i32) -> Option<Score> {
    let reach = Score::estimate(node.eval?.evaluation.centipawns() + margin);
    (reach <= current.alpha).then_some(reach)
}
