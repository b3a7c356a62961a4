//! The journals of one review's shards.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::arguments::journal_beside;
use super::entry::Entry;
use super::finished::Finished;
use super::settings::Settings;
use crate::front::arguments::Shard;
use crate::front::journal::Reader;

/// A shard's output stands for the journal that was kept beside it.
pub fn journals(files: &[PathBuf]) -> Vec<PathBuf> {
    let journal =
        |file: &PathBuf| Some(journal_beside(file)).filter(|it| it.is_file()).unwrap_or_else(|| file.clone());
    files.iter().map(journal).collect()
}

pub struct Shards {
    /// Those of the whole review.
    pub settings: Settings,
    readers: Vec<Reader<'static, Settings>>,
}

impl Shards {
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let (mut common, mut readers) = (None, Vec::new());
        for path in paths {
            let mut reader = Reader::<Settings>::to_merge(path.as_ref())?;
            reader.settings.shard = Shard::WHOLE;
            reader.check(common.get_or_insert_with(|| reader.settings.clone()))?;
            readers.push(reader);
        }
        Ok(Self { settings: common.context("there is nothing to merge")?, readers })
    }

    pub fn add_to(self, finished: &mut Finished) -> Result<()> {
        let numbers = 1..=self.settings.selection.games;
        let is_sound = |entry: &Entry| numbers.contains(&entry.number) && entry.review().is_some();
        for mut reader in self.readers {
            while let Some((entry, _)) = reader.next(is_sound)? {
                finished.add(&entry)?;
            }
        }
        Ok(())
    }
}
