//! The `train` command: fits a network to the data, and writes it in the engine's format.

mod batch;
mod chart;
mod checkpoint;
mod model;
mod optimiser;
mod pass;
mod slab;
mod stream;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use batch::Batch;
use bratec::internals::eval::nnue::{Shape, Weights};
use bratec::internals::front::files::{Content, check_outputs};
use bratec::internals::storage::write_atomically;
use checkpoint::{Checkpoint, Milestone};
use model::Model;
use optimiser::{Optimiser, Schedule};
use pass::Pass;
use stream::{Pair, Stream};

use crate::data::DataFile;
use crate::progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files made by `generate`
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The network to write; its checkpoint and loss curve go beside it
    #[arg(long)]
    output: PathBuf,
    /// How many positions to learn from; the data is repeated as needed
    #[arg(long)]
    positions: u64,
    /// Hidden neurons for each side's view, a multiple of 32 [default: that of --from, or 256]
    #[arg(long)]
    width: Option<usize>,
    /// Sets of input weights, chosen by where the king stands
    #[arg(long, value_enum, default_value = "1")]
    king_buckets: KingBuckets,
    /// Sets of output weights, chosen by the number of men
    #[arg(long, default_value_t = 8)]
    output_buckets: usize,
    /// Start from this network, which may be narrower and have fewer buckets
    #[arg(long, value_name = "NETWORK")]
    from: Option<PathBuf>,
    /// Go on from the checkpoint, if there is one
    #[arg(long)]
    resume: bool,
    #[arg(long, default_value_t = 8192, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// The learning rate at the end
    #[arg(long, default_value_t = 0.00001)]
    final_rate: f32,
    /// The share of the target that comes from the game's result instead of the score
    #[arg(long, default_value_t = 0.0)]
    result_weight: f32,
    /// The share of an error that is not counted if a sibling position has it too
    #[arg(long, default_value_t = 0.75)]
    pardon: f32,
    /// How strongly the weights are drawn to zero
    #[arg(long, default_value_t = 0.01)]
    decay: f32,
    /// Positions held in memory for shuffling, at 28 bytes each
    #[arg(long, default_value_t = 24_000_000)]
    buffer: usize,
    /// How often to measure the held-out loss and write a checkpoint
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..))]
    checkpoints: u64,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KingBuckets {
    #[value(name = "1")]
    One,
    /// The back rank's wing, its centre, the second rank, and the rest
    #[value(name = "4")]
    Four,
}

