//! What one can see on a board: who attacks and guards what, and what is threatened.

use std::fmt;

use super::line::Step;
use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Bitboard, Color, Move, PieceKind, Position, Square, attacks, see_value};

pub const PAWN: i32 = 100;
pub const PIECE: i32 = 320;
pub const ROOK: i32 = 500;
/// A rook for a minor piece, which is the least that counts as more than a pawn.
pub const EXCHANGE: i32 = 180;

/// A piece on its square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub kind: PieceKind,
    pub square: Square,
}

impl Placed {
    pub fn on(position: &Position, square: Square) -> Option<Self> {
        Some(Self { kind: position.piece_on(square)?.kind(), square })
    }

    pub fn all(position: &Position, squares: Bitboard) -> impl Iterator<Item = Self> {
        squares.into_iter().filter_map(|square| Self::on(position, square))
    }

    /// In centipawns, with the king above all.
    pub fn value(self) -> i32 {
        if self.kind == King { i32::MAX } else { see_value(self.kind) }
    }

    /// Whether an attack by `attacker` has to be answered.
    pub fn is_target_for(self, attacker: Self, position: &Position) -> bool {
        self.value() > attacker.value() || defenders(position, self.square).is_empty()
    }
}

impl fmt::Display for Placed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            King => f.write_str("the king"),
            kind => write!(f, "the {kind} on {}", self.square),
        }
    }
}

pub fn attacks_from(position: &Position, square: Square) -> Bitboard {
    position.piece_on(square).map_or(Bitboard::EMPTY, |piece| attacks::of(piece, square, position.occupied()))
}

pub fn attackers(position: &Position, side: Color, square: Square) -> Bitboard {
    position.attackers_to(square, position.occupied()) & position.by_color(side)
}

/// The friends that guard the piece on a square.
pub fn defenders(position: &Position, square: Square) -> Bitboard {
    position.piece_on(square).map_or(Bitboard::EMPTY, |piece| attackers(position, piece.color(), square))
}

pub fn captures_on(position: &Position, square: Square) -> impl Iterator<Item = Move> {
    position.moves_to(square.into()).into_iter().filter(|&mv| position.victim(mv).is_some())
}

/// Static exchange evaluation. Unlike the search's, it plays only legal moves, and so respects pins.
pub fn see(position: &Position, mv: Move) -> i32 {
    let after = position.after(mv);
    let recapture = captures_on(&after, mv.to()).min_by_key(|&mv| after.mover(mv).kind());
    position.material_gain(mv) - recapture.map_or(0, |mv| see(&after, mv).max(0))
}

/// The moves of the exchange that a move starts, for as long as taking back pays.
pub fn exchange(position: &Position, mv: Move) -> Vec<Move> {
    let after = position.after(mv);
    let recapture = captures_on(&after, mv.to()).min_by_key(|&mv| after.mover(mv).kind());
    let rest = recapture.filter(|&mv| see(&after, mv) >= 0).map_or(Vec::new(), |mv| exchange(&after, mv));
    [vec![mv], rest].concat()
}

/// What the side to move wins by starting to capture on a square.
pub fn winnings_on(position: &Position, square: Square) -> i32 {
    captures_on(position, square).map(|mv| see(position, mv)).fold(0, i32::max)
}

/// What the side to move stands to lose on a square if it does nothing.
pub fn threat_on(position: &Position, square: Square) -> i32 {
    if position.in_check() { 0 } else { winnings_on(&position.after_null_move(), square) }
}

/// The square on which the side to move is mated at once if it does nothing.
pub fn mate_threat(position: &Position) -> Option<Square> {
    let passed = (!position.in_check()).then(|| position.after_null_move())?;
    passed.legal_moves().into_iter().find(|&mv| passed.after(mv).is_checkmate()).map(Move::to)
}

/// Follows the piece on a square through a line, to the step that captures it.
pub fn capture_of(mut square: Square, steps: &[Step]) -> Option<&Step> {
    steps.iter().find(|step| {
        let is_taken = step.captures_on(square);
        if step.mv.from() == square {
            square = step.mv.to();
        }
        is_taken
    })
}

/// Where the piece on a square stands after a line, unless it is taken.
pub fn follow(square: Square, steps: &[Step]) -> Option<Square> {
    steps.iter().try_fold(square, |square, step| match step.mv {
        _ if step.captures_on(square) => None,
        mv if mv.is_castling() && mv.to() == square => Some(step.to()),
        mv if mv.is_castling() && mv.from() == square => Some(step.after.king(step.side())),
        mv => Some(if mv.from() == square { mv.to() } else { square }),
    })
}

/// A side's material beside its king and pawns.
pub fn piece_material(position: &Position, side: Color) -> i32 {
    let pieces = Placed::all(position, position.by_color(side) & !position.by_kind(Pawn));
    pieces.map(|piece| see_value(piece.kind)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pinned_piece_does_not_take_back() {
        for (fen, gain) in
            [("4k3/4n3/8/3p4/8/8/8/3QK3 w - - 0 1", -850), ("4k3/4n3/8/3p4/8/8/4R3/3QK3 w - - 0 1", 100)]
        {
            let position: Position = fen.parse().unwrap();
            assert_eq!(see(&position, position.parse_move("Qxd5").unwrap()), gain);
        }
    }
}
