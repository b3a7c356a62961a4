//! Reading games and repertoires, for the commands that take them.

use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::files::{Decoding, input_name};
use super::messages::warn;
use crate::book::{Book, Repertoire};
use crate::notation::pgn::{self, PgnGame};

/// Hands over the good games of a file and reports the bad ones. Returns how many were bad.
pub fn read_each(path: &Path, decoding: Decoding, mut take: impl FnMut(PgnGame)) -> anyhow::Result<usize> {
    let (name, mut taken, mut skipped) = (input_name(path), 0, 0);
    for game in pgn::read(decoding.open(path)?) {
        match game {
            Ok(game) => {
                take(game);
                taken += 1;
            }
            Err(error) if error.is_fatal() => bail!("cannot read {name}: {}", error.cause),
            Err(error) => {
                warn(format_args!("{name}:{error}"));
                skipped += 1;
            }
        }
    }
    ensure!(taken > 0, "no game was read from {name}");
    Ok(skipped)
}

pub fn open_book(path: &Path) -> anyhow::Result<Book> {
    let name = input_name(path);
    let book = Book::open(path).with_context(|| format!("cannot use {name}"))?;
    book.warning().inspect(|warning| warn(format_args!("{name}: {warning}")));
    Ok(book)
}

/// A Polyglot book if the name ends in `.bin`, and otherwise a PGN. Also returns how many games were bad.
pub fn open_repertoire(path: &Path, decoding: Decoding) -> anyhow::Result<(Repertoire, usize)> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin")) {
        return Ok((Repertoire::Book(open_book(path)?), 0));
    }
    let mut games = Vec::new();
    let skipped = read_each(path, decoding, |mut game| {
        game.main_line.plies.shrink_to_fit();
        games.push(game);
    })?;
    Ok((Repertoire::from_games(games), skipped))
}
