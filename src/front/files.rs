//! The files that commands are given.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use same_file::Handle;

use crate::storage;

const STANDARD_INPUT: &str = "-";

pub fn open_input(path: &Path) -> anyhow::Result<Box<dyn Read + Send>> {
    if path == STANDARD_INPUT {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?))
}

/// What messages call an input.
pub fn input_name(path: &Path) -> String {
    if path == STANDARD_INPUT { "stdin".into() } else { path.display().to_string() }
}

/// What a file holds, as far as its first bytes tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Games,
    Results,
    SavedHash,
    TrainingData,
    Network,
    Other,
}

impl Content {
    /// The kinds that took work to make: how each starts, and what to call it.
    const KNOWN: [(Self, &str, &str); 5] = [
        (Self::Games, "[Event ", "games"),
        (Self::Results, r#"{"format":"bratec-solve""#, "the results of a run"),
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
        let is_named_pgn = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pgn"));
        for (content, start, name) in Self::KNOWN.into_iter().filter(|known| known.0 != self) {
            let by_name = content == Self::Games && is_named_pgn && !head.is_empty();
            ensure!(!by_name && !head.starts_with(start.as_bytes()), "it holds {name}");
        }
        Ok(())
    }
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
        checked.with_context(|| format!("cannot write {}", output.display()))?;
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
