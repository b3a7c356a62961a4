//! The teacher's layers after the products: 32 neurons, 32 more, and an output that reads both layers.

use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::kernels::SparseInputs;
use bratec::internals::eval::nnue::simd::{I8x64, I32x16};
use bytemuck::cast;

pub const NEURONS: usize = 32;

pub struct Layer {
    pub biases: [I32x16; 2],
    /// For each half of the neurons, the weights by group of inputs.
    pub weights: [Vec<I8x64>; 2],
}

pub struct Head {
    pub first: Layer,
    pub second: Layer,
    pub output_bias: i32,
    pub output: [i8; 4 * NEURONS],
}

impl Head {
    /// In sixteenths of the teacher's units.
    #[inline(always)]
    pub fn forward(&self, level: Level, inputs: &mut SparseInputs) -> i32 {
        let (mut first, mut second) = (self.first.biases, self.second.biases);
        for (sums, weights) in first.iter_mut().zip(&self.first.weights) {
            *sums = level.add_i32(*sums, inputs.times(level, weights));
        }
        let first: [i32; NEURONS] = cast(first);
        let first_outputs = activate::<7>(first);
        for (sums, weights) in second.iter_mut().zip(&self.second.weights) {
            for (&group, &weights) in first_outputs.as_chunks().0.iter().zip(&weights[..NEURONS / 2]) {
                *sums = level.dot(*sums, group, weights);
            }
        }
        let outputs: [u8; 4 * NEURONS] = cast([first_outputs, activate::<6>(cast(second))]);
        let sum: i32 =
            outputs.iter().zip(&self.output).map(|(&it, &weight)| i32::from(it) * i32::from(weight)).sum();
        // The difference of the first layer's last two neurons also reaches the output directly.
        let sum = i64::from(sum) + i64::from(self.output_bias) + i64::from(first[30]) - i64::from(first[31]);
        (sum * 9600 / 16_384) as i32
    }
}

/// The squares of the sums and then the sums themselves, each clipped to seven bits.
#[inline(always)]
fn activate<const SHIFT: u32>(sums: [i32; NEURONS]) -> [u8; 2 * NEURONS] {
    let (mut outputs, most) = ([0; _], (128 << SHIFT) - 1);
    for (neuron, sum) in sums.into_iter().enumerate() {
        let sum = sum.clamp(-most, most);
        outputs[neuron] = ((sum * sum) >> (2 * SHIFT + 7)) as u8;
        outputs[NEURONS + neuron] = (sum.max(0) >> SHIFT) as u8;
    }
    outputs
}
