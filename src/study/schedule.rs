//! Spaced repetition of the user's errors and repertoires, by FSRS.

use anyhow::{Context, Result};
use chrono::DateTime;
use rs_fsrs::{FSRS, Parameters, Rating, State};
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::games::{self, Id, StoredGame};
use super::store::{Json, Queries, Store};
use super::{reviews, trails};
use crate::book;
use crate::chess::{Color, Game, Move};
use crate::coach::{Mark, Review};

/// Of errors, and as many of repertoires. More would come back as a pile that nobody finishes.
const NEW_PER_DAY: usize = 15;
const DAY: i64 = 86_400;
/// Progress is the latest so many answers against as many before them.
const WINDOW: usize = 10;

const IN_DECK: &str = "(?1 IS NULL OR theme = ?1) AND (?2 IS NULL OR cards.repertoire = ?2)";

/// The user's day, which only their browser knows.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Day {
    /// When it began, in seconds since 1970.
    pub midnight: i64,
}

/// Some of the cards, or with neither part all of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Deck {
    pub theme: Option<String>,
    pub repertoire: Option<Id>,
}

/// How a deck stands.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Training {
    pub name: String,
    pub deck: Deck,
    pub cards: usize,
    /// Those that have been answered, and come back today.
    pub due: usize,
    /// Those that have never been answered, and how many of them are for today.
    pub unseen: usize,
    pub new: usize,
    pub done_today: usize,
    /// When the next one comes back, if that is after today.
    pub next_due: Option<i64>,
    /// The percentage that was right of the latest answers, and of those before them.
    pub lately: Option<usize>,
    pub earlier: Option<usize>,
}

pub struct Card {
    pub id: Id,
    /// The game, or the chapter of the repertoire.
    pub game: Id,
    pub question: Question,
}

pub enum Question {
    /// What to play in place of this ply, from 0.
    Error { review: Box<Review>, ply: usize },
    /// What the repertoire of this name plays at the end of a line.
    Line { name: String, line: Box<Game>, moves: Vec<Move> },
}

impl Store {
    /// Of each theme and each repertoire, those with most to do first.
    pub fn decks(&self, day: Day) -> Result<Vec<Training>> {
        let sql = "SELECT theme, repertoire, coalesce(theme, name) FROM cards
                   LEFT JOIN repertoires ON repertoires.id = repertoire GROUP BY theme, repertoire";
        let decks = self
            .read()
            .rows(sql, [], |row| Ok((Deck { theme: row.get(0)?, repertoire: row.get(1)? }, row.get(2)?)))?;
        let decks = decks.into_iter().map(|(deck, name)| Ok(Training { name, ..self.training(&deck, day)? }));
        let mut decks = decks.collect::<Result<Vec<_>>>()?;
        decks.sort_by_key(|it| std::cmp::Reverse((it.due, it.cards)));
        Ok(decks)
    }

    pub fn training(&self, deck: &Deck, day: Day) -> Result<Training> {
        let db = self.read();
        let sql = format!(
            "SELECT count(*), count(*) FILTER (WHERE due < ?3 + {DAY}), count(*) FILTER (WHERE last_answered >= ?3),
                    min(due) FILTER (WHERE due >= ?3 + {DAY}), count(*) FILTER (WHERE due IS NULL AND game > 0),
                    count(*) FILTER (WHERE due IS NULL AND game IS NULL)
             FROM cards WHERE {}",
            deck.condition()
        );
        let [errors, lines] = allowance(&db, day)?;
        let counted = db.rows(&sql, (&deck.theme, deck.repertoire, day.midnight), |row| {
            let (unseen_errors, unseen_lines): (usize, usize) = (row.get(4)?, row.get(5)?);
            Ok(Training {
                deck: deck.clone(),
                cards: row.get(0)?,
                due: row.get(1)?,
                done_today: row.get(2)?,
                next_due: row.get(3)?,
                unseen: unseen_errors + unseen_lines,
                new: unseen_errors.min(errors) + unseen_lines.min(lines),
                ..Training::default()
            })
        });
        let sql = format!(
            "SELECT is_right FROM answers CROSS JOIN cards ON id = card WHERE {IN_DECK}
             ORDER BY answers.rowid DESC LIMIT 2 * {WINDOW}"
        );
        let answers = db.rows(&sql, (&deck.theme, deck.repertoire), |row| Ok(row.get::<_, usize>(0)?))?;
        let mut shares = answers.chunks(WINDOW).map(|it| 100 * it.iter().sum::<usize>() / it.len());
        Ok(Training { lately: shares.next(), earlier: shares.next(), ..counted?.remove(0) })
    }

