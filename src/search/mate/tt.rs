//! The mate search's transposition table. Unlike the main one it keeps whole keys, since a proof must
//! not rest on a collision.

use bytemuck::Zeroable;

use super::prover::Breadth;
use crate::chess::{Move, Position};

/// What is known of one position. Lengths count the attacker's moves, and 0 means nothing is known.
#[derive(Clone, Copy, Zeroable)]
pub struct Entry {
    key: u64,
    mate_within: u8,
    /// For each breadth, the greatest length at which it finds no mate.
    safe_for: [u8; Breadth::ALL.len()],
    best: u16,
}

impl Entry {
    /// Whether there is a mate within `moves`, if that is known.
    pub fn verdict(&self, moves: u32, breadth: Breadth) -> Option<bool> {
        if (1..=moves).contains(&self.mate_within.into()) {
            return Some(true);
        }
        (u32::from(self.safe_for[breadth as usize]) >= moves).then_some(false)
    }

    /// The attacker's mating move, or the defence that last held.
    pub fn best(&self) -> Option<Move> {
        Move::from_bits(self.best)
    }

    fn worth(&self) -> u8 {
        // Proofs are few, and the line is read from them.
        self.safe_for[0].max(self.mate_within.saturating_mul(2))
    }
}

pub struct MateTt(Vec<[Entry; 4]>);

impl MateTt {
    /// Room for a search of this length: from 64 kB to 64 MB.
    pub fn new(moves: u32) -> Self {
        Self(bytemuck::zeroed_vec(1 << (3 * moves + 1).clamp(10, 20)))
    }

    /// The halfmove clock is part of a position only where the fifty-move rule is within reach.
    pub fn key(position: &Position, moves: u32) -> u64 {
        const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
        let clock = position.halfmove_clock();
        let matters = u32::from(clock) + 2 * moves >= Position::FIFTY_MOVES.into();
        position.key() ^ if matters { SCATTER.wrapping_mul(u64::from(clock) + 1) } else { 0 }
    }

    pub fn probe(&self, key: u64) -> Entry {
        let known = self.0[self.index(key)].iter().find(|entry| entry.key == key);
        known.copied().unwrap_or(Entry { key, ..Entry::zeroed() })
    }

    pub fn store(&mut self, key: u64, moves: u32, breadth: Breadth, is_mate: bool, best: Option<Move>) {
        let mut entry = self.probe(key);
        entry.best = best.map_or(entry.best, Move::bits);
        if is_mate {
            entry.mate_within = moves as u8;
        } else {
            // What a wide search cannot find, no narrower one can.
            entry.safe_for[..=breadth as usize].iter_mut().for_each(|safe| *safe = (*safe).max(moves as u8));
        }
        let index = self.index(key);
        let slot = self.0[index].iter_mut().min_by_key(|old| (old.key != key, old.worth()));
        *slot.expect("a bucket has slots") = entry;
    }

    fn index(&self, key: u64) -> usize {
        key as usize & (self.0.len() - 1)
    }
}
