//! Forward pruning of whole nodes that are very unlikely to change the result.

use super::node::{Node, NonPv, Window};
use super::reduction::PLY;
use super::worker::{Searched, StaticEval, Worker};
use crate::chess::Position;
use crate::eval::KNOWN_WIN;
use crate::search::ordering::picker::{MovePicker, Quiets};
use crate::search::tt::Entry;
use crate::search::{Bound, Score, parameters as p};

impl Worker<'_> {
    /// Tries to settle a null-window node without searching its moves, the cheapest test first.
    pub fn prune_node(&mut self, position: &Position, node: &Node) -> Searched<Option<Score>> {
        debug_assert!(node.window.is_null() && node.excluded.is_none());
        // No estimate can answer a question about mate.
        if node.window.beta.is_decisive() {
            return Ok(None);
        }
        if self.distrusts_advantage(position, node) {
            return Ok(None);
        }
        let Some(eval) = node.eval else { return Ok(tt_probcut(node)) };
        if let Some(score) = reverse_futility(position, node, eval) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razor(position, node, eval)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(position, node, eval)? {
            return Ok(Some(score));
        }
        Ok(self.probcut(position, node, eval)?.or_else(|| tt_probcut(node)))
    }

    /// Razoring: so far below alpha, only a capture can help.
    fn razor(&mut self, position: &Position, node: &Node, eval: StaticEval) -> Searched<Option<Score>> {
        let margin = p::razoring_base() + p::razoring_per_depth_squared() * node.depth * node.depth;
        if eval.estimate + margin >= node.window.alpha
            || node.window.alpha.centipawns() >= KNOWN_WIN
            || node.has_quiet_tt_move()
        {
            return Ok(None);
        }
        let score = self.quiesce::<NonPv>(position, node.window, true)?;
        Ok((score <= node.window.alpha).then_some(score))
    }

    /// Null move pruning: a side that reaches beta even without moving will do so with a move. That is
    /// false in zugzwang, so pawn endings are left out, and deep or sparse cases are verified.
    fn null_move(&mut self, position: &Position, node: &Node, eval: StaticEval) -> Searched<Option<Score>> {
        let (beta, ply) = (node.window.beta, self.stack.ply());
        let pieces = position.non_pawn_pieces(position.side_to_move());
        let margin = p::null_move_margin() - p::null_move_margin_per_depth() * node.depth;
        let is_worth_trying = node.cut_node
            && node.depth >= p::null_move_depth()
            && eval.estimate >= beta
            && eval.evaluation >= beta + margin
            && pieces.any()
            // A move that takes a big piece will refute sooner than a pass.
            && node.entry.mv.is_none_or(|mv| position.material_gain(mv) < p::null_move_tt_gain())
            && !may_be_singular(node)
            && self.stack.back(1).slot.is_some()
            && ply >= self.stack.null_move_min_ply
            && !is_cramped(position);
        if !is_worth_trying {
            return Ok(None);
        }

        let surplus_plies =
            ((eval.estimate - beta) / p::null_move_surplus_per_ply()).min(p::null_move_surplus_plies());
        let reduction = (p::null_move_reduction() + p::null_move_reduction_per_depth() * node.depth) / PLY;
        let depth = node.depth - reduction - surplus_plies;
        debug_assert!(depth < node.depth && !beta.is_decisive());
        let next = position.after_null_move();
        self.tt.prefetch(next.key());
        self.stack.push(position, None);
        let reply = self.search::<NonPv>(&next, node.window.flipped(), depth, false);
        self.stack.pop();
        let score = -reply?;
        if score < beta {
            return Ok(None);
        }

        // A mate that follows a pass proves nothing.
        let score = if score.is_win() { beta } else { score };
        let may_be_zugzwang = node.depth >= p::null_move_verification_depth() || !pieces.several();
        if depth <= 0 || !may_be_zugzwang || self.stack.null_move_min_ply > 0 {
            return Ok(Some(score));
        }
        self.stack.null_move_min_ply = ply + 1 + (depth * p::null_move_verification_percent() / 100) as usize;
        let verified = self.search::<NonPv>(position, node.window, depth, false);
        self.stack.null_move_min_ply = 0;
        Ok((verified? >= beta).then_some(score))
    }

    /// ProbCut: a capture that beats beta by a wide margin in a shallow search will beat it in a deep one.
    fn probcut(&mut self, position: &Position, node: &Node, eval: StaticEval) -> Searched<Option<Score>> {
        let margin = p::probcut_margin() - if node.improving { p::probcut_improving() } else { 0 };
        let probcut_beta = node.window.beta + margin;
        let is_unlikely = match node.entry.result {
            Some((score, _)) => score < probcut_beta,
            None => eval.evaluation < node.window.beta,
        };
        if node.depth < p::probcut_depth() || probcut_beta.is_decisive() || is_unlikely {
            return Ok(None);
        }
        self.probcut_captures(position, node, eval, probcut_beta)
    }

    #[inline(never)]
    fn probcut_captures(
        &mut self,
        position: &Position,
        node: &Node,
        eval: StaticEval,
        probcut_beta: Score,
    ) -> Searched<Option<Score>> {
        // The further the evaluation is above beta, the less proof is needed.
        let surplus_plies = (eval.evaluation - node.window.beta).max(0) / p::probcut_surplus_per_ply();
        let depth = (node.depth - p::probcut_reduction_plies() - surplus_plies).max(0);
        debug_assert!(depth < node.depth && probcut_beta > node.window.beta);
        let window = Window::reaching(probcut_beta).flipped();
        let mut picker = MovePicker::noisy(node.entry.mv.filter(|_| node.tt_move_is_noisy), Quiets::None);
        while let Some(mv) = picker.next(position, self.histories, &self.stack) {
            debug_assert!(position.is_noisy(mv));
            if !position.see_ge(mv, probcut_beta - eval.evaluation) {
                continue;
            }
            let score = self.after_move(position, mv, |worker, next| {
                let quiescence_score = -worker.quiesce::<NonPv>(next, window, true)?;
                if quiescence_score < probcut_beta || depth == 0 {
                    return Ok(quiescence_score);
                }
                Ok(-worker.search::<NonPv>(next, window, depth, !node.cut_node)?)
            })?;
            if score >= probcut_beta {
                let (result, evaluation) = (Some((score, Bound::Lower)), Some(eval.raw));
                self.store(
                    position,
                    Entry { mv: Some(mv), result, evaluation, depth: depth + 1, tt_pv: node.tt_pv },
                );
                return Ok(Some(if score.is_decisive() {
                    score
                } else {
                    score - (probcut_beta - node.window.beta)
                }));
            }
        }
        Ok(None)
    }
}

