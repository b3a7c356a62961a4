//! The review as one HTML file: the markup, style, script and pieces beside this file, and the games
//! as JSON.

mod data;

use data::GameData;

use super::analyst::Effort;
use super::verdict::Verdict;
use crate::engine::Engine;
use crate::notation::pgn::PgnGame;

#[derive(Default)]
pub struct Page {
    /// Each as JSON.
    games: Vec<String>,
}

impl Page {
    pub fn add(&mut self, game: &PgnGame, verdicts: &[Verdict]) {
        let json = serde_json::to_string(&GameData::new(game, verdicts)).expect("plain data has a JSON form");
        // Without this sign, no text can end the element that holds it.
        self.games.push(json.replace('<', r"\u003c"));
    }

    pub fn to_html(&self, effort: Effort) -> String {
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            pieces = include_str!("pieces.svg"),
            script = concat!(include_str!("board.js"), include_str!("graph.js"), include_str!("page.js")),
            engine = Engine::NAME,
            effort = effort,
            games = self.games.join(",\n"),
        )
    }
}
