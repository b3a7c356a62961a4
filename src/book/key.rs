//! The number under which a book files a position.

use crate::chess::{Color, Position};

static NUMBERS: [u64; 781] = include!("../../tables/polyglot.rs");

const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// The Polyglot key of a position, under which a book files it.
pub fn key(position: &Position) -> u64 {
    let pieces = position.placement().map(|(square, piece)| {
        let kind = 2 * piece.kind() as usize + usize::from(piece.color() == Color::White);
        64 * kind + square as usize
    });
    let castling = position.castling_rooks().into_iter().map(|rook| {
        let color = if rook.rank() == 0 { Color::White } else { Color::Black };
        CASTLING + 2 * color as usize + usize::from(rook < position.king(color))
    });
    // The format counts a pawn that stands ready to capture, even if it is pinned.
    let en_passant = position.pseudo_legal_en_passant().map(|square| EN_PASSANT + usize::from(square.file()));
    let turn = (position.side_to_move() == Color::White).then_some(WHITE_TO_MOVE);
    pieces.chain(castling).chain(en_passant).chain(turn).fold(0, |key, index| key ^ NUMBERS[index])
}
