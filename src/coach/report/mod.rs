//! What many games say about one player. Its size does not grow with their number.
//!
//! A [`Report`] is also the JSON of `bratec review --json`, so the names of its fields are promised.

mod conversion;
mod example;
mod results;
mod time_trouble;
mod training;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub use conversion::Conversion;
pub use example::Example;
pub use results::Results;
use serde::Serialize;
pub use time_trouble::TimeTrouble;
use training::Errors;
pub use training::{MotifCount, Topic};

use super::accuracy::Accuracy;
use super::opening::Phase;
use super::review::Review;
use super::tags;
use crate::chess::Color;

/// Progress is shown by day, month or year: the finest that leaves a few games in each period.
const GAMES_PER_PERIOD: usize = 4;
const PERIODS: RangeInclusive<usize> = 6..=24;
const DATE_LENGTHS: [usize; 3] = ["2024.09.10".len(), "2024.09".len(), "2024".len()];

#[derive(Serialize)]
pub struct Report {
    pub player: String,
    pub overall: Results,
    pub colors: Vec<Row<Results>>,
    /// The most played first.
    pub openings: Vec<Row<Results>>,
    pub phases: Vec<Row<Accuracy>>,
    pub periods: Vec<Row<Results>>,
    /// The most frequent first.
    pub motifs: Vec<MotifCount>,
    pub conversion: Conversion,
    /// None if no game has clock times.
    pub time_trouble: Option<TimeTrouble>,
    /// What to train first.
    pub training: Vec<Topic>,
}

#[derive(Serialize)]
pub struct Row<T> {
    pub name: String,
    #[serde(flatten)]
    pub figures: T,
}

/// One of the player's games.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    /// Its place among the reviewed games, from 1.
    pub number: usize,
    pub review: &'a Review,
    pub side: Color,
}

#[derive(Default)]
pub struct ReportBuilder {
    overall: Results,
    colors: BTreeMap<String, Results>,
    openings: BTreeMap<String, Results>,
    phases: [Accuracy; 3],
    /// One for each of [`DATE_LENGTHS`].
    periods: [BTreeMap<String, Results>; 3],
    errors: Errors,
    conversion: Conversion,
    time_trouble: TimeTrouble,
}

impl ReportBuilder {
    pub fn add(&mut self, played: Played) {
        let Played { review, side, .. } = played;
        self.overall.add(played);
        self.colors.entry(side.to_string()).or_default().add(played);
        if let Some(opening) = review.opening {
            self.openings.entry(format!("{} as {side}", opening.family())).or_default().add(played);
        }
        for (_, verdict) in review.moves_of(side) {
            self.phases[Phase::of(&verdict.position) as usize].add(verdict);
        }
        if let Some(date) = tags::date(&review.game).filter(|date| starts_with_year(date)) {
            for (periods, length) in self.periods.iter_mut().zip(DATE_LENGTHS) {
                let period = date.replace(['-', '/'], ".").chars().take(length).collect();
                periods.entry(period).or_default().add(played);
            }
        }
        self.errors.add(played);
        self.conversion.add(played);
        self.time_trouble.add(played);
    }

    pub fn finish(self, player: &str) -> Report {
        let mut openings = rows(self.openings);
        openings.sort_by_key(|row| Reverse(row.figures.games));
        let phases = Phase::ALL.into_iter().zip(self.phases).filter(|(_, accuracy)| accuracy.moves > 0);
        let [days, months, years] = self.periods;
        let most = (self.overall.games / GAMES_PER_PERIOD).clamp(*PERIODS.start(), *PERIODS.end());
        let periods = [days, months].into_iter().find(|periods| periods.len() <= most);
        Report {
            player: player.into(),
            overall: self.overall,
            colors: rows(self.colors.into_iter().rev()),
            openings,
            phases: rows(phases.map(|(phase, accuracy)| (phase.name().into(), accuracy))),
            periods: rows(periods.unwrap_or(years)),
            motifs: self.errors.counts(),
            conversion: self.conversion,
            time_trouble: Some(self.time_trouble).filter(|it| it.games_with_clocks > 0),
            training: self.errors.topics(),
        }
    }
}

fn starts_with_year(date: &str) -> bool {
    date.bytes().take_while(u8::is_ascii_digit).count() == 4
}

fn rows<T>(named: impl IntoIterator<Item = (String, T)>) -> Vec<Row<T>> {
    named.into_iter().map(|(name, figures)| Row { name, figures }).collect()
}
