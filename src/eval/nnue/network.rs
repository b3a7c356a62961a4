//! A network's weights, laid out for the kernels.

use std::path::Path;
use std::sync::Arc;

use once_cell::sync::Lazy;

use super::kernels::{self, Block};
use super::{NetworkError, Shape};
use crate::chess::{Color, Piece, Position, Square};
use crate::cpu::Level;

/// A hidden neuron's 1.0, at which it saturates.
pub const ACTIVATION_SCALE: i32 = 255;
/// An output weight's 1.0.
pub const OUTPUT_SCALE: i32 = 64;
/// An activation times an output weight must fit in sixteen bits.
pub const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / ACTIVATION_SCALE as i16;
/// The network's output is the logit of the expected result; this turns it into centipawns.
pub const CENTIPAWNS_PER_UNIT: i32 = 160;

/// The quantised weights as plain lists, in the order of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub shape: Shape,
    /// By feature, then neuron.
    pub input: Vec<i16>,
    pub hidden_biases: Vec<i16>,
    /// By output bucket, then the mover's view and the opponent's, then neuron.
    pub output: Vec<i16>,
    /// By output bucket, in units of both scales multiplied.
    pub output_biases: Vec<i32>,
}

pub struct Network {
    shape: Shape,
    input: Vec<Block>,
    hidden_biases: Vec<Block>,
    output: Vec<Block>,
    output_biases: Vec<i32>,
}

impl Network {
    pub fn new(weights: &Weights) -> Self {
        Self {
            shape: weights.shape,
            input: bytemuck::pod_collect_to_vec(&weights.input),
            hidden_biases: bytemuck::pod_collect_to_vec(&weights.hidden_biases),
            output: bytemuck::pod_collect_to_vec(&weights.output),
            output_biases: weights.output_biases.clone(),
        }
    }

    /// The network that is compiled in.
    pub fn shipped() -> Arc<Self> {
        static SHIPPED: Lazy<Arc<Network>> = Lazy::new(|| {
            let file: &[u8] = include_bytes!(env!("BRATEC_NETWORK"));
            Arc::new(Network::new(&Weights::read(file).expect("the shipped network is whole")))
        });
        Arc::clone(&SHIPPED)
    }

    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Ok(Self::new(&Weights::load(path)?))
    }

    #[inline(always)]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The blocks in one view's hidden layer.
    #[inline(always)]
    pub(super) fn blocks(&self) -> usize {
        self.hidden_biases.len()
    }

    pub(super) fn hidden_biases(&self) -> &[Block] {
        &self.hidden_biases
    }

    /// What one feature adds to the hidden layer.
    #[inline(always)]
    pub(super) fn row(&self, feature: usize) -> &[Block] {
        &self.input[feature * self.blocks()..][..self.blocks()]
    }

    /// Centipawns for the mover, given both hidden layers with the mover's first.
    #[inline(always)]
    pub(super) fn output(&self, level: Level, hidden: [&[Block]; 2], men: u32) -> i32 {
        let bucket = self.shape.output_bucket(men);
        let (ours, theirs) =
            self.output[bucket * 2 * self.blocks()..][..2 * self.blocks()].split_at(self.blocks());
        let sum = kernels::activated_dot(level, hidden[0], ours)
            .wrapping_add(kernels::activated_dot(level, hidden[1], theirs));
        // Squaring the activations has brought in their scale twice.
        let output = i64::from(sum / ACTIVATION_SCALE) + i64::from(self.output_biases[bucket]);
        (output * i64::from(CENTIPAWNS_PER_UNIT) / i64::from(ACTIVATION_SCALE * OUTPUT_SCALE)) as i32
    }

    /// Centipawns for the mover, computed from nothing. With `ignored`, as if that square were empty.
    pub fn evaluate_afresh(&self, level: Level, position: &Position, ignored: Option<Square>) -> i32 {
        let men: Vec<(Square, Piece)> =
            position.placement().filter(|&(square, _)| Some(square) != ignored).collect();
        let hidden_layer = |color: Color| {
            let view = self.shape.view(color, position.king(color));
            let mut sums = self.hidden_biases.clone();
            for &(square, piece) in &men {
                kernels::adjust(&mut sums, [self.row(view.feature(piece, square))], []);
            }
            sums
        };
        let us = position.side_to_move();
        self.output(level, [&hidden_layer(us), &hidden_layer(!us)], men.len() as u32)
    }
}
