//! Getting out all that the user has entered.

use std::io::Write;

use anyhow::Result;
use rusqlite::Connection;
use serde_json::json;

use super::games::{self, Id, StoredGame};
use super::schedule::Question;
use super::store::{Queries, Store};
use super::{boards, reviews, variations};
use crate::notation::CastlingStyle;
use crate::notation::pgn::PgnGame;

impl Store {
    /// The games from the oldest on, then the boards, the repertoires and a game that is going on.
    pub fn export(&self, out: &mut impl Write) -> Result<()> {
        let sql = "SELECT id FROM games ORDER BY kind != 'game', kind, repertoire, iif(kind = 'game', moment, ''), id";
        // The store stays free while a slow reader takes each game.
        let ids = self.read().rows(sql, [], |row| Ok(row.get(0)?))?;
        for id in ids {
            write!(out, "{}", self.annotated(id)?)?;
        }
        if let Some(sparring) = self.sparring()?.filter(|it| it.game.is_none() && it.ending.is_none()) {
            write!(out, "{}", sparring.pgn)?;
        }
        Ok(())
    }

    /// With the user's notes, and then the coach's comments.
    pub fn annotated(&self, id: Id) -> Result<PgnGame> {
        annotated(&self.read(), id)
    }

    /// A line of JSON for each exercise that has been answered.
    pub fn export_training(&self, out: &mut impl Write) -> Result<()> {
        let sql = "SELECT id, theme, due FROM cards WHERE due IS NOT NULL ORDER BY id";
        let cards = self.read().rows(sql, [], |row| Ok(<(Id, Option<String>, i64)>::try_from(row)?))?;
        for (id, theme, due) in cards {
            let (position, repertoire) = match self.card(id)?.map(|card| card.question) {
                Some(Question::Error { review, ply }) => (review.verdicts[ply].position, None),
                Some(Question::Line { name, line, .. }) => (*line.position(), Some(name)),
                None => continue,
            };
            let answers =
                self.read().rows("SELECT time, is_right FROM answers WHERE card = ?", [id], |row| {
                    Ok(json!({ "time": row.get::<_, i64>(0)?, "right": row.get::<_, bool>(1)? }))
                })?;
            let fen = position.fen(CastlingStyle::Standard);
            let card = json!({ "fen": fen, "theme": theme, "repertoire": repertoire, "due": due, "answers": answers });
            writeln!(out, "{card}")?;
        }
        Ok(())
    }
}

pub(super) fn annotated(db: &Connection, id: Id) -> Result<PgnGame> {
    let StoredGame { mut game, repertoire, side, .. } = games::load(db, id)?;
    for note in boards::notes(db, id)? {
        let (path, _) = variations::parse_path(&game.start, &note.path)?;
        variations::comment(&mut game.main_line, &path, &note.text);
    }
    if let Some(name) = db.value::<String>("SELECT name FROM repertoires WHERE id = ?", [repertoire])? {
        game.tags.set("Repertoire", name);
        side.inspect(|side| game.tags.set("Orientation", side.to_string().to_lowercase()));
    }
    Ok(reviews::load(db, id, &game)?.map_or(game, |(review, effort)| review.annotated(effort)))
}
