//! The accumulators along a line of play. A move changes only a few features, so each position's sums
//! derive from those of the last one that was evaluated on the way to it.

use std::sync::Arc;

use super::kernels::SparseInputs;
use super::simd::I16x32;
use super::{Board, Delta, Network, Perspective};
use crate::chess::{Color, Position};
use crate::cpu::Level;

/// A position that has been evaluated. Its sums depend on nothing else, so any of them is a sound base.
#[derive(Clone)]
struct Entry {
    ply: usize,
    board: Board,
    perspectives: [Perspective; 2],
    sums: [Vec<I16x32>; 2],
}

/// The last board that was summed in some perspective: the refresh cache, or Finny table. A king that
/// changes the perspective changes every row, but this board is usually only a few moves away.
#[derive(Clone)]
struct CacheEntry {
    board: Board,
    sums: Vec<I16x32>,
}

pub struct Accumulators {
    network: Arc<Network>,
    level: Level,
    ply: usize,
    /// The first `evaluated` of these lie on the line.
    entries: Vec<Entry>,
    evaluated: usize,
    cache: Vec<CacheEntry>,
    delta: Delta,
    refresh_delta: Delta,
    inputs: SparseInputs,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        Self::with_level(network, Level::best())
    }

    pub fn with_level(network: Arc<Network>, level: Level) -> Self {
        let empty_board = CacheEntry { board: Board::EMPTY, sums: network.biases.clone() };
        Self {
            level,
            ply: 0,
            entries: Vec::new(),
            evaluated: 0,
            cache: vec![empty_board; network.shape.king_bucket_count() * Perspective::PER_BUCKET],
            delta: Delta::default(),
            refresh_delta: Delta::default(),
            inputs: SparseInputs::new(2 * network.shape.width),
            network,
        }
    }

    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    pub fn restart(&mut self) {
        (self.ply, self.evaluated) = (0, 0);
    }

    #[inline(always)]
    pub fn push(&mut self) {
        self.ply += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.evaluated -= usize::from(self.is_evaluated());
        self.ply -= 1;
    }

    /// Centipawns for the mover in `position`, which is the end of the line.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.evaluated -= usize::from(self.is_evaluated());
        if self.entries.len() == self.evaluated {
            self.grow();
        }
        let score = self.level.dispatch(
            #[inline(always)]
            |level| {
                self.add_entry(level, position);
                let (us, sums) = (position.side_to_move(), &self.entries[self.evaluated - 1].sums);
                self.network.output(
                    level,
                    [&sums[us], &sums[!us]],
                    position.occupied().count(),
                    &mut self.inputs,
                )
            },
        );
        // Summing from nothing is slow, so only one position of many is checked.
        debug_assert!(
            !position.key().is_multiple_of(256)
                || score == self.network.evaluate_afresh(self.level, position, None)
        );
        score
    }

    #[inline(always)]
    fn is_evaluated(&self) -> bool {
        self.entries[..self.evaluated].last().is_some_and(|entry| entry.ply == self.ply)
    }

    #[cold]
    fn grow(&mut self) {
        let sums = [(); 2].map(|()| self.network.biases.clone());
        self.entries.push(Entry { ply: 0, board: Board::EMPTY, perspectives: Default::default(), sums });
    }

    #[inline(always)]
    fn add_entry(&mut self, level: Level, position: &Position) {
        let network = &*self.network;
        let (earlier, later) = self.entries.split_at_mut(self.evaluated);
        let (base, entry) = (earlier.last(), &mut later[0]);
        self.evaluated += 1;
        (entry.ply, entry.board) = (self.ply, Board::of(position));
        network.complete(&mut entry.board);
        if let Some(base) = base {
            self.delta.set(&base.board, &entry.board);
        }
        for color in Color::ALL {
            let perspective = network.shape.perspective(color, position.king(color));
            entry.perspectives[color] = perspective;
            let sums = &mut entry.sums[color];
            if let Some(base) = base.filter(|base| base.perspectives[color] == perspective) {
                network.update(level, sums, Some(&base.sums[color]), perspective, &self.delta);
            } else {
                let cached = &mut self.cache[perspective.index()];
                self.refresh_delta.set(&cached.board, &entry.board);
                network.update(level, sums, Some(&cached.sums), perspective, &self.refresh_delta);
                cached.board = entry.board;
                cached.sums.copy_from_slice(sums);
            }
        }
    }
}
