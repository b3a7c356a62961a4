//! Training data: files of game records, each holding labelled positions.

mod record;
mod sample;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Context;
use arrayvec::ArrayVec;
use bratec::internals::memory::{Mmap, map_file};
pub use record::{GameId, Record};
pub use sample::{GameResult, Sample};

/// Beyond this score a label teaches nothing.
pub const MAX_LABEL: i32 = 2_500;
pub const MAX_FAMILY: usize = 12;

/// Positions a move or an exchange apart, which are learned from together.
pub type Family = ArrayVec<Sample, MAX_FAMILY>;

/// A stored game's families. The file does not mark them, but each one's members stand together.
pub fn families(mut game: &[Sample]) -> impl Iterator<Item = &[Sample]> {
    std::iter::from_fn(move || {
        let first = game.first()?;
        let size = game.iter().take(MAX_FAMILY).take_while(|it| it.resembles(first)).count();
        game.split_off(..size)
    })
}

pub fn count_positions(families: &[Family]) -> usize {
    families.iter().map(Family::len).sum()
}

/// A data file, mapped into memory.
pub struct DataFile {
    path: PathBuf,
    bytes: Mmap,
}

impl DataFile {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let bytes = File::open(path).and_then(|file| map_file(&file));
        Ok(Self {
            path: path.into(),
            bytes: bytes.with_context(|| format!("cannot read {}", path.display()))?,
        })
    }

    /// Whether the file is empty or begins as a record does.
    pub fn could_be_training_data(&self) -> bool {
        self.bytes.iter().zip(record::MAGIC).all(|(&byte, expected)| byte == expected)
    }

    /// The good records. Damage is reported on standard error and skipped.
    pub fn records(&self) -> Vec<Record<'_>> {
        let report = |damage| eprintln!("{}: {damage}", self.path.display());
        record::scan(&self.bytes).filter_map(|record| record.map_err(report).ok()).collect()
    }
}
