//! The chess clock. Its readings live in the game's `[%clk]` comments, so they are saved and taken back with
//! the moves.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::chess::Color;
use crate::coach::tags;
use crate::notation::pgn::PgnGame;

const MAX_SECONDS: f64 = 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    fn from_seconds(base: f64, increment: f64) -> Option<Self> {
        let is_sane = (0.1..=MAX_SECONDS).contains(&base) && (0.0..=MAX_SECONDS).contains(&increment);
        is_sane.then(|| Self {
            base: Duration::from_secs_f64(base),
            increment: Duration::from_secs_f64(increment),
        })
    }

    pub fn of(game: &PgnGame) -> Option<Self> {
        tags::time_control(game).and_then(|it| Self::from_seconds(it.base, it.increment))
    }

    /// The time that a side had left after its last move.
    pub fn remaining(self, game: &PgnGame, side: Color) -> Duration {
        let last = game.walk().filter(|(position, _)| position.side_to_move() == side).last();
        let seconds = last.and_then(|(_, ply)| tags::clock(ply)).filter(|it| (0.0..1e9).contains(it));
        seconds.map_or(self.base, Duration::from_secs_f64)
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (minutes, seconds) = text.split_once(['+', '|']).unwrap_or((text, "0"));
        let numbers = minutes.trim().parse::<f64>().ok().zip(seconds.trim().parse().ok());
        numbers
            .and_then(|(minutes, seconds)| Self::from_seconds(60.0 * minutes, seconds))
            .ok_or("expected minutes and an increment in seconds, such as 5+3 or 10, and a day at most")
    }
}

impl fmt::Display for TimeControl {
    /// As the `TimeControl` tag has it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.base.as_secs_f32(), self.increment.as_secs_f32())
    }
}

/// `4:59`, and with tenths in the last ten seconds.
pub fn reading(time: Duration) -> String {
    match time.as_secs() {
        ..10 => format!("0:0{}.{}", time.as_secs(), time.subsec_millis() / 100),
        seconds => format!("{}:{:02}", seconds / 60, seconds % 60),
    }
}

pub fn comment(time: Duration) -> String {
    let (seconds, tenths) = (time.as_secs(), time.subsec_millis() / 100);
    format!("[%clk {}:{:02}:{:02}.{tenths}]", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
