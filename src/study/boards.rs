//! The user's variations and notes.

use std::time::SystemTime;

use anyhow::{Result, ensure};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::games::{self, Id, Kind, NewGame, StoredGame};
use super::store::{Json, Queries, Store};
use super::{repertoires, variations};
use crate::chess::Position;
use crate::notation::pgn::PgnGame;

const LONGEST_NOTE: usize = 20_000;

/// What is done at the end of a path.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Edit {
    /// Keeps its moves.
    Add,
    /// Keeps them, with this note in place of any other. A chapter must have them already.
    Note(String),
    /// Takes its last move out, with all that follows it.
    Remove,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Note {
    /// The moves from the start, in UCI notation.
    pub path: Vec<String>,
    pub text: String,
}

impl Store {
    pub fn add_board(&self, start: Position) -> Result<Id> {
        let mut game = PgnGame::new(start);
        game.tags.set("Event", "Analysis");
        game.tags.set_date(SystemTime::now());
        let board = NewGame::new(Kind::Board, &game, None)?;
        Ok(self.write(|db| board.insert(db))?.0)
    }

    /// Each edit stands by itself, so that two pages on one game lose none of each other's.
    pub fn edit(&self, id: Id, moves: &[String], edit: &Edit) -> Result<()> {
        self.write(|db| {
            let StoredGame { kind, mut game, repertoire, .. } = games::load(db, id)?;
            let (path, is_fixed) = (variations::parse_path(&game.start, moves)?.0, kind == Kind::Game);
            if let Edit::Remove = edit {
                let main_line: Vec<_> = game.main_line.plies.iter().map(|ply| ply.mv).collect();
                ensure!(!path.is_empty(), "there is no move to remove");
                ensure!(!is_fixed || !main_line.starts_with(&path), "the moves of the game itself stay");
                variations::remove(&mut game.main_line, &path);
                let below = "DELETE FROM notes WHERE game = ? AND instr(path, rtrim(?, ']')) = 1";
                db.run(below, (id, Json(moves)))?;
            } else if kind == Kind::Chapter && matches!(edit, Edit::Note(_)) {
                let is_there = variations::depth_of(&game.main_line, &path) == path.len();
                ensure!(is_there, "the move is not in the repertoire");
            } else {
                variations::add(&mut game.main_line, &path, is_fixed);
            }
            if let Edit::Note(text) = edit {
                ensure!(text.chars().count() <= LONGEST_NOTE, "a note has {LONGEST_NOTE} characters at most");
                db.run("REPLACE INTO notes VALUES (?, ?, ?)", (id, Json(moves), text.trim()))?;
                db.run("DELETE FROM notes WHERE game = ? AND text = ''", [id])?;
            }
            games::save(db, id, &game)?;
            repertoire.map_or(Ok(()), |id| repertoires::renew_cards(db, id))
        })
    }

    pub fn notes(&self, id: Id) -> Result<Vec<Note>> {
        notes(&self.read(), id)
    }
}

pub(super) fn notes(db: &Connection, id: Id) -> Result<Vec<Note>> {
    db.rows("SELECT path, text FROM notes WHERE game = ?", [id], |row| {
        Ok(Note { path: row.get::<_, Json<_>>(0)?.0, text: row.get(1)? })
    })
}
