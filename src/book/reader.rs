//! Looking positions up in a book.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::{BookError, Entry, key};
use crate::chess::{MAX_MOVES, Move, Position};

/// A book up to this size is loaded and checked whole. A larger one stays on disk, and is sampled.
const MAX_LOADED_BYTES: u64 = 4 << 20;
const SAMPLES: u64 = 64;
/// More than any book has for its average position.
const MANY_MOVES: u64 = 32;

/// A Polyglot book. A large one stays on disk, so any size opens at once.
pub struct Book {
    storage: Storage,
    entry_count: u64,
    warning: Option<String>,
}

enum Storage {
    Memory(Cow<'static, [u8]>),
    /// Not mapped: a lookup is rare, and a mapped file that another program rewrites would crash us.
    Disk(Mutex<File>),
}

/// A move that a book has for a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    /// The move, which is legal.
    pub mv: Move,
    /// How often it is to be played, compared with the other moves. 0 means never.
    pub weight: u32,
}

/// How to choose among a book's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// At random, in proportion to weight.
    Weighted,
    /// The heaviest, and the first of equals.
    Heaviest,
}

impl Book {
    /// Opens a file, and checks that it is a book.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, BookError> {
        let path = path.as_ref();
        // Opening a pipe could wait for ever.
        let metadata = fs::metadata(path)?;
        match metadata.len() {
            _ if !metadata.is_file() => Err(BookError::NotAFile),
            ..=MAX_LOADED_BYTES => Self::from_bytes(fs::read(path)?),
            size => Self::checked(Storage::Disk(File::open(path)?.into()), size),
        }
    }

    /// The same for the contents of a file.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, BookError> {
        let bytes = bytes.into();
        let size = bytes.len() as u64;
        Self::checked(Storage::Memory(bytes), size)
    }

    fn checked(storage: Storage, size: u64) -> Result<Self, BookError> {
        if !size.is_multiple_of(Entry::BYTES as u64) {
            return Err(BookError::Cut(size));
        }
        let mut book = Self { storage, entry_count: size / Entry::BYTES as u64, warning: None };
        let stride = if size <= MAX_LOADED_BYTES { 1 } else { book.entry_count / SAMPLES };
        let (mut highest, mut positions) = (0, 0);
        for index in (0..book.entry_count).step_by(stride as usize).chain(book.entry_count.checked_sub(1)) {
            let key = book.entry(index)?.key;
            if key < highest {
                return Err(BookError::Unsorted);
            }
            (highest, positions) = (key, positions + u64::from(key > highest));
        }
        // Key 0 is no position's: it marks a header, or a file of zeros.
        if highest == 0 {
            return Err(BookError::Empty);
        }
        book.warning = early_end(highest, positions.max(positions * stride / MANY_MOVES));
        Ok(book)
    }

    /// What the user should hear of a book that is usable all the same.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The legal moves that the book has for a position, heaviest first.
    pub fn moves(&self, position: &Position) -> io::Result<Vec<BookMove>> {
        let key = key(position);
        let mut moves: Vec<BookMove> = Vec::new();
        for index in (self.first_index_from(key)?..self.entry_count).take(MAX_MOVES) {
            let entry = self.entry(index)?;
            if entry.key != key {
                break;
            }
            let Some(mv) = entry.legal_move(position) else { continue };
            match moves.iter_mut().find(|known| known.mv == mv) {
                Some(known) => known.weight += u32::from(entry.weight),
                None => moves.push(BookMove { mv, weight: entry.weight.into() }),
            }
        }
        moves.sort_by_key(|known| Reverse(known.weight));
        Ok(moves)
    }

    /// Every entry, in the order of the file.
    #[doc(hidden)]
    pub fn entries(&self) -> impl Iterator<Item = io::Result<Entry>> {
        const BLOCK: u64 = 4096;
        (0..self.entry_count).step_by(BLOCK as usize).flat_map(|first| {
            let mut block = vec![[0; Entry::BYTES]; BLOCK.min(self.entry_count - first) as usize];
            let failure = self.read(first, block.as_flattened_mut()).err();
            failure.map(Err).into_iter().chain(block.into_iter().map(Entry::from_bytes).map(Ok))
        })
    }

    fn first_index_from(&self, key: u64) -> io::Result<u64> {
        let (mut low, mut high) = (0, self.entry_count);
        while low < high {
            let middle = low.midpoint(high);
            if self.entry(middle)?.key < key { low = middle + 1 } else { high = middle }
        }
        Ok(low)
    }

    fn entry(&self, index: u64) -> io::Result<Entry> {
        let mut bytes = [0; Entry::BYTES];
        self.read(index, &mut bytes)?;
        Ok(Entry::from_bytes(bytes))
    }

    fn read(&self, first_index: u64, buffer: &mut [u8]) -> io::Result<()> {
        let offset = first_index * Entry::BYTES as u64;
        match &self.storage {
            Storage::Memory(bytes) => (&bytes[offset as usize..]).read_exact(buffer),
            Storage::Disk(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(buffer)
            }
        }
    }
}

/// Keys are spread evenly, so the last of many lies near the top of their range, unless the file was cut.
fn early_end(last_key: u64, positions: u64) -> Option<String> {
    const NO_CHANCE: f64 = 1e-9;
    let share = last_key as f64 / u64::MAX as f64;
    let percent = (1000.0 * share).floor() / 10.0;
    (share.powf(positions as f64) < NO_CHANCE)
        .then(|| format!("it seems to be cut short: its keys end at {percent}% of their range"))
}

impl Choice {
    /// Picks from moves that come heaviest first. A move of weight 0 is never picked.
    pub fn pick(self, moves: &[BookMove], rng: &mut fastrand::Rng) -> Option<Move> {
        let total: u32 = moves.iter().map(|known| known.weight).sum();
        let ticket = if self == Self::Weighted && total > 0 { rng.u32(..total) } else { 0 };
        let mut passed = 0;
        let winner = moves.iter().find(|known| {
            passed += known.weight;
            passed > ticket
        });
        winner.map(|known| known.mv)
    }
}
