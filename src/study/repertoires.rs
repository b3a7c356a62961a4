//! The user's repertoires. Each game of a repertoire's PGN is a chapter, which is edited like any board.

use std::cmp::Reverse;

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};

use super::games::{self, Id, Kind, NewGame};
use super::import::Added;
use super::store::{Json, Queries, Store};
use super::{merge, schedule, variations};
use crate::book::{self, Repertoire, for_each_move, is_condemned};
use crate::chess::{Color, Game, Move, Position};
use crate::notation::pgn::{self, PgnGame};
use crate::notation::text::Source;

/// A file with more is a collection of games.
const MOST_MOVES: usize = 20_000;
/// No opening is longer.
const DEEPEST: usize = 200;

/// Each with the key of its position.
type Moves = FxHashSet<(u64, Move)>;

pub struct StoredRepertoire {
    pub id: Id,
    pub name: String,
    pub side: Color,
    pub chapters: Vec<(Id, PgnGame)>,
}

/// The positions of a repertoire, but for those after the user's own moves that are marked as bad.
#[derive(Default)]
pub(super) struct Lines {
    /// By their keys.
    pub positions: FxHashMap<u64, Stop>,
    /// In the order of the file.
    pub order: Vec<u64>,
}

pub(super) struct Stop {
    /// The first line that leads there, and its chapter.
    pub game: Game,
    pub chapter: Id,
    pub moves: Vec<Move>,
}

impl Store {
    /// Adds chapters to the repertoire of this name and side, which it makes if need be. A chapter with the
    /// start and the title of a stored one is merged into that, and counts as new if it changes it.
    pub fn add_repertoire<'s>(
        &self,
        name: &str,
        side: Color,
        source: impl Into<Source<'s>>,
    ) -> Result<(Id, Added)> {
        let (mut chapters, mut added, mut size) = (Vec::new(), Added::default(), 0);
        for game in pgn::read(source) {
            match game {
                Ok(game) => {
                    size += size_of(&game.main_line, 0)?;
                    chapters.push(game);
                }
                Err(error) => added.note(format!("Line {error}")),
            }
            ensure!(size <= MOST_MOVES, "a repertoire has {MOST_MOVES} moves at most");
        }
        let has_content = size > 0 || chapters.iter().any(|it| !it.main_line.comments.is_empty());
        ensure!(has_content, "{}", added.problems.first().map_or("there is no move in it", String::as_str));
        let id = self.write(|db| {
            db.run("INSERT OR IGNORE INTO repertoires (name, side) VALUES (?, ?)", (name, Json(side)))?;
            let id =
                db.value("SELECT id FROM repertoires WHERE name = ? AND side = ?", (name, Json(side)))?;
            let stored = load(db, id.context("the store is damaged")?)?;
            let shunned = stored.shunned();
            let known: Vec<_> =
                stored.chapters.iter().map(|(id, game)| (*id, game, moves_of(game))).collect();
            for chapter in &mut chapters {
                condemn(&mut chapter.main_line, chapter.start, &shunned);
                if let Some(id) = earlier_version(chapter, &known) {
                    let is_changed = merge::merge(db, id, &games::text_of(chapter)?)?;
                    *if is_changed { &mut added.new } else { &mut added.known } += 1;
                    continue;
                }
                let mut new = NewGame::new(Kind::Chapter, chapter, Some(side))?;
                new.repertoire = Some(stored.id);
                new.insert(db)?;
                added.new += 1;
            }
            renew_cards(db, stored.id)?;
            Ok(stored.id)
        })?;
        Ok((id, added))
    }

    pub fn repertoire(&self, id: Id) -> Result<StoredRepertoire> {
        load(&self.read(), id)
    }

    pub fn repertoires(&self) -> Result<Vec<StoredRepertoire>> {
        let db = self.read();
        db.rows("SELECT id FROM repertoires ORDER BY id", [], |row| load(&db, row.get(0)?))
    }

    /// With its chapters, notes and schedule.
    pub fn remove_repertoire(&self, id: Id) -> Result<()> {
        self.write(|db| db.run("DELETE FROM repertoires WHERE id = ?", [id]).map(drop))
    }

    /// Adds a line to the chapter that has most of it. A `refuted` move in place of its last is marked as bad
    /// in every chapter, so that it is drilled no more.
    pub fn add_to_repertoire(&self, id: Id, line: &Game, refuted: Option<Move>) -> Result<()> {
        let (path, mut before): (Vec<_>, _) =
            (line.moves().iter().copied().map(Some).collect(), line.clone());
        before.undo();
        self.write(|db| {
            let mut chapters = load(db, id)?.chapters;
            let fitting =
                chapters.iter_mut().rev().filter(|(_, it)| book::key(&it.start) == book::key(line.start()));
            let (_, chapter) = fitting
                .max_by_key(|(_, game)| variations::depth_of(&game.main_line, &path))
                .context("no chapter starts where this line does")?;
            variations::add(&mut chapter.main_line, &path, false);
            for (id, chapter) in &mut chapters {
                if let Some(mv) = refuted {
                    condemn(
                        &mut chapter.main_line,
                        chapter.start,
                        &Moves::from_iter([(book::key(before.position()), mv)]),
                    );
                }
                db.run(
                    "UPDATE texts SET pgn = ?1 WHERE game = ?2 AND pgn != ?1",
                    (games::text_of(chapter)?, *id),
                )?;
            }
            renew_cards(db, id)
        })
    }
}

