//! The forward and the backward pass. The loss is the squared error of the expected result.
//!
//! The way forward is the engine's own code on the rounded network, so the trainer learns around every
//! rounding. As in a search, a family's accumulators derive from its first member's by a few rows; and
//! on the way back the rows that they share get the family's summed gradient, once.

use std::io;

use bratec::Color;
use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::kernels::SparseInputs;
use bratec::internals::eval::nnue::simd::{F32x16, I16x32};
use bratec::internals::eval::nnue::{
    Activations, Board, CENTIPAWNS_PER_UNIT, Delta, Network, Perspective, Shape,
};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::gradient::{self, Gradient, Transposed};
use super::model::{Model, ONE, PRODUCT_ONE};
use crate::data::{MAX_FAMILY, Sample};

/// What counts as an error.
#[derive(Clone, Copy)]
pub struct Loss {
    /// The share of the target that comes from the game's result instead of the score.
    pub result_weight: f32,
    /// The share of an error that siblings are taken to have in common. That is one error seen many times,
    /// and it does not change the choice between them.
    pub pardon: f32,
}

impl Loss {
    /// The share of a family's summed error that is not held against its members: generalised least squares,
    /// for errors with the correlation `pardon`.
    fn common_share(self, size: usize) -> f32 {
        self.pardon / (1.0 + (size - 1) as f32 * self.pardon)
    }

    fn target(self, sample: &Sample) -> f32 {
        let by_score = sigmoid(f32::from(sample.score()) / CENTIPAWNS_PER_UNIT as f32);
        sample
            .result()
            .map_or(by_score, |result| by_score + self.result_weight * (result.points() - by_score))
    }
}

fn sigmoid(logit: f32) -> f32 {
    (1.0 + (-logit).exp()).recip()
}

/// What the forward pass leaves of one position for the backward one.
#[derive(Clone)]
struct Example {
    us: Color,
    bucket: usize,
    perspectives: [Perspective; 2],
    /// Whether an accumulator derives from the first member's, by `delta`; or from nothing, by `features`.
    is_derived: [bool; 2],
    delta: Delta,
    features: Delta,
    sums: [Vec<I16x32>; 2],
    activations: Activations,
    prediction: f32,
    /// By how much White's chances are overrated.
    error: f32,
}

/// One thread's share of a batch.
pub struct Pass {
    pub gradient: Gradient,
    examples: Vec<Example>,
    inputs: SparseInputs,
    /// For each example, the first layer's inputs, and on the way back their slopes.
    values: Vec<F32x16>,
    sum_slopes: Vec<I16x32>,
    family_slopes: [Vec<I16x32>; 2],
}

impl Pass {
    pub fn new(shape: Shape) -> io::Result<Self> {
        let row = vec![I16x32::ZERO; 2 * shape.width / I16x32::LANES];
        let example = Example {
            us: Color::White,
            bucket: 0,
            perspectives: Default::default(),
            is_derived: [false; 2],
            delta: Delta::default(),
            features: Delta::default(),
            sums: [row.clone(), row.clone()],
            activations: Activations::zeroed(),
            prediction: 0.0,
            error: 0.0,
        };
        Ok(Self {
            gradient: Gradient::new(shape)?,
            examples: vec![example; MAX_FAMILY],
            inputs: SparseInputs::new(2 * shape.width),
            values: vec![F32x16::ZERO; MAX_FAMILY * 2 * shape.width / F32x16::LANES],
            family_slopes: [row.clone(), row.clone()],
            sum_slopes: row,
        })
    }

    /// Returns the squared error, summed over the family.
    pub fn forward(&mut self, network: &Network, loss: Loss, family: &[Sample]) -> f64 {
        Level::best().dispatch(
            #[inline(always)]
            |level| {
                let (mut first_board, mut squares) = (Board::EMPTY, 0.0);
                for (index, sample) in family.iter().enumerate() {
                    let mut board = Board::from_men(sample.placement());
                    network.complete(&mut board);
                    let (earlier, later) = self.examples.split_at_mut(index);
                    let example = &mut later[0];
                    example.accumulate(level, network, &board, earlier.first().map(|it| (it, &first_board)));
                    if index == 0 {
                        first_board = board;
                    }
                    (example.us, example.bucket) =
                        (sample.side_to_move(), network.shape.output_bucket(sample.men().max(1) as u32));
                    let sums = [&example.sums[example.us][..], &example.sums[!example.us]];
                    example.activations =
                        network.heads.pairwise()[example.bucket].forward(level, sums, &mut self.inputs);
                    example.prediction = sigmoid(example.activations.output);
                    example.error = (example.prediction - loss.target(sample)) * example.white_sign();
                    squares += example.error * example.error;

                    let (bytes, values) = (self.inputs.bytes(), cast_slice_mut::<_, f32>(&mut self.values));
                    for (value, &byte) in values[index * bytes.len()..].iter_mut().zip(bytes) {
                        *value = f32::from(byte) * PRODUCT_ONE.recip();
                    }
                }
                f64::from(squares)
            },
        )
    }

