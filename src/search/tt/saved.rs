//! The TT in a file.
//!
//! The TT keeps only two parts of a key: the bucket tells roughly where its top lies, and the check
//! gives its low bits. So an entry goes into every bucket of the new table that its key could belong to.
//!
//! # Format, version 1
//!
//! Numbers are little-endian.
//!
//! | Bytes | Content |
//! |---|---|
//! | 12 | `Bratec hash` and a line feed |
//! | 4 | The version |
//! | 8 | B, the number of buckets |
//! | 14 each | The entries |
//! | 4 | CRC-32 of all before |
//!
//! | Bytes | Content of an entry |
//! |---|---|
//! | 8 | The key's low 21 bits, and above them its bucket: key×B/2⁶⁴ |
//! | 2 | The move, or 0 |
//! | 2 | The score, with mates counted from this position |
//! | 1 | The depth |
//! | 1 | 0 exact, 1 lower bound, 2 upper bound; plus 4 on a principal variation |
//!
//! Line *n* of a `MultiPV` analysis is an entry whose key is the root's XOR *n* × `0x9E3779B97F4A7C15`.
//! In the *k*-th eight plies of shuffling a position's key is XORed with *k* × `0xD1B54A32D192ED03`, so
//! such an entry serves the tree but not a new root.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use super::{Bucket, CHECK_BITS, CHECK_MASK, Entry, Origin, Packed, SLOTS, TranspositionTable};
use crate::chess::Move;
use crate::memory::MappedFile;
use crate::search::{Bound, MAX_PLY, Score};
use crate::storage::{self, Backup};

const MAGIC: &[u8; 12] = b"Bratec hash\n";
const VERSION: u32 = 1;
const RECORD_BYTES: usize = 14;
const BOUNDS: [Bound; 3] = [Bound::Exact, Bound::Lower, Bound::Upper];
/// Those of 1 MB.
const FEWEST_BUCKETS: u64 = 1 << 15;

// Version 1 has so many bits of each key. A table with another number needs a migration.
const _: () = assert!(CHECK_BITS == 21);

#[derive(Debug, thiserror::Error)]
pub enum HashFileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Bratec hash file")]
    Foreign,
    #[error("it is not a Bratec hash file, and so is not overwritten")]
    Occupied,
    #[error("it has format version {0}, which needs a newer Bratec")]
    Version(u32),
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("the hash table holds no analysis")]
    Empty,
    #[error("the hash table holds a game played with Contempt, not analysis")]
    Coloured,
}

/// An entry with what is known of its key. It leaves out the static evaluation, so that a file serves
/// any evaluator.
struct SavedEntry {
    bucket: u64,
    low_key: u64,
    entry: Entry,
}

impl SavedEntry {
    /// None for an entry that is quicker to work out again than to load.
    fn to_bytes(&self) -> Option<[u8; RECORD_BYTES]> {
        let Entry { mv, result, depth, tt_pv, .. } = self.entry;
        let (score, bound) = result.filter(|_| depth > 0)?;
        let mut bytes = [0; RECORD_BYTES];
        bytes[..8].copy_from_slice(&(self.bucket << CHECK_BITS | self.low_key).to_le_bytes());
        bytes[8..10].copy_from_slice(&mv.map_or(0, Move::bits).to_le_bytes());
        bytes[10..12].copy_from_slice(&(score.centipawns() as i16).to_le_bytes());
        bytes[12] = depth.min(MAX_PLY as i32) as u8;
        bytes[13] = BOUNDS.iter().position(|&known| known == bound)? as u8 | u8::from(tt_pv) << 2;
        Some(bytes)
    }

    fn from_bytes(bytes: &[u8; RECORD_BYTES]) -> Option<Self> {
        let [place @ .., move_low, move_high, score_low, score_high, depth, flags] = *bytes;
        let place = u64::from_le_bytes(place);
        let score = Score::from_raw(i16::from_le_bytes([score_low, score_high]).into());
        let entry = Entry {
            mv: Move::from_bits(u16::from_le_bytes([move_low, move_high])),
            result: Some((score, *BOUNDS.get(usize::from(flags & 3))?)),
            depth: depth.into(),
            tt_pv: flags & 4 != 0,
            ..Entry::default()
        };
        let is_possible = score.max(-score) < Score::INFINITE && usize::from(depth) <= MAX_PLY;
        is_possible.then_some(Self { bucket: place >> CHECK_BITS, low_key: place & CHECK_MASK, entry })
    }
}

