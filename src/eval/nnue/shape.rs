//! The dimensions of a network, and which inputs a position switches on. The trainer shares this.

use crate::chess::{Color, Piece, Square};

/// Two colours of six kinds of piece on 64 squares.
pub const FEATURES_PER_BUCKET: usize = 2 * 6 * 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Hidden neurons for each side's view.
    pub width: usize,
    /// Which set of input weights each square of the own king selects: files a to d of each rank.
    pub king_buckets: [u8; 32],
    /// Sets of output weights, selected by the number of men.
    pub output_buckets: usize,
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

    pub fn king_bucket_count(&self) -> usize {
        self.king_buckets.into_iter().max().map_or(0, usize::from) + 1
    }

    pub fn features(&self) -> usize {
        self.king_bucket_count() * FEATURES_PER_BUCKET
    }

    #[inline(always)]
    pub fn output_bucket(&self, men: u32) -> usize {
        (men as usize - 1) * self.output_buckets / 32
    }

    /// How the side with its king on this square sees the board.
    #[inline(always)]
    pub fn view(&self, color: Color, king: Square) -> View {
        let flip = (if king.file() >= 4 { 7 } else { 0 }) | (56 * color as u8);
        let king = Square::from_index((king as u8 ^ flip).into());
        View { color, flip, bucket: self.king_buckets[usize::from(king.rank() * 4 + king.file() % 4)] }
    }
}

/// One side's view of the board: turned so that its back rank is the first, and mirrored so that its king
/// is on the left half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    color: Color,
    flip: u8,
    bucket: u8,
}

impl View {
    /// Views of one king bucket: two colours, mirrored or not.
    pub(super) const PER_BUCKET: usize = 4;

    /// The input that this piece on this square switches on.
    #[inline(always)]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        self.feature_of(Self::code(piece, square)).into()
    }

    /// A piece on a square, as one number that is the same for all views.
    #[inline(always)]
    pub fn code(piece: Piece, square: Square) -> u16 {
        piece as u16 * 64 + square as u16
    }

    #[inline(always)]
    pub fn feature_of(self, code: u16) -> u16 {
        // The low bit of a piece is its colour, which becomes "ours" or "theirs".
        let turn = self.color as u16 * 64 + u16::from(self.flip);
        u16::from(self.bucket) * FEATURES_PER_BUCKET as u16 + (code ^ turn)
    }

    /// A different small number for each view.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.bucket) * Self::PER_BUCKET + self.color as usize * 2 + usize::from(self.flip % 2)
    }
}
