//! Starting a larger model from a smaller one, with the same evaluation (Net2Net).

use bratec::internals::eval::nnue::PIECE_FEATURES;
use bratec::internals::eval::nnue::simd::F32x16;
use fastrand::Rng;

use super::model::{FloatHead, Model, NEURONS};

impl Model {
    /// Takes over a model that is no wider and shares nothing.
    pub fn inherit(&mut self, old: &Self, rng: &mut Rng) {
        self.copy_weights(old);
        // A copy is of use at once, while a product with small random weights grows slowly.
        for (copy, original) in (old.shape.width..self.shape.width).zip(old.products_by_weight()) {
            self.split_product(original, copy, rng);
        }
    }

    /// Each bucket copies the one that served its first case, and the heads ignore extra products.
    fn copy_weights(&mut self, old: &Self) {
        let (shape, width, old_width) = (self.shape, self.shape.width, old.shape.width);
        let copy = |row: &mut [f32], old_row: &[f32]| {
            for (half, old_half) in row.chunks_mut(width).zip(old_row.chunks(old_width)) {
                half[..old_width].copy_from_slice(old_half);
            }
        };
        let old_piece_row = |row: usize| {
            let square = shape.king_buckets.iter().position(|&it| usize::from(it) == row / PIECE_FEATURES);
            usize::from(old.shape.king_buckets[square.unwrap_or(0)]) * PIECE_FEATURES + row % PIECE_FEATURES
        };
        let pieces = (0..shape.piece_rows()).map(|row| (row, old_piece_row(row)));
        let threats = (shape.piece_rows()..).zip(old.shape.piece_rows()..).take(old.shape.threat_rows());
        let pawn_pairs =
            (0..shape.rows()).rev().zip((0..old.shape.rows()).rev()).take(old.shape.pawn_pair_rows());
        for (row, old_row) in pieces.chain(threats).chain(pawn_pairs) {
            copy(
                &mut self.rows[row * 2 * width..][..2 * width],
                &old.rows[old_row * 2 * old_width..][..2 * old_width],
            );
        }
        self.shared.chunks_mut(width).for_each(|half| half[..old_width].fill(0.0));
        copy(&mut self.biases, &old.biases);
        for (bucket, head) in self.heads.iter_mut().enumerate() {
            let old_head = &old.heads[bucket * old.shape.output_buckets / shape.output_buckets];
            *head = FloatHead { dense: old_head.dense, ..FloatHead::zeroed(width) };
            let halves = head.first.chunks_mut(width / F32x16::LANES);
            for (half, old_half) in halves.zip(old_head.first.chunks(old_width / F32x16::LANES)) {
                half[..old_half.len()].copy_from_slice(old_half);
            }
        }
    }

    /// The pairwise products, first those on which the heads lean most.
    fn products_by_weight(&self) -> Vec<usize> {
        let width = self.shape.width;
        let mut squares = vec![0.0; width];
        for head in &self.heads {
            for (block, neurons) in head.first.iter().enumerate() {
                for (lane, weight) in neurons.iter().flat_map(|it| it.0.into_iter().enumerate()) {
                    squares[(block * F32x16::LANES + lane) % width] += weight * weight;
                }
            }
        }
        let mut products: Vec<_> = (0..width).collect();
        products.sort_by(|&a, &b| f32::total_cmp(&squares[b], &squares[a]));
        products
    }

    /// Each neuron goes on reading one of the two, so their gradients differ and they grow apart.
    fn split_product(&mut self, original: usize, copy: usize, rng: &mut Rng) {
        let width = self.shape.width;
        for list in [&mut self.rows, &mut self.shared, &mut self.biases] {
            list.chunks_mut(width).for_each(|half| half[copy] = half[original]);
        }
        for perspective in [0, width] {
            for neuron in (0..NEURONS).filter(|_| rng.bool()) {
                for head in &mut self.heads {
                    let weight = std::mem::take(head.weight(perspective + original, neuron));
                    *head.weight(perspective + copy, neuron) = weight;
                }
            }
        }
    }
}
