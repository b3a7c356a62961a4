//! The `label` command: the teacher labels positions from given games, which makes a fixed set to judge
//! networks by.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use bratec::internals::front::files::{self, Content, check_outputs};
use bratec::internals::tablebase::Tablebases;

use super::SelfPlay;
use super::opening::read_games;
use crate::data::{GameId, Record};
use crate::teacher::Teacher;

/// Plies from one labelled position of a game to the next.
const STRIDE: usize = 11;

#[derive(clap::Args)]
pub struct Arguments {
    /// PGN files
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Stockfish 19's network file
    #[arg(long, value_name = "FILE")]
    teacher: PathBuf,
    /// The data file to write
    #[arg(long)]
    output: PathBuf,
}

pub fn run(Arguments { games, teacher, output }: &Arguments) -> anyhow::Result<()> {
    check_outputs([(output, Content::TrainingData)], &[&games[..], std::slice::from_ref(teacher)].concat())?;
    let mut player = SelfPlay::new(Arc::new(Teacher::load(teacher)?), Tablebases::default());
    let (mut bytes, mut id, mut positions) = (Vec::new(), GameId { seed: 0, number: 0 }, 0);
    for path in games {
        for game in read_games(path)? {
            let (game, mut rng) = (game?, id.rng());
            let chosen = game.walk().map(|(position, _)| position).skip(rng.usize(..STRIDE)).step_by(STRIDE);
            let families = chosen.flat_map(|position| player.family(&position, &mut rng));
            let samples = Vec::from_iter(families.take(Record::MAX_SAMPLES));
            bytes.extend(Record { id, samples: &samples }.to_bytes());
            (id.number, positions) = (id.number + 1, positions + samples.len());
        }
    }
    ensure!(positions > 0, "the games hold no position to label");
    files::save(output, Content::TrainingData, |file| file.write_all(&bytes))?;
    println!("{} holds {positions} positions from {} games", output.display(), id.number);
    Ok(())
}
