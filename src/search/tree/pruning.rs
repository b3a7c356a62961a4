//! Forward pruning: whole nodes, and single moves, that are very unlikely to change the result.

use super::node::{Node, NonPv, Window};
use super::progress::CurrentMove;
use super::reduction::{self, PLY};
use super::worker::{Searched, StaticEval, Worker};
use crate::chess::Position;
use crate::eval::KNOWN_WIN;
use crate::search::ordering::picker::MovePicker;
use crate::search::tt::Entry;
use crate::search::{Bound, Score, parameters as p};

/// What to do with a move.
pub enum Pruning {
    Search,
    Skip,
    /// Skip this move and every quiet move after it that gives no check.
    SkipQuiets,
}

impl Worker<'_> {
    /// Tries to settle a null-window node without searching its moves, the cheapest test first.
    pub fn prune_node(&mut self, position: &Position, node: &Node) -> Searched<Option<Score>> {
        // No estimate can answer a question about mate.
        if node.window.beta.is_decisive() {
            return Ok(None);
        }
        if is_cramped(position) || self.distrusts_advantage(position, node) {
            return Ok(None);
        }
        let Some(eval) = node.eval else { return Ok(tt_probcut(node)) };
        if let Some(score) = reverse_futility(node, eval) {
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
        if eval.estimate + margin >= node.window.alpha || node.window.alpha.centipawns() >= KNOWN_WIN {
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
            && self.stack.back(1).played.is_some()
            && ply >= self.stack.null_move_min_ply;
        if !is_worth_trying {
            return Ok(None);
        }

        let surplus_plies =
            ((eval.estimate - beta) / p::null_move_surplus_per_ply()).min(p::null_move_surplus_plies());
        let base = p::null_move_reduction() - self.if_tactical(p::tactical_null_move_relief());
        let reduction = (base + p::null_move_reduction_per_depth() * node.depth) / PLY;
        let depth = node.depth - reduction - surplus_plies;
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
        let is_known_to_fail = node.entry.result.is_some_and(|(score, _)| score < probcut_beta);
        if node.depth < p::probcut_depth() || probcut_beta.is_decisive() || is_known_to_fail {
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
        let window = Window::reaching(probcut_beta).flipped();
        let mut picker = MovePicker::noisy(node.entry.mv.filter(|_| node.tt_move_is_noisy));
        while let Some(mv) = picker.next(position, self.histories, &self.stack) {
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
        let reduced_depth = (node.depth - reduction::base_reduction(node.depth, current.number) / PLY).max(0);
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
        let base_margin = p::futility_base() + self.if_tactical(p::tactical_futility_relief());
        match prune_quiet(position, node, current, reduced_depth, base_margin) {
            // A sharp move may still be among the later ones.
            Pruning::SkipQuiets if self.is_tactical() => Pruning::Skip,
            pruning => pruning,
        }
    }

    /// Beside a mate, every quiet move looks futile. They are spared only near the root, since to rule
    /// out every shorter mate takes a full-width search of its length.
    pub fn may_shorten_mate(&self, current: &CurrentMove) -> bool {
        current.alpha.is_win() && self.stack.ply() as i32 <= p::shorter_mate_plies()
    }
}

/// Whether the mover's few pieces have so few moves that having to make one may be its undoing.
fn is_cramped(position: &Position) -> bool {
    (1..=p::cramped_pieces() as u32).contains(&position.non_pawn_pieces(position.side_to_move()).count())
        && !position.in_check()
        && position.count_legal_moves() < p::cramped_moves() as u32
}

/// Reverse futility: so far above beta, a shallow search will not bring the score down to it.
#[inline(always)]
fn reverse_futility(node: &Node, eval: StaticEval) -> Option<Score> {
    let (beta, relief) = (node.window.beta, if node.improving { p::reverse_futility_improving() } else { 0 });
    // A quiet TT move is there because the evaluation alone did not settle the node before.
    let doubt =
        i32::from(node.entry.mv.is_some() && !node.tt_move_is_noisy) * p::reverse_futility_quiet_tt_move();
    let margin =
        (p::reverse_futility_per_depth() * node.depth + doubt - relief).max(p::reverse_futility_least());
    let surplus = eval.estimate - beta;
    let is_safe = surplus >= margin + eval.correction.abs() * p::reverse_futility_correction_percent() / 100;
    // The estimate is unverified, so claim only a part of the surplus.
    (node.depth <= p::reverse_futility_depth() && !node.tt_pv && is_safe)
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

#[inline(always)]
fn prune_quiet(
    position: &Position,
    node: &Node,
    current: &CurrentMove,
    reduced_depth: i32,
    base_margin: i32,
) -> Pruning {
    // Late move pruning: a good quiet move would have come earlier.
    if current.number > late_move_count(node) {
        return Pruning::SkipQuiets;
    }
    // A move's history will change its reduction, and so the depth by which it is judged.
    let reduced_depth = (reduced_depth + current.history / p::pruning_history_per_ply()).max(0);
    // Futility: too far below alpha for a quiet move to make up.
    let correction = node.eval.map_or(0, |eval| eval.correction.abs());
    // The moves so far fall well short of the evaluation, so some quiet move may have a threat to parry.
    let is_threatened =
        node.eval.is_some_and(|eval| current.best_score + p::futility_threatened_margin() < eval.evaluation);
    let margin = base_margin
        + i32::from(is_threatened) * p::futility_threatened()
        + p::futility_per_depth() * reduced_depth
        + current.history / p::futility_history_divisor()
        + correction * p::futility_correction_percent() / 100;
    if reduced_depth <= p::futility_depth() && is_futile(node, current, margin) {
        return Pruning::SkipQuiets;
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

fn prune_noisy(position: &Position, node: &Node, current: &CurrentMove, reduced_depth: i32) -> Pruning {
    let credit = current.history / p::noisy_see_history_divisor();
    let gain = position.material_gain(current.mv) + credit;
    let margin = gain + p::capture_futility_base() + p::capture_futility_per_depth() * reduced_depth;
    let gives_check = position.gives_check(current.mv);
    let is_hopeless =
        reduced_depth <= p::capture_futility_depth() && !gives_check && is_futile(node, current, margin);
    let loss_per_depth = if gives_check { p::noisy_check_see_per_depth() } else { p::noisy_see_per_depth() };
    let affordable_loss = (loss_per_depth * node.depth + credit).max(0);
    skip_unless(!is_hopeless && position.see_ge(current.mv, -affordable_loss))
}

fn skip_unless(is_promising: bool) -> Pruning {
    if is_promising { Pruning::Search } else { Pruning::Skip }
}

/// Whether a move that gains at most `margin` centipawns stays below alpha.
fn is_futile(node: &Node, current: &CurrentMove, margin: i32) -> bool {
    node.eval.is_some_and(|eval| eval.evaluation + margin <= current.alpha)
}
