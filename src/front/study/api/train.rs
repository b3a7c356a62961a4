//! The exercises that are due.

use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::coach::tags;
use crate::front::page::{Exercise, Refutations, Remark, Step};
use crate::front::study::app::Call;
use crate::notation::CastlingStyle;
use crate::study::{Card, Day, Deck, Id, Question, Training};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Decks {
    all: Training,
    decks: Vec<Training>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Draw {
    deck: Deck,
    day: Day,
    wants_more: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Drawn {
    training: Training,
    card: Option<CardView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct CardView {
    id: Id,
    game: Id,
    /// Where it is from.
    occasion: String,
    /// The position that the game starts from, and its moves up to the exercise.
    fen: String,
    moves: Vec<Step>,
    exercise: Exercise,
    /// What was played in the game, and why that was wrong. A repertoire has neither.
    error: Option<(Step, Remark)>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Answer {
    card: Id,
    is_right: bool,
}

pub fn decks(call: &Call, day: Day) -> Result<Decks> {
    Ok(Decks { all: call.store.training(&Deck::default(), day)?, decks: call.store.decks(day)? })
}

pub fn card(call: &Call, Draw { deck, day, wants_more }: Draw) -> Result<Drawn> {
    let card = call.store.next_card(&deck, day, wants_more)?.map(CardView::new).transpose()?;
    Ok(Drawn { training: call.store.training(&deck, day)?, card })
}

/// Returns the days until the card comes back.
pub fn answer(call: &Call, Answer { card, is_right }: Answer) -> Result<i64> {
    call.store.answer(card, is_right, UNIX_EPOCH.elapsed()?.as_secs() as i64)
}

impl CardView {
    fn new(Card { id, game, question }: Card) -> Result<Self> {
        Ok(match question {
            Question::Error { review, ply } => {
                let verdict = &review.verdicts[ply];
                let date = tags::date(&review.game).map_or(String::new(), |date| format!(", {date}"));
                Self {
                    id,
                    game,
                    occasion: format!("Against {}{date}", tags::player(&review.game, !verdict.side())),
                    fen: review.game.start.fen(CastlingStyle::Standard),
                    moves: review.verdicts[..ply]
                        .iter()
                        .map(|it| Step::new(&it.position, it.played))
                        .collect(),
                    exercise: Exercise::of_error(verdict, Refutations::Live)
                        .context("the store is damaged")?,
                    error: Some((Step::new(&verdict.position, verdict.played), Remark::new(verdict))),
                }
            }
            Question::Line { name, line, moves } => {
                let hint = "Think of where your pieces belong in this line.".into();
                Self {
                    id,
                    game,
                    occasion: name,
                    fen: line.start().fen(CastlingStyle::Standard),
                    moves: Step::line(line.start(), line.moves()),
                    exercise: Exercise::new(line.position(), &moves, &moves[..1], hint),
                    error: None,
                }
            }
        })
    }
}
