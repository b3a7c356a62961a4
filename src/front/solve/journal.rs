//! Result files: JSON Lines, with the settings first and then one line for each attempt.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::attempt::Attempt;
use super::settings::Settings;
use crate::front::arguments::Shard;
use crate::front::files;

const MAGIC: &str = "bratec-solve";
const VERSION: u32 = 1;
const MAX_LINE_BYTES: u64 = 4 << 20;

#[derive(Serialize, Deserialize)]
struct Header<S> {
    format: String,
    version: u32,
    settings: S,
}

/// A result file, open for appending.
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Starts a file, or goes on with one and returns its attempts. Existing results are never replaced.
    pub fn open(path: &Path, settings: &Settings, resume: bool) -> anyhow::Result<(Self, Vec<Attempt>)> {
        let name = path.display();
        let file = OpenOptions::new().read(true).append(true).create(true).open(path);
        let mut journal =
            Self { file: file.with_context(|| format!("cannot write {name}"))?, path: path.into() };
        // Some network file systems have no locks, and must do without.
        ensure!(
            !matches!(journal.file.try_lock(), Err(TryLockError::WouldBlock)),
            "another run is writing {name}"
        );
        if journal.file.metadata()?.len() == 0 {
            // Half a header would make the file neither new nor fit to resume.
            let begun = journal.append(&Header { format: MAGIC.into(), version: VERSION, settings });
            begun.inspect_err(|_| drop(shorten(path, 0)))?;
            return Ok((journal, Vec::new()));
        }
        ensure!(resume, "{name} exists: go on with it by --resume, or choose another name");
        let contents = read(&journal.file).with_context(|| format!("cannot resume {name}"))?;
        if let Some(difference) = settings.difference(&contents.settings) {
            bail!("cannot resume {name}, which was made with other settings: {difference}");
        }
        shorten(path, contents.whole_bytes)?;
        Ok((journal, contents.attempts))
    }

    /// One write for a whole line, so that a kill can cut at most the last.
    pub fn append(&mut self, record: &impl Serialize) -> anyhow::Result<()> {
        let line = serde_json::to_string(record)? + "\n";
        self.file.write_all(line.as_bytes()).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Windows does not let a handle that appends also shorten its file.
fn shorten(path: &Path, bytes: u64) -> std::io::Result<()> {
    OpenOptions::new().write(true).open(path)?.set_len(bytes)
}

struct Contents {
    settings: Settings,
    attempts: Vec<Attempt>,
    /// The length without a last line that was cut short.
    whole_bytes: u64,
}

fn read(source: impl Read) -> anyhow::Result<Contents> {
    let (mut source, mut whole_bytes) = (BufReader::new(source), 0);
    let mut next_line = || {
        let mut line = Vec::new();
        let length = source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        ensure!(length < MAX_LINE_BYTES, "a line is longer than the limit of {MAX_LINE_BYTES} bytes");
        Ok(line.ends_with(b"\n").then(|| {
            whole_bytes += length;
            line
        }))
    };
    let header =
        next_line()?.and_then(|line| serde_json::from_slice::<Header<serde_json::Value>>(&line).ok());
    let header =
        header.filter(|header| header.format == MAGIC).context("it is no result file of bratec solve")?;
    ensure!(header.version <= VERSION, "it is of version {}, from a later Bratec", header.version);
    let settings: Settings = serde_json::from_value(header.settings).context("its settings are damaged")?;

    let (mut attempts, mut number) = (Vec::new(), 1);
    while let Some(line) = next_line()? {
        number += 1;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let belongs = |attempt: &Attempt| {
            attempt.suite_index < settings.suites.len() && attempt.engine_index < settings.engines.len()
        };
        let attempt = serde_json::from_slice(&line).ok().filter(belongs);
        attempts.push(attempt.with_context(|| format!("its line {number} is damaged"))?);
    }
    Ok(Contents { settings, attempts, whole_bytes })
}

/// The attempts of several files of one run, each once and in order.
pub fn merge(paths: &[PathBuf]) -> anyhow::Result<(Settings, Vec<Attempt>)> {
    let (mut common, mut attempts) = (None, Vec::new());
    for path in paths {
        let name = files::input_name(path);
        let contents = read(files::open_input(path)?).with_context(|| format!("cannot merge {name}"))?;
        let settings = Settings { shard: Shard::WHOLE, ..contents.settings };
        if let Some(difference) = common.get_or_insert_with(|| settings.clone()).difference(&settings) {
            bail!("cannot merge {name}, which was made with other settings: {difference}");
        }
        attempts.extend(contents.attempts);
    }
    attempts.sort_by_key(Attempt::place);
    attempts.dedup_by_key(|attempt| attempt.place());
    Ok((common.context("there is nothing to merge")?, attempts))
}
