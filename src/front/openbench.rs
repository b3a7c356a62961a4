//! What OpenBench asks of an engine beyond UCI and `bench`: openings, and the input of a tuning run.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use fastrand::Rng;

use super::{Outcome, files, games};
use crate::chess::{Game, Position};
use crate::client::Searcher;
use crate::engine::Engine;
use crate::notation::epd;
use crate::search::Limits;

/// An opening is kept if a search of so many nodes scores it within so many centipawns of even.
const VETTING: (u64, i32) = (3_000, 250);
/// A book may hold nothing but lopsided positions, so the last try is taken as it comes.
const TRIES: u32 = 50;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many positions to print
    count: u64,
    /// `seed S` and `book FILE`, where FILE is EPD, PGN or `None`; other words are ignored
    #[arg(allow_hyphen_values = true)]
    words: Vec<String>,
}

pub fn generate_openings(arguments: &Arguments) -> Outcome {
    let value_of = |key: &str| arguments.words.iter().skip_while(|word| *word != key).nth(1);
    let seed =
        value_of("seed").map_or(Ok(0), |seed| seed.parse()).context("the seed is not a whole number")?;
    let (starts, plies) = match value_of("book").filter(|name| *name != "None") {
        Some(name) if files::is_named_pgn(Path::new(name)) => (ends_of_games(Path::new(name))?, 2..4),
        Some(name) => (read_book(Path::new(name))?, 2..4),
        None => (vec![Position::default()], 8..10),
    };
    let (mut engine, mut rng) = (Engine::new()?, Rng::with_seed(seed));
    for _ in 0..arguments.count {
        let mut opening = Position::default();
        for _ in 0..TRIES {
            opening = starts[rng.usize(..starts.len())].after_random_moves(rng.u32(plies.clone()), &mut rng);
            if is_playable(&mut engine, opening)? {
                break;
            }
        }
        writeln!(io::stdout(), "info string genfens {opening}")?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Every line must be a position, and there must be one.
pub fn read_book(path: &Path) -> anyhow::Result<Vec<Position>> {
    let mut positions = Vec::new();
    for (line, record) in epd::read(files::Decoding::default().open(path)?) {
        match record {
            Ok(record) => positions.push(record.position),
            Err(error) => bail!("{}:{line}: {error}", path.display()),
        }
    }
    ensure!(!positions.is_empty(), "{} has no positions in EPD or FEN", path.display());
    Ok(positions)
}

/// In a PGN book, each game is one opening.
fn ends_of_games(path: &Path) -> anyhow::Result<Vec<Position>> {
    let mut positions = Vec::new();
    games::read_each(path, files::Decoding::default(), |game| {
        positions
            .push(game.main_line.plies.iter().fold(game.start, |position, ply| ply.played_in(&position)));
    })?;
    Ok(positions)
}

fn is_playable(engine: &mut Engine, position: Position) -> anyhow::Result<bool> {
    let game = Game::new(position);
    let analysis = engine.analyse(&game, &Limits::nodes(VETTING.0), Duration::MAX)?;
    let is_even = analysis.lines.first().is_some_and(|line| line.score.centipawns().abs() <= VETTING.1);
    Ok(is_even && game.outcome().is_none())
}

/// One line for each search parameter: name, type, value, least, most, last step and last rate.
#[cfg(feature = "tune")]
pub fn list_parameters() -> Outcome {
    for tunable in crate::search::parameters::TUNABLES {
        let (name, value, least, most) =
            (tunable.name, tunable.default, tunable.range.start(), tunable.range.end());
        // Many ranges reach far out, to where the technique is off, so the step goes by the value.
        let step = (f64::from(value) / 10.0).max(0.5);
        writeln!(io::stdout(), "{name}, int, {value}, {least}, {most}, {step}, 0.002")?;
    }
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_that_is_already_drawn_is_no_opening() {
        let mut engine = Engine::new().unwrap();
        assert!(is_playable(&mut engine, Position::default()).unwrap());
        assert!(!is_playable(&mut engine, "4k3/8/8/8/8/8/8/4K3 w - -".parse().unwrap()).unwrap());
    }
}
