//! What a game's tags and comments say about its players and their clocks.

use crate::chess::Color;
use crate::notation::pgn::{PgnGame, Ply};

/// In seconds.
#[derive(Clone, Copy)]
pub struct TimeControl {
    pub base: f64,
    pub increment: f64,
}

/// A tag's value, unless it is a placeholder such as `????.??.??`.
pub fn known<'a>(game: &'a PgnGame, name: &str) -> Option<&'a str> {
    game.tags.get(name).filter(|value| !value.chars().all(|symbol| "?.-* ".contains(symbol)))
}

/// The name in the tags, or else the colour.
pub fn player(game: &PgnGame, side: Color) -> String {
    let color = side.to_string();
    known(game, &color).map_or(color, String::from)
}

pub fn rating(game: &PgnGame, side: Color) -> Option<u32> {
    known(game, &format!("{side}Elo"))?.trim().parse().ok().filter(|rating| (100..4_000).contains(rating))
}

/// As much of it as is known: `2024.09.10`, `2024.09` or `2024`.
pub fn date(game: &PgnGame) -> Option<&str> {
    known(game, "Date").or_else(|| known(game, "UTCDate")).map(|date| date.trim_end_matches(".??"))
}

/// The first period of `180+2`, `600` or `40/5400+30:1800+30`.
pub fn time_control(game: &PgnGame) -> Option<TimeControl> {
    let period = known(game, "TimeControl")?.split(':').next()?.rsplit('/').next()?;
    let (base, increment) = period.split_once('+').unwrap_or((period, "0"));
    Some(TimeControl { base: base.trim().parse().ok()?, increment: increment.trim().parse().ok()? })
}

/// The seconds that are left after a move, from `[%clk 0:02:59.5]`.
pub fn clock(ply: &Ply) -> Option<f64> {
    let (time, _) =
        ply.comments.iter().find_map(|comment| comment.split_once("[%clk ")?.1.split_once(']'))?;
    time.split(':').try_fold(0.0, |seconds, part| Some(60.0 * seconds + part.trim().parse::<f64>().ok()?))
}
