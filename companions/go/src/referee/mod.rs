//! The `match` command: games between two GTP programs, judged by this crate's rules and scorer.

mod game;
mod program;
mod results;
mod summary;
mod usage;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use bratec_io::process;
use results::{MatchFolder, Terms};

use crate::rules::{Rules, Size, handicap, parse_komi};

#[derive(clap::Args)]
pub struct Arguments {
    /// The command line of the program that has Black in the first game
    first: String,
    /// The command line of the other program
    second: String,
    /// The folder for the games and results; a match found there is resumed
    #[arg(long, value_name = "FOLDER", default_value = "match")]
    out: PathBuf,
    /// Games in all, counting those already played
    #[arg(long, value_name = "N", default_value_t = 10)]
    games: usize,
    /// The side of the board
    #[arg(long, value_name = "N", default_value_t = 9)]
    size: usize,
    #[arg(long, default_value_t = 7.5, value_parser = parse_komi, allow_negative_numbers = true)]
    komi: f32,
    #[arg(long, default_value = "chinese")]
    rules: Rules,
    /// Fixed handicap stones for whichever program has Black
    #[arg(long, value_name = "N", default_value_t = 0)]
    handicap: usize,
    /// Seconds that a program may take over one command before it forfeits the game
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

/// What stops a whole match, as opposed to losing one game.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the board's side must be from 2 to {}", Size::MAX_SIDE)]
    Size,
    #[error("this board has no fixed placement for {0} handicap stones")]
    Handicap(usize),
    #[error("cannot start {command:?}: {cause}")]
    Start { command: String, cause: io::Error },
    #[error("{command:?} cannot play this match: it {cause}")]
    Unfit { command: String, cause: String },
    #[error("{}: {cause}", path.display())]
    Folder { path: PathBuf, cause: String },
    #[error("cannot catch interrupts: {0}")]
    Signals(io::Error),
    #[error("stopped in game {0}; the same command resumes the match")]
    Stopped(usize),
    #[error(transparent)]
    Output(#[from] io::Error),
}

pub fn run(arguments: Arguments, output: &mut impl Write) -> Result<(), Error> {
    let Arguments { first, second, out, games, size: side, komi, rules, handicap, timeout } = arguments;
    let size = Size::new(side, side).ok_or(Error::Size)?;
    let stones = match handicap {
        0 => vec![],
        count => handicap::fixed(size, count).ok_or(Error::Handicap(count))?,
    };
    let terms = Terms { programs: [first, second], size: side, komi, rules, handicap };
    let mut folder = MatchFolder::open(&out, terms.clone())?;
    let referee =
        game::Referee { terms, size, handicap: stones, timeout: Duration::from_secs(timeout.into()) };
    // The programs are in process groups of their own, so Ctrl-C reaches only the referee, which must end them.
    process::catch_interrupts(1).map_err(Error::Signals)?;
    let first_number = folder.games().len() + 1;
    for number in first_number..=games {
        let outcome = referee.play(number, number > first_number);
        if process::interrupts() > 0 {
            return Err(Error::Stopped(number));
        }
        let (record, sgf) = outcome?;
        let line = summary::game_line(&record);
        folder.add(record, &sgf)?;
        writeln!(output, "{line}")?;
    }
    Ok(write!(output, "{}", summary::table(&referee.terms, folder.games()))?)
}
