//! AdamW.

use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::{Network, Shape};
use rayon::prelude::*;

use super::gradient::Gradient;
use super::model::{Model, RoundedRow, shared_row, sharers};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.995;
const EPSILON: f32 = 1e-6;
/// The rate rises from zero over so many steps, while the averages are still unreliable.
const WARM_UP_STEPS: f32 = 100.0;

pub struct Optimiser {
    pub momentum: Model,
    pub variance: Model,
    pub steps: u64,
}

/// One step's rate, and the share of it by which weights shrink.
#[derive(Clone, Copy)]
struct Step {
    rate: f32,
    decay: f32,
}

impl Optimiser {
    pub fn new(shape: Shape) -> Self {
        Self { momentum: Model::zeroed(shape), variance: Model::zeroed(shape), steps: 0 }
    }

    /// Moves the model against the sum of the gradients, whose rows are in units of `1 / gain`, and rounds
    /// it into the network.
    pub fn step(
        &mut self,
        model: &mut Model,
        network: &mut Network,
        gradients: &[&Gradient],
        gain: f32,
        rate: f32,
        decay: f32,
    ) {
        self.steps += 1;
        let steps = self.steps as f32;
        let unbiasing = (1.0 - VARIANCE_DECAY.powf(steps)).sqrt() / (1.0 - MOMENTUM_DECAY.powf(steps));
        let step = Step { rate: rate * unbiasing * (steps / WARM_UP_STEPS).min(1.0), decay };
        self.step_shared_rows(model, gradients, gain, step);
        self.step_rows(model, network, gradients, gain, step);

        let slopes = sum(gradients.iter().map(|it| &it.biases[..]), gain.recip());
        step.take(&mut model.biases, &slopes, &mut self.momentum.biases, &mut self.variance.biases);
        for (bucket, head) in model.heads.iter_mut().enumerate() {
            let averages = self.momentum.heads[bucket]
                .lists_mut()
                .into_iter()
                .zip(self.variance.heads[bucket].lists_mut());
            for (list, (weights, (momentum, variance))) in
                head.lists_mut().into_iter().zip(averages).enumerate()
            {
                let slopes = sum(gradients.iter().map(|it| it.heads[bucket].lists()[list]), 1.0);
                step.take(weights, &slopes, momentum, variance);
            }
        }
        model.round_all_but_rows(network);
    }

    fn step_shared_rows(&mut self, model: &mut Model, gradients: &[&Gradient], gain: f32, step: Step) {
        let (shape, length) = (model.shape, model.biases.len());
        let lists = [&mut model.shared, &mut self.momentum.shared, &mut self.variance.shared];
        let [weights, momentum, variance] = lists.map(|list| list.par_chunks_mut(length));
        (weights, momentum, variance).into_par_iter().enumerate().for_each_init(
            || vec![0.0; length],
            |slopes, (index, (weights, momentum, variance))| {
                Level::best().run(
                    #[inline(always)]
                    || {
                        if gather(slopes, gradients, sharers(&shape, index), gain) {
                            step.take(weights, slopes, momentum, variance);
                        }
                    },
                );
            },
        );
    }

    fn step_rows(
        &mut self,
        model: &mut Model,
        network: &mut Network,
        gradients: &[&Gradient],
        gain: f32,
        step: Step,
    ) {
        let (shape, length, shared) = (model.shape, model.biases.len(), &model.shared);
        let rounded: Vec<_> = RoundedRow::all(network).collect();
        let lists = [&mut model.rows, &mut self.momentum.rows, &mut self.variance.rows];
        let [weights, momentum, variance] = lists.map(|list| list.par_chunks_mut(length));
        (weights, momentum, variance, rounded).into_par_iter().enumerate().for_each_init(
            || vec![0.0; length],
            |slopes, (index, (weights, momentum, variance, mut rounded))| {
                Level::best().run(
                    #[inline(always)]
                    || {
                        let (shared, limit) =
                            (&shared[shared_row(&shape, index) * length..][..length], rounded.limit());
                        if gather(slopes, gradients, std::iter::once(index), gain) {
                            step.take(weights, slopes, momentum, variance);
                            for (own, shared) in weights.iter_mut().zip(shared) {
                                *own = own.max(-limit - shared).min(limit - shared);
                            }
                        }
                        rounded.set(weights, shared);
                    },
                );
            },
        );
    }
}

/// Sums these rows of all gradients, and says whether the batch has used any. A rare row waits for its turn.
#[inline(always)]
fn gather(slopes: &mut [f32], gradients: &[&Gradient], rows: impl Iterator<Item = usize>, gain: f32) -> bool {
    let (unit, mut bits) = (gain.recip(), 0);
    slopes.fill(0.0);
    for row in rows {
        for gradient in gradients {
            for (slope, &units) in slopes.iter_mut().zip(gradient.row(row)) {
                *slope += f32::from(units) * unit;
                bits |= units;
            }
        }
    }
    bits != 0
}

fn sum<'a>(lists: impl Iterator<Item = &'a [f32]>, factor: f32) -> Vec<f32> {
    lists.fold(Vec::new(), |mut sums, list| {
        sums.resize(list.len(), 0.0);
        sums.iter_mut().zip(list).for_each(|(sum, number)| *sum += number * factor);
        sums
    })
}

impl Step {
    #[inline(always)]
    fn take(self, weights: &mut [f32], slopes: &[f32], momentum: &mut [f32], variance: &mut [f32]) {
        // Keeps the averages of unused weights from decaying into subnormal numbers, which are slow.
        const FLOOR: f32 = 1e-15;
        for (((weight, slope), momentum), variance) in
            weights.iter_mut().zip(slopes).zip(momentum).zip(variance)
        {
            let slope = slope + FLOOR;
            *momentum = MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope;
            *variance = VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope;
            *weight -= self.rate * (*momentum / (variance.sqrt() + EPSILON) + self.decay * *weight);
        }
    }
}
