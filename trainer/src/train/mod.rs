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
mod schedule;
mod stream;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
pub use arguments::Arguments;
use bratec::internals::eval::nnue::Network;
use bratec::internals::front::files::{self, Content, check_outputs};
use bratec::internals::storage::write_atomically;
use checkpoint::{Checkpoint, LossRecord};
use cpu_time::ProcessTime;
use epochs::Epochs;
use learner::Learner;
use model::Model;
use pass::Loss;
use schedule::Progress;
use stream::Stream;

use crate::data::{DataFile, Family, Record, count_positions, families};
use crate::generate::Openings;
use crate::progress;

const MOST_HELD_OUT_FAMILIES: usize = 100_000;

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let sources = &arguments.sources;
    let inputs =
        arguments.data.iter().chain(&arguments.validation).chain(&sources.teacher).chain(&sources.book);
    check_outputs([(&arguments.output, Content::Network)], &Vec::from_iter(inputs.cloned()))?;
    ensure!((0.0..=1.0).contains(&arguments.pardon), "--pardon must be from 0 to 1");
    let (state, batch) = (starting_state(arguments)?, arguments.batch as usize);
    let validation = arguments.validation.as_deref().map(read_validation).transpose()?;

    if let Some(player) = sources.teacher()? {
        // Every start and every restart has other weights, and so gets other games.
        let seed =
            arguments.seed ^ u64::from(crc32fast::hash(bytemuck::cast_slice(&state.model.biases))) << 32;
        let mut stream = Stream::new(&player, Openings::load(&sources.book)?, arguments.buffer, seed);
        let held_out = validation.unwrap_or_else(|| stream.held_out());
        println!("fresh positions to learn from, {} held out", count_positions(&held_out));
        return train(arguments, state, || stream.take(batch), &held_out);
    }

    let files = arguments.data.iter().map(|path| DataFile::open(path)).collect::<Result<Vec<_>, _>>()?;
    let mut records =
        Vec::from_iter(files.iter().flat_map(DataFile::records).filter(|it| !it.samples.is_empty()));
    let held_out = match validation {
        Some(families) => families,
        None => families_of(&epochs::hold_out(&mut records)?).take(MOST_HELD_OUT_FAMILIES).collect(),
    };
    let games = Vec::from_iter(records.iter().map(|record| record.samples));
    let available: usize = games.iter().map(|game| game.len()).sum();
    ensure!(available > 0, "the data holds no positions");
    println!(
        "{available} positions from {} games to learn from, {} held out",
        games.len(),
        count_positions(&held_out)
    );
    let mut epochs = Epochs::new(games, arguments.buffer, arguments.seed, state.positions());
    train(arguments, state, || epochs.take(batch), &held_out)
}

fn read_validation(path: &Path) -> anyhow::Result<Vec<Family>> {
    let families = Vec::from_iter(families_of(&DataFile::open(path)?.records()));
    ensure!(!families.is_empty(), "{} holds no positions", path.display());
    Ok(families)
}

fn families_of(records: &[Record]) -> impl Iterator<Item = Family> {
    records.iter().flat_map(|record| families(record.samples)).map(|it| it.iter().copied().collect())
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
    let (schedule, mut now) =
        (arguments.schedule(), Progress { positions: state.positions(), cpu_time: state.cpu_time });
    // A fresh or migrated run backs up what it finds, once.
    let mut owns_files = state.optimiser.steps > 0;
    let mut learner =
        Learner::new(state, Loss { result_weight: arguments.result_weight, pardon: arguments.pardon })?;
    println!("the held-out loss starts at {:.6}", learner.measure(held_out));
    let total = schedule.total();
    if schedule.done(now) >= total {
        return Ok(());
    }
    let (bar, mut batch) = (progress::bar(schedule.done(now) as u64, total as u64), next_batch());
    while schedule.done(now) < total {
        let (clock, before, mut loss) = (ProcessTime::now(), now, 0.0);
        let next_checkpoint = total.min(schedule.done(now) + total / arguments.checkpoints as f64);
        while schedule.done(now) < next_checkpoint {
            let learn = || learner.learn(&batch, schedule.rate(now), arguments.decay);
            let (error, next) = rayon::join(learn, &mut next_batch);
            now.positions += count_positions(&batch) as u64;
            now.cpu_time = before.cpu_time + clock.elapsed();
            (loss, batch) = (loss + error, next);
            bar.set_position(schedule.done(now) as u64);
        }
        let learned = (now.positions - before.positions) as f64;
        let speed = learned / (now.cpu_time - before.cpu_time).as_secs_f64();
        let record = LossRecord {
            positions: now.positions,
            training_loss: loss / learned,
            held_out_loss: learner.measure(held_out),
        };
        bar.suspend(|| println!("{record}, {speed:.0} positions a CPU second"));
        learner.state.losses.push(record);
        learner.state.cpu_time = now.cpu_time;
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
