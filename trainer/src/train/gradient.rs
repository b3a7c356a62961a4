//! The gradient of the loss, and the kernels that sum it up.

use std::io;

use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::simd::{F32x16, I16x32};
use bratec::internals::eval::nnue::{ACTIVATION_SCALE, Activations, Delta, DenseLayers, Perspective, Shape};
use bratec::internals::memory::HugeSlice;
use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::model::{FloatHead, NEURONS, nearest};

/// What each pairwise product adds to the loss. The more of them are zero, the more the engine skips.
const SPARSITY_PENALTY: f32 = 1e-6;

pub struct Gradient {
    /// Where the rows of the threats start, and those of the pawn pairs.
    first_rows: [usize; 2],
    /// Adding to rows is most of the work, so that is done in whole units: twice as many fit in a register
    /// and in the cache. A rare sum that saturates is merely a clipped gradient.
    pub rows: HugeSlice<I16x32>,
    /// In the same units.
    pub biases: Vec<f32>,
    pub heads: Vec<FloatHead>,
}

impl Gradient {
    pub fn new(shape: Shape) -> io::Result<Self> {
        let rows = HugeSlice::zeroed(shape.rows() * 2 * shape.width / I16x32::LANES)?;
        let heads = vec![FloatHead::zeroed(shape.width); shape.output_buckets];
        let first_rows = [shape.piece_rows(), shape.piece_rows() + shape.threat_rows()];
        Ok(Self { first_rows, rows, biases: vec![0.0; 2 * shape.width], heads })
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.rows);
        self.biases.fill(0.0);
        self.heads.fill(FloatHead::zeroed(self.biases.len() / 2));
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[i16] {
        &cast_slice(&self.rows)[row * self.biases.len()..][..self.biases.len()]
    }

    /// Passes an accumulator's gradient on to the rows that were added to it and taken from it.
    #[inline(always)]
    pub fn add_to_rows(&mut self, level: Level, sums: &[I16x32], perspective: Perspective, delta: &Delta) {
        let done = if level.is_wide() { self.add_tiles::<16>(level, sums, perspective, delta, 0) } else { 0 };
        let done = self.add_tiles::<4>(level, sums, perspective, delta, done);
        self.add_tiles::<1>(level, sums, perspective, delta, done);
    }

    #[inline(always)]
    fn add_tiles<const N: usize>(
        &mut self,
        level: Level,
        sums: &[I16x32],
        perspective: Perspective,
        delta: &Delta,
        mut first: usize,
    ) -> usize {
        let (rows, [first_threat, first_pawn_pair]) = (&mut self.rows[..], self.first_rows);
        while first + N <= sums.len() {
            let mut tile = [I16x32::ZERO; N];
            for (vector, &sum) in tile.iter_mut().zip(&sums[first..][..N]) {
                *vector = level.sub_i16(*vector, sum);
            }
            for features in [&delta.removed, &delta.added] {
                for &feature in &features.pieces {
                    add_tile(level, &mut rows[perspective.piece_row(feature) * sums.len() + first..], &tile);
                }
                for &feature in &features.threats {
                    let row = first_threat + perspective.threat_row(feature);
                    add_tile(level, &mut rows[row * sums.len() + first..], &tile);
                }
                for &feature in &features.pawn_pairs {
                    let row = first_pawn_pair + perspective.pawn_pair_row(feature);
                    add_tile(level, &mut rows[row * sums.len() + first..], &tile);
                }
                for vector in &mut tile {
                    *vector = level.sub_i16(I16x32::ZERO, *vector);
                }
            }
            first += N;
        }
        first
    }

    #[inline(always)]
    pub fn add_to_biases(&mut self, sums: &[I16x32]) {
        for (bias, &sum) in self.biases.iter_mut().zip(cast_slice::<_, i16>(sums)) {
            *bias += f32::from(sum);
        }
    }
}

#[inline(always)]
fn add_tile<const N: usize>(level: Level, row: &mut [I16x32], tile: &[I16x32; N]) {
    for (sum, &vector) in row[..N].iter_mut().zip(tile) {
        *sum = level.saturating_add_i16(*sum, vector);
    }
}

/// A head's second layer by neuron, as the way back needs it.
pub type Transposed = [[F32x16; 2]; 32];

pub fn transpose(dense: &DenseLayers) -> Transposed {
    let second: [[f32; 32]; 32] = cast(dense.second);
    std::array::from_fn(|neuron| cast(second.map(|row| row[neuron])))
}

