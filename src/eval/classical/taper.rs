//! Turns middlegame and endgame sums into one score, by the material that is left.

use super::Weight;
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position};

/// How far a game has come, and how much of an advantage each side could turn into a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Taper {
    /// From 0 in a pawn ending to [`Self::OPENING`].
    pub phase: i32,
    /// By the side that is ahead, out of [`Self::FULL_SCALE`].
    pub scales: [i32; 2],
}

impl Taper {
    pub const OPENING: i32 = 24;
    pub const FULL_SCALE: i32 = 64;

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let count = |kind| position.by_kind(kind).count() as i32;
        let phase = count(Knight) + count(Bishop) + 2 * count(Rook) + 4 * count(Queen);
        let scales = [scale(position, Color::White), scale(position, Color::Black)];
        Self { phase: phase.min(Self::OPENING), scales }
    }

    /// Centipawns for White, given White's sums less Black's.
    #[inline(always)]
    pub(super) fn score(self, balance: Weight) -> i32 {
        self.apply(balance, self.leader(balance))
    }

    #[inline(always)]
    pub(super) fn leader(self, balance: Weight) -> Color {
        if self.blend(balance) >= 0 { Color::White } else { Color::Black }
    }

    /// What `weight` comes to while `leader` is ahead.
    #[inline(always)]
    pub(super) fn apply(self, weight: Weight, leader: Color) -> i32 {
        self.blend(weight) * self.scales[leader] / (Self::OPENING * Self::FULL_SCALE)
    }

    #[inline(always)]
    fn blend(self, weight: Weight) -> i32 {
        weight.middlegame * self.phase + weight.endgame * (Self::OPENING - self.phase)
    }
}

/// What a side keeps of its advantage with no pawn, and what each pawn adds.
const NO_MATING_FORCE: (i32, i32) = (2, 0);
const A_MINOR_PIECE_AT_MOST: (i32, i32) = (12, 0);
const OPPOSITE_BISHOPS: (i32, i32) = (16, 6);
const LEVEL_PIECES: (i32, i32) = (40, 6);

#[inline(always)]
fn scale(position: &Position, leader: Color) -> i32 {
    const MINOR: i32 = 3;
    let pawns = position.pieces(leader, Pawn).count() as i32;
    let (ours, theirs) = (force(position, leader), force(position, !leader));
    let only_knights = position.non_pawn_pieces(leader) == position.pieces(leader, Knight);
    let (base, per_pawn) = if pawns == 0 && (ours <= MINOR || (only_knights && ours == 2 * MINOR)) {
        NO_MATING_FORCE
    } else if ours - theirs > MINOR {
        return Taper::FULL_SCALE;
    } else if pawns == 0 {
        A_MINOR_PIECE_AT_MOST
    } else if ours == MINOR && theirs == MINOR && has_opposite_bishops(position) {
        OPPOSITE_BISHOPS
    } else {
        LEVEL_PIECES
    };
    (base + per_pawn * pawns).min(Taper::FULL_SCALE)
}

/// A side's knights, bishops, rooks and queens by the schoolbook count, in pawns.
#[inline(always)]
fn force(position: &Position, color: Color) -> i32 {
    let count = |kind| position.pieces(color, kind).count() as i32;
    3 * (count(Knight) + count(Bishop)) + 5 * count(Rook) + 9 * count(Queen)
}

#[inline(always)]
fn has_opposite_bishops(position: &Position) -> bool {
    let bishops = position.by_kind(Bishop);
    (bishops & Bitboard::DARK_SQUARES).any() && (bishops & !Bitboard::DARK_SQUARES).any()
}
