//! Samples decoded into what the network reads.

use bratec::internals::eval::nnue::{CENTIPAWNS_PER_UNIT, Shape, View};
use bratec::{Color, Piece, PieceKind, Square};

use super::stream::Pair;
use crate::data::Sample;

#[derive(Clone, Copy, Default)]
pub struct Example {
    /// For each man, its feature in the mover's view and in the opponent's.
    features: [[u16; 2]; 32],
    men: u8,
    white_moves: bool,
    pub output_bucket: u8,
    /// The expected result, from 0 to 1.
    pub target: f32,
}

impl Example {
    fn new(sample: &Sample, shape: &Shape, result_weight: f32) -> Self {
        let (mut men, mut squares) = ([0; 32], [Square::A1; 12]);
        for (man, (square, piece)) in men.iter_mut().zip(sample.placement()) {
            (*man, squares[piece]) = (View::code(piece, square), square);
        }
        let (us, count) = (sample.side_to_move(), sample.men());
        let [ours, theirs] =
            [us, !us].map(|color| shape.view(color, squares[Piece::new(color, PieceKind::King)]));
        let features = men.map(|man| [ours.feature_of(man), theirs.feature_of(man)]);
        let by_score = sigmoid(f32::from(sample.score()) / CENTIPAWNS_PER_UNIT as f32);
        let by_result = sample.result().map_or(by_score, |result| result.points());
        Self {
            features,
            men: count as u8,
            white_moves: us == Color::White,
            output_bucket: shape.output_bucket(count.max(1) as u32) as u8,
            target: by_score + result_weight * (by_result - by_score),
        }
    }

    #[inline(always)]
    pub fn features(&self) -> &[[u16; 2]] {
        &self.features[..self.men.into()]
    }

    /// Turns the mover's gain into White's, and back.
    pub fn white_sign(&self) -> f32 {
        if self.white_moves { 1.0 } else { -1.0 }
    }
}

pub fn sigmoid(logit: f32) -> f32 {
    (1.0 + (-logit).exp()).recip()
}

#[derive(Default)]
pub struct Batch {
    /// Pair after pair.
    pub examples: Vec<Example>,
    by_men: Vec<Vec<Pair>>,
}

impl Batch {
    /// Sorts by the number of men: loops then run equally long for a while, and alike positions use the
    /// same weights while those are in the cache.
    pub fn fill(&mut self, pairs: &[Pair], shape: &Shape, result_weight: f32) {
        self.by_men.resize(33, Vec::new());
        for pair in pairs {
            self.by_men[pair[0].men()].push(*pair);
        }
        self.examples.clear();
        let samples = self.by_men.iter_mut().flat_map(|pairs| pairs.drain(..)).flatten();
        self.examples.extend(samples.map(|sample| Example::new(&sample, shape, result_weight)));
    }

    pub fn len(&self) -> usize {
        self.examples.len()
    }
}
