//! The `wdl` command: fits the model of win, draw and loss chances to the results of stored games.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::ensure;
use bratec::internals::eval::wdl::{EVEN_ODDS, win_chance};

use crate::data::{DataFile, GameResult};

/// Beyond this score, games are adjudicated rather than played.
const MAX_SCORE: i16 = 500;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files made by `generate` with Bratec as the labeller
    #[arg(required = true)]
    data: Vec<PathBuf>,
}

/// Losses, draws and wins by score.
type Results = BTreeMap<i16, [f64; 3]>;

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (mut results, mut games) = (Results::new(), 0);
    for path in &arguments.data {
        for record in DataFile::open(path)?.records() {
            games += 1;
            for sample in record.samples.iter().filter(|sample| sample.score().abs() <= MAX_SCORE) {
                if let Some(result) = sample.result() {
                    results.entry(sample.score()).or_default()
                        [result as usize - GameResult::Loss as usize] += 1.0;
                }
            }
        }
    }
    ensure!(!results.is_empty(), "the data holds no position with a result");
    let (even_odds, spread) = fit(&results, (10..=300).map(f64::from));
    println!("{games} games: half are won from {even_odds} centipawns, with a spread of {spread}");
    println!("held at {EVEN_ODDS} centipawns, the spread is {}", fit(&results, [EVEN_ODDS].into_iter()).1);
    Ok(())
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
    fn the_fit_recovers_the_model_behind_the_results() {
        let chances = |score: i16| {
            let [win, loss] = [score, -score].map(|score| win_chance(score.into(), 130.0, 44.0));
            (score, [loss, 1.0 - win - loss, win])
        };
        let results = (-400..=400).step_by(20).map(chances).collect();
        assert_eq!(fit(&results, (100..160).map(f64::from)), (130.0, 44.0));
    }
}
