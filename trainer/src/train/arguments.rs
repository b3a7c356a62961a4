//! The flags of the `train` command.

use std::path::PathBuf;

use anyhow::ensure;
use bratec::internals::eval::nnue::Shape;

use super::schedule::{Length, Schedule};
use crate::generate::Sources;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files made by `generate`
    #[arg(required_unless_present = "teacher", conflicts_with_all = ["teacher", "book"])]
    pub data: Vec<PathBuf>,
    #[command(flatten)]
    pub sources: Sources,
    /// The network to write; its checkpoint and loss curve go beside it
    #[arg(long)]
    pub output: PathBuf,
    /// How many positions to learn from; data files are repeated as needed
    #[arg(long, required_unless_present = "seconds")]
    positions: Option<u64>,
    /// Learn for so many seconds of CPU time instead, summed over all threads
    #[arg(long, conflicts_with = "positions")]
    seconds: Option<u64>,
    /// Measure the held-out loss on this data file, such as `label` writes [default: on games of the run's own]
    #[arg(long, value_name = "FILE")]
    pub validation: Option<PathBuf>,
    /// Pairwise products for each side's perspective, a multiple of 32 [default: that of --from, or 256]
    #[arg(long)]
    pub width: Option<usize>,
    /// Sets of input weights, chosen by where the king stands [default: those of --from, or 1]
    #[arg(long, value_enum)]
    pub king_buckets: Option<KingBuckets>,
    /// Heads, chosen by the number of men
    #[arg(long, default_value_t = 8)]
    pub output_buckets: usize,
    /// Add threat inputs, which evaluate better and more slowly [default: as --from has it]
    #[arg(long)]
    pub threats: bool,
    /// Add inputs for pairs of nearby pawns, which do the same [default: as --from has it]
    #[arg(long)]
    pub pawn_pairs: bool,
    /// Start from this network, which may be narrower and have fewer buckets
    #[arg(long, value_name = "NETWORK")]
    pub from: Option<PathBuf>,
    /// Go on from the checkpoint, if there is one
    #[arg(long)]
    pub resume: bool,
    /// Positions in each step
    #[arg(long, default_value_t = 8192, value_parser = clap::value_parser!(u32).range(1..))]
    pub batch: u32,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// The learning rate at the end
    #[arg(long, default_value_t = 0.00001)]
    final_rate: f32,
    /// The rate holds until so many positions, or seconds, are left, and then falls [default: all of them]
    #[arg(long, value_name = "LENGTH", value_parser = clap::value_parser!(u64).range(1..))]
    fall: Option<u64>,
    /// The share of the target that comes from the game's result instead of the score
    #[arg(long, default_value_t = 0.0)]
    pub result_weight: f32,
    /// The share of an error that sibling positions are taken to have in common, and that counts only once
    #[arg(long, default_value_t = 0.75)]
    pub pardon: f32,
    /// How strongly the weights are drawn to zero
    #[arg(long, default_value_t = 0.01)]
    pub decay: f32,
    /// Positions held in memory for shuffling, at about 40 bytes each
    #[arg(long, default_value_t = 24_000_000)]
    pub buffer: usize,
    /// How often to measure the held-out loss and write a checkpoint
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..))]
    pub checkpoints: u64,
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum KingBuckets {
    #[value(name = "1")]
    One,
    /// The back rank's wing, its centre, the second rank, and the rest
    #[value(name = "4")]
    Four,
    /// Each square of the back rank, the second rank's wing and centre, the third rank, and the rest
    #[value(name = "8")]
    Eight,
}

impl KingBuckets {
    pub(super) fn map(self) -> [u8; 32] {
        std::array::from_fn(|index| match (self, index / 4, index % 4) {
            (Self::One, ..) | (Self::Four, 0, 0..2) => 0,
            (Self::Four, 0, _) => 1,
            (Self::Four, 1, _) => 2,
            (Self::Four, ..) => 3,
            (Self::Eight, 0, file) => file as u8,
            (Self::Eight, 1, file) => 4 + file as u8 / 2,
            (Self::Eight, 2, _) => 6,
            (Self::Eight, ..) => 7,
        })
    }
}

impl Arguments {
    pub(super) fn schedule(&self) -> Schedule {
        let length = self.seconds.map_or(Length::Positions(self.positions.unwrap_or(0)), Length::Seconds);
        Schedule { first: self.rate, last: self.final_rate, length, fall: self.fall }
    }

    /// The shape asked for; what is left open follows that of the network to start from.
    pub fn shape(&self, start: Option<Shape>) -> anyhow::Result<Shape> {
        let king_buckets = KingBuckets::One.map();
        let default =
            start.unwrap_or(Shape { width: 256, king_buckets, output_buckets: 8, ..Shape::default() });
        let shape = Shape {
            width: self.width.unwrap_or(default.width),
            king_buckets: self.king_buckets.map_or(default.king_buckets, KingBuckets::map),
            output_buckets: self.output_buckets,
            has_threats: self.threats || default.has_threats,
            has_pawn_pairs: self.pawn_pairs || default.has_pawn_pairs,
        };
        ensure!(
            shape.is_valid(),
            "the width must be a multiple of {} up to {}, with 1 to {} output buckets",
            Shape::WIDTH_STEP,
            Shape::MAX_WIDTH,
            Shape::MAX_BUCKETS
        );
        Ok(shape)
    }
}
