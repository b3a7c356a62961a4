//! The network in floating point.
//!
//! The hidden layer is cut into slabs of a few neurons. A slab's weights fit in the processor's cache,
//! and slabs are trained side by side without sharing anything that is written.

use bratec::internals::eval::nnue::{
    ACTIVATION_SCALE, FEATURES_PER_BUCKET, MAX_OUTPUT_WEIGHT, OUTPUT_SCALE, Shape, Weights,
};
use bytemuck::{Pod, Zeroable};

/// Neurons in a slab.
pub const LANES: usize = Shape::WIDTH_STEP;

/// Keeps the engine's sixteen-bit sums from overflowing: 33 such inputs fit, and so does an output weight.
pub const MAX_WEIGHT: f32 = MAX_OUTPUT_WEIGHT as f32 / OUTPUT_SCALE as f32;

/// One number for each neuron of a slab.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [f32; LANES]);

impl Row {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn zip_with(mut self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        *self = self.zip_with(other, |a, b| a + b);
    }

    #[inline(always)]
    pub fn times(self, factor: f32) -> Self {
        self.zip_with(&self, |a, _| a * factor)
    }
}

/// Also holds whatever has one number for each weight: a gradient, or the optimiser's averages.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub shape: Shape,
    /// Each has a row for every feature, one of biases, and two for every output bucket.
    pub slabs: Vec<Vec<Row>>,
    pub output_biases: Vec<f32>,
}

/// Where a slab keeps its biases.
#[inline(always)]
pub fn bias_row(shape: &Shape) -> usize {
    shape.features()
}

/// Where a slab keeps the output weights of the mover's view; the opponent's follow.
#[inline(always)]
pub fn output_row(bias_row: usize, bucket: usize) -> usize {
    bias_row + 1 + 2 * bucket
}

impl Model {
    pub fn zeroed(shape: Shape) -> Self {
        let slab = vec![Row::ZERO; output_row(bias_row(&shape), shape.output_buckets)];
        Self { shape, slabs: vec![slab; shape.width / LANES], output_biases: vec![0.0; shape.output_buckets] }
    }

    /// All buckets start alike, so that they differ only where the data says so.
    pub fn random(shape: Shape, rng: &mut fastrand::Rng) -> Self {
        const INPUT_SPREAD: f32 = 0.06;
        const FIRST_BIAS: f32 = 0.1;
        let mut random_row = |spread: f32| Row(std::array::from_fn(|_| (2.0 * rng.f32() - 1.0) * spread));
        let mut model = Self::zeroed(shape);
        for slab in &mut model.slabs {
            let inputs: Vec<_> = (0..FEATURES_PER_BUCKET).map(|_| random_row(INPUT_SPREAD)).collect();
            let outputs = [(); 2].map(|()| random_row((shape.width as f32).recip().sqrt()));
            let biases = vec![Row([FIRST_BIAS; LANES])];
            *slab = [inputs.repeat(shape.king_bucket_count()), biases, outputs.repeat(shape.output_buckets)]
                .concat();
        }
        model
    }

    /// Takes over a network that is no wider. Each bucket copies the one that served its first case, and
    /// extra neurons start silent, so the evaluation stays the same.
    pub fn inherit(&mut self, old: &Weights) {
        let (shape, biases) = (self.shape, bias_row(&self.shape));
        let old_feature = |feature: usize| {
            let square =
                shape.king_buckets.iter().position(|&it| usize::from(it) == feature / FEATURES_PER_BUCKET);
            usize::from(old.shape.king_buckets[square.unwrap_or(0)]) * FEATURES_PER_BUCKET
                + feature % FEATURES_PER_BUCKET
        };
        let old_bucket = |bucket: usize| bucket * old.shape.output_buckets / shape.output_buckets;

        for (index, slab) in self.slabs.iter_mut().enumerate() {
            if index * LANES >= old.shape.width {
                slab[output_row(biases, 0)..].fill(Row::ZERO);
                continue;
            }
            let read = |list: &[i16], row: usize, scale: i32| {
                Row(std::array::from_fn(|lane| {
                    f32::from(list[row * old.shape.width + index * LANES + lane]) / scale as f32
                }))
            };
            for (feature, row) in slab[..biases].iter_mut().enumerate() {
                *row = read(&old.input, old_feature(feature), ACTIVATION_SCALE);
            }
            slab[biases] = read(&old.hidden_biases, 0, ACTIVATION_SCALE);
            for (number, row) in slab[output_row(biases, 0)..].iter_mut().enumerate() {
                *row = read(&old.output, 2 * old_bucket(number / 2) + number % 2, OUTPUT_SCALE);
            }
        }
        for (bucket, bias) in self.output_biases.iter_mut().enumerate() {
            *bias = old.output_biases[old_bucket(bucket)] as f32 / (ACTIVATION_SCALE * OUTPUT_SCALE) as f32;
        }
    }

    /// Puts the output weights on the nearest values that the engine can hold.
    pub fn round_outputs(&mut self) {
        let (first, scale) = (output_row(bias_row(&self.shape), 0), OUTPUT_SCALE as f32);
        for weight in self.slabs.iter_mut().flat_map(|slab| &mut slab[first..]).flat_map(|row| &mut row.0) {
            *weight = (*weight * scale).round() / scale;
        }
    }

    pub fn quantise(&self) -> Weights {
        let list = |rows: std::ops::Range<usize>, scale: i32| {
            let weights = rows.flat_map(|row| self.slabs.iter().flat_map(move |slab| slab[row].0));
            weights.map(|weight| (weight * scale as f32).round() as i16).collect()
        };
        let (biases, both_scales) = (bias_row(&self.shape), (ACTIVATION_SCALE * OUTPUT_SCALE) as f32);
        Weights {
            shape: self.shape,
            input: list(0..biases, ACTIVATION_SCALE),
            hidden_biases: list(biases..biases + 1, ACTIVATION_SCALE),
            output: list(output_row(biases, 0)..self.slabs[0].len(), OUTPUT_SCALE),
            output_biases: self
                .output_biases
                .iter()
                .map(|bias| (bias * both_scales).round() as i32)
                .collect(),
        }
    }

    /// Every number, in a fixed order.
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        self.slabs.iter().flatten().flat_map(|row| row.0).chain(self.output_biases.iter().copied())
    }

    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.slabs.iter_mut().flatten().flat_map(|row| &mut row.0).chain(&mut self.output_biases)
    }
}