impl StoredRepertoire {
    pub fn title_of(chapter: &PgnGame) -> Option<&str> {
        ["ChapterName", "Event", "White"].into_iter().find_map(|tag| chapter.tags.known(tag))
    }

    pub fn book(&self) -> Repertoire {
        Repertoire::from_games(self.chapters.iter().map(|(_, game)| game.clone()).collect())
    }

    pub fn moves_in(&self, position: &Position) -> Vec<Move> {
        self.lines().positions.remove(&book::key(position)).map_or(Vec::new(), |stop| stop.moves)
    }

    /// The user's own moves that are marked as bad wherever they stand.
    fn shunned(&self) -> Moves {
        let (mut bad, mut good) = (Moves::default(), Moves::default());
        for (_, chapter) in &self.chapters {
            for_each_move(&chapter.main_line, chapter.start, &mut |position, mv, ply| {
                let is_bad = position.side_to_move() == self.side && is_condemned(ply);
                if is_bad { &mut bad } else { &mut good }.insert((book::key(position), mv));
            });
        }
        &bad - &good
    }

    pub(super) fn lines(&self) -> Lines {
        let mut lines = Lines::default();
        for (chapter, pgn) in &self.chapters {
            lines.follow(*chapter, self.side, &pgn.main_line, Game::new(pgn.start));
        }
        lines
    }
}

impl Lines {
    /// Each line goes to its end before its variations, which is the order to learn them in.
    fn follow(&mut self, chapter: Id, side: Color, line: &pgn::Variation, mut game: Game) {
        let mut variations = Vec::new();
        for ply in &line.plies {
            variations.extend(ply.variations.iter().map(|variation| (variation, game.clone())));
            let is_shunned = game.position().side_to_move() == side && is_condemned(ply);
            let Some(mv) = ply.mv.filter(|_| !is_shunned) else { break };
            let moves = &mut self.stop_at(chapter, &game).moves;
            moves.extend(Some(mv).filter(|mv| !moves.contains(mv)));
            game.play(mv);
            self.stop_at(chapter, &game);
        }
        variations.into_iter().for_each(|(variation, game)| self.follow(chapter, side, variation, game));
    }

    fn stop_at(&mut self, chapter: Id, game: &Game) -> &mut Stop {
        self.positions.entry(book::key(game.position())).or_insert_with_key(|&key| {
            self.order.push(key);
            Stop { game: game.clone(), chapter, moves: Vec::new() }
        })
    }
}

/// The moves in a line that starts so deep, and in its variations.
fn size_of(line: &pgn::Variation, depth: usize) -> Result<usize> {
    ensure!(depth + line.plies.len() <= DEEPEST, "a line of a repertoire has {DEEPEST} plies at most");
    let variations =
        line.plies.iter().enumerate().flat_map(|(at, ply)| ply.variations.iter().map(move |it| (at, it)));
    Ok(line.plies.len() + variations.map(|(at, it)| size_of(it, depth + at)).sum::<Result<usize>>()?)
}

/// Marks these moves with `?` wherever they are played.
fn condemn(line: &mut pgn::Variation, mut position: Position, moves: &Moves) {
    for ply in &mut line.plies {
        ply.variations.iter_mut().for_each(|variation| condemn(variation, position, moves));
        if ply.mv.is_some_and(|mv| moves.contains(&(book::key(&position), mv))) && !is_condemned(ply) {
            ply.nags.insert(0, pgn::Nag::MISTAKE);
        }
        position = ply.played_in(&position);
    }
}

fn moves_of(chapter: &PgnGame) -> Moves {
    let mut moves = Moves::default();
    for_each_move(&chapter.main_line, chapter.start, &mut |it, mv, _| moves.extend([(book::key(it), mv)]));
    moves
}

/// Of the stored chapters with the same start and title, the one that is most like it.
fn earlier_version(chapter: &PgnGame, known: &[(Id, &PgnGame, Moves)]) -> Option<Id> {
    let name = |game| (StoredRepertoire::title_of(game), book::key(&game.start));
    let (own, moves) = (name(chapter), moves_of(chapter));
    let namesakes = known.iter().filter(|(_, game, _)| name(game) == own);
    let best = namesakes.max_by_key(|(_, game, stored)| {
        (stored.intersection(&moves).count(), Reverse(stored.len()), game.main_line == chapter.main_line)
    });
    best.map(|(id, ..)| *id)
}

pub(super) fn load(db: &Connection, id: Id) -> Result<StoredRepertoire> {
    let chapters = db.rows("SELECT id FROM games WHERE repertoire = ? ORDER BY id", [id], |row| {
        Ok((row.get(0)?, games::load(db, row.get(0)?)?.game))
    })?;
    let sql = "SELECT name, side FROM repertoires WHERE id = ?";
    let found = db.rows(sql, [id], |row| Ok((row.get(0)?, row.get(1)?)))?.pop();
    let (name, Json(side)) = found.with_context(|| format!("there is no repertoire {id}"))?;
    Ok(StoredRepertoire { id, name, side, chapters })
}

/// Gives a card to each position in which the user has a move to know, and to no other.
pub(super) fn renew_cards(db: &Connection, id: Id) -> Result<()> {
    let repertoire = load(db, id)?;
    let Lines { positions, mut order } = repertoire.lines();
    let is_own =
        |stop: &Stop| stop.game.position().side_to_move() == repertoire.side && !stop.moves.is_empty();
    order.retain(|key| is_own(&positions[key]));
    schedule::set_positions(db, id, &order)
}
