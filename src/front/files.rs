//! The files that commands are given. `docs/files.md` has the rules.
//!
//! A command reads text through [`Decoding::open`]. It calls [`check_outputs`] before its work and [`save`]
//! after it, or [`prepare_append`] for a file that it adds to.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use bratec_io::encoding::{self, Encoding, EncodingFlag, UTF_8};
use same_file::Handle;

use super::messages::{printable, warn};
use crate::notation::text::{Source, Warnings};
use crate::storage::{self, Backup};

const STANDARD_INPUT: &str = "-";

/// The `--encoding` flag, for every command that reads text files.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Decoding {
    #[command(flatten)]
    flag: EncodingFlag,
}

impl Decoding {
    /// The encoding that the user has named.
    pub fn encoding(self) -> Option<&'static Encoding> {
        self.flag.encoding
    }

    /// An input for the PGN and EPD readers, whose warnings go to standard error.
    pub fn open(self, path: &Path) -> anyhow::Result<Source<'static>> {
        Ok(self.of(path, open_input(path)?))
    }

    /// The same for a file that is open already.
    pub fn of(self, path: &Path, bytes: impl Read + Send + 'static) -> Source<'static> {
        let name = input_name(path);
        let warnings = Warnings::to(move |line, message| warn(format_args!("{name}:{line}: {message}")));
        Source { bytes: Box::new(bytes), encoding: self.flag.encoding, warnings }
    }
}

pub fn open_input(path: &Path) -> anyhow::Result<Box<dyn Read + Send>> {
    if path == STANDARD_INPUT {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", input_name(path)))?))
}

/// What messages call an input.
pub fn input_name(path: &Path) -> String {
    if path == STANDARD_INPUT { "stdin".into() } else { printable(path.display()) }
}

/// What an output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Games,
    Puzzles,
    Records,
    Results,
    Journal,
    SavedHash,
    TrainingData,
    Network,
    Book,
    Positions,
    Page,
    Log,
    Other,
}

impl Content {
    /// The kinds that took work to make: how each starts, and what to call it.
    const KNOWN: [(Self, &str, &str); 6] = [
        (Self::Games, "[Event ", "games"),
        (Self::Results, r#"{"format":"bratec-solve""#, "the results of a run"),
        (Self::Journal, r#"{"format":"bratec-review""#, "the journal of a review"),
        (Self::SavedHash, "Bratec hash\n", "a saved hash"),
        (Self::TrainingData, "BRTD", "training data"),
        (Self::Network, "BRATECNN", "a network"),
    ];

    /// A forgotten name before `*.pgn` is all it takes to aim an output at a file of another kind.
    fn check_replaces(self, path: &Path) -> anyhow::Result<()> {
        let mut head = Vec::new();
        // What cannot be read is not recognised.
        let _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut head));
        let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head).trim_ascii_start();
        let own = if self == Self::Puzzles { Self::Games } else { self };
        for (content, start, name) in Self::KNOWN.into_iter().filter(|known| known.0 != own) {
            let by_name = content == Self::Games && is_named_pgn(path) && !head.is_empty();
            ensure!(!by_name && !head.starts_with(start.as_bytes()), "it holds {name}");
        }
        Ok(())
    }
}

pub fn is_named_pgn(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", printable(path.display()))
}

/// Replaces a file in one step. If anything would be lost by that, the old one is first kept under a free
/// name, and the user is told.
pub fn save(
    path: &Path,
    content: Content,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> anyhow::Result<()> {
    let job = format!("{content:?} of {:?}", Vec::from_iter(std::env::args_os().skip(1)));
    let backup = storage::write_output(path, &job, write);
    if let Some(backup) = backup.with_context(|| cannot_write(path))? {
        warn(backup);
    }
    Ok(())
}

/// What it takes to add to a file.
pub struct Appending {
    pub backup: Option<Backup>,
    /// That of the text in the file, which must not get a second one.
    pub encoding: &'static Encoding,
}

/// Readies a file to have [`Content::Games`] or a [`Content::Log`] added. One that the addition would
/// ruin is refused, and any text that does not already end in that content is backed up.
pub fn prepare_append(path: &Path, content: Content) -> anyhow::Result<Appending> {
    const TAIL_BYTES: u64 = 1 << 16;
    if storage::is_stream(path) || !path.exists() {
        return Ok(Appending { backup: None, encoding: UTF_8 });
    }
    content.check_replaces(path)?;
    let (mut file, mut tail) = (File::options().read(true).append(true).open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.read_to_end(&mut tail)?;
    let holds = |mark: &str| memchr::memmem::find(&tail, mark.as_bytes()).is_some();
    let is_own = match content {
        Content::Log => holds("Z > ") || holds("Z < "),
        _ => holds("[Event "),
    };
    let is_foreign = !is_own && !tail.is_empty();
    ensure!(!is_foreign || !tail.contains(&0), "it is not text in UTF-8");
    file.rewind()?;
    let encoding = encoding::Choice::new(&encoding::read_head(file)?, None).encoding;
    let backup = (is_foreign && !is_named_pgn(path)).then(|| storage::back_up(path)).transpose()?;
    Ok(Appending { backup, encoding })
}

/// Refuses, before any long work, an output that has no place, or that would replace an input, another
/// output or a file of another kind.
pub fn check_outputs<'a>(
    outputs: impl IntoIterator<Item = (&'a PathBuf, Content)>,
    inputs: &[PathBuf],
) -> anyhow::Result<()> {
    let mut taken = Vec::new();
    for (output, content) in outputs {
        let checked = check_output(output, content, inputs, &mut taken);
        checked.with_context(|| cannot_write(output))?;
    }
    Ok(())
}

fn check_output(
    output: &Path,
    content: Content,
    inputs: &[PathBuf],
    taken: &mut Vec<PathBuf>,
) -> anyhow::Result<()> {
    ensure!(output != STANDARD_INPUT, "a file's name is needed here");
    ensure!(!output.is_dir(), "it is a folder");
    if storage::is_stream(output) {
        return Ok(());
    }
    let place = resolve(output).context("its folder does not exist")?;
    ensure!(!inputs.iter().any(|input| is_read_from(input, &place)), "it is also an input");
    ensure!(!taken.contains(&place), "another output has the same name");
    content.check_replaces(&place)?;
    storage::check_writable(&place)?;
    taken.push(place);
    Ok(())
}

/// The one true name of a file, which need not exist yet.
fn resolve(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok().or_else(|| {
        let path = std::path::absolute(path).ok()?;
        let name = path.file_name().filter(|_| !path.to_string_lossy().ends_with(std::path::is_separator))?;
        Some(fs::canonicalize(path.parent()?).ok()?.join(name))
    })
}

fn is_read_from(input: &Path, place: &Path) -> bool {
    if input == STANDARD_INPUT {
        return Handle::from_path(place).is_ok_and(|file| Handle::stdin().is_ok_and(|stdin| stdin == file));
    }
    fs::canonicalize(input).is_ok_and(|input| input == place)
}
