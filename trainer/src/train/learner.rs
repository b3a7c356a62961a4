//! One step of training: a batch is dealt to the threads, and their gradients move the model.

use std::io;

use bratec::Color;
use bratec::internals::eval::nnue::{Board, Network};
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::gradient::transpose;
use super::pass::{Loss, Pass};
use crate::data::Family;

pub struct Learner {
    pub state: Checkpoint,
    /// Always the model, rounded.
    pub network: Network,
    passes: Vec<Pass>,
    loss: Loss,
    /// How many whole units make 1.0 of the rows' gradient.
    gain: f32,
    steps: u32,
}

impl Learner {
    pub fn new(state: Checkpoint, loss: Loss) -> io::Result<Self> {
        let passes = (0..rayon::current_num_threads()).map(|_| Pass::new(state.model.shape));
        let (network, passes) = (state.model.rounded()?, passes.collect::<Result<_, _>>()?);
        Ok(Self { state, network, passes, loss, gain: 10_000.0, steps: 0 })
    }

    /// Learns from a batch, and returns its summed squared error.
    pub fn learn(&mut self, batch: &[Family], rate: f32, decay: f32) -> f64 {
        let (model, network, loss, gain) = (&self.state.model, &self.network, self.loss, self.gain);
        let transposed: Vec<_> = model.heads.iter().map(|head| transpose(&head.dense)).collect();
        let share = batch.len().div_ceil(self.passes.len());
        let errors: Vec<f64> = (self.passes.par_iter_mut().zip(batch.par_chunks(share)))
            .map(|(pass, families)| {
                pass.gradient.clear();
                let learn = |family: &Family| {
                    let error = pass.forward(network, loss, family);
                    pass.backward(model, &transposed, loss, family.len(), gain);
                    error
                };
                by_weights_used(network, families).map(learn).sum()
            })
            .collect();
        let gradients: Vec<_> = self.passes[..errors.len()].iter().map(|pass| &pass.gradient).collect();
        let Checkpoint { model, optimiser, .. } = &mut self.state;
        optimiser.step(model, &mut self.network, &gradients, gain, rate, decay);
        self.adjust_gain(share);
        errors.iter().sum()
    }

    /// The mean squared error.
    pub fn measure(&mut self, families: &[Family]) -> f64 {
        let errors: f64 =
            families.iter().map(|family| self.passes[0].forward(&self.network, self.loss, family)).sum();
        errors / crate::data::count_positions(families) as f64
    }

    /// Keeps the units fine, yet their sums in range. A row's sum is seldom larger than that of the biases.
    fn adjust_gain(&mut self, families: usize) {
        const LARGEST_SUM: f32 = 5000.0;
        const UNITS_PER_FAMILY: f32 = 100.0;
        let biases = &self.passes[0].gradient.biases;
        let typical = (biases.iter().map(|it| it * it).sum::<f32>() / biases.len() as f32).sqrt();
        let wanted = LARGEST_SUM.min(UNITS_PER_FAMILY * (families as f32).sqrt());
        self.steps = (self.steps + 1).min(20);
        self.gain =
            (self.gain * (wanted / typical.max(1.0)).powf((self.steps as f32).recip())).clamp(1.0, 1e7);
    }
}

/// In an order that uses the same rows and head again while they are in the cache.
fn by_weights_used<'a>(
    network: &Network,
    families: &'a [Family],
) -> impl Iterator<Item = &'a Family> + use<'a> {
    let mut sorted: Vec<_> = families.iter().collect();
    sorted.sort_by_cached_key(|family| {
        let (shape, board) = (&network.shape, Board::from_men(family[0].placement()));
        let mut buckets = Color::ALL.map(|color| shape.perspective(color, board.king(color)).bucket());
        buckets.sort_unstable();
        (buckets, shape.output_bucket(family[0].men().max(1) as u32))
    });
    sorted.into_iter()
}
