//! What many games say about one player. Each reviewed game becomes a small [`Summary`], and a
//! [`ReportBuilder`] adds those up.
//!
//! A [`Report`] is also the JSON of `bratec review --json`, so the names of its fields are promised.

mod conversion;
mod example;
mod listing;
mod results;
mod summary;
mod time_trouble;
mod training;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub use conversion::Conversion;
pub use example::Example;
use example::Pick;
#[doc(hidden)]
pub use listing::{Heading, Listing, Speed};
pub use results::Results;
use serde::Serialize;
pub use summary::Summary;
pub use time_trouble::TimeTrouble;
use training::Errors;
pub use training::{MotifCount, Topic};

use super::accuracy::Accuracy;
use super::opening::Phase;
use super::review::Review;

/// Progress is shown by day, month or year: the finest that leaves a few games in each period.
const GAMES_PER_PERIOD: usize = 4;
const PERIODS: RangeInclusive<usize> = 6..=24;

/// A player's results, habits and errors.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Report {
    /// The player's name.
    pub player: String,
    /// Of all the games.
    pub overall: Results,
    /// White first.
    pub colors: Vec<Row<Results>>,
    /// The most played first.
    pub openings: Vec<Row<Results>>,
    /// The opening, the middlegame and the endgame.
    pub phases: Vec<Row<Accuracy>>,
    /// Days, months or years, the earliest first.
    pub periods: Vec<Row<Results>>,
    /// The most frequent first.
    pub motifs: Vec<MotifCount>,
    /// What became of won positions.
    pub conversion: Conversion,
    /// None if no game has clock times.
    pub time_trouble: Option<TimeTrouble>,
    /// What to train first.
    pub training: Vec<Topic>,
}

/// A row of one of a report's tables.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row<T> {
    /// Such as `Endgame` or `Italian Game as White`.
    pub name: String,
    /// Of the games or moves that the name covers.
    #[serde(flatten)]
    pub figures: T,
}

/// Adds games up to a [`Report`].
#[derive(Default)]
pub struct ReportBuilder {
    overall: Results,
    colors: BTreeMap<String, Results>,
    openings: BTreeMap<String, Results>,
    phases: [Accuracy; 3],
    /// By day, by month and by year.
    periods: [BTreeMap<String, Results>; 3],
    errors: Errors,
    conversion: Conversion,
    not_won: Vec<Pick>,
    time_trouble: TimeTrouble,
}

impl ReportBuilder {
    /// The report's examples call the game by this number.
    pub fn add(&mut self, number: usize, summary: &Summary) {
        self.overall.add(summary);
        self.colors.entry(summary.side.to_string()).or_default().add(summary);
        if let Some(name) = summary.opening_row() {
            self.openings.entry(name).or_default().add(summary);
        }
        self.phases.iter_mut().zip(summary.phases).for_each(|(phase, sums)| phase.add_sums(sums));
        for (periods, period) in self.periods.iter_mut().zip(summary.periods()) {
            periods.entry(period).or_default().add(summary);
        }
        self.errors.add(number, summary);
        self.not_won.extend(self.conversion.add(number, summary));
        self.time_trouble.add(summary);
    }

    /// Keeps only the costliest few of the won positions that were not won, so that a report on thousands
    /// of games needs only a few of their reviews.
    pub fn abridge(&mut self) {
        let all = std::mem::take(&mut self.not_won);
        all.into_iter().for_each(|pick| pick.offer_to(&mut self.not_won));
    }

    /// `review` gives the games that the examples come from, by their numbers.
    pub fn finish<E>(
        mut self,
        player: &str,
        mut review: impl FnMut(usize) -> Result<Review, E>,
    ) -> Result<Report, E> {
        let mut examples = |picks: &[Pick]| -> Result<Vec<Example>, E> {
            picks.iter().map(|&pick| Ok(Example::new(pick, &review(pick.game)?))).collect()
        };
        self.not_won.sort_by_key(|pick| Reverse(pick.cost));
        let mut openings = rows(self.openings);
        openings.sort_by_key(|row| Reverse(row.figures.games));
        let phases = Phase::ALL.into_iter().zip(self.phases).filter(|(_, accuracy)| accuracy.moves > 0);
        let [days, months, years] = self.periods;
        let most = (self.overall.games / GAMES_PER_PERIOD).clamp(*PERIODS.start(), *PERIODS.end());
        let periods = [days, months].into_iter().find(|periods| periods.len() <= most);
        Ok(Report {
            player: player.into(),
            overall: self.overall,
            colors: rows(self.colors.into_iter().rev()),
            openings,
            phases: rows(phases.map(|(phase, accuracy)| (phase.name().into(), accuracy))),
            periods: rows(periods.unwrap_or(years)),
            motifs: self.errors.counts(),
            conversion: Conversion { positions: examples(&self.not_won)?, ..self.conversion },
            time_trouble: Some(self.time_trouble).filter(|it| it.games_with_clocks > 0),
            training: self.errors.topics(examples)?,
        })
    }
}

fn rows<T>(named: impl IntoIterator<Item = (String, T)>) -> Vec<Row<T>> {
    named.into_iter().map(|(name, figures)| Row { name, figures }).collect()
}
