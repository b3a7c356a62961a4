//! The files of a review: reading the games, and saving the results.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::front::files::{self, Content, Decoding, input_name};
use crate::front::messages::warn;
use crate::notation::pgn::{self, PgnGame};

/// The good games, and how many were bad. Those are reported now, so that nobody waits to hear of them.
pub fn read_games(path: &Path, decoding: Decoding) -> Result<(Vec<PgnGame>, usize)> {
    let (name, source) = (input_name(path), decoding.open(path)?);
    let (mut games, mut skipped) = (Vec::new(), 0);
    for game in pgn::read(source) {
        match game {
            Ok(game) => games.push(game),
            Err(error) if error.is_fatal() && games.is_empty() => bail!("{name}:{error}"),
            Err(error) => {
                let lost = if error.is_fatal() { "the rest of the file" } else { "this game" };
                warn(format_args!("{name}:{error}; {lost} is skipped"));
                skipped += 1;
            }
        }
    }
    ensure!(!games.is_empty(), "{name} has no game to review");
    Ok((games, skipped))
}

pub fn save(path: &Path, content: Content, text: &str) -> Result<()> {
    files::save(path, content, |file| file.write_all(text.as_bytes()))
}
