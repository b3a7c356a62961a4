//! `bratec review`, run as a user runs it.

mod annotations;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod oracles;

use assert_cmd::Command;
use bratec::internals::notation::pgn::{self, PgnGame};

const GAMES: &str = include_str!("games.pgn");

/// A quick review that repeats exactly.
fn review() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    command.args(["review", "--nodes", "2000"]);
    command
}

fn reviewed_text(games: &str, jobs: &str) -> String {
    let run = review().args(["-", "--jobs", jobs]).write_stdin(games).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn parsed(games: &str) -> Vec<PgnGame> {
    pgn::read(games.as_bytes()).map(Result::unwrap).collect()
}
