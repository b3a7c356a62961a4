//! A player's errors by their kind, and which to work on first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::example::{Example, Pick};
use super::summary::{Error, Summary};
use crate::coach::theme::{Fault, Theme};

const TOPICS: usize = 3;

/// How often one theme is behind a player's errors.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MotifCount {
    /// The kind of error.
    #[cfg_attr(test, ts(type = "string"))]
    pub theme: Theme,
    /// As in `Forks`.
    pub name: &'static str,
    /// The times that the player let the opponent do it.
    pub allowed: usize,
    /// The times that the player could have done it.
    pub missed: usize,
}

/// A kind of error to train.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Topic {
    /// What is overlooked.
    #[cfg_attr(test, ts(type = "string"))]
    pub theme: Theme,
    /// Whose idea it is.
    #[cfg_attr(test, ts(type = "string"))]
    pub fault: Fault,
    /// As in `Forks that you allow`.
    pub name: String,
    /// A habit that would prevent it.
    pub advice: &'static str,
    /// How often it happened.
    pub count: usize,
    /// The winning chances that were lost to it, as game points.
    pub points_lost: f64,
    /// The costliest cases.
    pub positions: Vec<Example>,
}

#[derive(Default)]
struct Tally {
    count: usize,
    chances_lost: f64,
    picks: Vec<Pick>,
}

#[derive(Default)]
pub(super) struct Errors(BTreeMap<(Theme, Fault), Tally>);

impl Errors {
    pub fn add(&mut self, game: usize, summary: &Summary) {
        for &Error(ply, theme, fault, cost) in &summary.errors {
            let tally = self.0.entry((theme, fault)).or_default();
            tally.count += 1;
            tally.chances_lost += f64::from(cost);
            Pick { game, ply, cost: cost.round() as u32 }.offer_to(&mut tally.picks);
        }
    }

    pub fn counts(&self) -> Vec<MotifCount> {
        let count = |theme, fault| self.0.get(&(theme, fault)).map_or(0, |tally| tally.count);
        let mut themes: Vec<_> = self.0.keys().map(|&(theme, _)| theme).collect();
        themes.dedup();
        let row = |theme: Theme| {
            let (allowed, missed) = (count(theme, Fault::Allowed), count(theme, Fault::Missed));
            MotifCount { theme, name: theme.name(), allowed, missed }
        };
        let mut counts: Vec<_> = themes.into_iter().map(row).collect();
        counts.sort_by_key(|it| Reverse(it.allowed + it.missed));
        counts
    }

    /// The costliest kinds.
    pub fn topics<E>(
        self,
        mut examples: impl FnMut(&[Pick]) -> Result<Vec<Example>, E>,
    ) -> Result<Vec<Topic>, E> {
        let mut kinds: Vec<_> = self.0.into_iter().collect();
        kinds.sort_by(|(_, a), (_, b)| b.chances_lost.total_cmp(&a.chances_lost));
        // What has no name of its own is hard to train.
        kinds.sort_by_key(|&((theme, _), _)| theme == Theme::Combination);
        let topic = |((theme, fault), tally): ((Theme, Fault), Tally)| {
            let (name, advice) = (theme.heading(fault), theme.advice(fault));
            let (count, points_lost) = (tally.count, (tally.chances_lost / 10.0).round() / 10.0);
            Ok(Topic { theme, fault, name, advice, count, points_lost, positions: examples(&tally.picks)? })
        };
        kinds.into_iter().take(TOPICS).map(topic).collect()
    }
}
