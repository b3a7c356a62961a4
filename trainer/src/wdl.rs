//! The `wdl` command: fits the model of win, draw and loss chances to the results of stored games.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use bratec::internals::eval::wdl::{Model, material};
use bratec::internals::front::files::Decoding;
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

/// Losses, draws and wins by score and material.
type Results = BTreeMap<(i16, u32), [f64; 3]>;
/// The mover's score, the material, and how the game ended for the mover.
type Observation = (i16, u32, GameResult);

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (mut results, mut games) = (Results::new(), 0);
    for path in &arguments.data {
        for game in read_games(path)? {
            games += 1;
            for (score, material, result) in game.into_iter().filter(|it| it.0.abs() <= MAX_SCORE) {
                results.entry((score, material)).or_default()[result as usize - GameResult::Loss as usize] +=
                    1.0;
            }
        }
    }
    ensure!(!results.is_empty(), "no game has both a result and scores, such as comments like {{+0.35/12}}");
    let Model { even_odds, spread } = fit(&results);
    for (end, board) in ["an empty", "a full"].into_iter().enumerate() {
        let (even_odds, spread) = (even_odds[end], spread[end]);
        println!(
            "{games} games: half are won from {even_odds} centipawns, with a spread of {spread}, on {board} board"
        );
    }
    Ok(())
}

fn read_games(path: &Path) -> anyhow::Result<Vec<Vec<Observation>>> {
    if path.extension().is_some_and(|extension| extension == "pgn") {
        let games = pgn::read(Decoding::default().open(path)?);
        return games
            .map(|game| {
                game.map(|game| scores_in(&game)).map_err(|error| anyhow!("{}:{error}", path.display()))
            })
            .collect();
    }
    let scores = |samples: &[Sample]| {
        samples
            .iter()
            .filter_map(|it| Some((it.score(), material(&it.position().ok()?), it.result()?)))
            .collect()
    };
    Ok(DataFile::open(path)?.records().iter().map(|record| scores(record.samples)).collect())
}

/// Match programs comment on each move with the mover's score and depth, as in `+0.35/12 0.1s`.
fn scores_in(game: &PgnGame) -> Vec<Observation> {
    let winner = match game.result {
        pgn::GameResult::Win(color) => Some(color),
        pgn::GameResult::Draw => None,
        pgn::GameResult::Unknown => return Vec::new(),
    };
    let scores = game.walk().filter_map(|(position, ply)| {
        let pawns: f64 = ply.comments.first()?.split_once('/')?.0.parse().ok()?;
        Some((
            (100.0 * pawns.clamp(-99.0, 99.0)).round() as i16,
            material(&position),
            GameResult::of(position.side_to_move(), winner),
        ))
    });
    scores.collect()
}

/// The likeliest model, found by changing one number at a time in ever smaller steps.
fn fit(results: &Results) -> Model {
    let model = |[a, b, c, d]: [f64; 4]| Model { even_odds: [a, b], spread: [c, d] };
    let likelihood = |numbers: [f64; 4]| -> f64 {
        let of_cell = |(&(score, material), [losses, draws, wins]): (&(i16, u32), &[f64; 3])| {
            let [win, loss] = [score, -score].map(|score| model(numbers).win_chance(score.into(), material));
            let log = |chance: f64| chance.max(1e-9).ln();
            losses * log(loss) + draws * log(1.0 - win - loss) + wins * log(win)
        };
        results.iter().map(of_cell).sum()
    };
    let mut best = [100.0, 100.0, 40.0, 40.0];
    for step in [16.0, 8.0, 4.0, 2.0, 1.0] {
        let neighbours = |numbers: [f64; 4]| {
            let moved = move |way: usize| {
                let mut moved = numbers;
                moved[way / 2] = (moved[way / 2] + [step, -step][way % 2]).clamp(1.0, MAX_SCORE.into());
                moved
            };
            (0..8).map(moved)
        };
        while let (least, mut all) = (likelihood(best), neighbours(best))
            && let Some(better) = all.find(|&numbers| likelihood(numbers) > least)
        {
            best = better;
        }
    }
    model(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_read_from_a_match() {
        let game =
            pgn::read(&b"1. e4 {book} e5 {-0.35/12 0.1s} 2. d4 {+M3/9 0s} 1-0"[..]).next().unwrap().unwrap();
        assert_eq!(scores_in(&game), [(-35, 78, GameResult::Loss)]);
    }

    #[test]
    fn the_fit_recovers_the_model_behind_the_results() {
        let model = Model { even_odds: [130.0, 90.0], spread: [24.0, 60.0] };
        let chances = |(score, material): (i16, u32)| {
            let [win, loss] = [score, -score].map(|score| model.win_chance(score.into(), material));
            ((score, material), [loss, 1.0 - win - loss, win])
        };
        let cells = (-400..=400).step_by(20).flat_map(|score| [0, 40, 78].map(|material| (score, material)));
        assert_eq!(fit(&cells.map(chances).collect()), model);
    }
}
