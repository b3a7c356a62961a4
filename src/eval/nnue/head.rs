//! The layers between the accumulators and the score.

use bytemuck::{Pod, Zeroable, cast};

use super::ACTIVATION_SCALE;
use super::kernels::SparseInputs;
use super::simd::{F32x16, I8x64, I16x32, I32x16};
use crate::cpu::Level;

/// A sparse layer of 16 neurons in eight bits, then one of 32 and the output in floating point.
#[derive(Clone, PartialEq)]
pub struct Head {
    /// As [`SparseInputs::weight_index`] orders them.
    pub weights: Vec<I8x64>,
    /// For each neuron, what a weight of 1 times an input of 1 is worth.
    pub scales: F32x16,
    pub dense: DenseLayers,
}

/// All of a head that stays in floating point. Sums have a fixed order, and multiplications are not
/// fused, so that every processor rounds alike.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DenseLayers {
    pub first_biases: F32x16,
    /// By input.
    pub second: [[F32x16; 2]; 32],
    pub second_biases: [F32x16; 2],
    pub output: [F32x16; 2],
    /// The first layer also reaches the output directly, and so can carry a large score.
    pub skip: F32x16,
    /// Only their sum matters.
    pub output_biases: F32x16,
}

/// What each layer of a head has computed.
#[derive(Clone, Copy, Zeroable)]
pub struct Activations {
    pub first_sums: F32x16,
    /// Those sums clipped to `0..1`, and their squares clipped.
    pub first: [F32x16; 2],
    pub second: [F32x16; 2],
    /// The logit of the expected result.
    pub output: f32,
}

impl Head {
    pub fn zeroed(width: usize) -> Self {
        let weights = vec![I8x64::ZERO; 2 * width / SparseInputs::GROUP];
        Self { weights, scales: F32x16::ZERO, dense: DenseLayers::zeroed() }
    }

    /// Takes both accumulators, the mover's first, and leaves their products in `inputs`.
    #[inline(always)]
    pub fn forward(&self, level: Level, sums: [&[I16x32]; 2], inputs: &mut SparseInputs) -> Activations {
        let dense = &self.dense;
        inputs.activate::<8>(sums);
        let products = F32x16(inputs.times(level, &self.weights).0.map(|sum| sum as f32));
        let first_sums = level.add(level.mul(products, self.scales), dense.first_biases);
        let first = [
            level.min(level.max(first_sums, F32x16::ZERO), F32x16([1.0; _])),
            level.min(level.mul(first_sums, first_sums), F32x16([1.0; _])),
        ];

        // Four sums for each neuron, so that no addition waits for the one before.
        let mut sums = [dense.second_biases, [F32x16::ZERO; 2], [F32x16::ZERO; 2], [F32x16::ZERO; 2]];
        let (inputs, rows) = (cast::<_, [[f32; 4]; 8]>(first), dense.second.as_chunks::<4>().0);
        for (inputs, rows) in inputs.iter().zip(rows) {
            for ((sum, &input), row) in sums.iter_mut().zip(inputs).zip(rows) {
                for half in 0..2 {
                    sum[half] = level.add(sum[half], level.mul(row[half], F32x16([input; _])));
                }
            }
        }
        let mut second = [F32x16::ZERO; 2];
        let mut terms = level.add(level.mul(first_sums, dense.skip), dense.output_biases);
        for half in 0..2 {
            let sum =
                level.add(level.add(sums[0][half], sums[1][half]), level.add(sums[2][half], sums[3][half]));
            second[half] = level.max(sum, F32x16::ZERO);
            terms = level.add(terms, level.mul(second[half], dense.output[half]));
        }
        Activations { first_sums, first, second, output: terms.sum() }
    }
}

impl F32x16 {
    /// Adds half to half until one lane is left.
    #[inline(always)]
    pub fn sum(self) -> f32 {
        let [a, b] = add_halves::<2>(cast(add_halves::<4>(cast(add_halves::<8>(cast(self))))));
        a + b
    }
}

#[inline(always)]
fn add_halves<const N: usize>([low, high]: [[f32; N]; 2]) -> [f32; N] {
    std::array::from_fn(|lane| low[lane] + high[lane])
}

/// The head of format 1: one output, which reads each sum clipped and squared (SCReLU).
#[derive(Clone, PartialEq)]
pub struct ScreluHead {
    /// The mover's, then the opponent's.
    pub weights: Vec<I16x32>,
    /// In units of the activations' scale times the weights'.
    pub bias: i32,
}

impl ScreluHead {
    /// A weight's 1.0.
    pub const SCALE: i32 = 64;
    /// An activation times a weight must fit in sixteen bits.
    pub const MAX_WEIGHT: i16 = i16::MAX / ACTIVATION_SCALE as i16;

    /// The output, in the units of the bias.
    #[inline(always)]
    pub(super) fn forward(&self, level: Level, sums: [&[I16x32]; 2]) -> i64 {
        let (mut totals, ceiling) = (I32x16::ZERO, I16x32([ACTIVATION_SCALE as i16; _]));
        let (ours, theirs) = self.weights.split_at(self.weights.len() / 2);
        for (sums, weights) in [(sums[0], ours), (sums[1], theirs)] {
            for (&sum, &weight) in sums.iter().zip(weights) {
                let clipped = level.min_i16(level.max_i16(sum, I16x32::ZERO), ceiling);
                // By the weight first: that product fits in sixteen bits, and the square would not.
                totals = level.add_i32(totals, level.dot_i16(level.mul_i16(clipped, weight), clipped));
            }
        }
        let total = totals.0.into_iter().fold(0, i32::wrapping_add);
        // Squaring has brought in the activations' scale twice.
        i64::from(total / ACTIVATION_SCALE) + i64::from(self.bias)
    }
}
