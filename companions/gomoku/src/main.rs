//! Parses the command line and hands over.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use bratec_gomoku::front::{play, protocol, solve};
use bratec_gomoku::rules::{Colour, Position, Rule, Size};
use clap::{Args, Parser, Subcommand};

/// A Gomoku engine that proves its wins. Without a command it speaks the Gomocup (Piskvork) protocol.
#[derive(Parser)]
#[command(name = "pbrain-bratec", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game in the terminal
    Play {
        /// Take White, and let the engine begin
        #[arg(long)]
        white: bool,
        /// The engine's time for a move
        #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
        time: Duration,
        #[command(flatten)]
        game: Game,
    },
    /// Prove the wins in a table of positions
    Solve {
        /// A table with the columns id, to_move, black and white
        #[arg(value_name = "FILE.tsv")]
        file: PathBuf,
        /// The time for each position
        #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
        time: Duration,
        #[command(flatten)]
        game: Game,
    },
}

#[derive(Args)]
struct Game {
    /// The side of the board, from 5 to 20
    #[arg(long, default_value = "15")]
    size: Size,
    /// freestyle (five or more win) or exactly-five
    #[arg(long, default_value = "freestyle")]
    rule: Rule,
}

impl Game {
    fn empty_board(&self) -> Position {
        Position::new(self.size, self.rule)
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0, such as 0.5")
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        None => protocol::run().map(|()| ExitCode::SUCCESS),
        Some(Command::Play { white, time, game }) => {
            let human = if white { Colour::White } else { Colour::Black };
            play::run(game.empty_board(), human, time).map(|()| ExitCode::SUCCESS)
        }
        Some(Command::Solve { file, time, game }) => solve::run(&file, &game.empty_board(), time),
    };
    match outcome {
        Ok(status) => status,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot write the output: {error}");
            ExitCode::FAILURE
        }
    }
}
