//! The positions that the user's games went through. To read them all takes a hundredth of a second, where an
//! index would make adding games many times slower.

use anyhow::Result;
use rusqlite::Connection;
use rustc_hash::FxHashMap;

use super::games::Id;
use super::store::{Queries, Store};
use crate::book;
use crate::chess::{Color, Move, Position};
use crate::notation::pgn::PgnGame;

/// One of the user's games.
pub(super) struct Trail<'a> {
    pub game: Id,
    pub side: Color,
    pub half_points: Option<u8>,
    keys: &'a [[u8; 8]],
}

/// How some games went for the user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Score"))]
pub struct Outcomes {
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
}

pub(super) fn keys(game: &PgnGame) -> Vec<u8> {
    let later = game.walk().map(|(position, ply)| ply.played_in(&position));
    [game.start].into_iter().chain(later).flat_map(|position| book::key(&position).to_le_bytes()).collect()
}

impl Store {
    /// How the user has scored with a side from a position, by the move that came next if one did. The
    /// most played comes first.
    pub fn records_from(&self, position: &Position, side: Color) -> Result<Vec<(Option<Move>, Outcomes)>> {
        let (key, mut by_next) = (book::key(position), FxHashMap::<_, Outcomes>::default());
        each(&self.read(), |trail| {
            if let Some(ply) = trail.find(key).filter(|_| trail.side == side) {
                by_next.entry(trail.key(ply + 1)).or_default().add(trail.half_points);
            }
        })?;
        let by_move = by_next.into_iter().map(|(next, it)| (next.and_then(|key| move_to(position, key)), it));
        let mut records: Vec<_> = by_move.collect();
        records.sort_by_key(|(mv, record)| (std::cmp::Reverse(record.games), mv.map(Move::bits)));
        Ok(records)
    }

    /// The user's games that reach a position, each with the plies that lead there.
    pub(super) fn games_through(&self, position: &Position) -> Result<FxHashMap<Id, usize>> {
        let (key, mut games) = (book::key(position), FxHashMap::default());
        each(&self.read(), |trail| games.extend(trail.find(key).map(|ply| (trail.game, ply))))?;
        Ok(games)
    }
}

pub(super) fn each(db: &Connection, mut visit: impl FnMut(Trail)) -> Result<()> {
    let sql = "SELECT id, side = 'black', half_points, keys FROM games JOIN trails ON game = id
                   WHERE side IS NOT NULL";
    let visited = db.rows(sql, [], |row| {
        let (side, keys) = (Color::ALL[row.get::<_, usize>(1)?], row.get_ref(3)?.as_blob()?.as_chunks().0);
        visit(Trail { game: row.get(0)?, side, half_points: row.get(2)?, keys });
        Ok(())
    });
    visited.map(drop)
}

impl Trail<'_> {
    /// Of the position after so many plies.
    pub fn key(&self, ply: usize) -> Option<u64> {
        self.keys.get(ply).copied().map(u64::from_le_bytes)
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator {
        self.keys.iter().copied().map(u64::from_le_bytes)
    }

    fn find(&self, key: u64) -> Option<usize> {
        self.keys().position(|known| known == key)
    }
}

impl Outcomes {
    pub(super) fn add(&mut self, half_points: Option<u8>) {
        self.games += 1;
        self.losses += usize::from(half_points == Some(0));
        self.draws += usize::from(half_points == Some(1));
        self.wins += usize::from(half_points == Some(2));
    }
}

/// The move that leads to the position with this key.
pub(super) fn move_to(position: &Position, key: u64) -> Option<Move> {
    position.legal_moves().into_iter().find(|&mv| book::key(&position.after(mv)) == key)
}
