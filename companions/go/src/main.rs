//! Bratec Go: a Monte Carlo engine that speaks GTP, a scorer for SGF files, and a referee for matches.
//!
//! Modules build on each other in this order: `rules`, `tactics`, `playout`, `search` and `scoring`,
//! `player`, `sgf`, and then the commands: `report`, `gtp`, `referee` and `bench`.

mod bench;
mod gtp;
mod player;
mod playout;
mod referee;
mod report;
mod rules;
mod scoring;
mod search;
mod sgf;
mod tactics;

use std::io::{self, BufReader};
use std::process::ExitCode;

use bratec_io::encoding::EncodingFlag;
use bratec_io::{storage, terminal};
use clap::Parser;

/// A Go engine, scorer and referee. Without a command it speaks GTP 2 on standard input and output.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: player::Settings,
    /// chinese, japanese, korean, aga, nz, ing or tromp-taylor; a controller may change them [default: chinese]
    #[arg(long)]
    rules: Option<rules::Rules>,
    #[command(flatten)]
    flag: EncodingFlag,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Count the finished games in SGF files
    Score(report::Arguments),
    /// Play two GTP programs against each other
    Match(referee::Arguments),
    /// Measure playouts a second on one thread
    Bench(bench::Arguments),
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error(transparent)]
    Match(referee::Error),
}

impl From<referee::Error> for Error {
    fn from(error: referee::Error) -> Self {
        match error {
            referee::Error::Output(cause) => Self::Output(cause),
            other => Self::Match(other),
        }
    }
}

fn main() -> ExitCode {
    storage::survive_size_limits();
    run(terminal::parse_arguments(terminal::arguments())).unwrap_or_else(|error| {
        if !matches!(&error, Error::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe) {
            terminal::warn(format_args!("bratec-go: {error}"));
        }
        ExitCode::FAILURE
    })
}

fn run(cli: Cli) -> Result<ExitCode, Error> {
    let mut output = io::stdout();
    match cli.command {
        None => gtp::serve(cli.settings, cli.rules, cli.flag.encoding, BufReader::new(io::stdin()), output)?,
        Some(Command::Score(arguments)) => {
            if !report::run(&arguments, &mut output)? {
                return Ok(ExitCode::FAILURE);
            }
        }
        Some(Command::Match(arguments)) => referee::run(arguments, &mut output)?,
        Some(Command::Bench(arguments)) => bench::run(&arguments, &mut output)?,
    }
    Ok(ExitCode::SUCCESS)
}
