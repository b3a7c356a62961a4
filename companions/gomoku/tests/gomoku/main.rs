//! Tests from outside the modules, in one binary so that they link once.

mod board;
mod exhaustive;
mod play;
mod proofs;
mod protocol;
mod solve;

use assert_cmd::Command;
use bratec_gomoku::rules::{Colour, Position, Rule, Size};

const RULES: [Rule; 2] = [Rule::Freestyle, Rule::ExactlyFive];

fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-bratec"));
    command.timeout(std::time::Duration::from_secs(120));
    command
}

/// What the program prints, given that it exits with success.
fn output(arguments: &[&str], input: impl Into<Vec<u8>>) -> String {
    let run = program().args(arguments).write_stdin(input).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn position(black: &str, white: &str) -> Position {
    let mut position = Position::new(Size::STANDARD, Rule::Freestyle);
    position.place_all(Colour::Black, black).unwrap();
    position.place_all(Colour::White, white).unwrap();
    position
}

/// Up to `stones` stones of random colours, with no five made or about to be.
fn scatter(random: &mut fastrand::Rng, side: u8, rule: Rule, stones: usize) -> Position {
    let mut position = Position::new(Size::new(side).unwrap(), rule);
    let mut points: Vec<_> = position.vacant_points().collect();
    random.shuffle(&mut points);
    for point in points {
        let first = Colour::BOTH[random.usize(..2)];
        for colour in [first, !first] {
            if position.stones().len() < stones && position.place(colour, point).is_ok() {
                if position.vacant_points().all(|point| position.row_through(colour, point).is_none()) {
                    break;
                }
                position.undo();
            }
        }
    }
    position
}
