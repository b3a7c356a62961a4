//! `bratec study`: its commands, its server as the page asks it, and the page in browsers.

mod board;
mod browsers;
mod client;
mod commands;
mod games;
mod merging;
mod openings;
mod play;
mod safety;
mod sites;
mod train;

use client::Study;
use serde_json::{Value, json};
use tempfile::TempDir;

const GAMES: &str = include_str!("../review/games.pgn");
const SEASON: &str = include_str!("../review/season.pgn");
const REPERTOIRE: &str = include_str!("repertoire.pgn");

fn empty() -> (Study, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Study::quick(folder.path()), folder)
}

/// With the pupil's four games, reviewed. They have the numbers 1 to 4, in the order of the file.
fn with_season() -> (Study, TempDir) {
    let (study, folder) = empty();
    study.send("add_games?player=paula%20pupil", SEASON).unwrap();
    study.await_reviews();
    (study, folder)
}

/// One field of each item.
fn column(items: &Value, pointer: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap().clone()).collect()
}

fn ids(study: &Study, filter: Value) -> Value {
    column(&json!(study.games(filter)), "/id")
}

/// A day that began so many days from now, an hour ago.
fn day(days: u64) -> Value {
    json!({ "midnight": std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() - 3600 + days * 86_400 })
}
