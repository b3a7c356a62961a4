//! The network's inputs, and how they differ between two positions.
//!
//! A piece feature says that a piece stands on a square. A threat feature says that some piece of a kind
//! attacks or guards a target on a square: a man, or an empty square beside the enemy king. It does not
//! say from where, which keeps the features few and lets bitboards find their changes.

use arrayvec::ArrayVec;

use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Piece, Position, Square, attacks};

/// Two colours of six kinds of piece on 64 squares.
pub const PIECE_FEATURES: usize = 12 * 64;
/// Each kind of man but the king, as friend and as foe; then the empty square.
const TARGETS: usize = 11;
pub const THREAT_FEATURES: usize = TARGETS * PIECE_FEATURES;

/// Each of the 32 men can have eight men as targets, and each kind of piece eight empty squares.
const MAX_THREATS: usize = 32 * 8 + 12 * 8;

/// The features of a position, as sets of squares.
#[derive(Clone, Copy)]
pub struct Board {
    pieces: [Bitboard; 12],
    /// By attacker.
    targets: [Bitboard; 12],
    mailbox: [Option<Piece>; 64],
    has_threats: bool,
}

impl Board {
    pub const EMPTY: Self = Self {
        pieces: [Bitboard::EMPTY; _],
        targets: [Bitboard::EMPTY; _],
        mailbox: [None; _],
        has_threats: false,
    };

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mut pieces = [Bitboard::EMPTY; 12];
        for piece in Piece::ALL {
            pieces[piece] = position.pieces(piece.color(), piece.kind());
        }
        Self { pieces, mailbox: *position.mailbox(), ..Self::EMPTY }
    }

    #[inline(always)]
    pub fn from_men(men: impl Iterator<Item = (Square, Piece)>) -> Self {
        let mut board = Self::EMPTY;
        for (square, piece) in men {
            board.pieces[piece] |= square;
            board.mailbox[square] = Some(piece);
        }
        board
    }

    #[inline(always)]
    pub fn pieces(&self) -> &[Bitboard; 12] {
        &self.pieces
    }

    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_index(self.pieces[Piece::new(color, King)].0.trailing_zeros())
    }

    /// Until this is called, the board has piece features only.
    #[inline(always)]
    pub fn find_threats(&mut self) {
        self.has_threats = true;
        let occupied = self.pieces.iter().fold(Bitboard::EMPTY, |all, &some| all | some);
        let men = occupied & !(self.pieces[Piece::WhiteKing] | self.pieces[Piece::BlackKing]);
        for color in Color::ALL {
            let targets = men | attacks::king(self.king(!color)) & !occupied;
            let pawn = Piece::new(color, Pawn);
            self.targets[pawn] = attacks::pawns(color, self.pieces[pawn]) & targets;
            self.targets[Piece::new(color, King)] = attacks::king(self.king(color)) & targets;
            self.find_targets(Piece::new(color, Knight), occupied, targets);
            self.find_targets(Piece::new(color, Bishop), occupied, targets);
            self.find_targets(Piece::new(color, Rook), occupied, targets);
            self.find_targets(Piece::new(color, Queen), occupied, targets);
        }
    }

    #[inline(always)]
    fn find_targets(&mut self, piece: Piece, occupied: Bitboard, targets: Bitboard) {
        let mut attacked = Bitboard::EMPTY;
        for from in self.pieces[piece] {
            attacked |= attacks::of(piece, from, occupied);
        }
        self.targets[piece] = attacked & targets;
    }

    /// Lists the features that this board has and `other` lacks.
    #[inline(always)]
    fn list_beyond(&self, other: &Self, changed: Bitboard, features: &mut Features) {
        let (mut pieces, mut targets) = (self.pieces, self.targets);
        for piece in Piece::ALL {
            pieces[piece] &= !other.pieces[piece];
            targets[piece] &= !other.targets[piece] | changed;
        }
        features.pieces.clear();
        pop_features(pieces, |feature| features.pieces.push(feature));
        features.threats.clear();
        if !self.has_threats {
            return;
        }
        pop_features(targets, |feature| {
            let (square, attacker_color) = (usize::from(feature % 64), feature / 64 % 2);
            let target = self.mailbox[square].map_or(TARGETS as u16 - 1, |man| man as u16 ^ attacker_color);
            features.threats.push(target * PIECE_FEATURES as u16 + feature);
        });
    }
}

/// Visits `64 * piece + square` for the squares of each piece. One loop for all has only one end to mispredict.
#[inline(always)]
pub fn pop_features(mut squares: [Bitboard; 12], mut visit: impl FnMut(u16)) {
    let mut left = (0..12).fold(0, |mask, piece| mask | u32::from(squares[piece].any()) << piece);
    while left != 0 {
        let piece = left.trailing_zeros();
        let bits = &mut squares[piece as usize].0;
        visit((64 * piece + bits.trailing_zeros()) as u16);
        *bits &= bits.wrapping_sub(1);
        left &= left - u32::from(*bits == 0);
    }
}

/// Features by their numbers, which a [`Perspective`](super::Perspective) turns into rows of weights.
#[derive(Clone, Default)]
pub struct Features {
    pub pieces: ArrayVec<u16, 32>,
    pub threats: ArrayVec<u16, MAX_THREATS>,
}

/// The way from one board's features to another's.
#[derive(Clone, Default)]
pub struct Delta {
    pub added: Features,
    pub removed: Features,
}

impl Delta {
    #[inline(always)]
    pub fn set(&mut self, before: &Board, after: &Board) {
        // A threat to such a square has another target now.
        let changed =
            (0..12).fold(Bitboard::EMPTY, |all, piece| all | before.pieces[piece] ^ after.pieces[piece]);
        after.list_beyond(before, changed, &mut self.added);
        before.list_beyond(after, changed, &mut self.removed);
    }
}
