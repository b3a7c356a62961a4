//! Writing a book.

use std::cmp::Reverse;
use std::io::{self, Write};

use rayon::prelude::*;

use super::Entry;

/// A move on its way into a book, with a weight of any size.
#[derive(Clone, Copy, Debug)]
pub struct WeightedMove {
    pub code: u16,
    pub weight: u64,
    pub learn: u32,
}

/// Writes the entries of one position, heaviest first. Positions must come in the order of their keys.
/// Weights too large for the format shrink in proportion, but never to zero.
pub(super) fn write_position(out: &mut impl Write, key: u64, moves: &mut [WeightedMove]) -> io::Result<()> {
    moves.sort_unstable_by_key(|candidate| (Reverse(candidate.weight), candidate.code));
    let ceiling = u64::from(u16::MAX);
    let heaviest = moves.first().map_or(0, |first| first.weight).max(ceiling);
    moves.iter().try_for_each(|&WeightedMove { code, weight, learn }| {
        let weight = (weight * ceiling).div_ceil(heaviest) as u16;
        out.write_all(&Entry { key, code, weight, learn }.to_bytes())
    })
}

/// The contents of a book, ready to be written.
pub struct Selection(Vec<(u64, WeightedMove)>);

impl FromIterator<(u64, WeightedMove)> for Selection {
    /// Takes moves with their positions' keys, in any order.
    fn from_iter<I: IntoIterator<Item = (u64, WeightedMove)>>(moves: I) -> Self {
        let mut moves: Vec<_> = moves.into_iter().collect();
        moves.par_sort_unstable_by_key(|&(key, _)| key);
        Self(moves)
    }
}

impl Selection {
    pub fn move_count(&self) -> usize {
        self.0.len()
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        self.0.chunk_by(|a, b| a.0 == b.0).try_for_each(|position| {
            let mut moves: Vec<_> = position.iter().map(|&(_, candidate)| candidate).collect();
            write_position(out, position[0].0, &mut moves)
        })
    }
}
