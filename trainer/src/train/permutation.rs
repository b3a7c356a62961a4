//! Orders the pairwise products so that those of a group are often zero together, and the engine skips it.

use bratec::internals::eval::nnue::kernels::SparseInputs;

use super::model::{Model, NEURONS};

/// For each product, a bit for each accumulator in which it was not zero.
pub struct Activity {
    products: Vec<Vec<u64>>,
    accumulators: usize,
}

impl Activity {
    /// More would hardly change the order.
    const MOST_ACCUMULATORS: usize = 1 << 15;

    pub fn new(width: usize) -> Self {
        Self { products: vec![vec![0; Self::MOST_ACCUMULATORS / 64]; width], accumulators: 0 }
    }

    /// Takes the products of any number of accumulators.
    pub fn record(&mut self, values: &[f32]) {
        for values in values.chunks(self.products.len()).take(Self::MOST_ACCUMULATORS - self.accumulators) {
            for (bits, &value) in self.products.iter_mut().zip(values) {
                bits[self.accumulators / 64] |= u64::from(value != 0.0) << (self.accumulators % 64);
            }
            self.accumulators += 1;
        }
    }

    /// Greedy: each place goes to the product with which its group is zero most often.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.products.len()).collect();
        let mut group = vec![0; Self::MOST_ACCUMULATORS / 64];
        for place in 0..order.len() {
            if place % SparseInputs::GROUP == 0 {
                group.fill(0);
            }
            let union = |&at: &usize| -> u32 {
                group.iter().zip(&self.products[order[at]]).map(|(a, b)| (a | b).count_ones()).sum()
            };
            let best = (place..order.len()).min_by_key(union).unwrap_or(place);
            order.swap(place, best);
            group.iter_mut().zip(&self.products[order[place]]).for_each(|(a, b)| *a |= b);
        }
        order
    }
}

impl Model {
    /// The same evaluation, with the products in this order.
    pub fn permuted(&self, order: &[usize]) -> Self {
        let (mut model, width) = (self.clone(), self.shape.width);
        let permute = |half: &mut [f32]| {
            let sorted: Vec<_> = order.iter().map(|&product| half[product]).collect();
            half.copy_from_slice(&sorted);
        };
        for list in [&mut model.rows, &mut model.shared, &mut model.biases] {
            list.chunks_mut(width).for_each(permute);
        }
        for head in &mut model.heads {
            for neuron in 0..NEURONS {
                let mut weights: Vec<_> = (0..2 * width).map(|input| *head.weight(input, neuron)).collect();
                weights.chunks_mut(width).for_each(permute);
                for (input, weight) in weights.into_iter().enumerate() {
                    *head.weight(input, neuron) = weight;
                }
            }
        }
        model
    }
}
