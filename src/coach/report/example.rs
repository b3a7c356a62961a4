//! The positions that a report leads to.

use serde::Serialize;

use super::Played;
use crate::coach::tags;
use crate::notation::CastlingStyle;

const MOST_EXAMPLES: usize = 12;

#[derive(Serialize)]
pub struct Example {
    pub game: usize,
    /// Of the player's move, from 1.
    pub ply: usize,
    pub opponent: String,
    pub date: Option<String>,
    /// Before the move.
    pub fen: String,
    /// With its number and sign.
    #[serde(rename = "move")]
    pub mv: String,
    pub comment: Option<String>,
    /// In points of winning chances.
    pub cost: u32,
}

impl Example {
    /// Adds a move to the costliest few, which hold one from a game at most.
    pub(super) fn offer(examples: &mut Vec<Self>, Played { number, review, side }: Played, ply: usize) {
        let verdict = &review.verdicts[ply];
        let cost = verdict.loss.unwrap_or_default().chances.round() as u32;
        examples.retain(|example| example.game != number || example.cost >= cost);
        let place = examples.partition_point(|example| example.cost >= cost);
        if place == MOST_EXAMPLES || examples.iter().any(|example| example.game == number) {
            return;
        }
        let example = Self {
            game: number,
            ply: ply + 1,
            opponent: tags::player(&review.game, !side),
            date: tags::date(&review.game).map(String::from),
            fen: verdict.position.fen(CastlingStyle::Standard),
            mv: verdict.to_string(),
            comment: Some(verdict.text.clone()).filter(|text| !text.is_empty()),
            cost,
        };
        examples.insert(place, example);
        examples.truncate(MOST_EXAMPLES);
    }
}
