//! Journals, to which a long run adds each result as it comes: JSON Lines, with the settings first. A line
//! that is damaged costs only its own result.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files::input_name;
use super::messages::warn;
use crate::storage;

/// All that a run's results depend on, so that unlike runs are never mixed.
pub trait Settings: Serialize + DeserializeOwned {
    const FORMAT: &str;
    const VERSION: u32;
    /// What messages call such a file.
    const NAME: &str;
    const MAX_LINE_BYTES: u64;

    /// In words, the first thing that a file's settings have otherwise than these.
    fn difference(&self, file: &Self) -> Option<String>;
}

#[derive(Serialize, Deserialize)]
struct Header<S> {
    format: String,
    version: u32,
    settings: S,
}

/// What to do with a file that is there already. Its results are never lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Resume,
    BackUp,
}

/// Where a record starts in its journal.
#[derive(Clone, Copy)]
pub struct Place(u64);

pub struct Journal {
    file: File,
    name: String,
}

impl Journal {
    pub fn open<S: Settings>(path: &Path, settings: &S, existing: Existing) -> Result<Self> {
        let name = input_name(path);
        let file = File::options().read(true).append(true).create(true).open(path);
        let mut journal =
            Self { file: file.with_context(|| format!("cannot write {name}"))?, name: name.clone() };
        // Some network file systems have no locks, and must do without.
        ensure!(
            !matches!(journal.file.try_lock(), Err(TryLockError::WouldBlock)),
            "another run is writing {name}"
        );
        match existing {
            _ if journal.file.metadata()?.len() == 0 => {}
            Existing::Refuse => bail!("{name} exists: go on with it by --resume, or choose another name"),
            Existing::Resume => {
                let bytes = journal.whole_bytes(settings)?;
                shorten(path, bytes)?;
                if bytes > 0 {
                    return Ok(journal);
                }
            }
            Existing::BackUp => {
                // On Windows the lock would stop the copy.
                drop(journal);
                warn(format_args!("starting afresh, without --resume: {}", back_up::<S>(path)?));
                shorten(path, 0)?;
                return Self::open(path, settings, Existing::Refuse);
            }
        }
        // Half a header would make the file neither new nor fit to resume.
        journal.start(settings).inspect_err(|_| drop(shorten(path, 0)))?;
        Ok(journal)
    }

    /// One that is gone when the run ends.
    pub fn temporary(settings: &impl Settings) -> Result<Self> {
        let file = tempfile::tempfile().context("cannot make a temporary file")?;
        let mut journal = Self { file, name: "a temporary file".into() };
        journal.start(settings)?;
        Ok(journal)
    }

    fn start<S: Settings>(&mut self, settings: &S) -> Result<()> {
        self.append(&Header { format: S::FORMAT.into(), version: S::VERSION, settings }).map(drop)
    }

    /// One write for a whole line, so that a kill can cut at most the last.
    pub fn append(&mut self, record: &impl Serialize) -> Result<Place> {
        let (line, end) = (serde_json::to_string(record)? + "\n", self.file.metadata()?.len());
        let mut file = &self.file;
        // A pipe or a device has no end to seek.
        let _ = file.seek(SeekFrom::End(0));
        file.write_all(line.as_bytes()).with_context(|| format!("cannot write {}", self.name))?;
        Ok(Place(end))
    }

    pub fn record_at<T: DeserializeOwned>(&self, Place(start): Place) -> Result<T> {
        let (mut file, mut line) = (BufReader::new(&self.file), Vec::new());
        file.seek(SeekFrom::Start(start))?;
        file.read_until(b'\n', &mut line)?;
        serde_json::from_slice(&line).with_context(|| format!("{} has changed during the run", self.name))
    }

    /// All that it holds so far.
    pub fn read<S: Settings>(&mut self) -> Result<Reader<'_, S>> {
        self.file.rewind()?;
        Reader::new(&self.file, "resume", self.name.clone())
    }

    /// The length without a last line that was cut short, if the file is of a run with these settings.
    fn whole_bytes<S: Settings>(&mut self, settings: &S) -> Result<u64> {
        let mut reader = self.read()?;
        reader.check(settings)?;
        while reader.lines.next()?.is_some() {}
        Ok(reader.lines.whole_bytes)
    }
}

