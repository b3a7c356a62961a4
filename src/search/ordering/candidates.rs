//! Scored moves, handed out from the best down. Selection beats sorting, as few moves are ever taken.

use arrayvec::ArrayVec;

use crate::chess::{MAX_MOVES, Move};

/// Keys are scanned so many at a time, which the compiler turns into vector code.
const LANES: usize = 16;
/// Below every key.
const NONE: i32 = i32::MIN;
/// Scores lose this many bits, to fit in sixteen.
const DROPPED_BITS: u32 = 3;

/// A key has the score in its upper half and the move in its lower. So no two are equal, and the next move
/// is the greatest key below the last: nothing has to be removed.
#[derive(Clone)]
pub struct Candidates {
    keys: ArrayVec<i32, { MAX_MOVES + LANES }>,
    best: i32,
}

impl Candidates {
    pub fn new() -> Self {
        Self { keys: ArrayVec::new(), best: NONE }
    }

    /// Forgets the earlier moves. Call [`Self::push`] for each new one, and then [`Self::close`].
    #[inline(always)]
    pub fn clear(&mut self) {
        self.keys.clear();
        self.best = NONE;
    }

    #[inline(always)]
    pub fn push(&mut self, mv: Move, score: i32) {
        debug_assert!(i16::try_from(score >> DROPPED_BITS).is_ok());
        let key = score >> DROPPED_BITS << 16 | i32::from(mv.bits());
        self.keys.push(key);
        self.best = self.best.max(key);
    }

    #[inline(always)]
    pub fn close(&mut self) {
        let length = self.keys.len().next_multiple_of(LANES);
        self.keys.try_extend_from_slice(&[NONE; LANES]).expect("there is room for the padding");
        self.keys.truncate(length);
    }

    /// Drops the remaining moves that are not `wanted`.
    #[inline(always)]
    pub fn retain(&mut self, wanted: impl Fn(Move) -> bool) {
        let last = std::mem::replace(&mut self.best, NONE);
        for key in &mut self.keys {
            if *key > last || !move_of(*key).is_some_and(&wanted) {
                *key = NONE;
            }
            self.best = self.best.max(*key);
        }
    }

    /// The move that [`Self::take`] will give next.
    #[inline(always)]
    pub fn peek(&self) -> Option<Move> {
        move_of(self.best)
    }

    /// The best remaining move, with its score.
    #[inline(always)]
    pub fn take(&mut self) -> Option<(Move, i32)> {
        debug_assert!(self.keys.len().is_multiple_of(LANES));
        let (key, mv) = (self.best, self.peek()?);
        let mut greatest = [NONE; LANES];
        for keys in self.keys.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                greatest[lane] = greatest[lane].max(if keys[lane] < key { keys[lane] } else { NONE });
            }
        }
        self.best = greatest.into_iter().fold(NONE, i32::max);
        Some((mv, key >> 16 << DROPPED_BITS))
    }
}

#[inline(always)]
fn move_of(key: i32) -> Option<Move> {
    Move::from_bits(key as u16)
}
