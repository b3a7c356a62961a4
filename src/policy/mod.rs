//! The policy: how likely a person of a given rating is to play each move, without any search. It is a
//! network with one hidden layer, which `bratec-trainer human fit` fits to people's games.

mod features;
mod inputs;
mod layer;
mod situation;
mod threats;

use bytemuck::{cast_slice, cast_slice_mut};
pub use features::Features;
pub use inputs::Inputs;
pub use layer::Layer;
use once_cell::sync::Lazy;
pub use situation::Situation;

use crate::chess::{Move, Position};

const HEADER: &[u8] = b"Bratec policy 2\n";
/// A weight is stored in a byte, with this for 1.0.
const WEIGHT_SCALE: f32 = 160.0;

#[derive(Clone)]
pub struct Policy {
    /// By input.
    pub weights: Vec<Layer>,
}

impl Policy {
    /// The policy that is compiled in.
    pub fn shipped() -> &'static Self {
        static SHIPPED: Lazy<Policy> = Lazy::new(|| {
            let file = include_bytes!("../../tables/human.policy");
            Policy::from_bytes(file).expect("the shipped policy fits the inputs")
        });
        &SHIPPED
    }

    /// A policy for which all moves are alike.
    pub fn uniform() -> Self {
        let situation = Situation::new(Position::default(), &[]);
        let inputs =
            Features::new(&situation, &situation.inputs(0)).inputs(situation.position.legal_moves()[0]);
        Self { weights: vec![Layer::ZERO; inputs.end()] }
    }

    pub fn from_bytes(file: &[u8]) -> Option<Self> {
        let mut policy = Self::uniform();
        let weights: &mut [f32] = cast_slice_mut(&mut policy.weights);
        let bytes = file.strip_prefix(HEADER).filter(|bytes| bytes.len() == weights.len())?;
        for (weight, byte) in weights.iter_mut().zip(bytes) {
            *weight = f32::from(byte.cast_signed()) / WEIGHT_SCALE;
        }
        Some(policy)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let byte = |weight: &f32| ((weight * WEIGHT_SCALE).round() as i8).cast_unsigned();
        HEADER.iter().copied().chain(cast_slice(&self.weights).iter().map(byte)).collect()
    }

    /// Every legal move with its probability, the likeliest first.
    pub fn priors(&self, situation: &Situation, elo: u32) -> Vec<(Move, f32)> {
        let shared = situation.inputs(elo);
        let (features, base) = (Features::new(situation, &shared), self.accumulate(Layer::ZERO, &shared));
        let moves = situation.position.legal_moves();
        let logits = moves.iter().map(|&mv| self.accumulate(base, &features.inputs(mv)).logit());
        let mut priors: Vec<_> = moves.iter().copied().zip(softmax(logits.collect())).collect();
        priors.sort_by(|a, b| b.1.total_cmp(&a.1));
        priors
    }

    /// Adds the weights of these inputs to a hidden layer.
    pub fn accumulate(&self, mut layer: Layer, inputs: &Inputs) -> Layer {
        inputs.active().for_each(|input| layer.add(1.0, &self.weights[input]));
        layer
    }
}

pub fn softmax(mut logits: Vec<f32>) -> Vec<f32> {
    let greatest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|it| *it = (*it - greatest).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|it| *it /= total);
    logits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_position_has_the_same_inputs_and_priors_that_sum_to_one() {
        let (policy, mut rng) = (Policy::shipped(), fastrand::Rng::with_seed(1));
        let crowded = "QQQQQQQ1/1Q5Q/8/8/8/K7/5ppp/2n2rbk w - - 0 1".parse().unwrap();
        for start in [Position::default(), Position::default(), crowded] {
            let mut situation = Situation::new(start, &[]);
            for _ in 0..200 {
                let priors = policy.priors(&situation, rng.u32(..4000));
                let Some(&(mv, _)) = rng.choice(&priors) else { break };
                assert!((priors.iter().map(|it| it.1).sum::<f32>() - 1.0).abs() < 1e-3);
                assert_eq!(
                    Features::new(&situation, &situation.inputs(0)).inputs(mv).end(),
                    policy.weights.len()
                );
                situation = situation.after(mv);
            }
        }
    }

    #[test]
    fn a_policy_is_stored_exactly_and_a_cut_one_is_refused() {
        let file = Policy::shipped().to_bytes();
        assert_eq!(Policy::from_bytes(&file).unwrap().weights, Policy::shipped().weights);
        assert!(Policy::from_bytes(&file[..file.len() - 1]).is_none());
    }
}
