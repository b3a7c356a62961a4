//! The `Tactical` option: where a search for combinations departs from one for games. A combination
//! starts with a move that looks bad, and that is just what pruning throws away.

use super::Selectivity;
use super::tally::Claim;
use super::worker::Worker;
use crate::chess::{Bitboard, Color, Position, attacks};

/// A king is under attack when the enemy covers so many squares next to it.
const BESIEGED_SQUARES: u32 = 2;
/// A check that leaves at most so many replies is cheap to follow up.
const FEW_REPLIES: u32 = 3;

// Near the root the nodes are few enough to afford more care. Each of these is the last ply that gets it.
const ALL_MOVES_PLY: usize = 1;
const ALL_NODES_PLY: usize = 2;
const QUIET_SACRIFICES_PLY: usize = 3;
const DEFENDER_NODES_PLY: usize = 5;

impl Worker<'_> {
    pub fn is_tactical(&self) -> bool {
        self.selectivity == Selectivity::Tactical
    }

    /// Whether the mover's static advantage means little: it may just have been given a sacrifice, its
    /// king is under attack, or it has only pawns, with which zugzwang is common.
    pub fn distrusts_advantage(&self, position: &Position) -> bool {
        let (us, ply) = (position.side_to_move(), self.path.ply());
        let defends = ply % 2 == 1;
        let is_early = ply <= if defends { DEFENDER_NODES_PLY } else { ALL_NODES_PLY };
        let besieged = || (attacks::king(position.king(us)) & position.threats()).count() >= BESIEGED_SQUARES;
        self.is_tactical() && (is_early || besieged() || position.officers(us).is_empty())
    }

    /// Whether a move is to be searched however bad it looks: a first reply, a check, a capture near the
    /// enemy king, or any move that might shorten a mate.
    pub fn is_sharp(&self, position: &Position, claim: &Claim) -> bool {
        let storms =
            || claim.is_noisy && king_zone(position, !position.side_to_move()).contains(claim.mv.to());
        let is_early = self.path.ply() <= ALL_MOVES_PLY;
        self.is_tactical()
            && (is_early || claim.alpha.is_win() || storms() || position.gives_direct_check(claim.mv))
    }

    /// Whether the move that led to `next` hunts the king, and so is to be searched a ply deeper.
    pub fn hunts_king(&self, next: &Position) -> bool {
        self.is_tactical() && next.in_check() && next.count_legal_moves() <= FEW_REPLIES
    }

    /// What is left of a reduction for the move that led to `next`.
    pub fn soften_reduction(&self, reduction: i32, next: &Position, claim: &Claim) -> i32 {
        if !self.is_tactical() || reduction <= 0 {
            return reduction;
        }
        let to = claim.mv.to();
        let is_offered = (next.attackers_to(to, next.occupied()) & next.by_color(next.side_to_move())).any();
        let is_early_sacrifice = is_offered && self.path.ply() <= QUIET_SACRIFICES_PLY;
        let nears_king = king_zone(next, next.side_to_move()).contains(to);
        if next.in_check() || claim.is_noisy {
            reduction / 3
        } else if nears_king || claim.alpha.is_win() || is_early_sacrifice {
            reduction / 2
        } else {
            reduction
        }
    }
}

/// The squares at most two king moves from the king.
fn king_zone(position: &Position, color: Color) -> Bitboard {
    let ring = attacks::king(position.king(color));
    let wide = ring | ring.east() | ring.west();
    wide | wide.forward(color) | wide.forward(!color)
}
