//! The passes over one slab. Nearly all the work is adding a row for each man, so that is done in
//! sixteen-bit integers: twice as many fit in a register, and the slab fits in the nearest cache.

use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::{ACTIVATION_SCALE, OUTPUT_SCALE, activated_dot};
use bytemuck::{Pod, Zeroable, cast_slice};

use super::batch::Example;
use super::model::{LANES, Row, output_row};

const ONE: f32 = ACTIVATION_SCALE as f32;
/// The integer for the norm of a batch's slopes. Slopes of either sign cancel, so that a row's sum stays
/// near their norm; a rare larger one saturates, which merely clips the gradient.
const NORM_IN_UNITS: f32 = 16_384.0;

/// A [`Row`] in whole units.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
struct Units([i16; LANES]);

impl Units {
    /// Adding 1.5 times 2^23 leaves the nearest integer in the low bits; unlike a cast, it vectorises.
    #[inline(always)]
    fn nearest(row: Row) -> Self {
        let mut units = Self::default();
        for lane in 0..LANES {
            units.0[lane] = (row.0[lane] + 12_582_912.0).to_bits() as i16;
        }
        units
    }

    #[inline(always)]
    fn zip_with(mut self, other: Self, combine: impl Fn(i16, i16) -> i16) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = combine(*own, other));
        self
    }

    #[inline(always)]
    fn to_row(self) -> Row {
        let mut row = Row::ZERO;
        for lane in 0..LANES {
            row.0[lane] = self.0[lane].into();
        }
        row
    }
}

/// Not inlined, or the compiler would vectorise across rows instead of along them.
#[inline(never)]
fn round(row: &Row, scale: f32, level: Level) -> Units {
    level.run(
        #[inline(always)]
        || Units::nearest(row.times(scale)),
    )
}

#[derive(Clone, Default)]
pub struct SlabPass {
    /// The weights on the way forward, and the gradient of the inputs on the way back.
    rows: Vec<Units>,
    /// For each example, the neurons of both views before their activation.
    neurons: Vec<[Units; 2]>,
    /// For each example, this slab's part of the output.
    pub contributions: Vec<f32>,
}

impl SlabPass {
    /// Rounds the weights, and so computes just what the engine will.
    #[inline(always)]
    pub fn forward(&mut self, level: Level, weights: &[Row], biases: usize, examples: &[Example]) {
        self.rows.resize(weights.len(), Units::default());
        self.neurons.resize(examples.len(), Default::default());
        self.contributions.resize(examples.len(), Default::default());
        let rows = &mut self.rows[..];
        for (index, (units, row)) in rows.iter_mut().zip(weights).enumerate() {
            *units = round(row, if index <= biases { ONE } else { OUTPUT_SCALE as f32 }, level);
        }

        for (example, (neurons, contribution)) in
            examples.iter().zip(self.neurons.iter_mut().zip(&mut self.contributions))
        {
            let (mut ours, mut theirs) = (rows[biases], rows[biases]);
            for &[our_feature, their_feature] in example.features() {
                ours = ours.zip_with(rows[usize::from(our_feature)], i16::wrapping_add);
                theirs = theirs.zip_with(rows[usize::from(their_feature)], i16::wrapping_add);
            }
            *neurons = [ours, theirs];
            let outputs = &rows[output_row(biases, example.output_bucket.into())..][..2];
            let sum = activated_dot(level, cast_slice(neurons), cast_slice(outputs));
            *contribution = sum as f32 * (ONE * ONE * OUTPUT_SCALE as f32).recip();
        }
    }

    /// `slopes` holds the loss's derivative by each example's output, and `norm` its Euclidean length.
    #[inline(always)]
    pub fn backward(
        &mut self,
        weights: &[Row],
        biases: usize,
        examples: &[Example],
        slopes: &[f32],
        norm: f32,
        gradient: &mut [Row],
    ) {
        let (input_gradient, output_gradient) = gradient.split_at_mut(output_row(biases, 0));
        let outputs = &weights[output_row(biases, 0)..];
        // Each neuron gets a unit of its own, so that a quiet one learns as finely as a loud one.
        let loudest =
            outputs.iter().fold(Row([1e-9; _]), |most, row| most.zip_with(row, |a, b| a.max(b.abs())));
        let unit = loudest.times(2.0 * norm.max(1e-12) / NORM_IN_UNITS);
        let gains: Vec<Row> =
            outputs.iter().map(|row| row.zip_with(&unit, |it, unit| 2.0 * it / (unit * ONE))).collect();

        let rows = &mut self.rows[..];
        rows.fill(Units::default());
        output_gradient.fill(Row::ZERO);
        let mut bias_gradient = Row::ZERO;
        for ((example, neurons), &slope) in examples.iter().zip(&self.neurons).zip(slopes) {
            let mut passed = [Units::default(); 2];
            for view in 0..2 {
                let neurons = neurons[view]
                    .zip_with(Units([ACTIVATION_SCALE as i16; _]), |it, one| it.max(0).min(one))
                    .to_row();
                let output = 2 * usize::from(example.output_bucket) + view;
                let sloped = neurons.times(slope);
                output_gradient[output].add(&sloped.zip_with(&neurons, |a, b| a * b));
                // A saturated neuron passes nothing back.
                let open =
                    sloped.zip_with(&neurons, |sloped, neuron| if neuron < ONE { sloped } else { 0.0 });
                let through = open.zip_with(&gains[output], |a, b| a * b);
                bias_gradient.add(&through);
                passed[view] = Units::nearest(through);
            }
            for features in example.features() {
                for (&feature, passed) in features.iter().zip(passed) {
                    let row = &mut rows[usize::from(feature)];
                    *row = row.zip_with(passed, i16::saturating_add);
                }
            }
        }

        for (row, units) in input_gradient.iter_mut().zip(rows) {
            *row = units.to_row().zip_with(&unit, |a, b| a * b);
        }
        input_gradient[biases] = bias_gradient.zip_with(&unit, |a, b| a * b);
        output_gradient.iter_mut().for_each(|row| *row = row.times((ONE * ONE).recip()));
    }
}
