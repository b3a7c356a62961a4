//! Reads the games before any search, so that nobody waits to hear of a bad one. They are set aside in a
//! temporary file, since there may be too many for memory and standard input cannot be read twice.

use std::io::{BufReader, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

use super::Arguments;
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
}

impl Input {
    pub fn read(arguments: &Arguments) -> Result<Self> {
        let (spool, player) =
            (tempfile::spooled_tempfile(SPOOL_BYTES), arguments.player.as_deref().map(Player::new));
        let mut input = Self { selection: Selection::default(), spool, player, others: 0 };
        arguments.files.iter().try_for_each(|path| input.add_file(path, arguments.decoding))?;
        match (&input.player, &arguments.files[..]) {
            (Some(player), _) if input.others > 0 && input.selection.games == 0 => {
                return Err(player.not_found());
            }
            (Some(player), _) if input.others > 0 => {
                warn(format_args!("Games left out, since {} is not in them: {}", player.name, input.others));
            }
            (_, [path]) if input.selection.games == 0 => bail!("{} has no game to review", input_name(path)),
            _ if input.selection.games == 0 => bail!("these files have no game to review"),
            _ => {}
        }
        Ok(input)
    }

    pub fn games(&mut self) -> Result<impl Iterator<Item = serde_json::Result<Waiting>>> {
        self.spool.rewind()?;
        Ok(serde_json::Deserializer::from_reader(BufReader::new(&mut self.spool)).into_iter())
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
        let plies = game.main_line.plies.len();
        if plies > MAX_PLIES {
            return Ok(Some(format!("has {plies} plies, more than the limit of {MAX_PLIES}")));
        }
        let pgn = game.to_string();
        if parse(&pgn).is_none_or(|stored| stored.main_line.plies.len() != plies) {
            return Ok(Some(format!("cannot be stored within the limit of {} bytes", pgn::MAX_GAME_BYTES)));
        }
        let mut checksum = crc32fast::Hasher::new_with_initial(self.selection.checksum);
        checksum.update(pgn.as_bytes());
        self.selection.checksum = checksum.finalize();
        self.selection.games += 1;
        let waiting = serde_json::to_vec(&Waiting { number: self.selection.games, plies, pgn })?;
        self.spool.write_all(&waiting).context("cannot write a temporary file")?;
        Ok(None)
    }
}

/// A game as Bratec has written it.
pub fn parse(text: &str) -> Option<PgnGame> {
    pgn::read(Source { encoding: Encoding::for_label(b"utf-8"), ..text.as_bytes().into() }).next()?.ok()
}
