//! The exhaustive search's transposition table, which its threads share. Unlike the main one it keeps whole
//! keys, since a proof must not rest on a collision.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};

use crate::chess::Move;
use crate::memory::HugeSlice;

/// What is known of one position. Lengths count the attacker's moves, and 0 means nothing is known.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    mate_within: u8,
    safe_for: u8,
    best: u16,
}

impl Entry {
    /// Whether there is a mate within `moves`, if that is known.
    pub fn verdict(&self, moves: u32) -> Option<bool> {
        if (1..=moves).contains(&self.mate_within.into()) {
            return Some(true);
        }
        (u32::from(self.safe_for) >= moves).then_some(false)
    }

    /// The attacker's mating move, or the defence that last held.
    pub fn best(&self) -> Option<Move> {
        Move::from_bits(self.best)
    }

    fn worth(&self) -> u8 {
        // Proofs are few, and the line is read from them.
        self.safe_for.max(self.mate_within.saturating_mul(2))
    }
}

/// The key is stored mixed with the entry, so a pair torn by two writers belongs to no position.
#[derive(Zeroable)]
struct Slot {
    check: AtomicU64,
    entry: AtomicU64,
}

impl Slot {
    fn read(&self) -> (u64, Entry) {
        let word = self.entry.load(Relaxed);
        (self.check.load(Relaxed) ^ word, bytemuck::cast(word as u32))
    }

    fn write(&self, key: u64, entry: Entry) {
        let word = u64::from(bytemuck::cast::<_, u32>(entry));
        self.entry.store(word, Relaxed);
        self.check.store(key ^ word, Relaxed);
    }
}

/// In huge pages, since the first write to each page interrupts every thread.
pub struct MateTt(HugeSlice<[Slot; 4]>);

impl MateTt {
    /// Room for a search of this length: from 64 kB to 64 MB.
    pub fn new(moves: u32) -> Self {
        Self(HugeSlice::zeroed(1 << (3 * moves + 1).clamp(10, 20)).expect("memory for the mate search"))
    }

    pub fn probe(&self, key: u64) -> Entry {
        let known = self.bucket(key).iter().map(Slot::read).find(|&(found, _)| found == key);
        known.map_or(Entry::zeroed(), |(_, entry)| entry)
    }

    pub fn store(&self, key: u64, moves: u32, is_mate: bool, best: Option<Move>) {
        let mut entry = self.probe(key);
        // A mate keeps its move, whatever a shorter search fails to find.
        entry.best = best.map_or(entry.best, Move::bits);
        if is_mate {
            entry.mate_within = moves as u8;
        } else {
            entry.safe_for = entry.safe_for.max(moves as u8);
        }
        let rank = |(found, old): (u64, Entry)| (found != key, old.worth());
        let slot = self.bucket(key).iter().min_by_key(|slot| rank(slot.read()));
        slot.expect("a bucket has slots").write(key, entry);
    }

    fn bucket(&self, key: u64) -> &[Slot; 4] {
        &self.0[key as usize & (self.0.len() - 1)]
    }
}