    /// Adds the gradient of the family of `size` that has just gone forward. `gain` turns that of the rows
    /// into whole units.
    pub fn backward(&mut self, model: &Model, transposed: &[Transposed], loss: Loss, size: usize, gain: f32) {
        Level::best().dispatch(
            #[inline(always)]
            |level| {
                self.back_through_heads(level, model, transposed, loss, size);
                self.back_through_accumulators(level, model.shape.width, size, gain);
            },
        );
    }

    #[inline(always)]
    fn back_through_heads(
        &mut self,
        level: Level,
        model: &Model,
        transposed: &[Transposed],
        loss: Loss,
        size: usize,
    ) {
        let (examples, mut slopes) = (&self.examples[..size], [F32x16::ZERO; MAX_FAMILY]);
        let common_error = loss.common_share(size) * examples.iter().map(|it| it.error).sum::<f32>();
        for (example, slopes) in examples.iter().zip(&mut slopes) {
            let error = example.error - common_error;
            let slope = 2.0 * error * example.white_sign() * example.prediction * (1.0 - example.prediction);
            let layers = (&model.heads[example.bucket].dense, &transposed[example.bucket]);
            let gradient = &mut self.gradient.heads[example.bucket].dense;
            *slopes = gradient::through_dense_layers(level, layers, &example.activations, slope, gradient);
        }
        let (blocks, mut done) = (self.values.len() / MAX_FAMILY, 0);
        for alike in examples.chunk_by(|a, b| a.bucket == b.bucket) {
            let (bucket, count) = (alike[0].bucket, alike.len());
            let (slopes, values) =
                (&slopes[done..][..count], &mut self.values[done * blocks..][..count * blocks]);
            gradient::through_first_layer(
                level,
                &model.heads[bucket].first,
                slopes,
                values,
                &mut self.gradient.heads[bucket].first,
            );
            done += count;
        }
    }

    /// The first member comes last, when those derived from it have added their slopes to its own.
    #[inline(always)]
    fn back_through_accumulators(&mut self, level: Level, width: usize, size: usize, gain: f32) {
        let product_slopes = cast_slice::<_, f32>(&self.values);
        for color in Color::ALL {
            let (slopes, family_slopes) = (&mut self.sum_slopes[..], &mut self.family_slopes[color][..]);
            bytemuck::fill_zeroes(family_slopes);
            for (index, example) in self.examples[..size].iter().enumerate().rev() {
                let half = 2 * index + usize::from(color != example.us);
                gradient::through_products(
                    &example.sums[color],
                    &product_slopes[half * width..][..width],
                    gain / ONE,
                    slopes,
                );
                if index == 0 || example.is_derived[color] {
                    for (total, &slope) in family_slopes.iter_mut().zip(&*slopes) {
                        *total = level.saturating_add_i16(*total, slope);
                    }
                }
                let slopes = if index == 0 { &*family_slopes } else { &*slopes };
                let delta = if example.is_derived[color] {
                    &example.delta
                } else {
                    self.gradient.add_to_biases(slopes);
                    &example.features
                };
                self.gradient.add_to_rows(level, slopes, example.perspectives[color], delta);
            }
        }
    }
}

impl Example {
    #[inline(always)]
    fn accumulate(&mut self, level: Level, network: &Network, board: &Board, first: Option<(&Self, &Board)>) {
        for color in Color::ALL {
            self.perspectives[color] = network.shape.perspective(color, board.king(color));
            self.is_derived[color] =
                first.is_some_and(|(first, _)| first.perspectives[color] == self.perspectives[color]);
        }
        if let Some((_, first_board)) = first {
            self.delta.set(level, first_board, board);
        }
        if self.is_derived != [true; 2] {
            self.features.set(level, &Board::EMPTY, board);
        }
        for color in Color::ALL {
            let (base, delta) = match first.filter(|_| self.is_derived[color]) {
                Some((first, _)) => (&first.sums[color], &self.delta),
                None => (&network.biases, &self.features),
            };
            network.update(level, &mut self.sums[color], Some(base), self.perspectives[color], delta);
        }
    }

    /// Turns the mover's gain into White's, and back.
    #[inline(always)]
    fn white_sign(&self) -> f32 {
        if self.us == Color::White { 1.0 } else { -1.0 }
    }
}
