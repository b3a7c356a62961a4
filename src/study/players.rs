//! The names under which the user has played.

use anyhow::Result;
use rusqlite::Connection;

use super::games::{self, Id};
use super::sparring::OPPONENT;
use super::store::{Json, Queries, Store};
use crate::chess::Color;
use crate::coach::report::Heading;
use crate::notation::pgn::PlayerName;

const SETTING: &str = "players";

impl Store {
    /// The one that was given first comes first.
    pub fn players(&self) -> Result<Vec<String>> {
        all(&self.read())
    }

    /// Takes back a name that is not the user's after all, and removes the games that were added under it.
    /// Those against Bratec are the user's own, whatever they were called.
    pub fn forget_player(&self, name: &str) -> Result<()> {
        let is_meant = |other: &str| PlayerName::new(other) == PlayerName::new(name);
        self.write(|db| {
            let games = db.rows("SELECT id, heading FROM games WHERE kind = 'game'", [], |row| {
                let (id, Json(Heading { players, side, .. })) = <(Id, _)>::try_from(row)?;
                Ok(side.filter(|&side| is_meant(&players[side]) && players[!side] != OPPONENT).map(|_| id))
            })?;
            games::remove(db, &games.into_iter().flatten().collect::<Vec<_>>())?;
            db.set(SETTING, &all(db)?.into_iter().filter(|known| !is_meant(known)).collect::<Vec<_>>())
        })
    }
}

pub(super) fn all(db: &Connection) -> Result<Vec<String>> {
    Ok(db.setting(SETTING)?.unwrap_or_default())
}

pub(super) fn remember(db: &Connection, name: &str) -> Result<()> {
    let known = all(db)?;
    // In a game without names the user goes by a colour, which is theirs only this once.
    let mut taken = known.iter().cloned().chain(Color::ALL.map(|side| side.to_string()));
    if taken.any(|it| PlayerName::new(&it) == PlayerName::new(name)) {
        return Ok(());
    }
    db.set(SETTING, &[known, vec![name.into()]].concat())
}
