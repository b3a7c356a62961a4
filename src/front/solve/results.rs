//! Result files: journals with a line for each attempt.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::attempt::Attempt;
use super::settings::Settings;
use crate::front::arguments::Shard;
use crate::front::journal::{Existing, Journal, Reader};

/// Starts a file, or goes on with one and returns its attempts. Existing results are never replaced.
pub fn open(path: &Path, settings: &Settings, resume: bool) -> Result<(Journal, Vec<Attempt>)> {
    let mut journal =
        Journal::open(path, settings, if resume { Existing::Resume } else { Existing::Refuse })?;
    let earlier = if resume { each_once(attempts(&mut journal.read()?)?) } else { Vec::new() };
    Ok((journal, earlier))
}

/// The attempts of several files of one run, each once and in order.
pub fn merge(paths: &[PathBuf]) -> Result<(Settings, Vec<Attempt>)> {
    let (mut common, mut all) = (None, Vec::new());
    for path in paths {
        let mut reader = Reader::<Settings>::to_merge(path)?;
        reader.settings.shard = Shard::WHOLE;
        reader.check(common.get_or_insert_with(|| reader.settings.clone()))?;
        all.extend(attempts(&mut reader)?);
    }
    Ok((common.context("there is nothing to merge")?, each_once(all)))
}

fn attempts(reader: &mut Reader<Settings>) -> Result<Vec<Attempt>> {
    let (suites, engines) = (reader.settings.suites.len(), reader.settings.engines.len());
    let is_sound = |it: &Attempt| it.suite_index < suites && it.engine_index < engines;
    std::iter::from_fn(|| reader.next(is_sound).transpose()).map(|it| Ok(it?.0)).collect()
}

fn each_once(mut attempts: Vec<Attempt>) -> Vec<Attempt> {
    attempts.sort_by_key(Attempt::place);
    attempts.dedup_by_key(|attempt| attempt.place());
    attempts
}
