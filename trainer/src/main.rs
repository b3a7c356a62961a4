//! Makes training data for Bratec, and learns from it.

mod data;
mod generate;
mod human;
mod progress;
mod teacher;
mod train;
mod tune;
mod wdl;

use std::process::ExitCode;

use bratec::internals::front::exit_code;
use bratec::internals::{storage, terminal};
use clap::Parser;

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Play games and store their quiet positions with scores and results
    Generate(generate::Arguments),
    /// Let the teacher label positions from given games, as a fixed set to judge networks by
    Label(generate::label::Arguments),
    /// Fit a network to the data, or to a stream of positions that a teacher labels
    Train(train::Arguments),
    /// Fit the weights of the classical evaluation to that data
    Tune(tune::Arguments),
    /// Fit the model of win, draw and loss chances to games
    Wdl(wdl::Arguments),
    /// Fit the limited levels to people's games, and compare them
    #[command(subcommand)]
    Human(human::Command),
}

fn main() -> ExitCode {
    storage::survive_size_limits();
    let outcome = match terminal::parse_arguments(terminal::arguments()) {
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Label(arguments) => generate::label::run(&arguments),
        Command::Train(arguments) => train::run(&arguments),
        Command::Tune(arguments) => tune::run(&arguments),
        Command::Wdl(arguments) => wdl::run(&arguments),
        Command::Human(command) => human::run(&command),
    };
    exit_code(outcome.map(|()| ExitCode::SUCCESS))
}
