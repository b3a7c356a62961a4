//! The accumulators along a line of play. A move changes only a few features, so each position's sums
//! derive from those of the one before; and that is put off until some position is evaluated.

use std::sync::Arc;

use super::kernels::SparseInputs;
use super::simd::I16x32;
use super::{Board, Delta, Network, Perspective};
use crate::chess::{Color, Position};
use crate::cpu::Level;

/// A position of the line.
#[derive(Clone)]
struct Entry {
    key: u64,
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

#[derive(Clone)]
pub struct Accumulators {
    network: Arc<Network>,
    level: Level,
    ply: usize,
    /// By ply. Only the first `summed` have their sums.
    entries: Vec<Entry>,
    summed: usize,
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
            summed: 0,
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
        (self.ply, self.summed) = (0, 0);
    }

    /// Leaves `position`, the end of the line, by a move or a null move.
    #[inline(always)]
    pub fn push(&mut self, position: &Position) {
        if self.summed <= self.ply {
            self.note(position);
        }
        self.ply += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        debug_assert!(self.ply > 0);
        self.summed = self.summed.min(self.ply);
        self.ply -= 1;
    }

    /// Brings the sums up to `position`, which is the end of the line.
    pub fn prepare(&mut self, position: &Position) {
        if self.summed > self.ply && self.entries[self.ply].key == position.key() {
            return;
        }
        self.summed = self.summed.min(self.ply);
        self.level.dispatch(
            #[inline(always)]
            |level| {
                self.note(position);
                while self.summed <= self.ply {
                    self.sum_next(level);
                }
            },
        );
    }

    /// Centipawns for the mover in `position`, which is the end of the line.
    #[inline]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.prepare(position);
        let score = self.level.dispatch(
            #[inline(always)]
            |level| {
                let (us, sums) = (position.side_to_move(), &self.entries[self.ply].sums);
                let men = position.occupied().count();
                self.network.output(level, [&sums[us], &sums[!us]], men, &mut self.inputs)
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
    fn note(&mut self, position: &Position) {
        if self.entries.len() == self.ply {
            self.grow();
        }
        let entry = &mut self.entries[self.ply];
        (entry.key, entry.board) = (position.key(), Board::of(position));
        if self.network.shape.has_threats {
            entry.board.set_threats(position.attacks());
        }
        if self.network.shape.has_pawn_pairs {
            entry.board.pair_pawns();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let sums = [(); 2].map(|()| self.network.biases.clone());
        self.entries.push(Entry { key: 0, board: Board::EMPTY, perspectives: Default::default(), sums });
    }

    #[inline(always)]
    fn sum_next(&mut self, level: Level) {
        let network = &*self.network;
        let (earlier, later) = self.entries.split_at_mut(self.summed);
        let (parent, entry) = (earlier.last(), &mut later[0]);
        self.summed += 1;
        if let Some(parent) = parent {
            self.delta.set(level, &parent.board, &entry.board);
        }
        for color in Color::ALL {
            let perspective = network.shape.perspective(color, entry.board.king(color));
            entry.perspectives[color] = perspective;
            let sums = &mut entry.sums[color];
            if let Some(parent) = parent.filter(|parent| parent.perspectives[color] == perspective) {
                network.update(level, sums, Some(&parent.sums[color]), perspective, &self.delta);
            } else {
                let cached = &mut self.cache[perspective.index()];
                self.refresh_delta.set(level, &cached.board, &entry.board);
                network.update(level, sums, Some(&cached.sums), perspective, &self.refresh_delta);
                cached.board = entry.board;
                cached.sums.copy_from_slice(sums);
            }
        }
    }
}
