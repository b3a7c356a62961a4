//! What a game's tags say about it and its players.

use crate::chess::Color;
use crate::notation::pgn::PgnGame;

/// A tag's value, unless it is a placeholder such as `????.??.??`.
pub fn known<'a>(game: &'a PgnGame, name: &str) -> Option<&'a str> {
    game.tags.known(name)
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
