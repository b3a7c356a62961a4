//! `bratec review`, run as a user runs it.

mod annotations;
#[path = "../common/mod.rs"]
mod common;
mod explain;
mod files;
mod journal;
mod oracles;
mod report;

use assert_cmd::Command;
use bratec::internals::notation::pgn::{self, PgnGame};

const GAMES: &str = include_str!("games.pgn");
const SEASON: &str = include_str!("season.pgn");

/// A quick review that repeats exactly.
fn review() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    command.args(["review", "--nodes", "2000", "--option", "Hash=1"]);
    command
}

fn stdout_of(command: &mut Command, games: &str) -> String {
    String::from_utf8(command.write_stdin(games).assert().success().get_output().stdout.clone()).unwrap()
}

fn reviewed_text(games: &str, jobs: &str) -> String {
    stdout_of(review().args(["-", "--jobs", jobs]), games)
}

fn parsed(games: &str) -> Vec<PgnGame> {
    pgn::read(games.as_bytes()).map(Result::unwrap).collect()
}
