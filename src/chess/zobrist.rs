//! Zobrist keys: a position's key is the XOR of one random number for each of its features.

use super::{Bitboard, Piece, PieceKind, Square};

static PIECES: [[u64; 64]; 12] = {
    let mut table = [[0; 64]; 12];
    let mut piece = 0;
    while piece < 12 {
        table[piece] = random_row(piece as u64);
        piece += 1;
    }
    table
};
static CASTLING_ROOKS: [u64; 64] = random_row(12);
static EN_PASSANT: [u64; 64] = random_row(13);
const SIDE_TO_MOVE: u64 = random_row(14)[0];

/// The key of a whole position, and the keys of parts of it, by which the search learns from positions
/// that are merely alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    pub whole: u64,
    pub pawns: u64,
    /// Each side's pieces other than pawns.
    pub pieces: [u64; 2],
}

impl Keys {
    /// What moving a piece to an empty square does to the whole key.
    #[inline(always)]
    pub(super) fn move_difference(piece: Piece, from: Square, to: Square) -> u64 {
        PIECES[piece][from] ^ PIECES[piece][to] ^ SIDE_TO_MOVE
    }

    /// What a move has done to the whole key, apart from passing the turn.
    #[inline(always)]
    pub fn board_difference(before: u64, after: u64) -> u64 {
        before ^ after ^ SIDE_TO_MOVE
    }

    #[inline(always)]
    pub(super) fn of_piece(piece: Piece, square: Square) -> u64 {
        PIECES[piece][square]
    }

    #[inline(always)]
    pub(super) fn toggle_piece(&mut self, piece: Piece, square: Square) {
        let key = PIECES[piece][square];
        let pawn_key = if piece.kind() == PieceKind::Pawn { key } else { 0 };
        self.whole ^= key;
        self.pawns ^= pawn_key;
        self.pieces[piece.color()] ^= key ^ pawn_key;
    }

    #[inline(always)]
    pub(super) fn toggle_castling(&mut self, rooks: Bitboard) {
        for rook in rooks {
            self.whole ^= CASTLING_ROOKS[rook];
        }
    }

    #[inline(always)]
    pub(super) fn toggle_en_passant(&mut self, square: Square) {
        self.whole ^= EN_PASSANT[square];
    }

    #[inline(always)]
    pub(super) fn toggle_side(&mut self) {
        self.whole ^= SIDE_TO_MOVE;
    }
}

/// 64 outputs of the SplitMix64 generator. Saved hash tables depend on these numbers.
const fn random_row(row: u64) -> [u64; 64] {
    let mut numbers = [0; 64];
    let mut column = 0;
    while column < 64 {
        let mut bits = (row * 64 + column as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        numbers[column] = bits ^ (bits >> 31);
        column += 1;
    }
    numbers
}
