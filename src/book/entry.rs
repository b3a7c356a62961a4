//! The sixteen bytes that a book has for each move.

use crate::chess::{Move, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub key: u64,
    /// Destination in bits 0 to 5, origin in 6 to 11, and a promotion (knight 1 to queen 4) above them.
    pub code: u16,
    pub weight: u16,
    /// Other programs' business; only passed on.
    pub learn: u32,
}

impl Entry {
    pub const BYTES: usize = 16;

    pub fn from_bytes(bytes: [u8; Self::BYTES]) -> Self {
        let bits = u128::from_be_bytes(bytes);
        Self {
            key: (bits >> 64) as u64,
            code: (bits >> 48) as u16,
            weight: (bits >> 32) as u16,
            learn: bits as u32,
        }
    }

    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let fields =
            [(self.key, 64), (self.code.into(), 48), (self.weight.into(), 32), (self.learn.into(), 0)];
        fields.into_iter().fold(0, |bits, (field, shift)| bits | u128::from(field) << shift).to_be_bytes()
    }

    /// Like ours, the format's castling is the king taking its rook.
    pub fn code_of(mv: Move) -> u16 {
        mv.to() as u16 | (mv.from() as u16) << 6 | mv.promotion().map_or(0, |kind| kind as u16) << 12
    }

    /// The entry's move, if it is legal: keys can collide, and files can be damaged.
    pub fn legal_move(self, position: &Position) -> Option<Move> {
        // Some book makers write standard castling as `e1g1`.
        let as_two_steps = |mv: Move| mv.castling_destinations().0 as u16 | (mv.from() as u16) << 6;
        let moves = position.legal_moves();
        let exact = moves.iter().find(|&&mv| Self::code_of(mv) == self.code);
        let mut castlings = moves.iter().filter(|mv| mv.is_castling() && mv.from().file() == 4);
        exact.or_else(|| castlings.find(|&&mv| as_two_steps(mv) == self.code)).copied()
    }
}
