//! The page as one file with its games in it. Each game is an element of its own, which the script parses
//! only when that game is shown.

use std::io::{self, Write};

use serde::Serialize;

use super::exercise::Refutations;
use super::game::GameView;
use super::{OFFLINE, embed, write_frame, write_scripts};
use crate::book;
use crate::chess::Color;
use crate::coach::report::{Heading, Listing, Report, Summary};
use crate::coach::{Effort, Review};
use crate::engine::Engine;

/// What the page must know of every game from the start.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Contents {
    listing: Listing,
    /// The rows of the report that count the game, each with the ply to open it at.
    rows: Vec<(String, usize)>,
    /// The plies that make puzzles, from 1, each with the key of its position.
    puzzles: Vec<(usize, String)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Closing<'a> {
    report: Option<&'a Report>,
    credit: String,
    /// Says so if games are missing.
    shortfall: Option<String>,
}

pub fn begin(page: &mut impl Write) -> io::Result<()> {
    write_frame(page, OFFLINE)
}

/// `side` is the player's, if the review is of one.
pub fn add_game(page: &mut impl Write, id: usize, review: &Review, side: Option<Color>) -> io::Result<()> {
    let (heading, accuracy) =
        (Heading::new(&review.game, side), side.and_then(|it| review.accuracy(it)?.percent()));
    let puzzles = review.puzzles(side).into_iter();
    let contents = Contents {
        listing: Listing { id, heading, is_reviewed: true, accuracy, ply: 0 },
        rows: side.map_or(Vec::new(), |side| Summary::new(review, side).rows()),
        puzzles: puzzles.map(|it| (it.ply + 1, format!("{:x}", book::key(&it.verdict.position)))).collect(),
    };
    embed_data(page, "contents", &contents)?;
    embed_data(page, "game", &GameView::new(&review.game, Some(review), side, Refutations::Prepared))
}

pub fn end(
    page: &mut impl Write,
    report: Option<&Report>,
    effort: Effort,
    shortfall: Option<String>,
) -> io::Result<()> {
    let credit = format!("Reviewed by {} at {effort}.", Engine::NAME);
    embed_data(page, "closing", &Closing { report, credit, shortfall })?;
    write_scripts(page, OFFLINE)
}

fn embed_data(page: &mut impl Write, kind: &str, data: &impl Serialize) -> io::Result<()> {
    embed(page, &format!(r#"data-kind="{kind}" type="application/json""#), data)
}
