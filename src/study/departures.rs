//! Where the user's games left a repertoire, and who left it.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::games::{Id, StoredGame};
use super::repertoires::{Lines, StoredRepertoire};
use super::store::Store;
use super::trails::{self, Outcomes, move_to};
use crate::book;
use crate::chess::{Color, Game, Move};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Leaver {
    User,
    Opponent,
    /// The line ends there.
    Nobody,
}

/// A move that is not in the repertoire, with the games in which it was the way out.
pub struct Departure {
    /// For a [`Filter`](super::Filter).
    pub name: String,
    /// The repertoire's line up to the move.
    pub game: Game,
    pub mv: Move,
    pub leaver: Leaver,
    /// What the repertoire has in its place.
    pub expected: Vec<Move>,
    pub record: Outcomes,
    /// Each with the plies up to and with the move.
    games: FxHashMap<Id, usize>,
}

impl Store {
    /// The most frequent first.
    pub fn departures(&self, repertoire: &StoredRepertoire) -> Result<Vec<Departure>> {
        let (lines, mut found) = (repertoire.lines(), FxHashMap::<_, (Outcomes, FxHashMap<_, _>)>::default());
        trails::each(&self.read(), |trail| {
            if trail.side == repertoire.side
                && let Some((ply, key)) = lines.last_of(trail.keys())
                && let Some(next) = trail.key(ply + 1)
            {
                let (record, games) = found.entry((key, next)).or_default();
                record.add(trail.half_points);
                games.insert(trail.game, ply + 1);
            }
        })?;
        let departure = |((key, next), (record, games))| {
            Some(Departure { record, games, ..lines.departure(repertoire, key, next)? })
        };
        let mut departures: Vec<_> = found.into_iter().filter_map(departure).collect();
        departures
            .sort_by_cached_key(|it| (Reverse(it.record.games), it.game.moves().len(), it.name.clone()));
        Ok(departures)
    }

    /// From the repertoire that one game follows longest, with its name and the plies up to and with the move.
    pub fn departure_of(&self, stored: &StoredGame) -> Result<Option<(String, usize, Departure)>> {
        let later = stored.game.walk().map(|(position, ply)| ply.played_in(&position));
        let keys: Vec<_> = [stored.game.start].into_iter().chain(later).map(|it| book::key(&it)).collect();
        let own = self.repertoires()?.into_iter().filter(|it| Some(it.side) == stored.side);
        let departures = own.filter_map(|repertoire| {
            let lines = repertoire.lines();
            let (ply, key) = lines.last_of(keys.iter().copied())?;
            let departure = lines.departure(&repertoire, key, *keys.get(ply + 1)?)?;
            Some((repertoire.name, ply + 1, departure))
        });
        Ok(departures.max_by_key(|&(_, ply, _)| ply))
    }

    pub(super) fn games_that_left(&self, name: &str) -> Result<FxHashMap<Id, usize>> {
        let id = name.split('-').next().and_then(|id| id.parse().ok()).context("there is no such line")?;
        let departures = self.departures(&self.repertoire(id)?)?;
        Ok(departures.into_iter().find(|it| it.name == name).map(|it| it.games).unwrap_or_default())
    }
}

impl Lines {
    /// The last position of a game that is in the repertoire, since a game may transpose back into it.
    fn last_of(
        &self,
        keys: impl DoubleEndedIterator<Item = u64> + ExactSizeIterator,
    ) -> Option<(usize, u64)> {
        keys.enumerate().rfind(|(_, key)| self.positions.contains_key(key))
    }

    fn departure(&self, repertoire: &StoredRepertoire, key: u64, next: u64) -> Option<Departure> {
        let (stop, is_own) = (&self.positions[&key], |side: Color| side == repertoire.side);
        let leaver = match stop.game.position().side_to_move() {
            _ if stop.moves.is_empty() => Leaver::Nobody,
            side if is_own(side) => Leaver::User,
            _ => Leaver::Opponent,
        };
        Some(Departure {
            name: format!("{}-{key:x}-{next:x}", repertoire.id),
            game: stop.game.clone(),
            mv: move_to(stop.game.position(), next)?,
            leaver,
            expected: stop.moves.clone(),
            record: Outcomes::default(),
            games: FxHashMap::default(),
        })
    }
}