/// Whether the TT move will be tested for being the only good one. If it is, a pass is bound to fail.
fn may_be_singular(node: &Node) -> bool {
    node.depth >= p::singular_depth()
        && node.entry.mv.is_some()
        && node.entry.depth >= node.depth - p::singular_tt_slack()
        && node.entry.lower_bound().is_some()
}

/// Whether the mover's few pieces have so few moves that having to make one may be its undoing.
fn is_cramped(position: &Position) -> bool {
    (1..=p::cramped_pieces() as u32).contains(&position.non_pawn_pieces(position.side_to_move()).count())
        && position.count_legal_moves() < p::cramped_moves() as u32
}

/// Whether the other side has no move as things stand, so that no lead is safe from stalemate.
fn threatens_stalemate(position: &Position) -> bool {
    let them = !position.side_to_move();
    position.non_pawn_pieces(them).count() <= p::cramped_pieces() as u32
        && position.flights(them).is_empty()
        && position.after_null_move().count_legal_moves() == 0
}

/// Reverse futility: so far above beta, a shallow search will not bring the score down to it.
#[inline(always)]
fn reverse_futility(position: &Position, node: &Node, eval: StaticEval) -> Option<Score> {
    let beta = node.window.beta;
    let is_unthreatened = (position.threats() & position.by_color(position.side_to_move())).is_empty();
    let relief = i32::from(node.improving) * p::reverse_futility_improving()
        + i32::from(is_unthreatened) * p::reverse_futility_unthreatened();
    let doubt = i32::from(node.has_quiet_tt_move()) * p::reverse_futility_quiet_tt_move();
    let margin =
        (p::reverse_futility_per_depth() * node.depth + doubt - relief).max(p::reverse_futility_least());
    let surplus = eval.estimate - beta;
    let is_safe = surplus >= margin + eval.correction.abs() * p::reverse_futility_correction_percent() / 100;
    // The estimate is unverified, so claim only a part of the surplus.
    let applies = node.depth <= p::reverse_futility_depth() && !node.tt_pv && is_safe;
    (applies && !is_cramped(position) && !threatens_stalemate(position))
        .then_some(beta + surplus * p::unverified_surplus_percent() / 100)
}

/// ProbCut for free: the TT already holds a slightly shallower search far above beta.
fn tt_probcut(node: &Node) -> Option<Score> {
    let probcut_beta = node.window.beta + p::tt_probcut_margin();
    let is_deep_enough = node.entry.depth >= node.depth - p::probcut_reduction_plies();
    node.entry
        .lower_bound()
        .filter(|&score| is_deep_enough && score >= probcut_beta && !score.is_decisive())
        .map(|_| probcut_beta)
}
