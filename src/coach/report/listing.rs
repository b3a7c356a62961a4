//! A game as one row of a list.

use serde::{Deserialize, Serialize};

use super::summary::half_points;
use crate::chess::Color;
use crate::coach::opening::NamedOpening;
use crate::coach::tags;
use crate::notation::pgn::{PgnGame, TimeControl};

/// What is known of a game without a review.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Heading {
    /// White's first, as with the ratings.
    pub players: [String; 2],
    pub ratings: [Option<u32>; 2],
    /// The user's, if they played.
    pub side: Option<Color>,
    pub result: String,
    /// The user's: 2 for a win, 1 for a draw and 0 for a loss.
    pub half_points: Option<u8>,
    pub date: Option<String>,
    pub speed: Option<Speed>,
    /// Without its variation.
    pub opening: Option<String>,
    pub moves: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    pub id: usize,
    pub heading: Heading,
    pub is_reviewed: bool,
    /// The user's.
    pub accuracy: Option<u32>,
    /// The plies after which the game is to be opened.
    pub ply: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Speed {
    Bullet,
    Blitz,
    Rapid,
    Classical,
    Daily,
}

impl Heading {
    pub fn new(game: &PgnGame, side: Option<Color>) -> Self {
        Self {
            players: Color::ALL.map(|side| tags::player(game, side)),
            ratings: Color::ALL.map(|side| tags::rating(game, side)),
            side,
            result: game.result.to_string(),
            half_points: side.and_then(|side| half_points(game.result, side)),
            date: tags::date(game).map(|date| date.replace(['-', '/'], ".")),
            speed: game.clocks().control().map(Speed::of),
            opening: NamedOpening::of(game).map(|opening| opening.family().into()),
            moves: game.main_line.plies.len().div_ceil(2),
        }
    }
}

impl Speed {
    /// By the time for forty moves, as the chess sites count it.
    fn of(control: TimeControl) -> Self {
        match (control.base + 40 * control.increment).as_secs() / 60 {
            _ if control.is_daily() => Self::Daily,
            ..3 => Self::Bullet,
            3..8 => Self::Blitz,
            8..25 => Self::Rapid,
            25.. => Self::Classical,
        }
    }
}
