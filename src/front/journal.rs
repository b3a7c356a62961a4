//! Journals, to which a long run adds each result as it comes: JSON Lines, with the settings first.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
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
                shorten(path, journal.whole_bytes(settings)?)?;
                return Ok(journal);
            }
            Existing::BackUp => {
                // On Windows the lock would stop the copy.
                drop(journal);
                warn(format_args!("starting afresh, without --resume: {}", storage::back_up(path)?));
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
        self.append(&Header { format: S::FORMAT.into(), version: S::VERSION, settings })
    }

    /// One write for a whole line, so that a kill can cut at most the last.
    pub fn append(&mut self, record: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(record)? + "\n";
        self.file.write_all(line.as_bytes()).with_context(|| format!("cannot write {}", self.name))
    }

    /// All that it holds so far.
    pub fn read<S: Settings>(&mut self) -> Result<Reader<'_, S>> {
        self.file.rewind()?;
        Reader::new(&self.file, format!("cannot resume {}", self.name))
    }

    /// The length without a last line that was cut short, if the file is of a run with these settings.
    fn whole_bytes<S: Settings>(&mut self, settings: &S) -> Result<u64> {
        let mut reader = self.read()?;
        reader.check(settings)?;
        while reader.next::<serde::de::IgnoredAny>()?.is_some() {}
        Ok(reader.lines.whole_bytes)
    }
}

/// Windows does not let a handle that appends also shorten its file.
fn shorten(path: &Path, bytes: u64) -> io::Result<()> {
    File::options().write(true).open(path)?.set_len(bytes)
}

pub struct Reader<'a, S> {
    pub settings: S,
    lines: Lines<'a>,
    /// What an error means to the user, as in `cannot merge FILE`.
    failure: String,
}

impl<S: Settings> Reader<'_, S> {
    pub fn to_merge(path: &Path) -> Result<Self> {
        Self::new(super::files::open_input(path)?, format!("cannot merge {}", input_name(path)))
    }
}

impl<'a, S: Settings> Reader<'a, S> {
    fn new(source: impl Read + 'a, failure: String) -> Result<Self> {
        let source: Box<dyn Read> = Box::new(source);
        let mut lines =
            Lines { source: BufReader::new(source), limit: S::MAX_LINE_BYTES, number: 0, whole_bytes: 0 };
        let settings = settings(&mut lines).with_context(|| failure.clone())?;
        Ok(Self { settings, lines, failure })
    }

    /// Refuses a file of another run.
    pub fn check(&self, settings: &S) -> Result<()> {
        match settings.difference(&self.settings) {
            Some(difference) => bail!("{}, which was made with other settings: {difference}", self.failure),
            None => Ok(()),
        }
    }

    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        self.next_as(Some)
    }

    /// The next record, as `convert` makes it. That gives None for one that makes no sense.
    pub fn next_as<T: DeserializeOwned, U>(
        &mut self,
        convert: impl FnOnce(T) -> Option<U>,
    ) -> Result<Option<U>> {
        let Some(line) = self.lines.next().with_context(|| self.failure.clone())? else { return Ok(None) };
        let record = serde_json::from_slice(&line).ok().and_then(convert);
        record
            .map(Some)
            .with_context(|| format!("{}: its line {} is damaged", self.failure, self.lines.number))
    }
}

fn settings<S: Settings>(lines: &mut Lines) -> Result<S> {
    let header =
        lines.next()?.and_then(|line| serde_json::from_slice::<Header<serde_json::Value>>(&line).ok());
    let header = header
        .filter(|header| header.format == S::FORMAT)
        .with_context(|| format!("it is no {}", S::NAME))?;
    ensure!(header.version <= S::VERSION, "it is of version {}, from a later Bratec", header.version);
    serde_json::from_value(header.settings).context("its settings are damaged")
}

struct Lines<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    limit: u64,
    number: u64,
    whole_bytes: u64,
}

impl Lines<'_> {
    /// The next one that is whole and not blank.
    fn next(&mut self) -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            let length = self.source.by_ref().take(self.limit).read_until(b'\n', &mut line)? as u64;
            ensure!(length < self.limit, "a line is longer than the limit of {} bytes", self.limit);
            if !line.ends_with(b"\n") {
                return Ok(None);
            }
            (self.number, self.whole_bytes) = (self.number + 1, self.whole_bytes + length);
        }
        Ok(Some(line))
    }
}
