//! The `Tactical` option: where a search for combinations departs from one for games. A combination
//! starts with a move that looks bad, and that is just what pruning throws away.
//!
//! The attacker is the side to move at the root. It has *invested* where it is behind in material,
//! compared with the root.

use super::node::Node;
use super::progress::CurrentMove;
use super::worker::Worker;
use crate::chess::{Bitboard, Color, Position, attacks};
use crate::search::{Selectivity, parameters as p};

impl Worker<'_> {
    pub fn is_tactical(&self) -> bool {
        self.selectivity == Selectivity::Tactical
    }

    /// Whether the mover's static advantage means little: the root is near, its king is under attack, it
    /// has only pawns, with which zugzwang is common, or a sacrifice has yet to show its point.
    pub fn distrusts_advantage(&self, position: &Position, node: &Node) -> bool {
        if !self.is_tactical() {
            return false;
        }
        let (us, ply) = (position.side_to_move(), self.stack.ply() as i32);
        let besieged_squares = (attacks::king(position.king(us)) & position.threats()).count() as i32;
        let leads_narrowly = node
            .eval
            .is_some_and(|it| (0..p::tactical_doubt_margin()).contains(&(it.estimate - node.window.beta)));
        let doubts_sacrifice =
            ply <= p::tactical_invested_plies() || (us != self.attacker() && leads_narrowly);
        ply <= p::tactical_early_plies()
            || besieged_squares >= p::tactical_besieged_squares()
            || position.non_pawn_pieces(us).is_empty()
            || self.may_seek_stalemate(position)
            || (doubts_sacrifice && self.has_invested(position))
    }

    /// Whether a move is to be searched however bad it looks: a first reply, a check, a capture near the
    /// enemy king, or an early move that closes a net. The defender's count only far from the horizon.
    pub fn is_sharp(&self, position: &Position, node: &Node, current: &CurrentMove) -> bool {
        if !self.is_tactical() {
            return false;
        }
        let (us, ply) = (position.side_to_move(), self.stack.ply() as i32);
        let may_force = us == self.attacker() || node.depth >= p::tactical_counterplay_depth();
        let storms = current.is_noisy && king_zone(position, !us).contains(current.mv.to());
        let may_close_net =
            us == self.attacker() && !current.is_noisy && ply <= p::tactical_net_spared_plies();
        ply == 1
            || (us == self.attacker() && self.may_seek_stalemate(position))
            || (may_force && (storms || position.gives_check(current.mv)))
            || (may_close_net && closes_net(position, &position.after(current.mv)))
    }

    /// The plies to add for the attacker's move from `position` to `next`. The hunt of a king with few moves
    /// is cheap to follow up. So is a sacrifice at the root, since a bad one is refuted by a very small tree.
    pub fn tactical_extension(
        &self,
        position: &Position,
        next: &Position,
        node: &Node,
        current: &CurrentMove,
    ) -> i32 {
        if !self.is_tactical() || position.side_to_move() != self.attacker() {
            return 0;
        }
        let hunts_king = if next.in_check() {
            next.count_legal_moves() as i32 <= p::tactical_few_replies()
        } else {
            self.stack.ply() as i32 <= p::tactical_net_extended_plies() && closes_net(position, next)
        };
        let is_root_sacrifice = self.stack.ply() == 1 && !position.see_ge(current.mv, 0);
        let percent = if is_root_sacrifice { p::tactical_sacrifice_percent() } else { 0 };
        i32::from(hunts_king) + node.depth * percent / 100
    }

    /// Whether the attacker, behind and with one piece left, could wall its king in within a few moves.
    fn may_seek_stalemate(&self, position: &Position) -> bool {
        let attacker = self.attacker();
        self.stack.ply() as i32 <= p::tactical_invested_plies()
            && !position.non_pawn_pieces(attacker).several()
            && position.flights(attacker).count() as i32 <= p::tactical_stalemate_flights()
            && position.material_balance(attacker) < 0
    }

    fn attacker(&self) -> Color {
        self.job.request.game.position().side_to_move()
    }

    fn has_invested(&self, position: &Position) -> bool {
        let (root, attacker) = (self.job.request.game.position(), self.attacker());
        root.material_balance(attacker) - position.material_balance(attacker) >= p::tactical_investment()
    }
}

/// Whether the move from `position` to `next` guards a new square beside the enemy king, which then has
/// no flight. Any check may now be mate, so such a move is often the quiet point of a sacrifice.
fn closes_net(position: &Position, next: &Position) -> bool {
    let them = next.side_to_move();
    let ring = attacks::king(next.king(them));
    let flights = ring & !next.by_color(them) & !next.threats();
    // A side in check cannot pass, so its earlier guards are unknown.
    flights.is_empty()
        && (position.in_check() || (ring & next.threats() & !position.after_null_move().threats()).any())
}

/// The squares at most two king moves from the king.
fn king_zone(position: &Position, color: Color) -> Bitboard {
    let ring = attacks::king(position.king(color));
    let wide = ring | ring.east() | ring.west();
    wide | wide.forward(color) | wide.forward(!color)
}
