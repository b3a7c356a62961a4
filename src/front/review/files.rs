//! The files of a review: reading the games, and writing anywhere but over them.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::tell;
use crate::notation::pgn::{self, PgnGame};
use crate::storage::write_atomically;

/// The good games, and how many were bad. Those are reported now, so that nobody waits to hear of them.
pub fn read_games(path: &Path) -> Result<(Vec<PgnGame>, usize)> {
    let name = path.display();
    let source: Box<dyn Read + Send> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).with_context(|| format!("cannot read {name}"))?),
    };
    let (mut games, mut skipped) = (Vec::new(), 0);
    for game in pgn::read(source) {
        match game {
            Ok(game) => games.push(game),
            Err(error) if error.is_fatal() && games.is_empty() => bail!("{name}:{error}"),
            Err(error) => {
                let lost = if error.is_fatal() { "the rest of the file" } else { "this game" };
                tell(&format!("{name}:{error}; {lost} is skipped"));
                skipped += 1;
            }
        }
    }
    ensure!(!games.is_empty(), "{name} has no game to review");
    Ok((games, skipped))
}

/// Refuses before the long work what would harm the games, or fail after it.
pub fn check_destinations(input: &Path, output: Option<&Path>, html: Option<&Path>) -> Result<()> {
    let mut taken = Vec::from_iter(fs::canonicalize(input).ok().map(|place| (place, "the games to review")));
    for (path, content) in [(output, "the annotated PGN"), (html, "the page")] {
        let Some(path) = path else { continue };
        // Devices and pipes are written to, not replaced.
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file() && !existing.is_dir()) {
            continue;
        }
        let place = resolve(path).with_context(|| cannot_write(path))?;
        if let Some((_, other)) = taken.iter().find(|(known, _)| *known == place) {
            bail!("{content} would overwrite {other}, in {}; choose another name", path.display());
        }
        try_writing(&place).with_context(|| cannot_write(path))?;
        taken.push((place, content));
    }
    Ok(())
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    write_atomically(path, |file| file.write_all(text.as_bytes())).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// The one true name of a file, which need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| {
        let path = std::path::absolute(path)?;
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let (folder, name) = path.parent().zip(path.file_name()).filter(|_| !names_folder).ok_or(error)?;
        Ok(fs::canonicalize(folder)?.join(name))
    })
}

fn try_writing(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let trial = path.with_added_extension(format!("{}.tmp", std::process::id()));
    File::create(&trial)?;
    fs::remove_file(trial)
}
