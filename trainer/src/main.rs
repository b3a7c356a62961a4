//! Makes training data for Bratec, and learns from it.

mod data;
mod generate;
mod progress;

use clap::Parser;

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Play games and store their quiet positions with scores and results
    Generate(generate::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Generate(arguments) => generate::run(&arguments),
    }
}
