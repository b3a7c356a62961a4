//! The `human` command: fits the policy of the limited levels to people's games, and holds the levels against
//! the games that the fit has not seen.

mod compare;
mod fit;
mod games;
mod ladder;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Fit the policy, which says how likely a person of some rating is to play each move
    Fit(fit::Arguments),
    /// Measure how often levels play people's moves, and whether they err as much
    Compare(compare::Arguments),
    /// Measure the steps between levels by games
    Ladder(ladder::Arguments),
}

pub fn run(command: &Command) -> anyhow::Result<()> {
    match command {
        Command::Fit(arguments) => fit::run(arguments),
        Command::Compare(arguments) => compare::run(arguments),
        Command::Ladder(arguments) => ladder::run(arguments),
    }
}
