//! Reads the journals of one review side by side, and gives each game once and in order.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::arguments::journal_beside;
use super::entry::Entry;
use super::settings::Settings;
use crate::coach::Review;
use crate::front::arguments::Shard;
use crate::front::journal::Reader;

/// A shard's output stands for the journal that was kept beside it.
pub fn journals(files: &[PathBuf]) -> Vec<PathBuf> {
    let journal =
        |file: &PathBuf| Some(journal_beside(file)).filter(|it| it.is_file()).unwrap_or_else(|| file.clone());
    files.iter().map(journal).collect()
}

/// An entry, with the review that shows it to be sound.
type Stored = (Entry, Review);

pub struct Shards {
    /// Those of the whole review.
    pub settings: Settings,
    /// Each journal, with its next game.
    cursors: Vec<(Reader<'static, Settings>, Option<Stored>)>,
}

impl Shards {
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let (mut common, mut cursors) = (None, Vec::new());
        for path in paths {
            let mut reader = Reader::<Settings>::to_merge(path.as_ref())?;
            reader.settings.shard = Shard::WHOLE;
            reader.check(common.get_or_insert_with(|| reader.settings.clone()))?;
            let first = advance(&mut reader)?;
            cursors.push((reader, first));
        }
        Ok(Self { settings: common.context("there is nothing to merge")?, cursors })
    }

    pub fn next(&mut self) -> Result<Option<Stored>> {
        let number = |game: &Option<Stored>| game.as_ref().map(|(entry, _)| entry.number);
        let Some(lowest) = self.cursors.iter().filter_map(|(_, game)| number(game)).min() else {
            return Ok(None);
        };
        let mut found = None;
        for (reader, game) in self.cursors.iter_mut().filter(|(_, game)| number(game) == Some(lowest)) {
            found = found.or(std::mem::replace(game, advance(reader)?));
        }
        Ok(found)
    }
}

fn advance(reader: &mut Reader<Settings>) -> Result<Option<Stored>> {
    reader.next_as(|entry: Entry| entry.review().map(|review| (entry, review)))
}
