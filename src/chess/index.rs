//! Squares and pieces from their indices, at no cost. A table would cost a load, and a `match` is at times
//! compiled into a jump that no processor can predict.

#![allow(unsafe_code)]

use std::mem::transmute;

use super::{Color, Piece, PieceKind, Square};

impl Square {
    /// The square with this index, taken modulo 64.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn from_index(index: u32) -> Self {
        // SAFETY: the squares are the bytes from 0 to 63.
        unsafe { transmute::<u8, Self>((index % 64) as u8) }
    }
}

impl PieceKind {
    /// The kind that a pawn can promote to, from the knight up, with this index taken modulo 4.
    #[inline(always)]
    pub(super) const fn promotion(index: u16) -> Self {
        // SAFETY: the kinds are the bytes from 0 to 5, and the knight is 1.
        unsafe { transmute::<u8, Self>(Self::Knight as u8 + (index % 4) as u8) }
    }
}

impl Piece {
    /// The piece of this colour and kind.
    #[inline(always)]
    pub const fn new(color: Color, kind: PieceKind) -> Self {
        // SAFETY: the pieces are the bytes from 0 to 11, two for each of the six kinds.
        unsafe { transmute::<u8, Self>(kind as u8 * 2 + color as u8) }
    }

    /// What piece it is.
    #[inline(always)]
    pub const fn kind(self) -> PieceKind {
        // SAFETY: as above.
        unsafe { transmute::<u8, PieceKind>(self as u8 / 2) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indices_follow_the_order_of_the_lists() {
        assert!((0..128).map(Square::from_index).eq([Square::ALL; 2].concat()));
        assert!((0..8).map(PieceKind::promotion).eq(PieceKind::ALL[1..5].repeat(2)));
        let parts = PieceKind::ALL.map(|kind| Color::ALL.map(|color| (color, kind))).concat();
        assert!(parts.iter().map(|&(color, kind)| Piece::new(color, kind)).eq(Piece::ALL));
        assert_eq!(parts, Piece::ALL.map(|piece| (piece.color(), piece.kind())));
    }
}
