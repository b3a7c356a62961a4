//! The `train` command: fits a network to data files or to a teacher, and writes it in the engine's format.

mod arguments;
mod chart;
mod checkpoint;
mod epochs;
mod format_1;
mod gradient;
mod inherit;
mod learner;
mod model;
mod optimiser;
mod pass;
mod stream;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
pub use arguments::Arguments;
use bratec::internals::eval::nnue::Network;
use bratec::internals::front::files::{self, Content, check_outputs};
use bratec::internals::storage::write_atomically;
use checkpoint::{Checkpoint, LossRecord};
use epochs::{Epochs, Pair};
use learner::Learner;
use model::Model;
use optimiser::Schedule;
use pass::Loss;
use stream::Stream;

use crate::data::{DataFile, Family, count_positions};
use crate::generate::Openings;
use crate::progress;

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let sources = &arguments.sources;
    let inputs: Vec<_> =
        arguments.data.iter().chain(&sources.teacher).chain(&sources.book).cloned().collect();
    check_outputs([(&arguments.output, Content::Network)], &inputs)?;
    ensure!((0.0..=1.0).contains(&arguments.pardon), "--pardon must be from 0 to 1");
    let (state, batch) = (starting_state(arguments)?, arguments.batch as usize);

    if let Some(player) = sources.teacher()? {
        // Every start and every restart has other weights, and so gets other games.
        let seed =
            arguments.seed ^ u64::from(crc32fast::hash(bytemuck::cast_slice(&state.model.biases))) << 32;
        let mut stream = Stream::new(&player, Openings::load(&sources.book)?, arguments.buffer, seed);
        let held_out = stream.held_out();
        println!("fresh positions to learn from, {} held out", count_positions(&held_out));
        return train(arguments, state, || stream.take(batch), &held_out);
    }

    let files = arguments.data.iter().map(|path| DataFile::open(path)).collect::<Result<Vec<_>, _>>()?;
    let (training, held_out) = epochs::hold_out(files.iter().flat_map(DataFile::records).collect())?;
    let available: usize = training.iter().map(|game| game.len()).sum();
    println!(
        "{available} positions from {} games to learn from, {} held out",
        training.len(),
        2 * held_out.len()
    );
    let mut epochs = Epochs::new(training, arguments.buffer, arguments.seed, state.positions());
    let families = |pairs: &[Pair]| pairs.iter().map(|&pair| Family::from_iter(pair)).collect::<Vec<_>>();
    train(arguments, state, || families(epochs.take(batch.div_ceil(2))), &families(&held_out))
}

fn starting_state(arguments: &Arguments) -> anyhow::Result<Checkpoint> {
    let load = |path: &PathBuf| Network::load(path).with_context(|| format!("cannot use {}", path.display()));
    let ancestor = arguments.from.as_ref().map(load).transpose()?;
    let (shape, path) = (arguments.shape(ancestor.as_ref().map(|it| it.shape))?, checkpoint_path(arguments));
    if arguments.resume && path.exists() {
        let state =
            Checkpoint::load(&path).with_context(|| format!("cannot resume from {}", path.display()))?;
        let is_as_asked = state.model.shape == arguments.shape(Some(state.model.shape))?;
        ensure!(is_as_asked, "{} holds a network of another shape", path.display());
        return Ok(state);
    }
    let mut rng = fastrand::Rng::with_seed(arguments.seed);
    let mut model = Model::random(shape, &mut rng);
    if let Some(network) = ancestor {
        let least = network.shape.width;
        ensure!(shape.width >= least, "--width must be at least {least}, that of the --from network");
        model.inherit(&Model::of(&network), &mut rng);
    }
    Ok(Checkpoint::new(model))
}

fn train(
    arguments: &Arguments,
    state: Checkpoint,
    mut next_batch: impl FnMut() -> Vec<Family> + Send,
    held_out: &[Family],
) -> anyhow::Result<()> {
    let (total, mut done) = (arguments.positions, state.positions());
    // A fresh or migrated run backs up what it finds, once.
    let mut owns_files = state.optimiser.steps > 0;
    let fall = arguments.fall.unwrap_or(total).min(total);
    let schedule = Schedule { first: arguments.rate, last: arguments.final_rate, positions: total, fall };
    let mut learner =
        Learner::new(state, Loss { result_weight: arguments.result_weight, pardon: arguments.pardon })?;
    let (bar, mut batch) = (progress::bar(done, total), next_batch());
    while done < total {
        let (started, began_at, mut loss) = (Instant::now(), done, 0.0);
        while done < total.min(began_at + total.div_ceil(arguments.checkpoints)) {
            let learn = || learner.learn(&batch, schedule.rate(done), arguments.decay);
            let (error, next) = rayon::join(learn, &mut next_batch);
            (loss, done) = (loss + error, done + count_positions(&batch) as u64);
            batch = next;
            bar.set_position(done);
        }
        let speed = (done - began_at) as f64 / started.elapsed().as_secs_f64();
        let training_loss = loss / (done - began_at) as f64;
        let record = LossRecord { positions: done, training_loss, held_out_loss: learner.measure(held_out) };
        bar.suspend(|| println!("{record}, {speed:.0} positions a second"));
        learner.state.losses.push(record);
        save(arguments, &learner, owns_files)?;
        owns_files = true;
    }
    bar.finish_and_clear();
    Ok(())
}

fn save(arguments: &Arguments, learner: &Learner, owns_files: bool) -> anyhow::Result<()> {
    let write = |path: &Path, bytes: &[u8]| {
        if !owns_files {
            return files::save(path, Content::Network, |file| file.write_all(bytes));
        }
        write_atomically(path, |file| file.write_all(bytes))
            .with_context(|| format!("cannot write {}", path.display()))
    };
    write(&arguments.output, &learner.network.to_bytes())?;
    write(
        &arguments.output.with_added_extension("svg"),
        chart::loss_curve(&learner.state.losses).as_bytes(),
    )?;
    write(&checkpoint_path(arguments), &learner.state.to_bytes())
}

fn checkpoint_path(arguments: &Arguments) -> PathBuf {
    arguments.output.with_added_extension("checkpoint")
}
