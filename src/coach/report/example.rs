//! The positions that a report leads to.

use serde::Serialize;

use crate::coach::review::Review;
use crate::coach::tags;
use crate::notation::CastlingStyle;

const MOST_EXAMPLES: usize = 12;

/// One of the player's moves.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Example {
    /// The number under which its game was added.
    pub game: usize,
    /// Of the player's move, from 1.
    pub ply: usize,
    /// The other player's name.
    pub opponent: String,
    /// As much of it as is known.
    pub date: Option<String>,
    /// Before the move.
    pub fen: String,
    /// With its number and sign.
    #[serde(rename = "move")]
    pub mv: String,
    /// The coach's sentences.
    pub comment: Option<String>,
    /// In points of winning chances.
    pub cost: u32,
}

/// A move that is to become an [`Example`]. Its ply counts from 0.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub game: usize,
    pub ply: usize,
    pub cost: u32,
}

impl Pick {
    /// Adds it to the costliest few, which hold one from a game at most.
    pub fn offer_to(self, picks: &mut Vec<Self>) {
        picks.retain(|pick| pick.game != self.game || pick.cost >= self.cost);
        if picks.iter().all(|pick| pick.game != self.game) {
            picks.insert(picks.partition_point(|pick| pick.cost >= self.cost), self);
            picks.truncate(MOST_EXAMPLES);
        }
    }
}

impl Example {
    pub(super) fn new(Pick { game, ply, cost }: Pick, review: &Review) -> Self {
        let verdict = &review.verdicts[ply];
        Self {
            game,
            ply: ply + 1,
            opponent: tags::player(&review.game, !verdict.side()),
            date: tags::date(&review.game).map(String::from),
            fen: verdict.position.fen(CastlingStyle::Standard),
            mv: verdict.to_string(),
            comment: Some(verdict.text.clone()).filter(|text| !text.is_empty()),
            cost,
        }
    }
}
