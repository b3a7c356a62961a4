//! All that a report needs of one game, small enough that thousands are read in an instant.

use serde::{Deserialize, Serialize};

use super::conversion::WonPosition;
use super::time_trouble::ClockUse;
use crate::chess::Color;
use crate::coach::accuracy::{Accuracy, Sums};
use crate::coach::opening::Phase;
use crate::coach::review::Review;
use crate::coach::tags;
use crate::coach::theme::{Fault, Theme};
use crate::notation::pgn::GameResult;

const DATE_LENGTHS: [usize; 3] = ["2024.09.10".len(), "2024.09".len(), "2024".len()];

/// One player's part in a reviewed game. Its serialised form may change with any release.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub(super) side: Color,
    /// 2 for a win, 1 for a draw and 0 for a loss.
    pub(super) half_points: Option<u8>,
    opening: Option<String>,
    date: Option<String>,
    pub(super) phases: [Sums; 3],
    /// The first of the player's plies in each phase.
    phase_starts: [Option<usize>; 3],
    pub(super) errors: Vec<Error>,
    pub(super) won: Option<WonPosition>,
    pub(super) clock: Option<ClockUse>,
}

/// A ply, what kind of error it is, and the points of winning chances that it lost.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Error(pub usize, pub Theme, pub Fault, pub f32);

impl Summary {
    /// Of the player who has this side.
    pub fn new(review: &Review, side: Color) -> Self {
        let (mut phases, mut phase_starts, mut errors) = ([Accuracy::default(); 3], [None; 3], Vec::new());
        for (ply, verdict) in review.moves_of(side) {
            let phase = Phase::of(&verdict.position) as usize;
            phases[phase].add(verdict);
            phase_starts[phase].get_or_insert(ply);
            let cost = verdict.loss.unwrap_or_default().chances as f32;
            errors.extend(verdict.themes().into_iter().map(|(theme, fault)| Error(ply, theme, fault, cost)));
        }
        Self {
            side,
            half_points: half_points(review.game.result, side),
            opening: review.opening.map(|opening| opening.family().into()),
            date: tags::date(&review.game)
                .filter(|it| starts_with_year(it))
                .map(|it| it.replace(['-', '/'], ".")),
            phases: phases.map(|accuracy| accuracy.sums()),
            phase_starts,
            errors,
            won: WonPosition::of(review, side),
            clock: ClockUse::of(review, side),
        }
    }

    /// The rows of a report that count this game, by their names. Each comes with the
    /// number of plies after which the game shows what the row is about.
    #[doc(hidden)]
    pub fn rows(&self) -> Vec<(String, usize)> {
        let whole = [self.side.to_string()].into_iter().chain(self.opening_row()).chain(self.periods());
        let mut rows: Vec<_> = whole.map(|name| (name, 0)).collect();
        let phases = Phase::ALL.into_iter().zip(self.phase_starts);
        rows.extend(phases.filter_map(|(phase, ply)| Some((phase.name().into(), ply?))));
        let mut errors = self.errors.clone();
        errors.sort_by(|a, b| b.3.total_cmp(&a.3));
        for Error(ply, theme, fault, _) in errors {
            rows.extend([theme.name().into(), theme.heading(fault)].map(|name| (name, ply + 1)));
        }
        if let Some(WonPosition::Slipped { ply, .. } | WonPosition::AtTheEnd { ply }) = self.won {
            rows.push(("Won positions not won".into(), ply + 1));
        }
        if let Some(clock) = &self.clock {
            rows.push(("With time".into(), 0));
            rows.extend(clock.short_from.map(|ply| ("Short of time".into(), ply + 1)));
        }
        rows
    }

    pub(super) fn opening_row(&self) -> Option<String> {
        self.opening.as_ref().map(|opening| format!("{opening} as {}", self.side))
    }

    /// Its day, month and year.
    pub(super) fn periods(&self) -> impl Iterator<Item = String> {
        self.date.iter().flat_map(|date| DATE_LENGTHS.map(|length| date.chars().take(length).collect()))
    }
}

/// None for a game without a result.
pub(super) fn half_points(result: GameResult, side: Color) -> Option<u8> {
    match result {
        GameResult::Win(winner) => Some(if winner == side { 2 } else { 0 }),
        GameResult::Draw => Some(1),
        GameResult::Unknown => None,
    }
}

fn starts_with_year(date: &str) -> bool {
    date.bytes().take_while(u8::is_ascii_digit).count() == 4
}
