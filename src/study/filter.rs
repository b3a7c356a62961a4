//! The list of games and the report on them, for whichever games the user has chosen.

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::games::Id;
use super::store::{Json, Queries, Store};
use crate::coach::report::{Listing, Report, ReportBuilder, Summary};

const MATCHES: &str = "kind = 'game' AND (?1 IS NULL OR side = ?1) AND (?2 IS NULL OR opening = ?2)
    AND (?3 IS NULL OR half_points = ?3) AND (?4 IS NULL OR speed = ?4)
    AND (?5 IS NULL OR date || '.99' >= replace(?5, '-', '.')) AND (?6 IS NULL OR date <= replace(?6, '-', '.'))";

/// Each part that is given must hold.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Filter {
    /// `white` or `black`.
    pub side: Option<String>,
    pub opening: Option<String>,
    /// 2 for wins, 1 for draws and 0 for losses.
    pub half_points: Option<u8>,
    /// Such as `blitz`.
    pub speed: Option<String>,
    /// The first and the last day, as in `2024-09-10`.
    pub from: Option<String>,
    pub to: Option<String>,
    /// The name of a row of the report.
    pub row: Option<String>,
    /// A position that the game reaches.
    pub fen: Option<String>,
    /// The name of a [`Departure`](super::Departure) from a repertoire.
    pub departure: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameList {
    /// The games that match.
    pub count: usize,
    /// The newest of them.
    pub games: Vec<Listing>,
}

impl Filter {
    fn values(&self) -> impl rusqlite::Params {
        (&self.side, &self.opening, self.half_points, &self.speed, &self.from, &self.to)
    }
}

impl Store {
    /// So many games at most, the newest first.
    pub fn games(&self, filter: &Filter, most: usize) -> Result<GameList> {
        let chosen = self.chosen_by_contents(filter)?;
        let sql = format!("SELECT id FROM games WHERE {MATCHES} ORDER BY moment DESC, id DESC");
        let ids = self.read().rows(&sql, filter.values(), |row| Ok(row.get::<_, Id>(0)?))?;
        let with_ply = |id| chosen.as_ref().map_or(Some((id, 0)), |chosen| Some((id, *chosen.get(&id)?)));
        let found: Vec<_> = ids.into_iter().filter_map(with_ply).collect();
        Ok(GameList { count: found.len(), games: self.listings(found.into_iter().take(most))? })
    }

    /// The boards that the user has saved, the newest first.
    pub fn boards(&self) -> Result<Vec<Listing>> {
        let sql = "SELECT id FROM games WHERE kind = 'board' ORDER BY id DESC";
        let ids = self.read().rows(sql, [], |row| Ok((row.get(0)?, 0)))?;
        self.listings(ids)
    }

    /// The openings of the games, the most played first.
    pub fn openings(&self) -> Result<Vec<String>> {
        let sql = "SELECT opening FROM games WHERE kind = 'game' AND opening IS NOT NULL
                   GROUP BY opening ORDER BY count(*) DESC";
        self.read().rows(sql, [], |row| Ok(row.get(0)?))
    }

    /// On those of the user's games that are reviewed.
    pub fn report(&self, filter: &Filter) -> Result<Report> {
        let (chosen, mut builder) = (self.chosen_by_contents(filter)?, ReportBuilder::default());
        self.each_summary(filter, |id, summary| {
            if chosen.as_ref().is_none_or(|chosen| chosen.contains_key(&id)) {
                builder.add(id, &summary);
            }
        })?;
        builder.abridge();
        let review = |id| Ok(self.review(id, &self.game(id)?.game)?.context("the store is damaged")?.0);
        builder.finish(&self.players()?.join(", "), review)
    }

    fn listings(&self, games: impl IntoIterator<Item = (Id, usize)>) -> Result<Vec<Listing>> {
        let sql = "SELECT heading, NOT is_waiting, accuracy FROM games LEFT JOIN summaries ON game = id
                   WHERE id = ?";
        let (db, mut listings) = (self.read(), Vec::new());
        for (id, ply) in games {
            listings.extend(db.rows(sql, [id], |row| {
                let Json(heading) = row.get(0)?;
                Ok(Listing { id, heading, is_reviewed: row.get(1)?, accuracy: row.get(2)?, ply })
            })?);
        }
        Ok(listings)
    }

    /// The games that the parts of a filter beyond SQL choose, each with the plies after which it shows why.
    /// None if the filter has no such part.
    fn chosen_by_contents(&self, filter: &Filter) -> Result<Option<FxHashMap<Id, usize>>> {
        let choices = [
            filter.fen.as_ref().map(|fen| self.games_through(&fen.parse()?)),
            filter.departure.as_ref().map(|name| self.games_that_left(name)),
            filter.row.as_ref().map(|name| self.games_in_row(filter, name)),
        ];
        let choices = choices.into_iter().flatten().collect::<Result<Vec<_>>>()?;
        Ok(choices.into_iter().reduce(|earlier, mut later| {
            later.retain(|id, _| earlier.contains_key(id));
            later
        }))
    }

    fn games_in_row(&self, filter: &Filter, name: &str) -> Result<FxHashMap<Id, usize>> {
        let mut games = FxHashMap::default();
        self.each_summary(filter, |id, summary| {
            games.extend(summary.rows().into_iter().find(|(row, _)| row == name).map(|(_, ply)| (id, ply)));
        })?;
        Ok(games)
    }

    /// The newest first. A summary that this release cannot read is waiting to be made again.
    fn each_summary(&self, filter: &Filter, mut visit: impl FnMut(Id, Summary)) -> Result<()> {
        let sql = format!(
            "SELECT id, summary FROM games JOIN summaries ON game = id WHERE {MATCHES} ORDER BY moment DESC"
        );
        let visited = self.read().rows(&sql, filter.values(), |row| {
            if let Ok(Json(summary)) = row.get(1) {
                visit(row.get(0)?, summary);
            }
            Ok(())
        });
        visited.map(drop)
    }
}