impl KingBuckets {
    fn map(self) -> [u8; 32] {
        std::array::from_fn(|index| match (self, index / 4, index % 4) {
            (Self::One, ..) | (Self::Four, 0, 0..2) => 0,
            (Self::Four, 0, _) => 1,
            (Self::Four, 1, _) => 2,
            (Self::Four, ..) => 3,
        })
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    check_outputs([(&arguments.output, Content::Network)], &arguments.data)?;
    ensure!((0.0..=1.0).contains(&arguments.pardon), "--pardon must be from 0 to 1");
    let load = |path: &PathBuf| Weights::load(path).with_context(|| format!("cannot use {}", path.display()));
    let ancestor = arguments.from.as_ref().map(load).transpose()?;
    let shape = Shape {
        width: arguments.width.or(ancestor.as_ref().map(|it| it.shape.width)).unwrap_or(256),
        king_buckets: arguments.king_buckets.map(),
        output_buckets: arguments.output_buckets,
    };
    ensure!(
        shape.is_valid(),
        "the width must be a multiple of {} up to {}, with 1 to {} output buckets",
        Shape::WIDTH_STEP,
        Shape::MAX_WIDTH,
        Shape::MAX_BUCKETS
    );
    let files = arguments.data.iter().map(|path| DataFile::open(path)).collect::<Result<Vec<_>, _>>()?;
    let (training, held_out) = stream::hold_out(files.iter().flat_map(DataFile::records).collect())?;
    let available: usize = training.iter().map(|game| game.len()).sum();
    println!(
        "{available} positions from {} games to learn from, {} held out",
        training.len(),
        2 * held_out.len()
    );

    let state = starting_state(arguments, shape, ancestor)?;
    let stream = Stream::new(training, arguments.buffer, arguments.seed, state.positions());
    // Inside the pool, no step has to wake a sleeping thread and wait for it.
    rayon::scope(|_| train(arguments, state, stream, &held_out))
}

fn starting_state(
    arguments: &Arguments,
    shape: Shape,
    ancestor: Option<Weights>,
) -> anyhow::Result<Checkpoint> {
    let path = checkpoint_path(arguments);
    if arguments.resume && path.exists() {
        let state =
            Checkpoint::load(&path).with_context(|| format!("cannot resume from {}", path.display()))?;
        ensure!(state.model.shape == shape, "{} holds a network of another shape", path.display());
        return Ok(state);
    }
    let mut model = Model::random(shape, &mut fastrand::Rng::with_seed(arguments.seed));
    if let Some(weights) = ancestor {
        let least = weights.shape.width;
        ensure!(shape.width >= least, "--width must be at least {least}, that of the --from network");
        model.inherit(&weights);
    }
    Ok(Checkpoint { optimiser: Optimiser::new(shape), model, milestones: Vec::new() })
}

fn train(
    arguments: &Arguments,
    mut state: Checkpoint,
    mut stream: Stream,
    held_out: &[Pair],
) -> anyhow::Result<()> {
    let (shape, total) = (state.model.shape, arguments.positions);
    let schedule = Schedule { first: arguments.rate, last: arguments.final_rate, positions: total };
    let (mut pass, mut gradient, mut batch) = (Pass::default(), Model::zeroed(shape), Batch::default());
    let (mut done, pairs_per_batch) = (state.positions(), arguments.batch.div_ceil(2) as usize);
    let mut prepare =
        |batch: &mut Batch| batch.fill(stream.take(pairs_per_batch), &shape, arguments.result_weight);
    let mut next = Batch::default();
    prepare(&mut next);
    let bar = progress::bar(done, total);
    while done < total {
        let (started, began_at, mut loss) = (Instant::now(), done, 0.0);
        while done < total.min(began_at + total.div_ceil(arguments.checkpoints)) {
            std::mem::swap(&mut batch, &mut next);
            let learn = || {
                loss += pass.forward(&state.model, &batch);
                pass.backward(&state.model, &batch, arguments.pardon, &mut gradient);
                state.optimiser.step(&mut state.model, &gradient, schedule.rate(done), arguments.decay);
            };
            rayon::join(learn, || prepare(&mut next));
            done += batch.len() as u64;
            bar.set_position(done);
        }
        let speed = (done - began_at) as f64 / started.elapsed().as_secs_f64();

        let held_out_loss: f64 = held_out
            .chunks(pairs_per_batch)
            .map(|pairs| {
                batch.fill(pairs, &shape, arguments.result_weight);
                pass.forward(&state.model, &batch)
            })
            .sum();
        let milestone = Milestone {
            positions: done,
            training_loss: loss / (done - began_at) as f64,
            held_out_loss: held_out_loss / (2 * held_out.len()) as f64,
        };
        bar.suspend(|| println!("{milestone}, {speed:.0} positions a second"));
        state.milestones.push(milestone);
        write(&arguments.output, &state.model.quantise().to_bytes())?;
        write(
            &arguments.output.with_added_extension("svg"),
            chart::loss_curve(&state.milestones).as_bytes(),
        )?;
        write(&checkpoint_path(arguments), &state.to_bytes())?;
    }
    bar.finish_and_clear();
    Ok(())
}

fn checkpoint_path(arguments: &Arguments) -> PathBuf {
    arguments.output.with_added_extension("checkpoint")
}

fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_atomically(path, |file| file.write_all(bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}
