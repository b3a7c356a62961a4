//! Networks and checkpoints of format 1, carried over to the present shape. A clipped sum squared is
//! the pairwise product of two equal sums, and a single output is one neuron on the skip connection.

use bratec::internals::eval::nnue::{ScreluHead, Shape};

use super::model::{Model, NEURONS, ONE};

pub struct Weights {
    shape: Shape,
    /// By feature, then neuron.
    rows: Vec<f32>,
    biases: Vec<f32>,
    /// By output bucket, then the mover's perspective and the opponent's, then neuron.
    outputs: Vec<f32>,
    output_biases: Vec<f32>,
}

impl Weights {
    pub fn new(shape: Shape, rows: Vec<f32>, biases: Vec<f32>, heads: &[ScreluHead]) -> Self {
        let scale = ScreluHead::SCALE as f32;
        let outputs = heads
            .iter()
            .flat_map(|head| bytemuck::cast_slice::<_, i16>(&head.weights))
            .map(|&weight| f32::from(weight) / scale)
            .collect();
        let output_biases = heads.iter().map(|head| head.bias as f32 / (ONE * scale)).collect();
        Self { shape, rows, biases, outputs, output_biases }
    }

    /// How many numbers a checkpoint holds for the weights.
    pub fn count(shape: &Shape) -> usize {
        (shape.piece_rows() + 1 + 2 * shape.output_buckets) * shape.width + shape.output_buckets
    }

    /// A checkpoint holds all the rows of 32 neurons, then those of the next 32, and last the output biases.
    pub fn from_checkpoint(shape: Shape, numbers: &[f32]) -> Self {
        let (slabs, output_biases) = numbers.split_at(numbers.len() - shape.output_buckets);
        let (features, all_rows) = (shape.piece_rows(), slabs.len() / shape.width);
        let read = |rows: std::ops::Range<usize>| {
            let parts =
                rows.flat_map(|row| slabs.chunks(32 * all_rows).map(move |slab| &slab[32 * row..][..32]));
            parts.flatten().copied().collect()
        };
        let (rows, biases, outputs) =
            (read(0..features), read(features..features + 1), read(features + 1..all_rows));
        Self { shape, rows, biases, outputs, output_biases: output_biases.into() }
    }

    pub fn migrate(&self) -> Model {
        let (width, mut model) =
            (self.shape.width, Model::random(self.shape, &mut fastrand::Rng::with_seed(1)));
        model.shared.fill(0.0);
        // Equal sums would get equal gradients for ever, so they start a little apart.
        model.biases = [ONE.recip(), -ONE.recip()]
            .map(|nudge| Vec::from_iter(self.biases.iter().map(|it| it + nudge)))
            .concat();
        for (row, old) in model.rows.chunks_mut(2 * width).zip(self.rows.chunks(width)) {
            row.copy_from_slice(&old.repeat(2));
        }
        for (head, (outputs, &bias)) in
            model.heads.iter_mut().zip(self.outputs.chunks(2 * width).zip(&self.output_biases))
        {
            // The other neurons keep their random weights, and start silent.
            head.dense.output = bytemuck::Zeroable::zeroed();
            head.dense.skip.0 = std::array::from_fn::<_, NEURONS, _>(|neuron| f32::from(neuron == 0));
            head.dense.first_biases.0[0] = bias;
            for (input, &weight) in outputs.iter().enumerate() {
                *head.weight(input, 0) = weight;
            }
        }
        model
    }
}
