//! AdamW, and the schedule of its learning rate.

use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::Shape;
use rayon::prelude::*;

use super::model::{MAX_WEIGHT, Model, Row};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-9;
/// The rate rises from zero over so many steps, while the averages are still unreliable.
const WARM_UP_STEPS: f32 = 200.0;

/// Output weights are coarse, and many end up flipping between two values. Below this rate they are held
/// still, so that the others can settle around them.
const SETTLING_RATE: f32 = 0.0002;

pub struct Schedule {
    pub first: f32,
    pub last: f32,
    pub positions: u64,
}

impl Schedule {
    /// Falls in a straight line.
    pub fn rate(&self, done: u64) -> f32 {
        self.first + (self.last - self.first) * (done as f64 / self.positions as f64) as f32
    }
}

pub struct Optimiser {
    pub momentum: Model,
    pub variance: Model,
    pub steps: u64,
}

impl Optimiser {
    pub fn new(shape: Shape) -> Self {
        Self { momentum: Model::zeroed(shape), variance: Model::zeroed(shape), steps: 0 }
    }

    /// Moves the model against the gradient, and shrinks it by `decay` times the rate.
    pub fn step(&mut self, model: &mut Model, gradient: &Model, rate: f32, decay: f32) {
        let is_settling = rate < SETTLING_RATE;
        self.steps += 1;
        let steps = self.steps as f32;
        let unbiasing = (1.0 - VARIANCE_DECAY.powf(steps)).sqrt() / (1.0 - MOMENTUM_DECAY.powf(steps));
        let rate = rate * unbiasing * (steps / WARM_UP_STEPS).min(1.0);

        let slabs = (&mut model.slabs, &gradient.slabs, &mut self.momentum.slabs, &mut self.variance.slabs);
        slabs.into_par_iter().for_each(|(weights, gradient, momentum, variance)| {
            let flat = bytemuck::cast_slice_mut::<Row, f32>;
            Level::best().run(
                #[inline(always)]
                || {
                    update(
                        flat(weights),
                        bytemuck::cast_slice(gradient),
                        flat(momentum),
                        flat(variance),
                        rate,
                        decay,
                    )
                },
            );
        });
        let (momentum, variance) = (&mut self.momentum.output_biases, &mut self.variance.output_biases);
        update(&mut model.output_biases, &gradient.output_biases, momentum, variance, rate, decay);
        if is_settling {
            model.round_outputs();
        }
    }
}

#[inline(always)]
fn update(
    weights: &mut [f32],
    gradient: &[f32],
    momentum: &mut [f32],
    variance: &mut [f32],
    rate: f32,
    decay: f32,
) {
    // Keeps the averages of unused weights from decaying into subnormal numbers, which are slow.
    const FLOOR: f32 = 1e-18;
    for (((weight, slope), momentum), variance) in
        weights.iter_mut().zip(gradient).zip(momentum).zip(variance)
    {
        let slope = slope + FLOOR;
        *momentum = MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope;
        *variance = VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * (slope * slope + FLOOR * EPSILON);
        let step = *momentum / (variance.sqrt() + EPSILON) + decay * *weight;
        *weight = (*weight - rate * step).clamp(-MAX_WEIGHT, MAX_WEIGHT);
    }
}
