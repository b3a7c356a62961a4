//! The `wdl` command: fits the model of win, draw and loss chances to the results of stored games.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use bratec::internals::eval::wdl::{EVEN_ODDS, win_chance};
use bratec::internals::notation::pgn::{self, PgnGame};

use crate::data::{DataFile, GameResult, Sample};

/// Beyond this score, games are adjudicated rather than played.
const MAX_SCORE: i16 = 400;

#[derive(clap::Args)]
pub struct Arguments {
    /// Bratec's games against itself: `.pgn` files from fastchess or Cute Chess, or files made by `generate`
    #[arg(required = true)]
    data: Vec<PathBuf>,
}

/// Losses, draws and wins by score.
type Results = BTreeMap<i16, [f64; 3]>;

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (mut results, mut games) = (Results::new(), 0);
    for path in &arguments.data {
        for game in read_games(path)? {
            games += 1;
            for (score, result) in game.into_iter().filter(|(score, _)| score.abs() <= MAX_SCORE) {
                results.entry(score).or_default()[result as usize - GameResult::Loss as usize] += 1.0;
            }
        }
    }
    ensure!(!results.is_empty(), "no game has both a result and scores, such as comments like {{+0.35/12}}");
    let (even_odds, spread) = fit(&results, (10..=300).map(f64::from));
    println!("{games} games: half are won from {even_odds} centipawns, with a spread of {spread}");
    println!("held at {EVEN_ODDS} centipawns, the spread is {}", fit(&results, [EVEN_ODDS].into_iter()).1);
    Ok(())
}

/// For each game, the mover's scores, each with how the game ended for that side.
fn read_games(path: &Path) -> anyhow::Result<Vec<Vec<(i16, GameResult)>>> {
    if path.extension().is_some_and(|extension| extension == "pgn") {
        let games = pgn::read(File::open(path).with_context(|| format!("cannot read {}", path.display()))?);
        return games
            .map(|game| {
                game.map(|game| scores_in(&game)).map_err(|error| anyhow!("{}:{error}", path.display()))
            })
            .collect();
    }
    let scores =
        |samples: &[Sample]| samples.iter().filter_map(|it| Some((it.score(), it.result()?))).collect();
    Ok(DataFile::open(path)?.records().iter().map(|record| scores(record.samples)).collect())
}

/// Match programs comment on each move with the mover's score and depth, as in `+0.35/12 0.1s`.
fn scores_in(game: &PgnGame) -> Vec<(i16, GameResult)> {
    let winner = match game.result {
        pgn::GameResult::Win(color) => Some(color),
        pgn::GameResult::Draw => None,
        pgn::GameResult::Unknown => return Vec::new(),
    };
    let scores = game.walk().filter_map(|(position, ply)| {
        let pawns: f64 = ply.comments.first()?.split_once('/')?.0.parse().ok()?;
        Some((
            (100.0 * pawns.clamp(-99.0, 99.0)).round() as i16,
            GameResult::of(position.side_to_move(), winner),
        ))
    });
    scores.collect()
}

/// The likeliest score of even odds among those given, with its spread.
fn fit(results: &Results, even_odds: impl Iterator<Item = f64>) -> (f64, f64) {
    let likelihood = |(even_odds, spread): (f64, f64)| -> f64 {
        let of_score = |(&score, [losses, draws, wins]): (&i16, &[f64; 3])| {
            let [win, loss] = [score, -score].map(|score| win_chance(score.into(), even_odds, spread));
            let log = |chance: f64| chance.max(1e-9).ln();
            losses * log(loss) + draws * log(1.0 - win - loss) + wins * log(win)
        };
        results.iter().map(of_score).sum()
    };
    let models = even_odds.flat_map(|even_odds| (5..=100).map(move |half| (even_odds, f64::from(2 * half))));
    let best = models.map(|model| (likelihood(model), model)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.expect("there are models to choose from").1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_read_from_a_match() {
        let game =
            pgn::read(&b"1. e4 {book} e5 {-0.35/12 0.1s} 2. d4 {+M3/9 0s} 1-0"[..]).next().unwrap().unwrap();
        assert_eq!(scores_in(&game), [(-35, GameResult::Loss)]);
    }

    #[test]
    fn the_fit_recovers_the_model_behind_the_results() {
        let chances = |score: i16| {
            let [win, loss] = [score, -score].map(|score| win_chance(score.into(), 130.0, 44.0));
            (score, [loss, 1.0 - win - loss, win])
        };
        let results = (-400..=400).step_by(20).map(chances).collect();
        assert_eq!(fit(&results, (100..160).map(f64::from)), (130.0, 44.0));
    }
}
