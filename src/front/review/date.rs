//! When games were played, for `--since` and `--last`.

use std::str::FromStr;

use crate::coach::tags;
use crate::notation::pgn::PgnGame;

/// A year, with its month and day as far as they are known.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(Vec<u32>);

/// A game without a date is older than all that have one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    date: Option<Date>,
    time: Vec<u32>,
}

impl Date {
    pub fn of(game: &PgnGame) -> Option<Self> {
        tags::date(game)?.parse().ok()
    }

    /// A month or a year reaches each of its days.
    pub fn reaches(&self, first: &Self) -> bool {
        self.0.iter().ge(first.0.iter().take(self.0.len()))
    }
}

impl FromStr for Date {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut ranges = [1_000..=9_999, 1..=12, 1..=31].into_iter();
        let part =
            |part: &str| part.parse().ok().filter(|it| ranges.next().is_some_and(|all| all.contains(it)));
        let parts = text.trim().split(['-', '.', '/']).map(part).collect::<Option<_>>();
        parts.map(Self).ok_or("expected a date such as 2024-09-10, 2024-09 or 2024")
    }
}

impl Moment {
    pub fn of(game: &PgnGame) -> Self {
        // A time in UTC goes with the day in UTC.
        let in_utc = game.tags.known("UTCDate").and_then(|date| date.parse().ok());
        let time = ["UTCTime", "StartTime", "Time", "EndTime"].iter().find_map(|name| game.tags.known(name));
        let parts = time.unwrap_or_default().split([':', ' ']).map_while(|part| part.parse().ok());
        Self { date: in_utc.or_else(|| Date::of(game)), time: parts.collect() }
    }
}

/// The indices of the latest few, in order.
pub fn latest(moments: &[Moment], count: usize) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..moments.len());
    // Where the tags do not tell, the file's order does. Some sites put the newest game first.
    let mut dated = moments.iter().filter(|moment| moment.date.is_some());
    if dated.next().zip(dated.next_back()).is_some_and(|(first, last)| first > last) {
        indices.reverse();
    }
    indices.sort_by_key(|&index| &moments[index]);
    indices.drain(..moments.len().saturating_sub(count));
    indices.sort_unstable();
    indices
}
