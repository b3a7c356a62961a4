//! Extensions: moves that deserve a deeper search than their brothers.

use super::node::{Kind, Node, NonPv, Window};
use super::progress::CurrentMove;
use super::worker::{Searched, Worker};
use crate::chess::{PieceKind, Position};
use crate::search::{Bound, Score, parameters as p};

impl Worker<'_> {
    /// Searches the other moves shallowly against a beta just under the TT move's score. If they all
    /// fail, the TT move is singular and is extended. If one even reaches beta, two moves refute
    /// the node, and that multi-cut ends its search with the score returned.
    pub fn singular_extension<K: Kind>(
        &mut self,
        position: &Position,
        node: &mut Node,
    ) -> Searched<Option<Score>> {
        let has_move = node.entry.mv.is_some() && self.may_extend(self.stack.ply());
        let Some(tt_score) = node.entry.lower_bound().filter(|score| has_move && !score.is_decisive()) else {
            return Ok(None);
        };
        let least_depth = p::singular_depth() + i32::from(node.tt_pv) * p::singular_tt_pv_plies();
        if node.depth < least_depth || node.entry.depth < node.depth - p::singular_tt_slack() {
            node.tt_move_extension = i32::from(seems_singular(node, tt_score));
            return Ok(None);
        }

        let singular_beta = tt_score - singular_margin::<K>(node);
        let (window, depth) = (Window::reaching(singular_beta), (node.depth - 1) / 2);
        debug_assert!(singular_beta <= tt_score && node.excluded.is_none());
        let rivals =
            self.expand::<NonPv>(position, &Node { window, depth, excluded: node.entry.mv, ..*node })?;
        let (lead, beta) = (singular_beta - rivals, node.window.beta);
        if lead > 0 {
            node.tt_move_extension = singular_plies::<K>(node, lead);
            node.rivals_score = Some(rivals);
        } else if !K::IS_PV && rivals >= beta && !rivals.is_decisive() {
            if let Some(eval) = node.eval.filter(|eval| rivals > eval.evaluation) {
                self.learn_error(position, rivals - eval.evaluation, depth);
            }
            return Ok(Some(rivals));
        } else if tt_score >= beta || node.cut_node {
            // The TT move has rivals, so it need not be examined so closely.
            node.tt_move_extension = -p::negative_extension_plies();
        }
        Ok(None)
    }

    /// The plies to add to the search of the move that led from `position` to `next`.
    pub fn extension<K: Kind>(
        &self,
        position: &Position,
        next: &Position,
        node: &Node,
        current: &CurrentMove,
    ) -> i32 {
        let is_tt_move = Some(current.mv) == node.entry.mv;
        if is_tt_move && node.tt_move_extension != 0 {
            return node.tt_move_extension;
        }
        if !self.may_extend(self.stack.ply() - 1) {
            return 0;
        }
        if let plies @ 1.. = self.tactical_extension(position, next, node, current) {
            return plies;
        }
        // Beyond the singular test's reach, forcing moves on the principal variation are followed up.
        let is_candidate = K::IS_PV && !K::IS_ROOT && is_tt_move && node.depth < p::singular_depth();
        if is_candidate && self.is_forcing(position, next, current) {
            p::forcing_extension_plies()
        } else {
            0
        }
    }

    /// A safe check, the only legal move, a passed pawn's step to the seventh rank, or a recapture.
    fn is_forcing(&self, position: &Position, next: &Position, current: &CurrentMove) -> bool {
        let (mv, us) = (current.mv, position.side_to_move());
        let safe_check = next.in_check() && position.see_ge(mv, 0);
        let only_move = position.in_check() && position.count_legal_moves() == 1;
        let passed_pawn = position.mover(mv).kind() == PieceKind::Pawn && mv.to().relative_to(us).rank() == 6;
        let previous = self.stack.back(2);
        let recapture = !previous.played_quiet() && previous.played.ends_on(mv.to());
        safe_check || only_move || passed_pawn || recapture
    }

    /// Extensions stop at a multiple of the iteration's depth, so that they cannot feed on each other for ever.
    pub fn may_extend(&self, ply: usize) -> bool {
        100 * (ply as i32) < p::extension_reach_percent() * self.root_depth
    }
}

/// How far below the TT move's score the others must stay.
fn singular_margin<K: Kind>(node: &Node) -> i32 {
    // An exact score needs less allowance for error.
    let is_exact = matches!(node.entry.result, Some((_, Bound::Exact)));
    let percent = if is_exact { p::singular_exact_margin_percent() } else { p::singular_margin_percent() };
    // A node that has left the principal variation is searched deeply enough as it is.
    let former_pv_percent = i32::from(node.tt_pv && !K::IS_PV) * p::singular_former_pv_percent();
    node.depth * (percent + former_pv_percent) / 100
}

/// One ply for a singular move, and up to two more if the others are `lead` centipawns short of the margin.
fn singular_plies<K: Kind>(node: &Node, lead: i32) -> i32 {
    let correction = node.eval.map_or(0, |eval| eval.correction.abs());
    let lead = lead + correction * p::extension_correction_percent() / 100
        - if K::IS_PV { p::extension_pv_margin() } else { 0 };
    let far_ahead = lead > p::double_extension_margin();
    let alone = far_ahead && !K::IS_PV && !node.tt_move_is_noisy && lead > p::triple_extension_margin();
    1 + i32::from(far_ahead) + i32::from(alone)
}

/// Near the horizon the test is not worth a search. But a move that has reached beta from a position that
/// looks worse is probably the only one.
fn seems_singular(node: &Node, tt_score: Score) -> bool {
    node.cut_node
        && node.depth <= p::shallow_singular_depth()
        && tt_score >= node.window.beta
        && node.eval.is_some_and(|eval| eval.evaluation + p::shallow_singular_margin() <= node.window.alpha)
}
