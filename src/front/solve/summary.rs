//! What one engine's attempts on one suite add up to.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::attempt::Attempt;
use super::rating::Scale;
use super::settings::{EngineInfo, Limit, Settings};
use super::suite::SuiteInfo;

/// `docs/solve.md` explains the fields, which are promised to stay.
#[derive(Serialize)]
pub struct Summary<'a> {
    pub suite: &'a str,
    pub engine: &'a str,
    pub options: BTreeMap<&'a str, &'a str>,
    pub limit: Limit,
    pub positions: usize,
    pub solved: usize,
    pub unjudged: usize,
    pub missing: usize,
    pub skipped: usize,
    pub errors: usize,
    pub time: f64,
    pub depth: f64,
    pub seldepth: f64,
    pub nodes: u64,
    pub nps: u64,
    pub hashfull: f64,
    pub points: Option<u64>,
    pub max_points: Option<u64>,
    pub themes: Vec<ThemePoints<'a>>,
    pub rating: Option<i32>,
    pub rating_scale: Option<Scale>,
    pub rating_is_estimate: bool,
}

#[derive(Serialize)]
pub struct ThemePoints<'a> {
    pub name: &'a str,
    pub points: u64,
    pub max_points: u64,
}

impl<'a> Summary<'a> {
    pub fn new(
        settings: &Settings,
        suite: &'a SuiteInfo,
        engine: &'a EngineInfo,
        attempts: &[&'a Attempt],
        may_estimate: bool,
    ) -> Self {
        let count = |test: fn(&Attempt) -> bool| attempts.iter().filter(|attempt| test(attempt)).count();
        let sum = |value: fn(&Attempt) -> f64| attempts.iter().fold(0.0, |sum, attempt| sum + value(attempt));
        // A search that has found a mate races to any depth, which would swamp the others.
        let unmated: Vec<_> = attempts.iter().copied().filter(|attempt| attempt.mate.is_none()).collect();
        let telling = if unmated.is_empty() { attempts } else { &unmated };
        let mean_depth = |depth: fn(&Attempt) -> u32| {
            telling.iter().fold(0.0, |sum, it| sum + f64::from(depth(it))) / telling.len().max(1) as f64
        };
        let nodes = attempts.iter().map(|attempt| attempt.nodes).fold(0, u64::saturating_add);
        let themes = themes(attempts);
        let rating = rating(settings, suite, attempts).filter(|rating| may_estimate || !rating.is_estimate);
        Self {
            suite: &suite.name,
            engine: &engine.name,
            options: engine.options.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect(),
            limit: settings.limit,
            positions: attempts.len(),
            solved: count(|attempt| attempt.solved == Some(true)),
            unjudged: count(|attempt| attempt.solved.is_none()),
            missing: suite.positions.saturating_sub(attempts.len()),
            skipped: suite.skipped,
            errors: count(|attempt| attempt.error.is_some()),
            time: sum(|attempt| if attempt.solved.is_some() { attempt.time } else { 0.0 }),
            depth: mean_depth(|attempt| attempt.depth),
            seldepth: mean_depth(|attempt| attempt.seldepth),
            nodes,
            nps: (nodes as f64 / sum(|attempt| attempt.elapsed).max(1e-6)) as u64,
            hashfull: sum(|attempt| attempt.hashfull.into()) / attempts.len().max(1) as f64,
            points: themes.iter().map(|theme| theme.points).reduce(u64::saturating_add),
            max_points: themes.iter().map(|theme| theme.max_points).reduce(u64::saturating_add),
            themes,
            rating: rating.map(|rating| rating.value),
            rating_scale: rating.map(|rating| rating.scale),
            rating_is_estimate: rating.is_some_and(|rating| rating.is_estimate),
        }
    }
}

/// A theme is an id without its running number: `Undermine.001` belongs to `Undermine`.
fn themes<'a>(attempts: &[&'a Attempt]) -> Vec<ThemePoints<'a>> {
    let (mut themes, mut indices) = (Vec::new(), HashMap::new());
    for attempt in attempts {
        let Some((points, max_points)) = attempt.points.zip(attempt.max_points) else { continue };
        let name = attempt.id.trim_end_matches(char::is_numeric).trim_end_matches(['.', ':', ' ', '-', '_']);
        let index = *indices.entry(name).or_insert_with(|| {
            themes.push(ThemePoints { name, points: 0, max_points: 0 });
            themes.len() - 1
        });
        themes[index].points += u64::from(points);
        themes[index].max_points += u64::from(max_points);
    }
    themes
}

#[derive(Clone, Copy)]
struct Rating {
    value: i32,
    scale: Scale,
    /// The searches were shorter than the suite demands.
    is_estimate: bool,
}

fn rating(settings: &Settings, suite: &SuiteInfo, attempts: &[&Attempt]) -> Option<Rating> {
    let Limit::Seconds(seconds) = settings.limit else { return None };
    let names = [&suite.name, &attempts.first()?.id];
    let scale = names.into_iter().find_map(|name| Scale::recognise(name, suite.positions))?;
    let times: Vec<_> =
        attempts.iter().map(|attempt| (attempt.solved == Some(true)).then_some(attempt.time)).collect();
    let is_estimate = seconds < scale.official_seconds() || settings.stop_early.is_some();
    let is_defined = times.len() == suite.positions && seconds <= scale.official_seconds();
    is_defined.then(|| Rating { value: scale.rate(&times), scale, is_estimate })
}
