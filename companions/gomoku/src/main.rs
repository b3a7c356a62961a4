//! Parses the command line and hands over.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use bratec_gomoku::front::{play, protocol, solve};
use bratec_gomoku::level::Level;
use bratec_gomoku::rules::{Colour, Position, Rule, Size};
use bratec_io::encoding::EncodingFlag;
use bratec_io::{storage, terminal};
use clap::{Args, Parser, Subcommand};

/// A Gomoku engine that proves its wins. Without a command it speaks the Gomocup (Piskvork) protocol.
#[derive(Parser)]
#[command(name = "pbrain-bratec", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// How well the engine plays
    #[arg(long, value_enum, default_value_t)]
    level: Level,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game in the terminal
    Play {
        /// Take White, and let the engine begin
        #[arg(long)]
        white: bool,
        /// How well the engine plays
        #[arg(long, value_enum, default_value_t)]
        level: Level,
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
        #[command(flatten)]
        flag: EncodingFlag,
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
    storage::survive_size_limits();
    let Arguments { command, level } = terminal::parse_arguments(terminal::arguments());
    let outcome = match command {
        None => protocol::run(level).map(|()| ExitCode::SUCCESS),
        Some(Command::Play { white, level, time, game }) => {
            let human = if white { Colour::White } else { Colour::Black };
            play::run(game.empty_board(), human, level, time).map(|()| ExitCode::SUCCESS)
        }
        Some(Command::Solve { file, flag, time, game }) => {
            solve::run(&file, flag.encoding, &game.empty_board(), time)
        }
    };
    match outcome {
        Ok(status) => status,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            terminal::warn(format_args!("cannot write the output: {error}"));
            ExitCode::FAILURE
        }
    }
}
