//! Correction history: by how much searches have differed from the static evaluation in positions that
//! share the pawns, one side's pieces, or the last move and one before it.

use bytemuck::Zeroable;

use super::history::{HistoryEntry, PieceToTable, PreviousMoves};
use crate::chess::Position;
use crate::search::parameters as p;

const LIMIT: i32 = 1024;
const SLOTS: usize = 16_384;

type Error = HistoryEntry<LIMIT>;

#[derive(Zeroable)]
pub struct Corrections {
    /// By feature, part of its key, and side to move.
    by_key: [[[Error; 2]; SLOTS]; 3],
    /// By the move two or four plies back, and the last.
    by_moves: [PieceToTable<PieceToTable<Error>>; 2],
}

impl Corrections {
    /// The centipawns to add to the static evaluation.
    pub fn estimate(&self, position: &Position, previous_moves: PreviousMoves) -> i32 {
        let mut sum = 0;
        self.visit(position, previous_moves, |error| sum += error.get());
        sum / p::correction_divisor()
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position, previous_moves: PreviousMoves) {
        self.visit(position, previous_moves, crate::cpu::prefetch);
    }

    /// Notes that a search of this depth came out `error` centipawns above the corrected evaluation.
    pub fn learn(&self, position: &Position, previous_moves: PreviousMoves, error: i32, depth: i32) {
        let reward = (error * depth * p::correction_rate_percent() / 100)
            .clamp(-p::correction_most(), p::correction_most());
        self.visit(position, previous_moves, |error| error.reward(reward));
    }

    #[inline(always)]
    fn visit(&self, position: &Position, previous_moves: PreviousMoves, mut visit: impl FnMut(&Error)) {
        let keys = position.keys();
        for (table, key) in self.by_key.iter().zip([keys.pawns, keys.pieces[0], keys.pieces[1]]) {
            visit(&table[key as usize % SLOTS][position.side_to_move()]);
        }
        let [last, own, older] = previous_moves;
        for (table, earlier) in self.by_moves.iter().zip([own, older]) {
            visit(last.pick(earlier.pick(table)));
        }
    }
}
