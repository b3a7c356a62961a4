//! The draws that can come before a mate.

use crate::chess::{Game, Position};

pub struct Draws {
    /// The positions that the game has seen twice, and that draw if they come again.
    twice_seen: Vec<u64>,
}

impl Draws {
    pub fn new(game: &Game) -> Self {
        Self { twice_seen: game.repeated_keys() }
    }

    /// A mate that repeats a position of its own has a shorter form, so only the game's repetitions count.
    pub fn is_draw(&self, position: &Position) -> bool {
        position.halfmove_clock() >= Position::FIFTY_MOVES
            || self.twice_seen.contains(&position.key())
            || position.has_insufficient_material()
    }

    /// The halfmove clock is part of a position only where the fifty-move rule is within reach.
    pub fn key(position: &Position, moves: u32) -> u64 {
        const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
        let clock = position.halfmove_clock();
        let matters = u32::from(clock) + 2 * moves >= Position::FIFTY_MOVES.into();
        position.key() ^ if matters { SCATTER.wrapping_mul(u64::from(clock) + 1) } else { 0 }
    }
}
