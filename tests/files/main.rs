//! Users' files: how they are read, and what it takes to replace one.

#[path = "../common/mod.rs"]
mod common;
mod encodings;
mod epd;
mod faults;
mod messages;
mod outputs;
mod pgn;

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

const GAME: &str = "[Event \"a\"]\n\n1. e4 e5 1-0\n";
const SUITE: &str = "7k/8/6K1/8/8/8/8/R7 w - - am Ra8\n";

/// A folder to run commands in, with `games.pgn` and `suite.epd`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("games.pgn", GAME);
        folder.write("suite.epd", SUITE);
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Standard output and error of a command, whose words are parted by blanks.
    fn run(&self, command: &str, input: &str, status: i32) -> [String; 2] {
        let mut bratec = cargo_bin_cmd!("bratec");
        let run = bratec.current_dir(&self.0).args(command.split_terminator(' ')).write_stdin(input).assert();
        let output = run.code(status).get_output().clone();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    }
}
