//! Gradient descent (Adam) on the squared error between expected results.

use bratec::Color;
use bratec::internals::eval::classical::{Taper, WEIGHTS, Weight, Weights};
use rayon::prelude::*;

use super::Example;

/// Centipawns that multiply the odds of winning by e.
const SIGMOID_SCALE: f32 = 200.0;
const BATCH: usize = 4_096;
/// Fixed shares of a batch keep the result the same on any number of threads.
const SHARE: usize = 512;
/// Centipawns a step, at first.
const LEARNING_RATE: f32 = 1.0;
/// The pull towards the starting weights. It holds those that the data seldom shows or cannot tell apart.
const ANCHOR: f32 = 5e-11;
const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;

/// A middlegame and an endgame number for each weight.
type Vector = Vec<[f32; 2]>;

fn zeros() -> Vector {
    vec![[0.0; 2]; Weights::COUNT]
}

pub struct Fit {
    start: Vector,
    weights: Vector,
    momentum: Vector,
    variance: Vector,
    steps: i32,
}

impl Fit {
    pub fn starting_from(weights: &Weights) -> Self {
        let start: Vector = weights
            .as_slice()
            .iter()
            .map(|weight| [weight.middlegame as f32, weight.endgame as f32])
            .collect();
        Self { weights: start.clone(), start, momentum: zeros(), variance: zeros(), steps: 0 }
    }

    pub fn weights(&self) -> Weights {
        let mut rounded = WEIGHTS;
        for (weight, fitted) in rounded.as_mut_slice().iter_mut().zip(&self.weights) {
            let [middlegame, endgame] = fitted.map(|centipawns| centipawns.round() as i32);
            *weight = Weight { middlegame, endgame };
        }
        rounded
    }

    pub fn loss(&self, examples: &[Example]) -> f64 {
        let error = |example: &Example| sigmoid(self.predict(example).0) - sigmoid(example.centipawns);
        examples.iter().map(|example| f64::from(error(example)).powi(2)).sum::<f64>() / examples.len() as f64
    }

    /// One pass over `examples`. Steps shrink as `progress` goes from 0 to 1.
    pub fn epoch(&mut self, examples: &[Example], progress: f32) {
        let rate = LEARNING_RATE * (1.0 - progress).powi(2);
        for batch in examples.chunks(BATCH) {
            let shares: Vec<Vector> = batch.par_chunks(SHARE).map(|share| self.gradient_sum(share)).collect();
            self.step(
                |index| shares.iter().map(|share| share.as_flattened()[index]).sum::<f32>() / BATCH as f32,
                rate,
            );
        }
    }

    /// The evaluation, and how much the middlegame and the endgame weights count in it.
    fn predict(&self, example: &Example) -> (f32, [f32; 2]) {
        let mut sums = [0.0; 2];
        for &(index, times) in &example.terms {
            add_scaled(&mut sums, self.weights[usize::from(index)], times);
        }
        let middlegame = example.taper.phase as f32 / Taper::OPENING as f32;
        let blend = sums[0] * middlegame + sums[1] * (1.0 - middlegame);
        let leader = if blend >= 0.0 { Color::White } else { Color::Black };
        let scale = example.taper.scales[leader] as f32 / Taper::FULL_SCALE as f32;
        (blend * scale, [middlegame * scale, (1.0 - middlegame) * scale])
    }

    fn gradient_sum(&self, examples: &[Example]) -> Vector {
        let mut gradient = zeros();
        for example in examples {
            let (centipawns, shares) = self.predict(example);
            let expected = sigmoid(centipawns);
            let slope =
                2.0 * (expected - sigmoid(example.centipawns)) * expected * (1.0 - expected) / SIGMOID_SCALE;
            for &(index, times) in &example.terms {
                add_scaled(&mut gradient[usize::from(index)], shares.map(|share| share * slope), times);
            }
        }
        gradient
    }

    fn step(&mut self, gradient: impl Fn(usize) -> f32, rate: f32) {
        self.steps += 1;
        let unbiased = |average: f32, decay: f32| average / (1.0 - decay.powi(self.steps));
        let (momenta, variances) = (self.momentum.as_flattened_mut(), self.variance.as_flattened_mut());
        for (index, weight) in self.weights.as_flattened_mut().iter_mut().enumerate() {
            let slope = gradient(index) + ANCHOR * (*weight - self.start.as_flattened()[index]);
            let (momentum, variance) = (&mut momenta[index], &mut variances[index]);
            *momentum += (1.0 - MOMENTUM_DECAY) * (slope - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (slope * slope - *variance);
            if *variance > 0.0 {
                *weight -=
                    rate * unbiased(*momentum, MOMENTUM_DECAY) / unbiased(*variance, VARIANCE_DECAY).sqrt();
            }
        }
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32; 2], pair: [f32; 2], times: i16) {
    sums[0] += pair[0] * f32::from(times);
    sums[1] += pair[1] * f32::from(times);
}

fn sigmoid(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / SIGMOID_SCALE).exp())
}
