//! The stored reviews, and which games still wait for one.

use anyhow::{Context, Result};
use rusqlite::Connection;

use super::games::{self, Id};
use super::schedule;
use super::store::{Json, Queries, Store};
use crate::coach::report::Summary;
use crate::coach::{Effort, Evidence, Review};
use crate::notation::pgn::PgnGame;

impl Store {
    /// Of a stored game, which is given since its variations may have changed.
    pub fn review(&self, id: Id, game: &PgnGame) -> Result<Option<(Review, Effort)>> {
        let evidence = evidence(&self.read(), id)?;
        Ok(rebuild(game, evidence))
    }

    /// Keeps the evidence on each game's main line, and makes its summary and its exercises.
    pub fn save_reviews<'a>(
        &self,
        reviews: impl IntoIterator<Item = (Id, &'a [Evidence])>,
        effort: Effort,
    ) -> Result<()> {
        self.write(|db| {
            for (id, evidence) in reviews {
                // The user may have removed the game during its review.
                if db.run("UPDATE games SET is_waiting = 0 WHERE id = ?", [id])? == 0 {
                    continue;
                }
                let stored = games::load(db, id)?;
                let review = Review::new(stored.game, evidence).context("the review is of another game")?;
                let values = (id, Evidence::VERSION, Json(effort), Json(evidence));
                db.run("REPLACE INTO reviews VALUES (?, ?, ?, ?)", values)?;
                if let Some(side) = stored.side {
                    let accuracy = review.accuracy(side).and_then(|it| it.percent());
                    let values = (id, accuracy, Json(Summary::new(&review, side)));
                    db.run("REPLACE INTO summaries VALUES (?, ?, ?)", values)?;
                    schedule::add_errors(db, id, &review, side)?;
                }
            }
            Ok(())
        })
    }

    pub fn waiting_count(&self) -> Result<usize> {
        Ok(self.read().value("SELECT count(*) FROM games WHERE is_waiting", [])?.unwrap_or_default())
    }

    /// The wished one if it is waiting, or else the newest.
    pub(super) fn next_waiting(&self, wished: Option<Id>, taken: &[Id]) -> Result<Option<Id>> {
        let waiting = "SELECT id FROM games WHERE is_waiting AND id NOT IN (SELECT value FROM json_each(?1))";
        let db = self.read();
        match db.value(&format!("{waiting} AND id = ?2"), (Json(taken), wished))? {
            None => db.value(&format!("{waiting} ORDER BY moment DESC, id DESC LIMIT 1"), [Json(taken)]),
            found => Ok(found),
        }
    }
}

pub(super) fn load(db: &Connection, id: Id, game: &PgnGame) -> Result<Option<(Review, Effort)>> {
    Ok(rebuild(game, evidence(db, id)?))
}

fn rebuild(game: &PgnGame, stored: Option<(Vec<Evidence>, Effort)>) -> Option<(Review, Effort)> {
    stored.and_then(|(evidence, effort)| Some((Review::new(game.clone(), &evidence)?, effort)))
}

/// What cannot be read counts as missing, and is searched again.
pub(super) fn evidence(db: &Connection, id: Id) -> Result<Option<(Vec<Evidence>, Effort)>> {
    let sql = "SELECT evidence, effort FROM reviews WHERE game = ? AND version <= ?";
    let found = db.rows(sql, (id, Evidence::VERSION), |row| Ok(row.get(0).ok().zip(row.get(1).ok())))?;
    Ok(found.into_iter().flatten().next().map(|(Json(evidence), Json(effort))| (evidence, effort)))
}
