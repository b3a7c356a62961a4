//! Counts the legal move sequences of a given length: the standard test of a move generator.

use super::{MoveClass, MoveList, Position};
use crate::cpu::Level;

/// The number of leaves `depth` plies below `position`.
pub fn perft(position: &Position, depth: u32) -> u64 {
    Level::best().run(
        #[inline(always)]
        || {
            match depth {
                0 => return 1,
                1 => return position.count_legal_moves().into(),
                _ => {}
            }
            let mut moves = MoveList::new();
            position.for_each_move(MoveClass::All, |mv| moves.push(mv));
            let mut leaves = 0;
            for &mv in &moves {
                let mut next = *position;
                next.play(mv);
                leaves += if depth == 2 { next.count_legal_moves().into() } else { perft(&next, depth - 1) };
            }
            leaves
        },
    )
}
