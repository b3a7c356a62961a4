//! The network's integer arithmetic. All of it wraps, so every instruction set gives the same result.
//!
//! Adding rows is left to the compiler, which vectorises it for the [`Level`] that it is inlined into.
//! The output layer needs an instruction that the compiler does not find, so it is written out for each.

#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};

use super::{ACTIVATION_SCALE, Shape};
use crate::cpu::{InstructionSet, Level};

const CEILING: i16 = ACTIVATION_SCALE as i16;

/// One cache line of neurons or weights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block([i16; Shape::WIDTH_STEP]);

impl Block {
    #[inline(always)]
    fn changed<const ADD: usize, const SUB: usize>(
        mut self,
        index: usize,
        add: [&[Self]; ADD],
        sub: [&[Self]; SUB],
    ) -> Self {
        for row in add {
            self.0.iter_mut().zip(row[index].0).for_each(|(sum, weight)| *sum = sum.wrapping_add(weight));
        }
        for row in sub {
            self.0.iter_mut().zip(row[index].0).for_each(|(sum, weight)| *sum = sum.wrapping_sub(weight));
        }
        self
    }
}

/// Sets `sums` to `base`, plus some rows, minus others.
#[inline(always)]
pub fn derive<const ADD: usize, const SUB: usize>(
    sums: &mut [Block],
    base: &[Block],
    add: [&[Block]; ADD],
    sub: [&[Block]; SUB],
) {
    for (index, (sum, base)) in sums.iter_mut().zip(base).enumerate() {
        *sum = base.changed(index, add, sub);
    }
}

/// Like [`derive`], in place.
#[inline(always)]
pub fn adjust<const ADD: usize, const SUB: usize>(
    sums: &mut [Block],
    add: [&[Block]; ADD],
    sub: [&[Block]; SUB],
) {
    for (index, sum) in sums.iter_mut().enumerate() {
        *sum = sum.changed(index, add, sub);
    }
}

/// The sum over all neurons of the clipped and squared neuron times its weight.
///
/// The vector versions multiply by the weight first: that product fits in sixteen bits, and the square
/// would not.
#[inline(always)]
pub fn activated_dot(level: Level, neurons: &[Block], weights: &[Block]) -> i32 {
    match level.instruction_set() {
        InstructionSet::Portable => scalar(neurons, weights),
        // SAFETY: the level vouches for the instruction set.
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2 => unsafe { avx2(neurons, weights) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512 => unsafe { avx512(neurons, weights) },
        // SAFETY: as above.
        #[cfg(target_arch = "aarch64")]
        InstructionSet::Neon => unsafe { neon(neurons, weights) },
    }
}

/// Neurons and weights side by side, a register's worth at a time.
#[inline(always)]
fn pairs<'a, V: Pod>(neurons: &'a [Block], weights: &'a [Block]) -> impl Iterator<Item = (V, V)> + 'a {
    let registers = |blocks| bytemuck::cast_slice::<Block, V>(blocks).iter().copied();
    registers(neurons).zip(registers(weights))
}

fn scalar(neurons: &[Block], weights: &[Block]) -> i32 {
    pairs::<i16>(neurons, weights).fold(0, |sum, (neuron, weight)| {
        let clipped = neuron.clamp(0, CEILING);
        sum.wrapping_add(i32::from(clipped * weight) * i32::from(clipped))
    })
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn avx2(neurons: &[Block], weights: &[Block]) -> i32 {
    use std::arch::x86_64::*;
    let mut sums = _mm256_setzero_si256();
    for (neuron, weight) in pairs::<__m256i>(neurons, weights) {
        let clipped =
            _mm256_min_epi16(_mm256_max_epi16(neuron, _mm256_setzero_si256()), _mm256_set1_epi16(CEILING));
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weight), clipped));
    }
    bytemuck::cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw")]
#[inline]
fn avx512(neurons: &[Block], weights: &[Block]) -> i32 {
    use std::arch::x86_64::*;
    let mut sums = _mm512_setzero_si512();
    for (neuron, weight) in pairs::<__m512i>(neurons, weights) {
        let clipped =
            _mm512_min_epi16(_mm512_max_epi16(neuron, _mm512_setzero_si512()), _mm512_set1_epi16(CEILING));
        sums = _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_mullo_epi16(clipped, weight), clipped));
    }
    _mm512_reduce_add_epi32(sums)
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
#[inline]
fn neon(neurons: &[Block], weights: &[Block]) -> i32 {
    use std::arch::aarch64::*;
    let (mut low_sums, mut high_sums) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for (neuron, weight) in pairs::<int16x8_t>(neurons, weights) {
        let clipped = vminq_s16(vmaxq_s16(neuron, vdupq_n_s16(0)), vdupq_n_s16(CEILING));
        let weighted = vmulq_s16(clipped, weight);
        low_sums = vmlal_s16(low_sums, vget_low_s16(weighted), vget_low_s16(clipped));
        high_sums = vmlal_high_s16(high_sums, weighted, clipped);
    }
    vaddvq_s32(vaddq_s32(low_sums, high_sums))
}
