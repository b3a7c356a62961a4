//! Moves and scores as the page shows them.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::chess::{Color, Move, Position};
use crate::coach::{Curve, Evaluation};
use crate::notation::CastlingStyle;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    /// Castling is the king taking its rook, and a null move is empty.
    pub uci: String,
    pub san: String,
}

/// The SAN of each legal move, by its UCI notation.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Legal(#[cfg_attr(test, ts(type = "Record<string, string>"))] BTreeMap<String, String>);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    /// `+0.35` for White, `Mate in 2` or `Checkmate`.
    score: String,
    /// White's, in percent.
    chances: f32,
}

impl Step {
    pub fn new(position: &Position, mv: Option<Move>) -> Self {
        Self { uci: mv.map_or(String::new(), uci), san: mv.map_or("--".into(), |mv| position.san(mv)) }
    }

    pub fn line(start: &Position, moves: &[Move]) -> Vec<Self> {
        let step = |position: &mut Position, &mv: &Move| {
            let step = Self::new(position, Some(mv));
            position.play(mv);
            Some(step)
        };
        moves.iter().scan(*start, step).collect()
    }
}

impl Legal {
    pub fn of(position: &Position) -> Self {
        Self(position.legal_moves().into_iter().map(|mv| (uci(mv), position.san(mv))).collect())
    }
}

impl Standing {
    pub fn new(evaluation: Evaluation, curve: Curve) -> Self {
        let score = match (evaluation.mate_for_white(), evaluation.centipawns(Color::White)) {
            (Some(0), _) => "Checkmate".into(),
            (Some(moves), _) => format!("Mate in {}", moves.abs()),
            (None, 0) => "0.00".into(),
            (None, centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
        };
        Self { score, chances: (curve.chances(evaluation, Color::White) * 10.0).round() as f32 / 10.0 }
    }
}

pub(super) fn uci(mv: Move) -> String {
    mv.uci(CastlingStyle::Chess960)
}
