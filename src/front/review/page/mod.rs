//! The review as one HTML file: the markup, style, script and pieces beside this file, and the games as
//! JSON. Each game is an element of its own, which the script parses only when that game is shown.

mod data;

use std::io::{self, Write};

use data::{GameData, Heading};
use serde::Serialize;

use crate::chess::Color;
use crate::coach::report::Report;
use crate::coach::{Effort, Review};
use crate::engine::Engine;

const STYLE: &str = concat!(include_str!("page.css"), include_str!("game.css"), include_str!("report.css"));

/// The files share one scope.
const SCRIPT: &str = concat!(
    include_str!("script/data.js"),
    include_str!("script/dom.js"),
    include_str!("script/position.js"),
    include_str!("script/address.js"),
    include_str!("script/board.js"),
    include_str!("script/graph.js"),
    include_str!("script/gestures.js"),
    include_str!("script/notes.js"),
    include_str!("script/detail.js"),
    include_str!("script/game.js"),
    include_str!("script/exercise.js"),
    include_str!("script/charts.js"),
    include_str!("script/report.js"),
    include_str!("script/main.js"),
);

pub fn begin(page: &mut impl Write, effort: Effort) -> io::Result<()> {
    let (pieces, engine) = (include_str!("pieces.svg"), Engine::NAME);
    write!(page, include_str!("page.html"), style = STYLE, pieces = pieces, engine = engine, effort = effort)
}

/// `side` is the player's, if the review is of one.
pub fn add_game(
    page: &mut impl Write,
    number: usize,
    review: &Review,
    side: Option<Color>,
) -> io::Result<()> {
    embed(page, "heading", &Heading::new(number, review, side))?;
    embed(page, "game", &GameData::new(review, side))
}

pub fn end(page: &mut impl Write, report: Option<&Report>) -> io::Result<()> {
    embed(page, "report", &report)?;
    write!(page, "<script type=\"module\">\n{SCRIPT}</script>\n</body>\n</html>\n")
}

fn embed(page: &mut impl Write, kind: &str, data: &impl Serialize) -> io::Result<()> {
    // Without this sign, no text can end the element that holds it.
    let json = serde_json::to_string(data)?.replace('<', r"\u003c");
    writeln!(page, r#"<script data-kind="{kind}" type="application/json">{json}</script>"#)
}
