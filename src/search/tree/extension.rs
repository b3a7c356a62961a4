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
        let is_candidate = node.depth >= p::singular_depth()
            && node.entry.mv.is_some()
            && node.entry.depth >= node.depth - p::singular_tt_slack()
            && self.may_extend(self.stack.ply());
        let Some(tt_score) = node.entry.lower_bound().filter(|score| is_candidate && !score.is_decisive())
        else {
            return Ok(None);
        };

        // An exact score needs less allowance for error.
        let is_exact = matches!(node.entry.result, Some((_, Bound::Exact)));
        let percent =
            if is_exact { p::singular_exact_margin_percent() } else { p::singular_margin_percent() };
        let singular_beta = tt_score - node.depth * percent / 100;
        let window = Window::reaching(singular_beta);
        let others = self.search_without::<NonPv>(
            node.entry.mv,
            position,
            window,
            (node.depth - 1) / 2,
            node.cut_node,
        )?;
        let (lead, beta) = (singular_beta - others, node.window.beta);
        node.tt_move_extension = if lead > 0 {
            let correction = node.eval.map_or(0, |eval| eval.correction.abs());
            let lead = lead + correction * p::extension_correction_percent() / 100
                - if K::IS_PV { p::extension_pv_margin() } else { 0 };
            let far_ahead = lead > p::double_extension_margin();
            let alone =
                far_ahead && !K::IS_PV && !node.tt_move_is_noisy && lead > p::triple_extension_margin();
            1 + i32::from(far_ahead) + i32::from(alone)
        } else if !K::IS_PV && others >= beta && !others.is_decisive() {
            return Ok(Some(others));
        } else if tt_score >= beta || node.cut_node {
            // The TT move has rivals, so it need not be examined so closely.
            -p::negative_extension_plies()
        } else {
            0
        };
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
        let previous = self.stack.back(2).played;
        let recapture =
            previous.is_some_and(|played| played.quiet.is_none() && played.piece_to.to == mv.to());
        safe_check || only_move || passed_pawn || recapture
    }

    /// Extensions stop at a multiple of the iteration's depth, so that they cannot feed on each other for ever.
    pub fn may_extend(&self, ply: usize) -> bool {
        100 * (ply as i32) < p::extension_reach_percent() * self.root_depth
    }
}
