//! A player's errors by their kind, and which to work on first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::Played;
use super::example::Example;
use crate::coach::theme::{Fault, Theme};

const TOPICS: usize = 3;

#[derive(Serialize)]
pub struct MotifCount {
    pub theme: Theme,
    pub name: &'static str,
    pub allowed: usize,
    pub missed: usize,
}

#[derive(Serialize)]
pub struct Topic {
    pub theme: Theme,
    pub fault: Fault,
    /// As in `Forks that you allow`.
    pub name: String,
    pub advice: &'static str,
    pub count: usize,
    /// The winning chances that were lost to it, as game points.
    pub points_lost: f64,
    pub positions: Vec<Example>,
}

#[derive(Default)]
pub(super) struct Errors(BTreeMap<(Theme, Fault), Topic>);

impl Errors {
    pub fn add(&mut self, played: Played) {
        for (ply, verdict) in played.review.moves_of(played.side) {
            for (theme, fault) in verdict.themes() {
                let topic = self.0.entry((theme, fault)).or_insert_with(|| Topic::new(theme, fault));
                topic.count += 1;
                topic.points_lost += verdict.loss.unwrap_or_default().chances / 100.0;
                Example::offer(&mut topic.positions, played, ply);
            }
        }
    }

    pub fn counts(&self) -> Vec<MotifCount> {
        let count = |theme, fault| self.0.get(&(theme, fault)).map_or(0, |topic| topic.count);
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
    pub fn topics(self) -> Vec<Topic> {
        let mut topics: Vec<_> = self.0.into_values().collect();
        topics.sort_by(|a, b| b.points_lost.total_cmp(&a.points_lost));
        // What has no name of its own is hard to train.
        topics.sort_by_key(|topic| topic.theme == Theme::Combination);
        let rounded =
            |topic: Topic| Topic { points_lost: (topic.points_lost * 10.0).round() / 10.0, ..topic };
        topics.into_iter().take(TOPICS).map(rounded).collect()
    }
}

impl Topic {
    fn new(theme: Theme, fault: Fault) -> Self {
        let (name, advice) = (theme.heading(fault), theme.advice(fault));
        Self { theme, fault, name, advice, count: 0, points_lost: 0.0, positions: Vec::new() }
    }
}
