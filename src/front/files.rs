//! The files that commands are given.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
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

/// Refuses, before any long work, an output that would replace an input or another output, or that has
/// no place.
pub fn check_outputs<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: &[PathBuf],
) -> anyhow::Result<()> {
    let mut taken = Vec::new();
    for output in outputs {
        let checked = check_output(output, inputs, &mut taken);
        checked.with_context(|| format!("cannot write {}", output.display()))?;
    }
    Ok(())
}

fn check_output(output: &Path, inputs: &[PathBuf], taken: &mut Vec<PathBuf>) -> anyhow::Result<()> {
    ensure!(output != STANDARD_INPUT, "a file's name is needed here");
    ensure!(!output.is_dir(), "it is a folder");
    if is_stream(output) {
        return Ok(());
    }
    let place = resolve(output).context("its folder does not exist")?;
    ensure!(!inputs.iter().any(|input| is_read_from(input, &place)), "it is also an input");
    ensure!(!taken.contains(&place), "another output has the same name");
    storage::check_writable(&place)?;
    taken.push(place);
    Ok(())
}

/// Devices and pipes are written to, not replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|existing| !existing.is_file())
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

/// Writes to standard output. A command that `has_files` to write goes on when nobody reads any more.
pub fn print(text: &str, has_files: bool) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if has_files && error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// One line on standard error, in one write. The work goes on even if nobody listens.
pub fn warn(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}
