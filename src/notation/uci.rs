//! Moves as UCI writes them: `e2e4`, `e7e8q`.

use super::{CastlingStyle, MoveError, excerpt};
use crate::chess::{Move, MoveKind, PieceKind, Position, Square};

impl Move {
    /// The move in UCI notation. Castling that standard chess does not have is always written as the
    /// king taking its rook, since nothing else would be clear.
    pub fn uci(self, style: CastlingStyle) -> String {
        let as_two_steps = style == CastlingStyle::Standard && is_standard_castling(self);
        let to = if as_two_steps { self.castling_destinations().0 } else { self.to() };
        let squares = [self.from(), to].into_iter().flat_map(|s| [s.file_letter(), s.rank_digit()]);
        squares.chain(self.promotion().map(|kind| kind.letter().to_ascii_lowercase())).collect()
    }
}

fn is_standard_castling(mv: Move) -> bool {
    mv.is_castling() && mv.from().file() == 4 && matches!(mv.to().file(), 0 | 7)
}

impl Position {
    /// Reads a legal move in UCI notation, with castling in either style.
    pub fn parse_uci_move(&self, text: &str) -> Result<Move, MoveError> {
        let (from, to, promotion) = split(text).ok_or_else(|| MoveError::Malformed(excerpt(text)))?;
        let corner = Square::new(if to > from { 7 } else { 0 }, from.rank());
        let two_steps = (from.file() == 4).then(|| Move::new(from, corner, MoveKind::Castling));
        let found = match promotion {
            Some(kind) => {
                Some(Move::new(from, to, MoveKind::Promotion(kind))).filter(|&mv| self.is_legal(mv))
            }
            None => [MoveKind::Normal, MoveKind::EnPassant, MoveKind::Castling]
                .into_iter()
                .map(|kind| Move::new(from, to, kind))
                .chain(two_steps.filter(|mv| mv.castling_destinations().0 == to))
                .find(|&mv| self.is_legal(mv)),
        };
        found.ok_or_else(|| MoveError::Illegal(excerpt(text)))
    }
}

fn split(text: &str) -> Option<(Square, Square, Option<PieceKind>)> {
    let (from, to) = (Square::from_name(text.get(0..2)?)?, Square::from_name(text.get(2..4)?)?);
    let promotion = match text.as_bytes()[4..] {
        [] => None,
        [letter] => Some(
            PieceKind::from_letter(letter.into())
                .filter(|kind| !matches!(kind, PieceKind::Pawn | PieceKind::King))?,
        ),
        _ => return None,
    };
    (from != to).then_some((from, to, promotion))
}
