//! Reads the games before any search, so that nobody waits to hear of a bad one. They are set aside in a
//! temporary file, since there may be too many for memory and standard input cannot be read twice.

use std::io::{BufReader, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

use super::Arguments;
use super::date::{self, Date, Moment};
use crate::coach::MAX_PLIES;
use crate::front::files::{Decoding, input_name};
use crate::front::messages::warn;
use crate::front::player::Player;
use crate::notation::pgn::{self, PgnGame};
use crate::notation::text::{Encoding, Source};

/// Up to here the games stay in memory.
const SPOOL_BYTES: usize = 1 << 20;

/// Which games a review is of.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Selection {
    pub games: usize,
    /// The CRC-32 of their text.
    checksum: u32,
    /// How many could not be read.
    pub skipped: usize,
}

impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        (self.games, self.checksum) == (other.games, other.checksum)
    }
}

/// A game that waits for its review.
#[derive(Serialize, Deserialize)]
pub struct Waiting {
    /// From 1.
    pub number: usize,
    pub plies: usize,
    pub pgn: String,
}

pub struct Input {
    pub selection: Selection,
    spool: SpooledTempFile,
    player: Option<Player>,
    /// The games of other players.
    others: usize,
    since: Option<Date>,
    /// The games that were played before that, and those that do not say when.
    earlier: usize,
    undated: usize,
    /// Of the games in the spool, if only the latest are wanted.
    moments: Option<Vec<Moment>>,
}

impl Input {
    pub fn read(arguments: &Arguments) -> Result<Self> {
        let mut input = Self {
            selection: Selection::default(),
            spool: tempfile::spooled_tempfile(SPOOL_BYTES),
            player: arguments.player.as_deref().map(Player::new),
            others: 0,
            since: arguments.since.clone(),
            earlier: 0,
            undated: 0,
            moments: arguments.last.map(|_| Vec::new()),
        };
        arguments.files.iter().try_for_each(|path| input.add_file(path, arguments.decoding))?;
        if input.undated > 0 {
            warn(format_args!("Games left out by --since, since they have no date: {}", input.undated));
        }
        match (&input.player, &arguments.files[..], input.selection.games) {
            (.., 0) if input.earlier + input.undated > 0 => bail!("no game is as recent as --since asks"),
            (Some(player), _, 0) if input.others > 0 => return Err(player.not_found()),
            (Some(player), ..) if input.others > 0 => {
                warn(format_args!("Games left out, since {} is not in them: {}", player.name, input.others));
            }
            (_, [path], 0) => bail!("{} has no game to review", input_name(path)),
            (.., 0) => bail!("these files have no game to review"),
            _ => {}
        }
        if let Some((moments, count)) = input.moments.take().zip(arguments.last) {
            input.keep_only(&date::latest(&moments, count.get()))?;
        }
        Ok(input)
    }

    pub fn games(&mut self) -> Result<impl Iterator<Item = serde_json::Result<Waiting>>> {
        unspool(&mut self.spool)
    }

    /// The indices are in order.
    fn keep_only(&mut self, indices: &[usize]) -> Result<()> {
        let mut all = std::mem::replace(&mut self.spool, tempfile::spooled_tempfile(SPOOL_BYTES));
        self.selection = Selection { skipped: self.selection.skipped, ..Selection::default() };
        for (_, game) in unspool(&mut all)?.enumerate().filter(|(it, _)| indices.binary_search(it).is_ok()) {
            let Waiting { plies, pgn, .. } = game?;
            self.set_aside(plies, pgn)?;
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path, decoding: Decoding) -> Result<()> {
        let name = input_name(path);
        for (number, game) in (1..).zip(pgn::read(decoding.open(path)?)) {
            let trouble = match game {
                Ok(game) => {
                    self.add(&game)?.map(|cause| format!("{name}: game {number} {cause}; it is skipped"))
                }
                Err(error) if error.is_fatal() && number == 1 => bail!("{name}:{error}"),
                Err(error) if error.is_fatal() => {
                    Some(format!("{name}:{error}; the rest of the file is skipped"))
                }
                Err(error) => Some(format!("{name}:{error}; this game is skipped")),
            };
            self.selection.skipped += usize::from(trouble.inspect(|message| warn(message)).is_some());
        }
        Ok(())
    }

    /// Returns why the game cannot be reviewed, if it cannot.
    fn add(&mut self, game: &PgnGame) -> Result<Option<String>> {
        if let Some(player) = self.player.as_mut().filter(|player| player.side_in(game).is_none()) {
            player.pass_over(game);
            self.others += 1;
            return Ok(None);
        }
        if let Some(since) = &self.since
            && let date = Date::of(game)
            && !date.as_ref().is_some_and(|date| date.reaches(since))
        {
            *if date.is_some() { &mut self.earlier } else { &mut self.undated } += 1;
            return Ok(None);
        }
        let plies = game.main_line.plies.len();
        if plies > MAX_PLIES {
            return Ok(Some(format!("has {plies} plies, more than the limit of {MAX_PLIES}")));
        }
        let pgn = game.to_string();
        if parse(&pgn).is_none_or(|stored| stored.main_line.plies.len() != plies) {
            return Ok(Some(format!("cannot be stored within the limit of {} bytes", pgn::MAX_GAME_BYTES)));
        }
        self.moments.iter_mut().for_each(|moments| moments.push(Moment::of(game)));
        self.set_aside(plies, pgn).map(|()| None)
    }

    fn set_aside(&mut self, plies: usize, pgn: String) -> Result<()> {
        let mut checksum = crc32fast::Hasher::new_with_initial(self.selection.checksum);
        checksum.update(pgn.as_bytes());
        self.selection.checksum = checksum.finalize();
        self.selection.games += 1;
        let waiting = serde_json::to_vec(&Waiting { number: self.selection.games, plies, pgn })?;
        self.spool.write_all(&waiting).context("cannot write a temporary file")
    }
}

fn unspool(spool: &mut SpooledTempFile) -> Result<impl Iterator<Item = serde_json::Result<Waiting>>> {
    spool.rewind()?;
    Ok(serde_json::Deserializer::from_reader(BufReader::new(spool)).into_iter())
}

/// A game as Bratec has written it.
pub fn parse(text: &str) -> Option<PgnGame> {
    pgn::read(Source { encoding: Encoding::for_label(b"utf-8"), ..text.as_bytes().into() }).next()?.ok()
}
