//! The files that commands are given.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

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

/// Refuses, before any long work, an output that would replace an input or that has no place.
pub fn check_output(output: &Path, inputs: &[PathBuf]) -> anyhow::Result<()> {
    let name = output.display();
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {name}: its folder does not exist");
    ensure!(!output.is_dir(), "cannot write {name}: it is a folder");
    let resolved = fs::canonicalize(output).ok();
    let is_input = resolved.is_some() && inputs.iter().any(|input| fs::canonicalize(input).ok() == resolved);
    ensure!(!is_input, "cannot write {name}: it is also an input");
    Ok(())
}

/// One line on standard error, in one write. The work goes on even if nobody listens.
pub fn warn(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}
