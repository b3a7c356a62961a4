//! Parses the command line, and hands over to a front end.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::anyhow;
use bratec::internals::front::{
    self, Outcome, bench, book, explain, fics, help, mate, openbench, perft, play, review, solve, tables, uci,
};
use bratec::internals::{storage, terminal};
use clap::{CommandFactory, Parser, Subcommand};

/// A multi-threaded chess engine. Without a command it speaks UCI.
#[derive(Parser)]
#[command(version)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Search a fixed set of positions, and print the nodes and the speed
    Bench(bench::Arguments),
    /// Make, show and merge opening books, and audit a repertoire
    #[command(subcommand)]
    Book(book::Command),
    /// Run engines on EPD test suites
    Solve(solve::Arguments),
    /// Find the shortest forced mate and every key, or prove that there is none
    Mate(mate::Arguments),
    /// Play on a FICS chess server, as a bot
    Fics(fics::Arguments),
    /// Count the legal move sequences of some length, on all cores
    Perft(perft::Arguments),
    /// Mark the errors in games, say why, and write annotated PGN and a web page
    Review(review::Arguments),
    /// Study your games, mistakes and openings on a live board in the browser
    #[cfg(feature = "study")]
    Study(front::study::Arguments),
    /// Say who stands better in a position and why, or why a move in it is good or bad
    Explain(explain::Arguments),
    /// Play a game in the terminal, against an opponent of any strength
    Play(play::Arguments),
    /// Look a position up in the tablebases, or check their files
    Tables(tables::Arguments),
    /// Print random but playable openings, as OpenBench asks for them
    Genfens(openbench::Arguments),
    /// Print the search parameters as input for OpenBench's tuner
    #[cfg(feature = "tune")]
    Spsa,
    /// Write the manual pages into a folder
    Manual { folder: PathBuf },
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    storage::survive_size_limits();
    front::exit_code(match terminal::parse_arguments::<CommandLine>(arguments()).command {
        None => uci::run(),
        Some(command) => run(command),
    })
}

/// OpenBench passes a whole `genfens` command as one argument.
fn arguments() -> Vec<OsString> {
    let split = |(index, argument): (usize, OsString)| match argument.to_str() {
        Some(text) if index == 1 && text.starts_with("genfens ") => {
            text.split_whitespace().map(Into::into).collect()
        }
        _ => vec![argument],
    };
    terminal::arguments().enumerate().flat_map(split).collect()
}

/// Left to its first use, rayon would panic where the system refuses a thread. And the thread that gets the
/// last of the memory for its stack would abort at its first allocation, so there must be room for all.
fn start_batch_threads() -> anyhow::Result<()> {
    const STACK_AND_HEAP_BYTES: usize = 4 << 20;
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
    let threads = asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
    bratec::internals::memory::check_room(threads.saturating_mul(STACK_AND_HEAP_BYTES))?;
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
}

fn run(command: Command) -> Outcome {
    if matches!(command, Command::Book(_) | Command::Perft(_) | Command::Tables(_)) {
        start_batch_threads().map_err(|error| anyhow!("cannot start threads: {error}"))?;
    }
    match command {
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Book(command) => book::run(&command),
        Command::Review(arguments) => review::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Mate(arguments) => mate::run(&arguments),
        Command::Fics(arguments) => fics::run(&arguments),
        Command::Perft(arguments) => perft::run(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        #[cfg(feature = "study")]
        Command::Study(arguments) => front::study::run(&arguments),
        Command::Tables(arguments) => tables::run(&arguments),
        Command::Genfens(arguments) => openbench::generate_openings(&arguments),
        #[cfg(feature = "tune")]
        Command::Spsa => openbench::list_parameters(),
        Command::Manual { folder } => help::write_manual(CommandLine::command(), &folder),
        Command::Completions { shell } => help::print_completions(CommandLine::command(), shell),
    }
}
