//! Kinds of argument that several commands take.

use std::fmt;
use std::num::NonZero;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::coach::Effort;
use crate::search::ELO_RANGE;

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e7).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.001 to 10000000")
}

/// A rating that Bratec can play at.
pub fn parse_elo(text: &str) -> Result<u32, String> {
    let elo = text.parse().ok().filter(|elo| ELO_RANGE.contains(elo));
    elo.ok_or_else(|| format!("expected a rating from {} to {}", ELO_RANGE.start(), ELO_RANGE.end()))
}

/// Splits `NAME=VALUE`.
pub fn parse_option_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}

/// A move without the number that people copy with it.
pub fn unnumbered(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
    rest.map_or(text, |rest| rest.trim_start_matches('.'))
}

/// How the coach searches.
#[derive(clap::Args)]
pub struct CoachFlags {
    /// Seconds of search for each position [default: as much as each verdict needs]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Nodes of search for each position
    #[arg(long, value_name = "N", conflicts_with = "time")]
    nodes: Option<NonZero<u64>>,
    /// An engine option, such as Hash=64
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option_assignment)]
    pub options: Vec<(String, String)>,
}

impl CoachFlags {
    pub fn effort(&self) -> Effort {
        self.nodes.map(|nodes| Effort::Nodes(nodes.get())).or(self.time.map(Effort::Time)).unwrap_or_default()
    }
}

/// One of several equal parts of some work, written `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    number: usize,
    of: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// Deals the items out in turn, so that hard stretches are shared.
    pub fn select<T>(self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        items.skip(self.number - 1).step_by(self.of)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.split_once('/').and_then(|(number, of)| Some((number.parse().ok()?, of.parse().ok()?)));
        let shard =
            parts.filter(|(number, of)| (1..=*of).contains(number)).map(|(number, of)| Self { number, of });
        shard.ok_or("expected I/N with I from 1 to N, such as 2/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