impl TranspositionTable {
    /// Replaces the file in one step. Returns the number of entries in it, and where the old one is kept.
    pub fn save(&self, path: &Path) -> Result<(usize, Option<Backup>), HashFileError> {
        let mut records = self.records().filter_map(|record| record.to_bytes()).peekable();
        if records.peek().is_none() {
            return Err(HashFileError::Empty);
        } else if matches!(self.origin(), Origin::Contempt(_)) {
            return Err(HashFileError::Coloured);
        } else if holds_something_else(path)? {
            return Err(HashFileError::Occupied);
        }
        let mut count = 0;
        // Saves thin out only the backups of tables of their own size, so a small one never costs a large one's.
        let job = format!("a hash of {} buckets", self.buckets.len());
        let backup = storage::write_output(path, &job, |file| {
            const RECORDS_PER_WRITE: usize = 4096;
            let mut checksum = crc32fast::Hasher::new();
            let buckets = self.buckets.len() as u64;
            let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &buckets.to_le_bytes()].concat();
            while !bytes.is_empty() {
                checksum.update(&bytes);
                file.write_all(&bytes)?;
                bytes.clear();
                records.by_ref().take(RECORDS_PER_WRITE).for_each(|record| bytes.extend(record));
                count += bytes.len() / RECORD_BYTES;
            }
            file.write_all(&checksum.finalize().to_le_bytes())
        })?;
        Ok((count, backup))
    }

    /// Replaces the contents by the file's, and returns the number of entries in it. After an error the
    /// table is as it was, or empty if the file changed while it was read.
    pub fn load(&self, path: &Path) -> Result<usize, HashFileError> {
        self.read(path, false)
    }

    /// Like [`Self::load`], but analysis that is in the table stays where it is the deeper.
    pub fn merge(&self, path: &Path) -> Result<usize, HashFileError> {
        self.read(path, !matches!(self.origin(), Origin::Contempt(_)))
    }

    fn read(&self, path: &Path, keeps_contents: bool) -> Result<usize, HashFileError> {
        if !fs::metadata(path)?.is_file() {
            return Err(HashFileError::Foreign);
        }
        let file = MappedFile::new(&File::open(path)?)?;
        let body = file.strip_prefix(MAGIC).ok_or(HashFileError::Foreign)?;
        let (version, body) = body.split_first_chunk().ok_or(HashFileError::Damaged)?;
        let (body, checksum) = body.split_last_chunk().ok_or(HashFileError::Damaged)?;
        if crc32fast::hash(&file[..file.len() - checksum.len()]).to_le_bytes() != *checksum {
            return Err(HashFileError::Damaged);
        } else if *version != VERSION.to_le_bytes() {
            return Err(HashFileError::Version(u32::from_le_bytes(*version)));
        }
        let (buckets, records) = parse(body).ok_or(HashFileError::Damaged)?;

        if !keeps_contents {
            self.clear(1);
        }
        records.iter().filter_map(SavedEntry::from_bytes).for_each(|record| self.restore(&record, buckets));
        if !file.is_intact() {
            self.clear(1);
            return Err(HashFileError::Damaged);
        }
        *self.origin.lock() = Origin::FreshFile;
        Ok(records.len())
    }

    fn records(&self) -> impl Iterator<Item = SavedEntry> {
        self.buckets.iter().zip(0..).flat_map(|(bucket, index)| {
            let checks = bucket.checks.load(Relaxed);
            (0..SLOTS).map(move |slot| {
                // Mixing the check with the entry a second time gives the key's bits back.
                let packed = bucket.entry(slot);
                let low_key = packed.check(checks >> (slot * CHECK_BITS));
                SavedEntry { bucket: index, low_key, entry: packed.unpack(0) }
            })
        })
    }

    /// Enters a record from a table of `saved_buckets`. Where there is no room, the deepest entries stay.
    fn restore(&self, record: &SavedEntry, saved_buckets: u64) {
        let packed = Packed::new(record.entry, 0, self.age.load(Relaxed));
        let scaled = |bucket: u64| u128::from(bucket) * self.buckets.len() as u128;
        let first = scaled(record.bucket) / u128::from(saved_buckets);
        let end = scaled(record.bucket + 1).div_ceil(saved_buckets.into());
        for bucket in &self.buckets[first as usize..end as usize] {
            bucket.offer(record.low_key, packed);
        }
    }
}

impl Bucket {
    fn offer(&self, key: u64, entry: Packed) {
        let shallowest = || (0..SLOTS).map(|slot| (slot, self.entry(slot))).min_by_key(|(_, old)| old.depth);
        if let Some((slot, _)) = self.find(key).or_else(shallowest).filter(|(_, old)| old.depth < entry.depth)
        {
            self.write(slot, key, entry);
        }
    }
}

/// The number of buckets in the saved table, and the records, if all of them make sense.
fn parse(body: &[u8]) -> Option<(u64, &[[u8; RECORD_BYTES]])> {
    let (buckets, records) = body.split_first_chunk()?;
    let (buckets, (records, rest)) = (u64::from_le_bytes(*buckets), records.as_chunks());
    let fits = |bytes| SavedEntry::from_bytes(bytes).is_some_and(|record| record.bucket < buckets);
    (buckets >= FEWEST_BUCKETS && rest.is_empty() && records.iter().all(fits)).then_some((buckets, records))
}

/// A slip in the path must not cost the user some other file.
fn holds_something_else(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    }
    Ok(!MAGIC.starts_with(&start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_found_again_in_a_table_of_any_size() {
        let folder = tempfile::tempdir().unwrap();
        let (path, saved) = (folder.path().join("hash"), TranspositionTable::new(3).unwrap());
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random_entry = || {
            let result = Some((Score::from_raw(rng.i32(-32_000..=32_000)), BOUNDS[rng.usize(..3)]));
            let (mv, depth, tt_pv) = (Move::from_bits(rng.u16(..4096)), rng.i32(1..200), rng.bool());
            (rng.u64(..), Entry { mv, result, depth, tt_pv, ..Entry::default() })
        };
        let entries: Vec<_> = (0..1000).map(|_| random_entry()).collect();
        entries.iter().for_each(|&(key, entry)| saved.store(key, 0, entry));
        assert_eq!(saved.save(&path).unwrap().0, entries.len());
        for megabytes in [1, 2, 3, 7] {
            let table = TranspositionTable::new(megabytes).unwrap();
            table.load(&path).unwrap();
            for &(key, entry) in &entries {
                assert_eq!(table.bucket(key).find(key).map(|(_, found)| found.unpack(0)), Some(entry));
            }
        }
    }
}
