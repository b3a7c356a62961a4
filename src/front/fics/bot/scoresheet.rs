//! What a saved game holds besides its moves.

use super::clocks::ServerClocks;
use crate::chess::Color;
use crate::front::fics::protocol::GameStart;
use crate::notation::pgn::{GameResult, PgnGame, Tags, TimeControl};

pub fn write_heading(
    tags: &mut Tags,
    site: &str,
    game: &GameStart,
    ratings: [Option<u32>; 2],
    clocks: &ServerClocks,
) {
    tags.set("Event", format!("{} {} game", if game.is_rated { "Rated" } else { "Unrated" }, game.kind));
    tags.set("Site", site);
    tags.set("Round", "-");
    for color in Color::ALL {
        tags.set(&color.to_string(), &game.pairing.names[color]);
        if let Some(rating) = ratings[color] {
            tags.set(&format!("{color}Elo"), rating);
        }
    }
    let control = TimeControl::new(clocks.board().base, clocks.board().increment).to_string();
    tags.set("TimeControl", if clocks.is_timed() { &control } else { "-" });
}

/// The reason, in the server's words, ends the last comment.
pub fn write_ending(pgn: &mut PgnGame, reason: &str, result: GameResult) {
    let termination = match result {
        GameResult::Unknown => "unterminated",
        _ if reason.contains(" on time") || reason.contains(" out of time") => "time forfeit",
        _ if reason.contains(" by disconnection") => "abandoned",
        _ => "normal",
    };
    pgn.tags.set("Termination", termination);
    pgn.result = result;
    match pgn.main_line.plies.last_mut() {
        Some(ply) => ply.add_comment(reason),
        None => pgn.main_line.add_comment(reason),
    }
}
