//! The `Tactical` option: where a search for combinations departs from one for games. A combination
//! starts with a move that looks bad, and that is just what pruning throws away.

use super::Selectivity;
use super::tally::Claim;
use super::worker::Worker;
use crate::chess::{Bitboard, Color, Position, attacks};

/// A king is under attack when the enemy covers so many squares next to it.
const BESIEGED_SQUARES: u32 = 2;

impl Worker<'_> {
    pub fn is_tactical(&self) -> bool {
        self.selectivity == Selectivity::Tactical
    }

    /// Whether the mover's static advantage means little, because its king is under attack or because it
    /// has only pawns, with which zugzwang is common.
    pub fn distrusts_advantage(&self, position: &Position) -> bool {
        let us = position.side_to_move();
        let besieged = || (attacks::king(position.king(us)) & position.threats()).count() >= BESIEGED_SQUARES;
        self.is_tactical() && (besieged() || position.officers(us).is_empty())
    }

    /// Whether a move is to be searched however bad it looks: a check, a capture near the enemy king, or
    /// any move that might shorten a mate.
    pub fn is_sharp(&self, position: &Position, claim: &Claim) -> bool {
        let storms =
            || claim.is_noisy && king_zone(position, !position.side_to_move()).contains(claim.mv.to());
        self.is_tactical() && (claim.alpha.is_win() || storms() || position.gives_direct_check(claim.mv))
    }

    /// What is left of a reduction for the move that led to `next`.
    pub fn soften_reduction(&self, reduction: i32, next: &Position, claim: &Claim) -> i32 {
        if !self.is_tactical() || reduction <= 0 {
            return reduction;
        }
        let to = claim.mv.to();
        let is_offered = (next.attackers_to(to, next.occupied()) & next.by_color(next.side_to_move())).any();
        let nears_king = king_zone(next, next.side_to_move()).contains(to);
        if next.in_check() || claim.is_noisy {
            reduction / 3
        } else if nears_king || claim.alpha.is_win() || (is_offered && !self.is_far_from_root()) {
            reduction / 2
        } else {
            reduction
        }
    }

    /// Quiet sacrifices are so many that only those in the first moves can be afforded.
    fn is_far_from_root(&self) -> bool {
        const NEAR_PLIES: usize = 3;
        self.path.ply() > NEAR_PLIES
    }
}

/// The squares at most two king moves from the king.
fn king_zone(position: &Position, color: Color) -> Bitboard {
    let ring = attacks::king(position.king(color));
    let wide = ring | ring.east() | ring.west();
    wide | wide.forward(color) | wide.forward(!color)
}
