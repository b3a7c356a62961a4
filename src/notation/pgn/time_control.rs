//! Times as the `TimeControl` tag and the clock commands spell them.

use std::fmt;
use std::time::Duration;

/// No game lasts three years, and sums of such times cannot overflow.
const MAX_SECONDS: f64 = 1e8;

/// One period of a time control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimeControl {
    /// The time that the period adds to each clock.
    pub base: Duration,
    /// The time that each move adds.
    pub increment: Duration,
    /// The moves that are to be made in the period, unless it lasts to the end of the game.
    pub moves: Option<u32>,
}

impl TimeControl {
    /// A time for the whole game.
    pub const fn new(base: Duration, increment: Duration) -> Self {
        Self { base, increment, moves: None }
    }

    /// Whether the players have days, as in correspondence chess, and no clock that runs down.
    pub fn is_daily(self) -> bool {
        const HOUR: Duration = Duration::from_secs(3600);
        self.base >= if self.moves == Some(1) { HOUR } else { 24 * HOUR }
    }

    /// The periods of `180+2`, `40/5400+30:1800+30` or `90 min + 30 sec`. A base without a unit counts
    /// `unit` seconds.
    pub(super) fn periods(text: &str, unit: f64) -> Vec<Self> {
        text.split(':').map_while(|period| Self::period(period, unit)).collect()
    }

    fn period(text: &str, unit: f64) -> Option<Self> {
        let (moves, times) = text.split_once('/').unwrap_or(("", text));
        // `G/90` and `SD/30` are American for a game, or the rest of one, in so many minutes.
        let (moves, unit) = match moves.trim() {
            "" => (None, unit),
            "G" | "SD" => (None, 60.0),
            moves => (Some(moves.parse().ok().filter(|&moves| moves > 0)?), unit),
        };
        let (base, increment) = times.split_once(['+', '|']).unwrap_or((times, "0"));
        Some(Self { base: with_unit(base, unit)?, increment: with_unit(increment, 1.0)?, moves })
    }
}

impl fmt::Display for TimeControl {
    /// As the `TimeControl` tag has it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}+{}", self.base.as_secs_f32(), self.increment.as_secs_f32())
    }
}

/// `90`, `90 min` or `90'`.
fn with_unit(text: &str, default: f64) -> Option<Duration> {
    let text = text.trim();
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let unit = match unit.trim_start().to_lowercase().chars().next() {
        None => default,
        Some('d') => 86_400.0,
        Some('h') => 3600.0,
        _ if unit.contains("''") => 1.0,
        Some('m' | '\'') => 60.0,
        Some('s' | '"') => 1.0,
        Some(_) => return None,
    };
    duration(number.parse::<f64>().ok()? * unit)
}

fn duration(seconds: f64) -> Option<Duration> {
    (0.0..MAX_SECONDS).contains(&seconds).then(|| Duration::from_millis((1e3 * seconds).round() as u64))
}

/// The value of `[%clk]` or `[%emt]`.
#[derive(Clone, Copy)]
pub(super) struct ClockTime {
    pub time: Duration,
    /// `1:25` is read as minutes and seconds, but may mean hours and minutes.
    pub has_two_fields: bool,
}

impl ClockTime {
    pub fn parse(text: &str) -> Option<Self> {
        let field = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
        let seconds = text.split(':').try_fold(0.0, |seconds, it| Some(60.0 * seconds + field(it)?.abs()))?;
        // Some servers let a clock run below zero.
        let time = duration(if text.starts_with('-') { 0.0 } else { seconds })?;
        Some(Self { time, has_two_fields: text.split(':').count() == 2 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_read_with_and_without_units() {
        for (text, periods) in [
            ("180+2", "180+2"),
            ("600", "600+0"),
            ("10+0.05", "10+0.05"),
            ("40/7200:20/3600:900+30", "40/7200+0 20/3600+0 900+30"),
            ("90 min + 30 sec", "5400+30"),
            ("90'+30''", "5400+30"),
            ("15m|10s", "900+10"),
            ("G/60+5", "3600+5"),
            ("3 days", "259200+0"),
            ("-", ""),
            ("0/60", ""),
            ("1e400+NaN", ""),
        ] {
            let read: Vec<_> = TimeControl::periods(text, 1.0).iter().map(ToString::to_string).collect();
            assert_eq!(read.join(" "), periods, "{text}");
        }
    }
}
