//! The policy's hidden layer.

use bytemuck::{Pod, Zeroable};

/// The layer has so many gated units. Each takes two sums of weights, and adds their product to the
/// move's logit while the first, its gate, is positive.
const UNITS: usize = 64;
/// What a gate lets through when no input speaks for or against it.
const GATE_BIAS: f32 = 0.2;

/// A number for each unit's gate, and then one for each unit's value.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Layer(pub [f32; 2 * UNITS]);

impl Layer {
    pub const ZERO: Self = Self([0.0; _]);

    #[inline]
    pub fn add(&mut self, factor: f32, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, part)| *sum += factor * part);
    }

    pub fn logit(&self) -> f32 {
        sum(&std::array::from_fn::<_, UNITS, _>(|unit| self.gate(unit) * self.0[UNITS + unit]))
    }

    /// The derivatives of the logit.
    pub fn slopes(&self) -> Self {
        let mut slopes = Self::ZERO;
        for unit in 0..UNITS {
            slopes.0[unit] = if self.gate(unit) > 0.0 { self.0[UNITS + unit] } else { 0.0 };
            slopes.0[UNITS + unit] = self.gate(unit);
        }
        slopes
    }

    pub fn squared_length(&self) -> f32 {
        sum(&self.0.map(|it| it * it))
    }

    fn gate(&self, unit: usize) -> f32 {
        (self.0[unit] + GATE_BIAS).max(0.0)
    }
}

/// In an order that lets the compiler use vectors.
fn sum(terms: &[f32]) -> f32 {
    let add = |sums: [f32; 8], chunk: &[f32; 8]| std::array::from_fn(|lane| sums[lane] + chunk[lane]);
    terms.as_chunks().0.iter().fold([0.0; 8], add).iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slopes_are_those_of_the_logit() {
        const STEP: f32 = 0.01;
        let mut rng = fastrand::Rng::with_seed(1);
        // No gate is within a step of its bend.
        let layer = Layer(std::array::from_fn(|_| f32::from(rng.i8(-5..5)) / 10.0 + 0.05));
        for (at, slope) in layer.slopes().0.into_iter().enumerate() {
            let mut moved = layer;
            moved.0[at] += STEP;
            assert!(((moved.logit() - layer.logit()) / STEP - slope).abs() < 1e-3, "{at}");
        }
    }
}
