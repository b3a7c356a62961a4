//! One stored game, board or chapter.

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;
use serde::Serialize;

use super::store::{Json, Queries, Store};
use super::{merge, schedule, trails};
use crate::book;
use crate::chess::Color;
use crate::coach::MAX_PLIES;
use crate::coach::report::Heading;
use crate::notation::CastlingStyle;
use crate::notation::pgn::{self, PgnGame};
use crate::notation::text::{Encoding, Source};

/// The same players may repeat a game as short as this on one day.
const REPEATABLE_PLIES: usize = 30;

pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Kind {
    /// Its main line is fixed, and is reviewed.
    Game,
    /// Moves that the user has made from some position.
    Board,
    /// A part of a repertoire.
    Chapter,
}

pub struct StoredGame {
    pub kind: Kind,
    pub game: PgnGame,
    /// The user's.
    pub side: Option<Color>,
    pub repertoire: Option<Id>,
}

/// A game that is ready to be stored. Making it takes most of the time, and needs no lock.
pub(super) struct NewGame {
    kind: Kind,
    identity: Option<[u8; 16]>,
    moment: String,
    heading: Heading,
    pgn: String,
    keys: Vec<u8>,
    pub repertoire: Option<Id>,
    pub level: Option<u32>,
    /// Whether the user has just named their side, which then replaces a stored one.
    pub is_side_given: bool,
}

impl Store {
    pub fn game(&self, id: Id) -> Result<StoredGame> {
        load(&self.read(), id)
    }

    /// With its review, its notes and the exercises that no other game shares.
    pub fn remove_game(&self, id: Id) -> Result<()> {
        self.write(|db| remove(db, &[id]))
    }
}

impl Kind {
    const ALL: [Self; 3] = [Self::Game, Self::Board, Self::Chapter];

    fn name(self) -> &'static str {
        ["game", "board", "chapter"][self as usize]
    }
}

impl NewGame {
    pub fn new(kind: Kind, game: &PgnGame, side: Option<Color>) -> Result<Self> {
        let plies = game.main_line.plies.len();
        ensure!(plies <= MAX_PLIES, "it has {plies} plies, more than the limit of {MAX_PLIES}");
        ensure!(plies > 0 || kind != Kind::Game, "it has no moves");
        let heading = Heading::new(game, side);
        let time = ["UTCTime", "StartTime", "Time", "EndTime"].into_iter().find_map(|it| game.tags.known(it));
        let moment = format!("{} {}", heading.date.as_deref().unwrap_or_default(), time.unwrap_or_default());
        let identity = (kind == Kind::Game).then(|| identity(game, &heading, time));
        let (pgn, keys) = (text_of(game)?, trails::keys(game));
        Ok(Self {
            kind,
            identity,
            moment,
            heading,
            pgn,
            keys,
            repertoire: None,
            level: None,
            is_side_given: false,
        })
    }

    /// Merges it into the same game if that is stored. Also tells whether it is new, or newly the user's.
    pub fn insert(&self, db: &Connection) -> Result<(Id, bool)> {
        let Self { kind, identity, moment, heading, pgn, keys, repertoire, level, is_side_given } = self;
        if let Some(id) = db.value("SELECT id FROM games WHERE identity = ?", [identity])? {
            // The user may have said only now who they are in it, or have said it wrongly before.
            let claim = "UPDATE games SET heading = ?1, is_waiting = 1
                         WHERE id = ?2 AND (side IS NULL OR ?3 AND side != ?1 ->> 'side')";
            let is_claimed = heading.side.is_some() && db.run(claim, (Json(heading), id, is_side_given))? > 0;
            if is_claimed {
                db.run("DELETE FROM summaries WHERE game = ?", [id])?;
                schedule::remove_errors(db, &[id])?;
            }
            merge::merge(db, id, pgn)?;
            return Ok((id, is_claimed));
        }
        db.run(
            "INSERT INTO games (kind, repertoire, identity, moment, heading, level, is_waiting)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?1 = 'game')",
            (kind.name(), repertoire, identity, moment, Json(heading), level),
        )?;
        let id = db.last_insert_rowid() as Id;
        db.run("INSERT INTO texts VALUES (?, ?)", (id, pgn))?;
        if *kind == Kind::Game {
            db.run("INSERT INTO trails VALUES (?, ?)", (id, keys))?;
        }
        Ok((id, true))
    }
}

/// Leaves out what differs between two files with the same game: comments, ratings and most tags.
fn identity(game: &PgnGame, heading: &Heading, time: Option<&str>) -> [u8; 16] {
    let is_short = game.main_line.plies.len() < REPEATABLE_PLIES;
    let occasion = time.or(game.tags.known("Round")).filter(|_| is_short);
    let [white, black] = heading.players.each_ref().map(|name| pgn::PlayerName::new(name).words().join(" "));
    let moves = game.main_line.plies.iter().filter_map(|ply| ply.mv);
    let parts = [
        white,
        black,
        heading.date.clone().unwrap_or_default(),
        occasion.unwrap_or_default().into(),
        heading.result.clone(),
        book::key(&game.start).to_string(),
        moves.map(|mv| mv.uci(CastlingStyle::Chess960)).collect(),
    ];
    cityhash_rs::cityhash_110_128(parts.join("\n").as_bytes()).to_le_bytes()
}

pub(super) fn load(db: &Connection, id: Id) -> Result<StoredGame> {
    let sql = "SELECT kind, pgn, heading, repertoire FROM games JOIN texts ON game = id WHERE id = ?";
    let mut found = db.rows(sql, [id], |row| {
        let (name, Json::<Heading>(heading)) = (row.get::<_, String>(0)?, row.get(2)?);
        let kind = Kind::ALL.into_iter().find(|kind| kind.name() == name).context("the store is damaged")?;
        let game = parse(row.get_ref(1)?.as_str()?)?;
        Ok(StoredGame { kind, game, side: heading.side, repertoire: row.get(3)? })
    })?;
    found.pop().with_context(|| format!("there is no game {id}"))
}

/// Stores a changed game. Only a board's or a chapter's main line may differ.
pub(super) fn save(db: &Connection, id: Id, game: &PgnGame) -> Result<()> {
    db.run("UPDATE texts SET pgn = ? WHERE game = ?", (text_of(game)?, id))?;
    let sql = "SELECT heading FROM games WHERE id = ? AND kind != 'game'";
    if let Some(Json(Heading { side, .. })) = db.value(sql, [id])? {
        db.run("UPDATE games SET heading = ? WHERE id = ?", (Json(Heading::new(game, side)), id))?;
    }
    Ok(())
}

pub(super) fn remove(db: &Connection, ids: &[Id]) -> Result<()> {
    schedule::remove_errors(db, ids)?;
    let sql = "DELETE FROM games WHERE id IN (SELECT value FROM json_each(?)) AND kind != 'chapter'";
    db.run(sql, [Json(ids)]).map(drop)
}

/// Nothing is stored that could not be read again.
pub(super) fn text_of(game: &PgnGame) -> Result<String> {
    let text = game.to_string();
    parse(&text)?;
    Ok(text)
}

pub(super) fn parse(text: &str) -> Result<PgnGame> {
    let source = Source { encoding: Encoding::for_label(b"utf-8"), ..text.as_bytes().into() };
    Ok(pgn::read(source).next().context("the store is damaged")?.map_err(|error| error.cause)?)
}
