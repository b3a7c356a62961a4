//! The names of openings, and the phases of a game.

use std::fmt;

use super::board::piece_material;
use crate::chess::{Color, Position};
use crate::notation::CastlingStyle;
use crate::notation::pgn::PgnGame;

/// No opening has a name for a position that lies deeper.
const DEEPEST_NAME: usize = 40;

/// An opening, as lichess names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedOpening {
    pub eco: &'static str,
    /// As in `Sicilian Defense: Najdorf Variation`.
    pub name: &'static str,
}

impl NamedOpening {
    /// By the last position of the game that has a name, in whatever order the moves came.
    pub fn of(game: &PgnGame) -> Option<Self> {
        let positions = game.walk().take(DEEPEST_NAME).map(|(position, ply)| ply.played_in(&position));
        positions.filter_map(|position| Self::at(&position)).last()
    }

    fn at(position: &Position) -> Option<Self> {
        let position = esca::Position::from_fen(&position.fen(CastlingStyle::Standard)).ok()?;
        esca::openings::lookup(&position).map(|opening| Self { eco: opening.eco, name: opening.name })
    }

    /// The name without its variation.
    pub fn family(self) -> &'static str {
        self.name.split([':', ',']).next().unwrap_or(self.name)
    }
}

impl fmt::Display for NamedOpening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.eco)
    }
}

/// The part of a game that a position belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    pub fn of(position: &Position) -> Self {
        /// Each side has no more than two rooks and a minor piece, or a queen and one.
        const ENDGAME_MATERIAL: i32 = 1_320;
        const OPENING_MOVES: u32 = 10;
        if Color::ALL.iter().all(|&side| piece_material(position, side) <= ENDGAME_MATERIAL) {
            Self::Endgame
        } else if position.fullmove_number() <= OPENING_MOVES {
            Self::Opening
        } else {
            Self::Middlegame
        }
    }

    pub fn name(self) -> &'static str {
        ["Opening", "Middlegame", "Endgame"][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::pgn;

    #[test]
    fn an_opening_keeps_its_name_in_another_order_of_moves_and_after_the_book() {
        for moves in ["1. e4 c6 2. d4 d5 3. e5 h6 4. a4 *", "1. d4 d5 2. e4 c6 3. e5 *"] {
            let opening = NamedOpening::of(&pgn::read(moves.as_bytes()).next().unwrap().unwrap()).unwrap();
            assert_eq!(opening.to_string(), "Caro-Kann Defense: Advance Variation (B12)");
            assert_eq!(opening.family(), "Caro-Kann Defense");
        }
    }
}
