//! Adding games, each of which is stored once.

use std::cmp::Reverse;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::games::{Id, Kind, NewGame};
use super::players;
use super::store::Store;
use crate::chess::Color;
use crate::coach::tags;
use crate::notation::excerpt;
use crate::notation::pgn::{self, PgnGame, PlayerName};
use crate::notation::text::Source;

/// Games are stored so many at a time, since each write waits for the disk.
const BATCH: usize = 500;
const MOST_PROBLEMS: usize = 20;
const MOST_NAMES: usize = 6;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Added {
    pub new: usize,
    /// Those that were there already.
    pub known: usize,
    /// The last of the new and the known ones.
    pub last: Option<Id>,
    /// Those that were left out since the user has none of their names.
    pub others: usize,
    /// The most frequent names in those.
    pub names: Vec<String>,
    pub bad: usize,
    /// What is wrong with the first few of the bad ones.
    pub problems: Vec<String>,
}

pub struct Import<'a> {
    store: &'a Store,
    /// The user's names, the one just given first.
    players: Vec<PlayerName>,
    /// That one, once a game has had it.
    given: Option<(String, bool)>,
    /// Whether to store games that the user did not play.
    pub keeps_others: bool,
    batch: Vec<NewGame>,
    names: FxHashMap<String, usize>,
    added: Added,
}

impl<'a> Import<'a> {
    /// `player` is one more name of the user's.
    pub fn new(store: &'a Store, player: Option<&str>) -> Result<Self> {
        let given = player.map(|name| (name.trim().to_string(), false));
        let players = player.map(String::from).into_iter().chain(store.players()?);
        let players = players.map(|name| PlayerName::new(&name)).collect();
        let (batch, names, added) = Default::default();
        Ok(Self { store, players, given, keeps_others: false, batch, names, added })
    }

    /// Adds the games of a PGN text, and goes on after a bad one.
    pub fn read<'s>(&mut self, source: impl Into<Source<'s>>) -> Result<()> {
        for game in pgn::read(source) {
            match game {
                Ok(game) => self.add(&game)?,
                Err(error) => self.added.note(format!("Line {error}")),
            }
        }
        Ok(())
    }

    pub fn add(&mut self, game: &PgnGame) -> Result<()> {
        let found = self.players.iter().enumerate().find_map(|(at, it)| Some((at, game.tags.side_of(it)?)));
        let names = Color::ALL.map(|side| tags::player(game, side));
        match (found, &mut self.given) {
            (Some((0, side)), Some(given)) => *given = (names[side].clone(), true),
            (None, _) if !self.keeps_others => {
                self.added.others += 1;
                names.into_iter().for_each(|name| *self.names.entry(name).or_default() += 1);
                return Ok(());
            }
            _ => {}
        }
        match NewGame::new(Kind::Game, game, found.map(|(_, side)| side)) {
            Ok(mut game) => {
                game.is_side_given = self.given.is_some() && matches!(found, Some((0, _)));
                self.batch.push(game);
            }
            Err(cause) => self.added.note(format!("{}: {cause}", excerpt(&names.join(" – ")))),
        }
        if self.batch.len() < BATCH { Ok(()) } else { self.flush() }
    }

    /// Stores the games so far.
    pub fn flush(&mut self) -> Result<()> {
        let batch = std::mem::take(&mut self.batch);
        let stored: Vec<_> = self.store.write(|db| {
            if let Some((name, true)) = &self.given {
                players::remember(db, name)?;
            }
            batch.iter().map(|game| game.insert(db)).collect()
        })?;
        for (id, is_new) in stored {
            *if is_new { &mut self.added.new } else { &mut self.added.known } += 1;
            self.added.last = Some(id);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Added> {
        self.flush()?;
        let mut names: Vec<_> = self.names.into_iter().map(|(name, count)| (Reverse(count), name)).collect();
        names.sort();
        Ok(Added { names: names.into_iter().take(MOST_NAMES).map(|(_, name)| name).collect(), ..self.added })
    }
}

impl Added {
    pub(super) fn note(&mut self, problem: String) {
        self.bad += 1;
        if self.problems.len() < MOST_PROBLEMS {
            self.problems.push(problem);
        }
    }
}
