//! The forward and the backward pass over a batch. The loss is the squared error of the expected result.

use bratec::internals::cpu::Level;
use rayon::prelude::*;

use super::batch::{Batch, Example, sigmoid};
use super::model::{Model, Row, bias_row, output_row};

/// What the forward pass leaves for the backward one.
#[derive(Default)]
pub struct Pass {
    slabs: Vec<Activity>,
    /// For each example, the network's output.
    logits: Vec<f32>,
}

/// One slab's state for each example.
#[derive(Clone, Default)]
struct Activity {
    /// The neurons of both views, clipped but not yet squared.
    clipped: Vec<[Row; 2]>,
    contributions: Vec<[f32; 8]>,
}

impl Pass {
    /// Returns the loss, summed over the batch.
    pub fn forward(&mut self, model: &Model, batch: &Batch) -> f64 {
        let biases = bias_row(&model.shape);
        self.slabs.resize(model.slabs.len(), Activity::default());
        (&model.slabs, &mut self.slabs).into_par_iter().for_each(|(slab, activity)| {
            Level::best().run(
                #[inline(always)]
                || forward_slab(slab, biases, &batch.examples, activity),
            );
        });

        let logit = |(index, example): (usize, &Example)| {
            let mut sums = [0.0; 8];
            for activity in &self.slabs {
                sums.iter_mut().zip(activity.contributions[index]).for_each(|(sum, part)| *sum += part);
            }
            model.output_biases[usize::from(example.output_bucket)] + sums.iter().sum::<f32>()
        };
        batch.examples.par_iter().enumerate().map(logit).collect_into_vec(&mut self.logits);
        let errors =
            self.logits.iter().zip(&batch.examples).map(|(&logit, example)| sigmoid(logit) - example.target);
        errors.map(|error| f64::from(error * error)).sum()
    }

    /// Adds the gradient of the batch's mean loss. Must follow [`Self::forward`] on the same batch.
    pub fn backward(&self, model: &Model, batch: &Batch, gradient: &mut Model) {
        let slope = |(&logit, example): (&f32, &Example)| {
            let prediction = sigmoid(logit);
            2.0 * (prediction - example.target) * prediction * (1.0 - prediction) / batch.len() as f32
        };
        let slopes: Vec<f32> = self.logits.iter().zip(&batch.examples).map(slope).collect();
        for (example, slope) in batch.examples.iter().zip(&slopes) {
            gradient.output_biases[usize::from(example.output_bucket)] += slope;
        }
        let biases = bias_row(&model.shape);
        (&model.slabs, &self.slabs, &mut gradient.slabs).into_par_iter().for_each(
            |(slab, activity, gradient)| {
                Level::best().run(
                    #[inline(always)]
                    || backward_slab(slab, biases, &batch.examples, activity, &slopes, gradient),
                );
            },
        );
    }
}

#[inline(always)]
fn forward_slab(slab: &[Row], biases: usize, examples: &[Example], activity: &mut Activity) {
    activity.clipped.resize(examples.len(), [Row::ZERO; 2]);
    activity.contributions.resize(examples.len(), [0.0; _]);
    for ((example, clipped), contribution) in
        examples.iter().zip(&mut activity.clipped).zip(&mut activity.contributions)
    {
        let (mut ours, mut theirs) = (slab[biases], slab[biases]);
        for &[our_feature, their_feature] in example.features() {
            ours.add(&slab[usize::from(our_feature)]);
            theirs.add(&slab[usize::from(their_feature)]);
        }
        let (ours, theirs) = (clip(ours), clip(theirs));
        *clipped = [ours, theirs];

        let outputs = output_row(biases, example.output_bucket.into());
        let mut terms = ours.zip_with(&slab[outputs], |neuron, weight| neuron * neuron * weight);
        terms.add(&theirs.zip_with(&slab[outputs + 1], |neuron, weight| neuron * neuron * weight));
        *contribution = terms.partial_sums();
    }
}

/// Plain comparisons become single instructions; `f32::clamp` minds NaN and does not.
#[inline(always)]
fn clip(sums: Row) -> Row {
    sums.zip_with(&Row::ZERO, |sum, zero| if sum > zero { sum } else { zero })
        .zip_with(&Row([1.0; _]), |sum, one| if sum < one { sum } else { one })
}

