//! Samples decoded into what the network reads.

use bratec::internals::eval::nnue::{CENTIPAWNS_PER_UNIT, Shape};
use bratec::{Piece, PieceKind, Square};
use rayon::prelude::*;

use crate::data::Sample;

#[derive(Clone, Copy, Default)]
pub struct Example {
    /// For each man, its feature in the mover's view and in the opponent's.
    features: [[u16; 2]; 32],
    men: u8,
    pub output_bucket: u8,
    /// The expected result, from 0 to 1.
    pub target: f32,
}

impl Example {
    fn new(sample: &Sample, shape: &Shape, result_weight: f32) -> Self {
        let (mut men, mut count, mut squares) = ([(Square::A1, Piece::WhiteKing); 32], 0, [Square::A1; 12]);
        for (square, piece) in sample.placement() {
            (men[count], squares[piece]) = ((square, piece), square);
            count += 1;
        }
        let us = sample.side_to_move();
        let [ours, theirs] =
            [us, !us].map(|color| shape.view(color, squares[Piece::new(color, PieceKind::King)]));
        let mut features = [[0; 2]; 32];
        for (pair, &(square, piece)) in features.iter_mut().zip(&men[..count]) {
            *pair = [ours.feature(piece, square) as u16, theirs.feature(piece, square) as u16];
        }
        let by_score = sigmoid(f32::from(sample.score()) / CENTIPAWNS_PER_UNIT as f32);
        let by_result = sample.result().map_or(by_score, |result| result.points());
        Self {
            features,
            men: count as u8,
            output_bucket: shape.output_bucket(count.max(1) as u32) as u8,
            target: by_score + result_weight * (by_result - by_score),
        }
    }

    #[inline(always)]
    pub fn features(&self) -> &[[u16; 2]] {
        &self.features[..self.men.into()]
    }
}

pub fn sigmoid(logit: f32) -> f32 {
    (1.0 + (-logit).exp()).recip()
}

#[derive(Default)]
pub struct Batch {
    pub examples: Vec<Example>,
    by_men: Vec<Vec<Sample>>,
}

impl Batch {
    /// Sorts by the number of men: loops then run equally long for a while, and alike positions use the
    /// same weights while those are in the cache.
    pub fn fill(&mut self, samples: &[Sample], shape: &Shape, result_weight: f32) {
        self.by_men.resize(33, Vec::new());
        for sample in samples {
            self.by_men[sample.men()].push(*sample);
        }
        let sorted = self.by_men.concat();
        self.by_men.iter_mut().for_each(Vec::clear);
        sorted
            .par_iter()
            .map(|sample| Example::new(sample, shape, result_weight))
            .collect_into_vec(&mut self.examples);
    }

    pub fn len(&self) -> usize {
        self.examples.len()
    }
}
