//! All that a run needs in order to go on: little-endian numbers between a header and a checksum.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use bratec::internals::eval::nnue::Shape;
use bytemuck::{cast_slice, cast_slice_mut, pod_collect_to_vec};

use super::format_1;
use super::model::Model;
use super::optimiser::Optimiser;

const MAGIC: &[u8; 8] = b"BRATECCP";
const VERSION: u64 = 4;

/// The losses at one point of the run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LossRecord {
    pub positions: u64,
    pub training_loss: f64,
    pub held_out_loss: f64,
}

impl fmt::Display for LossRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions, training_loss, held_out_loss } = self;
        write!(f, "{positions} positions: loss {training_loss:.6}, held-out loss {held_out_loss:.6}")
    }
}

pub struct Checkpoint {
    pub model: Model,
    pub optimiser: Optimiser,
    pub losses: Vec<LossRecord>,
    /// Spent on learning and on the games for it, by all threads. Loading, measuring and saving are left out.
    pub cpu_time: Duration,
}

impl Checkpoint {
    pub fn new(model: Model) -> Self {
        Self { optimiser: Optimiser::new(model.shape), model, losses: Vec::new(), cpu_time: Duration::ZERO }
    }

    /// The positions learned from so far.
    pub fn positions(&self) -> u64 {
        self.losses.last().map_or(0, |record| record.positions)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Shape { width, king_buckets, output_buckets, .. } = self.model.shape;
        let (steps, microseconds) = (self.optimiser.steps, self.cpu_time.as_micros() as u64);
        let header =
            [VERSION, width as u64, output_buckets as u64, steps, self.losses.len() as u64, microseconds];
        let losses = self
            .losses
            .iter()
            .flat_map(|it| [it.positions, it.training_loss.to_bits(), it.held_out_loss.to_bits()]);
        let mut bytes = MAGIC.to_vec();
        bytes.extend(header.into_iter().chain(losses).flat_map(u64::to_le_bytes));
        bytes.extend(king_buckets.into_iter().chain(self.model.shape.input_flags().to_le_bytes()));
        for model in [&self.model, &self.optimiser.momentum, &self.optimiser.variance] {
            model.lists().for_each(|list| bytes.extend_from_slice(cast_slice(list)));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let bytes = std::fs::read(path)?;
        let mut rest = bytes.strip_prefix(MAGIC).context("it is not a Bratec checkpoint")?;
        let version = u64::from_le_bytes(take(&mut rest)?);
        ensure!(
            (1..=VERSION).contains(&version),
            "it has format version {version}, and this trainer reads versions 1 to {VERSION}"
        );
        let is_whole =
            bytes.split_last_chunk().is_some_and(|(body, sum)| crc32fast::hash(body).to_le_bytes() == *sum);
        ensure!(is_whole, "it is damaged: the checksum does not match");

        let mut number = || take(&mut rest).map(u64::from_le_bytes);
        let (width, output_buckets, steps, count) =
            (number()? as usize, number()? as usize, number()?, number()?);
        let cpu_time = Duration::from_micros(if version > 2 { number()? } else { 0 });
        let mut losses = Vec::new();
        for _ in 0..count {
            let (positions, training_loss, held_out_loss) =
                (number()?, f64::from_bits(number()?), f64::from_bits(number()?));
            losses.push(LossRecord { positions, training_loss, held_out_loss });
        }
        let king_buckets = take(&mut rest)?;
        let flags = if version > 1 { u32::from_le_bytes(take(&mut rest)?) } else { 0 };
        let shape = Shape { width, king_buckets, output_buckets, ..Shape::default() }.with_input_flags(flags);
        ensure!(shape.is_valid(), "its dimensions are impossible");

        if version == 1 {
            // Its optimiser's averages belong to other weights. They are back within a few hundred steps.
            let weights = rest.get(..4 * format_1::Weights::count(&shape)).context("it is cut short")?;
            let model = format_1::Weights::from_checkpoint(shape, &pod_collect_to_vec(weights)).migrate();
            return Ok(Self { losses, ..Self::new(model) });
        }
        let (mut model, mut optimiser) = (Model::zeroed(shape), Optimiser { steps, ..Optimiser::new(shape) });
        for list in [&mut model, &mut optimiser.momentum, &mut optimiser.variance]
            .into_iter()
            .flat_map(Model::lists_mut)
        {
            let bytes = rest.split_off(..size_of_val(list)).context("it is cut short")?;
            cast_slice_mut(list).copy_from_slice(bytes);
        }
        Ok(Self { model, optimiser, losses, cpu_time })
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> anyhow::Result<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk().context("it is cut short")?;
    *bytes = rest;
    Ok(*taken)
}
