//! The forward and the backward pass over a batch. The loss is the squared error of the expected result.

use bratec::internals::cpu::Level;
use rayon::prelude::*;

use super::batch::{Batch, sigmoid};
use super::model::{Model, bias_row};
use super::slab::SlabPass;

/// What the forward pass leaves for the backward one.
#[derive(Default)]
pub struct Pass {
    slabs: Vec<SlabPass>,
    /// For each example, the result that the network expects.
    predictions: Vec<f32>,
}

impl Pass {
    /// Returns the squared error, summed over the batch.
    pub fn forward(&mut self, model: &Model, batch: &Batch) -> f64 {
        let biases = bias_row(&model.shape);
        self.slabs.resize(model.slabs.len(), SlabPass::default());
        (&model.slabs, &mut self.slabs).into_par_iter().for_each(|(weights, slab)| {
            Level::best().run(
                #[inline(always)]
                || slab.forward(Level::best(), weights, biases, &batch.examples),
            );
        });

        let predictions = batch.examples.par_iter().enumerate().map(|(index, example)| {
            let sum: f32 = self.slabs.iter().map(|slab| slab.contributions[index]).sum();
            sigmoid(model.output_biases[usize::from(example.output_bucket)] + sum)
        });
        predictions.collect_into_vec(&mut self.predictions);
        self.errors(batch).map(|error| f64::from(error * error)).sum()
    }

    /// By how much White's chances are overrated in each example.
    fn errors(&self, batch: &Batch) -> impl Iterator<Item = f32> {
        self.predictions.iter().zip(&batch.examples).map(|(guess, it)| (guess - it.target) * it.white_sign())
    }

    /// Sets the gradient of the batch's mean loss. Must follow [`Self::forward`] on the same batch.
    ///
    /// Two siblings with the errors `a` and `b` lose `a² + b² - 2 * pardon * a * b`. What they share is
    /// one error seen twice, so counting it in full would teach the network their family by heart.
    pub fn backward(&mut self, model: &Model, batch: &Batch, pardon: f32, gradient: &mut Model) {
        let errors: Vec<f32> = self.errors(batch).collect();
        let slope = |index: usize| {
            let (guess, error) = (self.predictions[index], errors[index] - pardon * errors[index ^ 1]);
            2.0 * error * batch.examples[index].white_sign() * guess * (1.0 - guess) / batch.len() as f32
        };
        let slopes: Vec<f32> = (0..batch.len()).map(slope).collect();
        gradient.output_biases.fill(0.0);
        for (example, slope) in batch.examples.iter().zip(&slopes) {
            gradient.output_biases[usize::from(example.output_bucket)] += slope;
        }
        let (biases, norm) = (bias_row(&model.shape), slopes.iter().map(|it| it * it).sum::<f32>().sqrt());
        (&model.slabs, &mut self.slabs, &mut gradient.slabs).into_par_iter().for_each(
            |(weights, slab, gradient)| {
                Level::best().run(
                    #[inline(always)]
                    || slab.backward(weights, biases, &batch.examples, &slopes, norm, gradient),
                );
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use bratec::Position;
    use bratec::internals::eval::nnue::{CENTIPAWNS_PER_UNIT, Network, Shape};

    use super::*;
    use crate::data::Sample;
    use crate::train::KingBuckets;
    use crate::train::batch::Example;
    use crate::train::model::{LANES, Row, output_row};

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
        let pairs: Vec<_> = samples.chunks(2).map(|pair| [pair[0], pair[pair.len() - 1]]).collect();
        batch.fill(&pairs, shape, 0.0);
        batch
    }

    /// Weights large enough that some neurons saturate, and different in every bucket.
    fn lively_model(shape: Shape) -> Model {
        let (mut model, mut rng) = (Model::zeroed(shape), fastrand::Rng::with_seed(1));
        model.numbers_mut().for_each(|weight| *weight = (rng.f32() - 0.48) * 0.5);
        model
    }

    /// The network in plain floating point, with no rounding.
    fn logit(model: &Model, example: &Example) -> f64 {
        let (biases, bucket) = (bias_row(&model.shape), usize::from(example.output_bucket));
        let term = |slab: &[Row], view: usize, lane: usize| {
            let weight = |row: usize| f64::from(slab[row].0[lane]);
            let inputs: f64 = example.features().iter().map(|pair| weight(pair[view].into())).sum();
            (inputs + weight(biases)).clamp(0.0, 1.0).powi(2) * weight(output_row(biases, bucket) + view)
        };
        let of_slab =
            |slab: &Vec<Row>| (0..LANES).map(|lane| term(slab, 0, lane) + term(slab, 1, lane)).sum::<f64>();
        f64::from(model.output_biases[bucket]) + model.slabs.iter().map(of_slab).sum::<f64>()
    }

    fn centipawns(model: &Model, position: &Position) -> f32 {
        logit(model, &batch(&[*position], &model.shape).examples[0]) as f32 * CENTIPAWNS_PER_UNIT as f32
    }

    fn loss(model: &Model, batch: &Batch, pardon: f64) -> f64 {
        let error = |it: &Example| {
            ((1.0 + (-logit(model, it)).exp()).recip() - f64::from(it.target)) * f64::from(it.white_sign())
        };
        let of_pair = |pair: &[Example]| {
            let (a, b) = (error(&pair[0]), error(&pair[1]));
            a * a + b * b - 2.0 * pardon * a * b
        };
        batch.examples.chunks(2).map(of_pair).sum::<f64>() / batch.len() as f64
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        const STEP: f32 = 0.0005;
        let (mut model, batch) = (Model::zeroed(SHAPE), batch(&positions(), &SHAPE));
        // Weights that rounding leaves as they are.
        model.inherit(&lively_model(SHAPE).quantise());
        let (mut pass, mut gradient) = (Pass::default(), Model::zeroed(SHAPE));
        let squared_error = pass.forward(&model, &batch) / batch.len() as f64;
        assert!((squared_error / loss(&model, &batch, 0.0) - 1.0).abs() < 1e-4);
        pass.backward(&model, &batch, 0.5, &mut gradient);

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
                loss(&moved, &batch, 0.5)
            });
            agreeing += usize::from(((above - below) as f32 / (2.0 * STEP) / slope - 1.0).abs() < 0.03);
        }
        // A neuron may stand at its ceiling, where the loss has a kink.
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
