//! A move in sixteen bits.

use std::fmt;
use std::num::NonZeroU16;

use super::{PieceKind, Square};

/// A move: origin in bits 0 to 5, destination in 6 to 11, and its kind above them.
///
/// Castling is the king taking its own rook, which also serves Chess960.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

const _: () = assert!(size_of::<Option<Move>>() == 2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Normal,
    Castling,
    EnPassant,
    Promotion(PieceKind),
}

const CASTLING: u16 = 1;
const EN_PASSANT: u16 = 2;
const KNIGHT_PROMOTION: u16 = 4;
const QUEEN_PROMOTION: u16 = 7;

impl Move {
    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0.get() as u32)
    }

    /// The square that the piece goes to; for castling, the square of the rook.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.0.get() as u32 >> 6)
    }

    /// What the pawn becomes, if it promotes.
    #[inline(always)]
    pub const fn promotion(self) -> Option<PieceKind> {
        if self.tag() < KNIGHT_PROMOTION {
            return None;
        }
        Some(PieceKind::promotion(self.tag()))
    }

    /// Whether the move castles.
    #[inline(always)]
    pub const fn is_castling(self) -> bool {
        self.tag() == CASTLING
    }

    /// Whether the move captures en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.tag() == EN_PASSANT
    }

    #[inline(always)]
    const fn tag(self) -> u16 {
        self.0.get() >> 12
    }
}

#[doc(hidden)]
impl Move {
    /// The two squares must differ.
    #[inline(always)]
    pub const fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        let tag = match kind {
            MoveKind::Normal => 0,
            MoveKind::Castling => CASTLING,
            MoveKind::EnPassant => EN_PASSANT,
            MoveKind::Promotion(piece) => KNIGHT_PROMOTION + piece as u16 - PieceKind::Knight as u16,
        };
        Self(NonZeroU16::new(from as u16 | (to as u16) << 6 | tag << 12).expect("a move leaves its square"))
    }

    #[inline(always)]
    pub const fn kind(self) -> MoveKind {
        match (self.tag(), self.promotion()) {
            (_, Some(piece)) => MoveKind::Promotion(piece),
            (CASTLING, _) => MoveKind::Castling,
            (EN_PASSANT, _) => MoveKind::EnPassant,
            _ => MoveKind::Normal,
        }
    }

    #[inline(always)]
    pub const fn bits(self) -> u16 {
        self.0.get()
    }

    /// The move with this encoding, if there is one. It need not be legal anywhere.
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        let known_kind = matches!(bits >> 12, 0..=EN_PASSANT | KNIGHT_PROMOTION..=QUEEN_PROMOTION);
        NonZeroU16::new(bits).filter(|_| known_kind).map(Self)
    }

    /// Where the king and the rook stand after this castling move.
    #[inline(always)]
    pub fn castling_destinations(self) -> (Square, Square) {
        let (king_file, rook_file) = if self.to() > self.from() { (6, 5) } else { (2, 3) };
        (Square::new(king_file, self.from().rank()), Square::new(rook_file, self.from().rank()))
    }

    /// Where the piece that this move captures, if any, stands.
    #[inline(always)]
    pub const fn victim_square(self) -> Square {
        if self.is_en_passant() { Square::new(self.to().file(), self.from().rank()) } else { self.to() }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.from(), self.to())?;
        match self.kind() {
            MoveKind::Normal => Ok(()),
            kind => write!(f, " ({kind:?})"),
        }
    }
}
