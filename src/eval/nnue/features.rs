//! The network's inputs, and how they differ between two positions.
//!
//! A piece feature says that a piece stands on a square. A threat feature says that some piece of a kind
//! attacks or guards a target on a square: a man, or an empty square beside the enemy king. It does not
//! say from where, which keeps the features few and lets bitboards find their changes. The third kind of
//! feature is a [pair of pawns](super::pawn_pairs).

use arrayvec::ArrayVec;
use bytemuck::{cast, cast_slice_mut};

use super::pawn_pairs::{self, PawnPairs};
use crate::chess::PieceKind::King;
use crate::chess::{Bitboard, Color, Piece, Position, Square, attacks_by_piece};
use crate::cpu::Level;
use crate::cpu::simd::U64x8;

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
    /// By attacker, and padded to whole vectors.
    targets: [U64x8; 2],
    mailbox: [Option<Piece>; 64],
    occupied: Bitboard,
    /// The pawns whose pairs are features.
    paired: Bitboard,
}

impl Board {
    pub const EMPTY: Self = Self {
        pieces: [Bitboard::EMPTY; _],
        targets: [U64x8::ZERO; _],
        mailbox: [None; _],
        occupied: Bitboard::EMPTY,
        paired: Bitboard::EMPTY,
    };

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let (pieces, mailbox) = (position.by_piece(), *position.mailbox());
        Self { pieces, mailbox, occupied: position.occupied(), ..Self::EMPTY }
    }

    #[inline(always)]
    pub fn from_men(men: impl Iterator<Item = (Square, Piece)>) -> Self {
        let mut board = Self::EMPTY;
        for (square, piece) in men {
            board.pieces[piece] |= square;
            board.mailbox[square] = Some(piece);
            board.occupied |= square;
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

    /// Until this is called, the board has no pawn pair features.
    #[inline(always)]
    pub fn pair_pawns(&mut self) {
        self.paired = self.pieces[Piece::WhitePawn] | self.pieces[Piece::BlackPawn];
    }

    /// Until this is called, the board has no threat features.
    #[inline(always)]
    pub fn find_threats(&mut self) {
        Level::best().dispatch(
            #[inline(always)]
            |level| self.set_threats(&attacks_by_piece(level, &self.pieces, self.occupied)),
        );
    }

    /// Like [`Self::find_threats`], where the attacks are known already.
    #[inline(always)]
    pub(super) fn set_threats(&mut self, attacks: &[Bitboard; 12]) {
        let men = self.occupied & !(self.pieces[Piece::WhiteKing] | self.pieces[Piece::BlackKing]);
        for piece in Piece::ALL {
            let flights = attacks[Piece::new(!piece.color(), King)] & !self.occupied;
            cast_slice_mut(&mut self.targets)[piece as usize] = (attacks[piece] & (men | flights)).0;
        }
    }

    /// Numbering the empty square after the pieces spares a branch that is hard to predict.
    #[inline(always)]
    fn man_on(&self, square: Square) -> u16 {
        self.mailbox[square].map_or(12, |man| man as u16)
    }

    /// Lists the pieces and the pawn pairs on some squares.
    #[inline(always)]
    fn list_men(&self, squares: Bitboard, features: &mut Features) {
        features.pieces.clear();
        for square in squares & self.occupied {
            features.pieces.push(64 * self.man_on(square) + square as u16);
        }
        pawn_pairs::list(self.paired, self.pieces[Piece::BlackPawn], squares, &mut features.pawn_pairs);
    }

    /// The threats that this board has and `other` lacks, given the squares whose men have changed.
    #[inline(always)]
    fn threats_beyond(&self, level: Level, other: &Self, changed: Bitboard) -> SetBits {
        let mut targets = self.targets;
        for (own, others) in targets.iter_mut().zip(other.targets) {
            // A threat to a changed square has another target now.
            let common = level.and(level.and(*own, others), U64x8([!changed.0; _]));
            *own = level.xor(*own, common);
        }
        SetBits::new(level, targets)
    }

    /// The feature for a bit of the targets.
    #[inline(always)]
    fn threat(&self, bit: u16) -> u16 {
        let (attacker_color, square) = (bit / 64 % 2, Square::from_index(bit.into()));
        (self.man_on(square) ^ attacker_color).min(TARGETS as u16 - 1) * PIECE_FEATURES as u16 + bit
    }
}

/// Hands out the numbers of the set bits in many words, without a branch for each word to mispredict.
struct SetBits {
    words: [u32; 32],
    /// A bit for each word that is not zero.
    left: u32,
    popped: usize,
}

impl SetBits {
    #[inline(always)]
    fn new(level: Level, [low, high]: [U64x8; 2]) -> Self {
        let left =
            u32::from(level.nonzero_groups(cast(low))) | u32::from(level.nonzero_groups(cast(high))) << 16;
        Self { words: cast([low, high]), left, popped: 0 }
    }

    /// Once none is left, it gives some number that is not counted.
    #[inline(always)]
    fn pop(&mut self) -> u16 {
        let word = self.left.trailing_zeros();
        let bits = &mut self.words[word as usize % 32];
        let number = 32 * word + bits.trailing_zeros();
        *bits &= bits.wrapping_sub(1);
        self.popped += usize::from(self.left != 0);
        self.left &= self.left.wrapping_sub(u32::from(*bits == 0));
        number as u16
    }
}

/// Features by their numbers, which a [`Perspective`](super::Perspective) turns into rows of weights.
#[derive(Clone, Default)]
pub struct Features {
    pub pieces: ArrayVec<u16, 32>,
    pub threats: ArrayVec<u16, MAX_THREATS>,
    pub pawn_pairs: PawnPairs,
}

/// The way from one board's features to another's.
#[derive(Clone, Default)]
pub struct Delta {
    pub added: Features,
    pub removed: Features,
}

impl Delta {
    #[inline(always)]
    pub fn set(&mut self, level: Level, before: &Board, after: &Board) {
        let changed =
            (0..12).fold(Bitboard::EMPTY, |all, piece| all | before.pieces[piece] ^ after.pieces[piece]);
        let mut new = after.threats_beyond(level, before, changed);
        let mut old = before.threats_beyond(level, after, changed);
        after.list_men(changed, &mut self.added);
        before.list_men(changed, &mut self.removed);
        let (added, removed) = (&mut self.added.threats, &mut self.removed.threats);
        added.clear();
        removed.clear();
        // Each bit waits for the one before, so two lists take no longer than one.
        while new.left | old.left != 0 {
            added.push(after.threat(new.pop()));
            removed.push(before.threat(old.pop()));
        }
        added.truncate(new.popped);
        removed.truncate(old.popped);
    }
}