#[inline(always)]
fn backward_slab(
    slab: &[Row],
    biases: usize,
    examples: &[Example],
    activity: &Activity,
    slopes: &[f32],
    gradient: &mut [Row],
) {
    for ((example, clipped), &slope) in examples.iter().zip(&activity.clipped).zip(slopes) {
        let outputs = output_row(biases, example.output_bucket.into());
        for (view, neurons) in clipped.iter().enumerate() {
            gradient[outputs + view].add(&neurons.zip_with(neurons, |a, b| a * b * slope));
        }
        // A saturated neuron passes nothing back, and neither does one at zero.
        let through =
            |neuron: f32, weight: f32| (if neuron < 1.0 { neuron } else { 0.0 }) * weight * (2.0 * slope);
        let ours = clipped[0].zip_with(&slab[outputs], through);
        let theirs = clipped[1].zip_with(&slab[outputs + 1], through);
        gradient[biases].add(&ours.zip_with(&theirs, |a, b| a + b));
        for &[our_feature, their_feature] in example.features() {
            gradient[usize::from(our_feature)].add(&ours);
            gradient[usize::from(their_feature)].add(&theirs);
        }
    }
}

#[cfg(test)]
mod tests {
    use bratec::Position;
    use bratec::internals::eval::nnue::{CENTIPAWNS_PER_UNIT, Network, Shape};

    use super::*;
    use crate::data::Sample;
    use crate::train::KingBuckets;

    const SHAPE: Shape = Shape { width: 64, king_buckets: [0; 32], output_buckets: 2 };

    fn positions() -> Vec<Position> {
        include_str!("../../../tables/bench.fen").lines().map(|fen| fen.parse().unwrap()).collect()
    }

    fn batch(positions: &[Position], shape: &Shape) -> Batch {
        let samples: Vec<_> = positions
            .iter()
            .zip(0..)
            .map(|(position, n)| Sample::new(position, n * 37 % 500 - 200))
            .collect();
        let mut batch = Batch::default();
        batch.fill(&samples, shape, 0.0);
        batch
    }

    /// Weights large enough that some neurons saturate, and different in every bucket.
    fn lively_model(shape: Shape) -> Model {
        let (mut model, mut rng) = (Model::zeroed(shape), fastrand::Rng::with_seed(1));
        model.numbers_mut().for_each(|weight| *weight = (rng.f32() - 0.48) * 0.5);
        model
    }

    fn centipawns(model: &Model, position: &Position) -> f32 {
        let mut pass = Pass::default();
        pass.forward(model, &batch(&[*position], &model.shape));
        pass.logits[0] * CENTIPAWNS_PER_UNIT as f32
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        const STEP: f32 = 0.004;
        let (model, batch) = (lively_model(SHAPE), batch(&positions(), &SHAPE));
        let (mut pass, mut gradient) = (Pass::default(), Model::zeroed(SHAPE));
        pass.forward(&model, &batch);
        pass.backward(&model, &batch, &mut gradient);

        let steep: Vec<_> = gradient.numbers().enumerate().filter(|(_, slope)| slope.abs() > 3e-4).collect();
        assert!(steep.len() > 1000);
        // The last ones are output weights and biases.
        let sampled: Vec<_> =
            steep.iter().step_by(steep.len() / 100).chain(steep.iter().rev().take(10)).collect();
        let mut agreeing = 0;
        for &&(index, slope) in &sampled {
            let [above, below] = [STEP, -STEP].map(|step| {
                let mut moved = model.clone();
                *moved.numbers_mut().nth(index).unwrap() += step;
                pass.forward(&moved, &batch) as f32 / batch.len() as f32
            });
            agreeing += usize::from(((above - below) / (2.0 * STEP) / slope - 1.0).abs() < 0.03);
        }
        // A step may carry a neuron over its ceiling, where the loss has a kink.
        assert!(agreeing * 100 >= sampled.len() * 95, "{agreeing} of {}", sampled.len());
    }

    #[test]
    fn the_quantised_network_agrees_with_the_float_one() {
        let model = lively_model(Shape { king_buckets: KingBuckets::Four.map(), ..SHAPE });
        let network = Network::new(&model.quantise());
        let scores: Vec<_> = positions().iter().map(|position| centipawns(&model, position)).collect();
        assert!(scores.iter().any(|score| score.abs() > 100.0));
        for (position, float) in positions().iter().zip(scores) {
            let quantised = network.evaluate_afresh(Level::best(), position, None) as f32;
            assert!((quantised - float).abs() < 12.0, "{quantised} and {float} in {position}");
        }
    }

    #[test]
    fn a_warm_start_into_a_larger_shape_keeps_every_evaluation() {
        let old = lively_model(SHAPE).quantise();
        let larger = Shape { width: 128, king_buckets: KingBuckets::Four.map(), output_buckets: 8 };
        let mut model = Model::random(larger, &mut fastrand::Rng::with_seed(2));
        model.inherit(&old);
        let [before, after] = [old, model.quantise()].map(|weights| Network::new(&weights));
        for position in positions() {
            let evaluate = |network: &Network| network.evaluate_afresh(Level::best(), &position, None);
            assert_eq!(evaluate(&after), evaluate(&before));
        }
    }
}