    /// What is due comes first, and then new cards: the errors of the newest games, and then repertoires
    /// line by line. `wants_more` goes beyond the day's share of those.
    pub fn next_card(&self, deck: &Deck, day: Day, wants_more: bool) -> Result<Option<Card>> {
        loop {
            let Some(id) = next_id(&self.read(), deck, day, wants_more)? else { return Ok(None) };
            match self.card(id)? {
                // A later coach may no longer call the move an error.
                None => self.write(|db| db.run("DELETE FROM cards WHERE id = ?", [id]))?,
                card => return Ok(card),
            };
        }
    }

    /// Notes an answer, and returns the days until the card comes back.
    pub fn answer(&self, card: Id, is_right: bool, now: i64) -> Result<i64> {
        let time = |seconds| DateTime::from_timestamp(seconds, 0).context("the clock is wrong");
        self.write(|db| {
            let sql =
                "SELECT last_answered, stability, difficulty FROM cards WHERE id = ? AND due IS NOT NULL";
            let known = db.rows(sql, [card], |row| {
                let last_review = time(now.min(row.get(0)?))?;
                let (stability, difficulty) = (row.get(1)?, row.get(2)?);
                Ok(rs_fsrs::Card {
                    state: State::Review,
                    last_review,
                    stability,
                    difficulty,
                    ..Default::default()
                })
            })?;
            // To see a position again within minutes would only test the memory of its answer.
            let scheduler = FSRS::new(Parameters { enable_short_term: false, ..Parameters::default() });
            let rating = if is_right { Rating::Good } else { Rating::Again };
            let next = scheduler.next(known.into_iter().next().unwrap_or_default(), time(now)?, rating).card;
            db.run(
                "UPDATE cards SET due = ?2, stability = ?3, difficulty = ?4, last_answered = ?5,
                 first_answered = coalesce(first_answered, ?5) WHERE id = ?1",
                (card, next.due.timestamp(), next.stability, next.difficulty, now),
            )?;
            db.run("INSERT INTO answers SELECT id, ?2, ?3 FROM cards WHERE id = ?1", (card, now, is_right))?;
            Ok(next.scheduled_days)
        })
    }

    pub(super) fn card(&self, id: Id) -> Result<Option<Card>> {
        let sql = "SELECT key, game, ply, repertoire FROM cards WHERE id = ?";
        let found =
            self.read().rows(sql, [id], |row| Ok(<(i64, _, Option<usize>, _)>::try_from(row)?))?.pop();
        match found {
            Some((_, Some(game), Some(ply), _)) => {
                let StoredGame { game: pgn, .. } = self.game(game)?;
                let review = self.review(game, &pgn)?.map(|(review, _)| Box::new(review));
                let review = review.filter(|it| it.verdicts.get(ply).is_some_and(|it| it.is_error()));
                Ok(review.map(|review| Card { id, game, question: Question::Error { review, ply } }))
            }
            Some((key, _, _, Some(repertoire))) => {
                let repertoire = self.repertoire(repertoire)?;
                Ok(repertoire.lines().positions.remove(&(key as u64)).map(|stop| {
                    let (name, line) = (repertoire.name, Box::new(stop.game));
                    Card {
                        id,
                        game: stop.chapter,
                        question: Question::Line { name, line, moves: stop.moves },
                    }
                }))
            }
            _ => Ok(None),
        }
    }
}

impl Deck {
    /// The same as [`IN_DECK`], in a form for which SQLite can use an index.
    fn condition(&self) -> String {
        let theme = if self.theme.is_some() { "theme = ?1" } else { "?1 IS NULL" };
        format!("{theme} AND {}", if self.repertoire.is_some() { "repertoire = ?2" } else { "?2 IS NULL" })
    }
}

/// How many more new errors, and new positions of repertoires, are for today.
fn allowance(db: &Connection, day: Day) -> Result<[usize; 2]> {
    let sql =
        "SELECT count(game), count(repertoire) FROM cards WHERE due IS NOT NULL AND first_answered >= ?";
    let begun = db.rows(sql, [day.midnight], |row| Ok([row.get(0)?, row.get(1)?]))?;
    Ok(begun[0].map(|count| NEW_PER_DAY.saturating_sub(count)))
}

