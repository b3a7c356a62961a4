//! Counts the legal move sequences of a given length: the standard test of a move generator.

use super::{MoveClass, Position};

/// Deeper counts would not end in a lifetime.
pub const MAX_PERFT_DEPTH: u32 = 20;

/// The number of leaves `depth` plies below `position`.
pub fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_legal_moves().into(),
        _ => position.moves(MoveClass::All).iter().map(|&mv| perft(&position.after(mv), depth - 1)).sum(),
    }
}
