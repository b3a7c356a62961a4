//! The static evaluation of the limited search: classical at the club levels, so that they do not change
//! with the network, and more and more the network's above them.

use crate::chess::Position;
use crate::eval::Evaluator;
use crate::eval::nnue::Network;
use crate::search::Score;

/// Evaluators, each with its share.
pub struct BlendedEvaluator(Vec<(Evaluator, f64)>);

impl BlendedEvaluator {
    pub fn new(network_share: f64) -> Self {
        // The built-in network, so that a rating keeps its meaning whatever other is loaded.
        let shares = [(None, 1.0 - network_share), (Some(Network::shipped()), network_share)];
        let heeded = shares.into_iter().filter(|&(_, share)| share > 0.0);
        Self(heeded.map(|(network, share)| (Evaluator::new(network), share)).collect())
    }

    pub fn push(&mut self, position: &Position) {
        self.0.iter_mut().for_each(|(evaluator, _)| evaluator.push(position));
    }

    pub fn pop(&mut self) {
        self.0.iter_mut().for_each(|(evaluator, _)| evaluator.pop());
    }

    pub fn evaluate(&mut self, position: &Position) -> Score {
        let parts =
            self.0.iter_mut().map(|(evaluator, share)| *share * f64::from(evaluator.evaluate(position)));
        Score::estimate(parts.sum::<f64>().round() as i32)
    }
}
