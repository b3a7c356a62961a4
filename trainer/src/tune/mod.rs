//! The `tune` command: fits the classical weights to the scores in training data.

mod example;
mod fit;

use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;
use bratec::internals::eval::classical::WEIGHTS;
use bratec::internals::front::files::{self, Content, check_outputs};
use example::Example;
use fit::Fit;
use rayon::prelude::*;

use crate::data::{DataFile, Record};
use crate::progress;

/// One game in so many is kept out of the fit, to measure it.
const HELD_OUT_ONE_IN: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files made by `generate`
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The table to write
    #[arg(long, default_value = "tables/classical.rs")]
    output: PathBuf,
    /// Use at most this many positions, which take about 400 bytes each
    #[arg(long, default_value_t = 2_000_000, value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    /// Passes over the positions
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Chooses the positions, and the one game in twenty that is held out
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    check_outputs([(&arguments.output, Content::Other)], &arguments.data)?;
    let mut rng = fastrand::Rng::with_seed(arguments.seed);
    let files = arguments.data.iter().map(|path| DataFile::open(path)).collect::<Result<Vec<_>, _>>()?;
    let mut games: Vec<_> = files.iter().flat_map(DataFile::records).collect();
    rng.shuffle(&mut games);
    let available: usize = games.iter().map(|game| game.samples.len()).sum();
    let stride = available.div_ceil(arguments.positions as usize).max(1);
    let (held_out, training) = games.split_at(games.len().div_ceil(HELD_OUT_ONE_IN));
    let (held_out, mut training) = (examples(held_out, stride), examples(training, stride));
    ensure!(!held_out.is_empty() && !training.is_empty(), "too few positions to tune on");

    let mut fit = Fit::starting_from(&WEIGHTS);
    println!("{} positions, and {} held out", training.len(), held_out.len());
    println!("held-out loss before: {:.6}", fit.loss(&held_out));
    let bar = progress::bar(0, training.len() as u64 * u64::from(arguments.epochs));
    for epoch in 0..arguments.epochs {
        rng.shuffle(&mut training);
        fit.epoch(&training, epoch as f32 / arguments.epochs as f32);
        bar.inc(training.len() as u64);
    }
    bar.finish_and_clear();
    println!("held-out loss after:  {:.6}", fit.loss(&held_out));

    files::save(&arguments.output, Content::Other, |file| file.write_all(fit.weights().source().as_bytes()))
}

/// Takes one sample in `stride`. A few positions from many games teach more than whole games do.
fn examples(games: &[Record], stride: usize) -> Vec<Example> {
    let samples: Vec<_> = games.iter().flat_map(|game| game.samples).step_by(stride).collect();
    samples.into_par_iter().filter_map(Example::of).collect()
}

#[cfg(test)]
mod tests {
    use bratec::internals::eval::classical::{Weights, evaluate};
    use bratec::{Game, PieceKind, Position};

    use super::*;
    use crate::data::{GameId, Sample};

    fn random_game(seed: u64, label: impl Fn(&Position) -> i32) -> Vec<Sample> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut game = Game::default();
        let mut samples = Vec::new();
        while game.outcome().is_none() && samples.len() < 100 {
            samples.push(Sample::new(game.position(), label(game.position()) as i16));
            let moves = game.position().legal_moves();
            game.play(moves[rng.usize(..moves.len())]);
        }
        samples
    }

    fn examples_labelled_by(seeds: std::ops::Range<u64>, label: fn(&Position) -> i32) -> Vec<Example> {
        seeds.flat_map(|seed| random_game(seed, label)).filter_map(|sample| Example::of(&sample)).collect()
    }

    #[test]
    fn the_model_is_the_engines_evaluation() {
        let examples = examples_labelled_by(0..20, |position| {
            evaluate(&example::position_of(&Sample::new(position, 0)).unwrap())
        });
        let fit = Fit::starting_from(&WEIGHTS);
        assert!(fit.loss(&examples) < 1e-6, "{}", fit.loss(&examples));
        assert_eq!(fit.weights(), WEIGHTS);
    }

    #[test]
    fn it_learns_what_the_teacher_likes() {
        fn fond_of_knights(position: &Position) -> i32 {
            let knights = |color| position.pieces(color, PieceKind::Knight).count() as i32;
            evaluate(position) + 100 * (knights(position.side_to_move()) - knights(!position.side_to_move()))
        }
        let mut training = examples_labelled_by(0..600, fond_of_knights);
        fastrand::Rng::with_seed(0).shuffle(&mut training);
        let held_out = examples_labelled_by(600..630, fond_of_knights);

        let mut fit = Fit::starting_from(&WEIGHTS);
        let before = fit.loss(&held_out);
        for epoch in 0..15_u8 {
            fit.epoch(&training, f32::from(epoch) / 15.0);
        }
        assert!(fit.loss(&held_out) < before / 5.0, "from {before} to {}", fit.loss(&held_out));
        let knight = |weights: &Weights| weights.material[PieceKind::Knight as usize].middlegame;
        assert!(knight(&fit.weights()) > knight(&WEIGHTS));
    }

    #[test]
    fn the_table_is_rewritten_only_if_there_is_data() {
        let folder = tempfile::tempdir().unwrap();
        let (data, output) = (folder.path().join("data"), folder.path().join("classical.rs"));
        let arguments = Arguments {
            data: vec![data.clone()],
            output: output.clone(),
            positions: 500,
            epochs: 1,
            seed: 0,
        };

        std::fs::write(&data, "not training data").unwrap();
        assert_eq!(run(&arguments).unwrap_err().to_string(), "too few positions to tune on");
        assert!(!output.exists());

        let record =
            |seed| Record { id: GameId { seed, number: 0 }, samples: &random_game(seed, |_| 0) }.to_bytes();
        std::fs::write(&data, (0..10).flat_map(record).collect::<Vec<_>>()).unwrap();
        run(&arguments).unwrap();
        let table = std::fs::read_to_string(&output).unwrap();
        assert_ne!(table, WEIGHTS.source());
        assert_eq!(table.lines().count(), WEIGHTS.source().lines().count());
    }
}
