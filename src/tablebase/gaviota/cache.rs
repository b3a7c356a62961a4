//! Decompressed blocks, kept because unpacking one takes a thousand times as long as reading from it.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use arrayvec::ArrayVec;
use crossbeam::utils::CachePadded;
use rustc_hash::FxBuildHasher;

use super::table::BLOCK_ENTRIES;
use crate::tablebase::{Material, TableError};

const WAYS: usize = 8;

/// A table and the number of one of its blocks.
type Key = (Material, usize);

/// The most recently used block first.
type Set = ArrayVec<(Key, Vec<u8>), WAYS>;

/// Many small sets with a lock each, so that threads seldom meet. Memory is taken as blocks arrive.
pub struct BlockCache(Box<[CachePadded<Mutex<Set>>]>);

impl BlockCache {
    pub fn new(megabytes: usize) -> Self {
        let sets = megabytes.saturating_mul(1 << 20) / (WAYS * BLOCK_ENTRIES);
        Self((0..sets.max(1)).map(|_| CachePadded::default()).collect())
    }

    /// One entry of a block, which `unpack` supplies if it is not here.
    pub fn entry(
        &self,
        key: Key,
        at: usize,
        unpack: impl FnOnce() -> Result<Vec<u8>, TableError>,
    ) -> Result<u8, TableError> {
        let set = &self.0[FxBuildHasher.hash_one(key) as usize % self.0.len()];
        let lock = || set.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(block) = move_to_front(&mut lock(), key) {
            return Ok(block[at]);
        }
        // No lock is held meanwhile, so another thread may bring the same block.
        let block = unpack()?;
        let entry = block[at];
        let mut set = lock();
        if move_to_front(&mut set, key).is_none() {
            set.truncate(WAYS - 1);
            set.insert(0, (key, block));
        }
        Ok(entry)
    }
}

fn move_to_front(set: &mut Set, key: Key) -> Option<&[u8]> {
    let way = set.iter().position(|(held, _)| *held == key)?;
    set[..=way].rotate_right(1);
    Some(&set[0].1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_set_forgets_the_block_that_was_used_longest_ago() {
        let cache = BlockCache::new(0);
        let is_unpacked = |block: usize| {
            let mut unpacked = false;
            let entry = cache.entry((Material::default(), block), 1, || {
                unpacked = true;
                Ok(vec![0, block as u8])
            });
            assert_eq!(entry.unwrap(), block as u8);
            unpacked
        };
        assert!((0..WAYS).all(is_unpacked));
        assert_eq!([0, WAYS, 0, 2, 1].map(is_unpacked), [false, true, false, false, true]);
    }
}
