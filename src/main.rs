//! Parses the command line, and hands over to a front end.

use std::process::ExitCode;

use bratec::internals::front::{bench, book, fics, mate, perft, play, review, solve, tables, uci};
use clap::{Parser, Subcommand};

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
    /// Make, show and merge opening books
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
    /// Play a game in the terminal, against an opponent of any strength
    Play(play::Arguments),
    /// Look a position up in the endgame tables, or check their files
    Tables(tables::Arguments),
}

fn main() -> ExitCode {
    let outcome = match CommandLine::parse().command {
        None => uci::run(),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Book(command)) => book::run(&command),
        Some(Command::Review(arguments)) => review::run(&arguments),
        Some(Command::Solve(arguments)) => solve::run(&arguments),
        Some(Command::Mate(arguments)) => mate::run(&arguments),
        Some(Command::Fics(arguments)) => fics::run(&arguments),
        Some(Command::Perft(arguments)) => perft::run(&arguments),
        Some(Command::Play(arguments)) => play::run(&arguments),
        Some(Command::Tables(arguments)) => tables::run(&arguments),
    };
    bratec::internals::front::exit_code(outcome)
}