/// Takes the output's slope back through the dense layers, and returns those of the first layer's sums.
#[inline(always)]
pub fn through_dense_layers(
    level: Level,
    (dense, transposed): (&DenseLayers, &Transposed),
    activations: &Activations,
    slope: f32,
    gradient: &mut DenseLayers,
) -> F32x16 {
    let mut second_slopes = dense.output;
    for (half, slopes) in second_slopes.iter_mut().enumerate() {
        for (lane, activation) in slopes.0.iter_mut().zip(activations.second[half].0) {
            *lane *= if activation > 0.0 { slope } else { 0.0 };
        }
        gradient.output[half] = level.mul_add(activations.second[half], slope, gradient.output[half]);
        gradient.second_biases[half] = level.add(gradient.second_biases[half], *slopes);
    }
    gradient.skip = level.mul_add(activations.first_sums, slope, gradient.skip);
    gradient.output_biases.0[0] += slope;

    let mut first_slopes = [[F32x16::ZERO; 2]; 2];
    let (inputs, slopes) = (cast_slice::<_, f32>(&activations.first), cast_slice::<_, f32>(&second_slopes));
    for pair in 0..16 {
        for (index, sums) in (2 * pair..).zip(&mut first_slopes) {
            for half in 0..2 {
                let row = &mut gradient.second[index][half];
                *row = level.mul_add(second_slopes[half], inputs[index], *row);
                sums[half] = level.mul_add(transposed[index][half], slopes[index], sums[half]);
            }
        }
    }
    let [mut clipped, mut squared] = [0, 1].map(
        #[inline(always)]
        |half| level.add(first_slopes[0][half], first_slopes[1][half]),
    );
    for (lane, sum) in activations.first_sums.0.into_iter().enumerate() {
        clipped.0[lane] *= f32::from((sum > 0.0) & (sum < 1.0));
        squared.0[lane] *= if sum.abs() < 1.0 { 2.0 * sum } else { 0.0 };
    }
    let slopes = level.mul_add(dense.skip, slope, level.add(clipped, squared));
    gradient.first_biases = level.add(gradient.first_biases, slopes);
    slopes
}

/// For several examples at once, so that the weights are fetched once: `values` holds the first layer's
/// inputs, and gets their slopes.
#[inline(always)]
pub fn through_first_layer(
    level: Level,
    weights: &[[F32x16; NEURONS]],
    slopes: &[F32x16],
    values: &mut [F32x16],
    gradient: &mut [[F32x16; NEURONS]],
) {
    for (block, (weights, gradient)) in weights.iter().zip(gradient.iter_mut()).enumerate() {
        let blocks = values.len() / slopes.len();
        if level.is_wide() {
            add_outer_products::<16>(level, slopes, &values[block..], blocks, gradient);
        } else {
            add_outer_products::<4>(level, slopes, &values[block..], blocks, gradient);
        }
        let weights = *weights;
        for (example, slopes) in slopes.iter().enumerate() {
            let mut sums = [F32x16([SPARSITY_PENALTY; _]), F32x16::ZERO];
            for neuron in 0..NEURONS {
                sums[neuron % 2] = level.mul_add(weights[neuron], slopes.0[neuron], sums[neuron % 2]);
            }
            values[example * blocks + block] = level.add(sums[0], sums[1]);
        }
    }
}

/// Works on as many neurons at a time as have room in the registers.
#[inline(always)]
fn add_outer_products<const N: usize>(
    level: Level,
    slopes: &[F32x16],
    inputs: &[F32x16],
    stride: usize,
    gradient: &mut [F32x16; NEURONS],
) {
    for (part, gradient) in gradient.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        let mut sums = [F32x16::ZERO; N];
        for (example, slopes) in slopes.iter().enumerate() {
            let input = inputs[example * stride];
            for (sum, &slope) in sums.iter_mut().zip(&slopes.0[part * N..][..N]) {
                *sum = level.mul_add(input, slope, *sum);
            }
        }
        for (total, sum) in gradient.iter_mut().zip(sums) {
            *total = level.add(*total, sum);
        }
    }
}

/// Turns the slopes of an accumulator's pairwise products, times `factor`, into those of its sums.
#[inline(always)]
pub fn through_products(sums: &[I16x32], slopes: &[f32], factor: f32, gradient: &mut [I16x32]) {
    const CEILING: i16 = ACTIVATION_SCALE as i16;
    let (first, second) = cast_slice::<_, i16>(sums).split_at(slopes.len());
    let (first_slopes, second_slopes) = cast_slice_mut::<_, i16>(gradient).split_at_mut(slopes.len());
    let pairs = first.iter().zip(second).zip(first_slopes.iter_mut().zip(second_slopes));
    for (((&a, &b), (a_slope, b_slope)), slope) in pairs.zip(slopes) {
        let through = |own: i16, other: i16| {
            // A clipped sum passes nothing back.
            let partner = if (own > 0) & (own < CEILING) { other.clamp(0, CEILING) } else { 0 };
            nearest(slope * factor * f32::from(partner))
        };
        (*a_slope, *b_slope) = (through(a, b), through(b, a));
    }
}
