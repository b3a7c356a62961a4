//! The chess clock. Its readings live in the game's `[%clk]` comments, so they are saved and taken back with
//! the moves.

use std::time::Duration;

use crate::chess::Color;
use crate::notation::pgn::{PgnGame, TimeControl};

const MAX_SECONDS: f64 = 86_400.0;

/// Minutes and seconds, as players say it: `5+3`.
pub fn parse_control(text: &str) -> Result<TimeControl, &'static str> {
    let (minutes, seconds) = text.split_once(['+', '|']).unwrap_or((text, "0"));
    let numbers = minutes.trim().parse::<f64>().ok().zip(seconds.trim().parse().ok());
    numbers
        .map(|(minutes, increment)| (60.0 * minutes, increment))
        .filter(|(base, increment)| {
            (0.1..=MAX_SECONDS).contains(base) && (0.0..=MAX_SECONDS).contains(increment)
        })
        .map(|(base, increment)| {
            TimeControl::new(Duration::from_secs_f64(base), Duration::from_secs_f64(increment))
        })
        .ok_or("expected minutes and an increment in seconds, such as 5+3 or 10, and a day at most")
}

/// The time that a side had left after its last move.
pub fn remaining(control: TimeControl, game: &PgnGame, side: Color) -> Duration {
    let last = game.walk().filter(|(position, _)| position.side_to_move() == side).last();
    last.and_then(|(_, ply)| ply.clock()).unwrap_or(control.base)
}

/// `4:59`, and with tenths in the last ten seconds.
pub fn reading(time: Duration) -> String {
    match time.as_secs() {
        ..10 => format!("0:0{}.{}", time.as_secs(), time.subsec_millis() / 100),
        seconds => format!("{}:{:02}", seconds / 60, seconds % 60),
    }
}