fn next_id(db: &Connection, deck: &Deck, day: Day, wants_more: bool) -> Result<Option<Id>> {
    let [errors, lines] = allowance(db, day)?.map(|left| left > 0 || wants_more);
    let due = format!(
        "cards WHERE {IN_DECK} AND due < {} ORDER BY due / {DAY}, id",
        day.midnight.saturating_add(DAY)
    );
    let new_error = format!(
        "games CROSS JOIN cards ON game = games.id WHERE kind = 'game' AND {IN_DECK} AND due IS NULL
         ORDER BY moment DESC, games.id DESC"
    );
    let new_line = format!("cards WHERE {IN_DECK} AND due IS NULL AND repertoire > 0 ORDER BY id");
    for (_, cards) in [(true, due), (errors, new_error), (lines, new_line)].into_iter().filter(|it| it.0) {
        let found =
            db.value(&format!("SELECT cards.id FROM {cards} LIMIT 1"), (&deck.theme, deck.repertoire))?;
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

/// The ply and the theme of each of a side's errors, but not of mere inaccuracies.
fn errors(review: &Review, side: Color) -> impl Iterator<Item = (usize, &'static str)> {
    let puzzles = review.puzzles(Some(side)).into_iter();
    puzzles
        .filter(|it| it.verdict.mark() != Some(Mark::Inaccuracy))
        .map(|it| (it.ply, it.verdict.themes().last().map_or("Other errors", |(theme, _)| theme.name())))
}

/// An error that recurs has one card.
pub(super) fn add_errors(db: &Connection, game: Id, review: &Review, side: Color) -> Result<()> {
    for (ply, theme) in errors(review, side) {
        db.run(
            "INSERT INTO cards (key, game, ply, theme) VALUES (?, ?, ?, ?) ON CONFLICT (key) WHERE game IS NOT NULL
             DO UPDATE SET theme = excluded.theme WHERE game = excluded.game",
            (book::key(&review.verdicts[ply].position) as i64, game, ply, theme),
        )?;
    }
    Ok(())
}

/// Removes the cards of some games. One whose error another game has too passes to that game.
pub(super) fn remove_errors(db: &Connection, leaving: &[Id]) -> Result<()> {
    let theirs = "FROM cards WHERE game IN (SELECT value FROM json_each(?))";
    let cards = db.rows(&format!("SELECT key, id {theirs}"), [Json(leaving)], |row| {
        Ok((row.get::<_, i64>(0)? as u64, row.get(1)?))
    })?;
    let mut cards: FxHashMap<u64, Id> = cards.into_iter().collect();
    if cards.is_empty() {
        return Ok(());
    }
    let (gone, mut heirs) = (leaving.iter().collect::<FxHashSet<_>>(), Vec::new());
    trails::each(db, |trail| {
        let plies = trail.keys().zip(trail.keys().skip(1)).enumerate();
        let shared = plies.filter(|(_, (key, _))| cards.contains_key(key) && !gone.contains(&trail.game));
        heirs.extend(shared.map(|(ply, step)| (trail.game, trail.side, ply, step)));
    })?;
    // Thousands of games may pass through an opening position, with a handful of sound moves.
    let mut sound = FxHashSet::default();
    for (game, side, ply, step @ (key, _)) in heirs {
        let Some(&card) = cards.get(&key).filter(|_| !sound.contains(&step)) else { continue };
        let Some((review, _)) = reviews::load(db, game, &games::load(db, game)?.game)? else { continue };
        if let Some((_, theme)) = errors(&review, side).find(|it| it.0 == ply) {
            db.run("UPDATE cards SET game = ?, ply = ?, theme = ? WHERE id = ?", (game, ply, theme, card))?;
            cards.remove(&key);
        } else if !review.verdicts[ply].is_error() {
            sound.insert(step);
        }
    }
    db.run(&format!("DELETE {theirs}"), [Json(leaving)]).map(drop)
}

/// Makes these the positions that a repertoire has cards for. Those that stay keep their schedule.
pub(super) fn set_positions(db: &Connection, repertoire: Id, keys: &[u64]) -> Result<()> {
    let keys = Json(keys.iter().map(|&key| key as i64).collect::<Vec<_>>());
    let values = (repertoire, &keys);
    db.run("DELETE FROM cards WHERE repertoire = ? AND key NOT IN (SELECT value FROM json_each(?))", values)?;
    db.run("INSERT OR IGNORE INTO cards (repertoire, key) SELECT ?, value FROM json_each(?)", values)?;
    Ok(())
}