/// Journals with the same first line are of the same job.
fn back_up<S: Settings>(path: &Path) -> Result<storage::Backup> {
    let header = Lines::new(File::open(path)?, S::MAX_LINE_BYTES).next()?.unwrap_or_default();
    Ok(storage::back_up_output(path, &String::from_utf8_lossy(&header))?)
}

/// Windows does not let a handle that appends also shorten its file.
fn shorten(path: &Path, bytes: u64) -> io::Result<()> {
    File::options().write(true).open(path)?.set_len(bytes)
}

pub struct Reader<'a, S> {
    pub settings: S,
    lines: Lines<'a>,
    name: String,
    /// What an error means to the user, as in `cannot merge FILE`.
    failure: String,
}

impl<S: Settings> Reader<'_, S> {
    pub fn to_merge(path: &Path) -> Result<Self> {
        Self::new(super::files::open_input(path)?, "merge", input_name(path))
    }
}

impl<'a, S: Settings> Reader<'a, S> {
    fn new(source: impl Read + 'a, purpose: &str, name: String) -> Result<Self> {
        let (mut lines, failure) =
            (Lines::new(source, S::MAX_LINE_BYTES), format!("cannot {purpose} {name}"));
        let settings = settings(&mut lines).with_context(|| failure.clone())?;
        Ok(Self { settings, lines, name, failure })
    }

    /// Refuses a file of another run.
    pub fn check(&self, settings: &S) -> Result<()> {
        match settings.difference(&self.settings) {
            Some(difference) => bail!("{}, which was made with other settings: {difference}", self.failure),
            None => Ok(()),
        }
    }

    /// The next record that `is_sound`. Damaged lines are reported, and passed over.
    pub fn next<T: DeserializeOwned>(&mut self, is_sound: impl Fn(&T) -> bool) -> Result<Option<(T, Place)>> {
        while let Some(line) = self.lines.next().with_context(|| self.failure.clone())? {
            if let Some(record) = serde_json::from_slice(&line).ok().filter(&is_sound) {
                return Ok(Some((record, Place(self.lines.start))));
            }
            // A line without its end was being written as the run stopped.
            if line.ends_with(b"\n") {
                warn(format_args!("{}: line {} is damaged, and is left out", self.name, self.lines.number));
            }
        }
        Ok(None)
    }
}

fn settings<S: Settings>(lines: &mut Lines) -> Result<S> {
    let line = lines.next()?.unwrap_or_default();
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
    let header = serde_json::from_slice::<Header<serde_json::Value>>(line)
        .ok()
        .filter(|header| header.format == S::FORMAT)
        .with_context(|| format!("it is no {}", S::NAME))?;
    ensure!(header.version <= S::VERSION, "it is of version {}, from a later Bratec", header.version);
    serde_json::from_value(header.settings).context("its settings are damaged")
}

struct Lines<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    limit: u64,
    number: u64,
    /// Where the last line starts.
    start: u64,
    /// Where the last line that has its end ends.
    whole_bytes: u64,
}

impl<'a> Lines<'a> {
    fn new(source: impl Read + 'a, limit: u64) -> Self {
        Self { source: BufReader::new(Box::new(source)), limit, number: 0, start: 0, whole_bytes: 0 }
    }

    /// The next one that is not blank.
    fn next(&mut self) -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            let length = self.source.by_ref().take(self.limit).read_until(b'\n', &mut line)? as u64;
            ensure!(length < self.limit, "a line is longer than the limit of {} bytes", self.limit);
            if length == 0 {
                return Ok(None);
            }
            (self.number, self.start) = (self.number + 1, self.whole_bytes);
            self.whole_bytes += if line.ends_with(b"\n") { length } else { 0 };
        }
        Ok(Some(line))
    }
}
