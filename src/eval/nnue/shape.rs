//! The dimensions of a network, and how each side looks at the board.

use super::features::{PIECE_FEATURES, THREAT_FEATURES};
use super::pawn_pairs::{self, PAWN_PAIR_ROWS};
use crate::chess::{Color, Square};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// Activations for each perspective. Each is the product of two sums of the accumulator.
    pub width: usize,
    /// Which set of piece weights each square of the own king selects: files a to d of each rank.
    pub king_buckets: [u8; 32],
    /// Heads, selected by the number of men.
    pub output_buckets: usize,
    pub has_threats: bool,
    pub has_pawn_pairs: bool,
}

impl Shape {
    /// The width is a multiple of this.
    pub const WIDTH_STEP: usize = 32;
    pub const MAX_WIDTH: usize = 4096;
    pub const MAX_BUCKETS: usize = 32;

    pub fn is_valid(&self) -> bool {
        (1..=Self::MAX_WIDTH).contains(&self.width)
            && self.width.is_multiple_of(Self::WIDTH_STEP)
            && self.king_bucket_count() <= Self::MAX_BUCKETS
            && (1..=Self::MAX_BUCKETS).contains(&self.output_buckets)
    }

    #[inline]
    pub fn king_bucket_count(&self) -> usize {
        self.king_buckets.into_iter().max().map_or(0, usize::from) + 1
    }

    #[inline(always)]
    pub fn piece_rows(&self) -> usize {
        self.king_bucket_count() * PIECE_FEATURES
    }

    pub fn threat_rows(&self) -> usize {
        if self.has_threats { THREAT_FEATURES } else { 0 }
    }

    pub fn pawn_pair_rows(&self) -> usize {
        if self.has_pawn_pairs { PAWN_PAIR_ROWS } else { 0 }
    }

    pub fn rows(&self) -> usize {
        self.piece_rows() + self.threat_rows() + self.pawn_pair_rows()
    }

    /// The optional inputs, as files note them.
    pub fn input_flags(&self) -> u32 {
        u32::from(self.has_threats) | u32::from(self.has_pawn_pairs) << 1
    }

    pub fn with_input_flags(self, flags: u32) -> Self {
        Self { has_threats: flags & 1 != 0, has_pawn_pairs: flags & 2 != 0, ..self }
    }

    #[inline(always)]
    pub fn output_bucket(&self, men: u32) -> usize {
        (men as usize - 1) * self.output_buckets / 32
    }

    /// How the side with its king on this square sees the board.
    #[inline(always)]
    pub fn perspective(&self, color: Color, king: Square) -> Perspective {
        let flip = (if king.file() >= 4 { 7 } else { 0 }) | (56 * color as u8);
        let king = Square::from_index((king as u8 ^ flip).into());
        let bucket = self.king_buckets[usize::from(king.rank() * 4 + king.file() % 4)];
        // A feature ends in a piece and a square. The piece's low bit, its colour, becomes ours or theirs.
        Perspective { turn: color as u8 * 64 + flip, bucket }
    }
}

/// One side's view of the board: turned so that its back rank is the first, and mirrored so that its king
/// is on the left half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Perspective {
    turn: u8,
    bucket: u8,
}

impl Perspective {
    /// Perspectives of one king bucket: two colours, mirrored or not.
    pub(super) const PER_BUCKET: usize = 4;

    pub fn bucket(self) -> u8 {
        self.bucket
    }

    #[inline(always)]
    pub fn piece_row(self, feature: u16) -> usize {
        usize::from(self.bucket) * PIECE_FEATURES + usize::from(feature ^ u16::from(self.turn))
    }

    #[inline(always)]
    pub fn threat_row(self, feature: u16) -> usize {
        usize::from(feature ^ u16::from(self.turn))
    }

    #[inline(always)]
    pub fn pawn_pair_row(self, feature: u16) -> usize {
        pawn_pairs::row(feature, self.turn.into())
    }

    /// A different small number for each perspective.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.bucket) * Self::PER_BUCKET + usize::from(self.turn / 64 * 2 + self.turn % 2)
    }
}
