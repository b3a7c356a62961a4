//! The loops in which a network spends its time. Their integers wrap, so the order of a sum is free.

use bytemuck::{cast_slice, cast_slice_mut};

use super::simd::{I8x32, I8x64, I16x32, I32x16, U8x64};
use crate::cpu::Level;

/// Weights that can be added to an accumulator.
pub trait Weights: Copy {
    fn widened(self, level: Level) -> I16x32;
}

impl Weights for I16x32 {
    #[inline(always)]
    fn widened(self, _: Level) -> I16x32 {
        self
    }
}

impl Weights for I8x32 {
    #[inline(always)]
    fn widened(self, level: Level) -> I16x32 {
        level.widen(self)
    }
}

/// A change to an accumulator, which is made a few vectors at a time, so that those stay in registers.
pub trait Update {
    /// Changes the vectors from number `first` on.
    fn apply<const N: usize>(&self, level: Level, tile: &mut [I16x32; N], first: usize);
}

/// Rows of a matrix to add and to subtract.
pub struct Rows<'a, W, F> {
    pub matrix: &'a [W],
    pub added: &'a [u16],
    pub removed: &'a [u16],
    /// Where in the matrix a feature's row starts.
    pub start: F,
}

impl<W, F: Fn(u16) -> usize> Rows<'_, W, F> {
    #[inline(always)]
    fn part<const N: usize>(&self, feature: u16, first: usize) -> &[W] {
        let start = (self.start)(feature) + first;
        &self.matrix[start..start + N]
    }
}

impl<W: Weights, F: Fn(u16) -> usize> Update for Rows<'_, W, F> {
    #[inline(always)]
    fn apply<const N: usize>(&self, level: Level, tile: &mut [I16x32; N], first: usize) {
        for &feature in self.added {
            let row = self.part::<N>(feature, first);
            for index in 0..N {
                tile[index] = level.add_i16(tile[index], row[index].widened(level));
            }
        }
        for &feature in self.removed {
            let row = self.part::<N>(feature, first);
            for index in 0..N {
                tile[index] = level.sub_i16(tile[index], row[index].widened(level));
            }
        }
    }
}

impl<A: Update, B: Update> Update for (A, B) {
    #[inline(always)]
    fn apply<const N: usize>(&self, level: Level, tile: &mut [I16x32; N], first: usize) {
        self.0.apply(level, tile, first);
        self.1.apply(level, tile, first);
    }
}

/// Sets `sums` to `base` with a change, or without a base changes them in place.
#[inline(always)]
pub fn update(level: Level, sums: &mut [I16x32], base: Option<&[I16x32]>, change: &impl Update) {
    let done = if level.is_wide() { update_tiles::<16>(level, sums, base, change, 0) } else { 0 };
    let done = update_tiles::<4>(level, sums, base, change, done);
    update_tiles::<1>(level, sums, base, change, done);
}

#[inline(always)]
fn update_tiles<const N: usize>(
    level: Level,
    sums: &mut [I16x32],
    base: Option<&[I16x32]>,
    change: &impl Update,
    mut first: usize,
) -> usize {
    while first + N <= sums.len() {
        let (mut tile, source) = ([I16x32::ZERO; N], &base.unwrap_or(sums)[first..][..N]);
        for index in 0..N {
            tile[index] = level.add_i16(tile[index], source[index]);
        }
        change.apply(level, &mut tile, first);
        let target = &mut sums[first..][..N];
        for index in 0..N {
            target[index] = level.add_i16(tile[index], I16x32::ZERO);
        }
        first += N;
    }
    first
}

/// Clips the sums to `0..2^BITS`, multiplies those of the first half by those of the second, and scales
/// the products to seven bits.
#[inline(always)]
pub fn pairwise<const BITS: u32>(sums: &[I16x32], products: &mut [u8]) {
    let (first, second) = cast_slice::<_, i16>(sums).split_at(products.len());
    let clip = |sum: i16| sum.max(0).min((1 << BITS) - 1) as u16;
    for ((product, &a), &b) in products.iter_mut().zip(first).zip(second) {
        *product = ((clip(a) * clip(b)) >> (2 * BITS - 7)) as u8;
    }
}

/// For each byte, the places of its set bits.
static SET_BITS: [[u16; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut rest, mut count) = (byte as u8, 0);
        while rest != 0 {
            table[byte][count] = rest.trailing_zeros() as u16;
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// The inputs of a sparse layer, which are mostly zero.
#[derive(Clone)]
pub struct SparseInputs {
    vectors: Vec<U8x64>,
    /// A bit for each group.
    masks: Vec<u64>,
    /// Room for the numbers of the groups that are not zero.
    nonzero: Vec<u16>,
}

impl SparseInputs {
    /// Inputs come in groups of so many, and one vector of weights connects a group to all sixteen outputs.
    pub const GROUP: usize = 4;

    pub fn new(count: usize) -> Self {
        let (vectors, groups) = (vec![U8x64::ZERO; count / U8x64::LANES], count / Self::GROUP);
        Self { vectors, masks: vec![0; groups.div_ceil(64)], nonzero: vec![0; groups + 72] }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        cast_slice(&self.vectors)
    }

    /// Takes the [`pairwise`] products of two accumulators.
    #[inline(always)]
    pub fn activate<const BITS: u32>(&mut self, [ours, theirs]: [&[I16x32]; 2]) {
        let bytes = cast_slice_mut::<_, u8>(&mut self.vectors);
        let (first, second) = bytes.split_at_mut(bytes.len() / 2);
        pairwise::<BITS>(ours, first);
        pairwise::<BITS>(theirs, second);
    }

    /// Multiplies by a matrix.
    #[inline(always)]
    pub fn times(&mut self, level: Level, weights: &[I8x64]) -> I32x16 {
        // Where a group takes one instruction, finding the zeros among few groups costs more than it saves.
        const FEW_VECTORS: usize = 8;
        if level.has_dot() && self.vectors.len() <= FEW_VECTORS {
            self.dense_times(level, weights)
        } else {
            self.sparse_times(level, weights)
        }
    }

    #[inline(always)]
    fn dense_times(&self, level: Level, weights: &[I8x64]) -> I32x16 {
        let inputs = cast_slice::<_, [[u8; Self::GROUP]; 8]>(&self.vectors);
        let mut sums = [I32x16::ZERO; 8];
        for (inputs, weights) in inputs.iter().zip(weights.as_chunks::<8>().0) {
            for index in 0..8 {
                sums[index] = level.dot(sums[index], inputs[index], weights[index]);
            }
        }
        for index in 1..8 {
            sums[0] = level.add_i32(sums[0], sums[index]);
        }
        sums[0]
    }

    #[inline(always)]
    fn sparse_times(&mut self, level: Level, weights: &[I8x64]) -> I32x16 {
        let count = self.find_nonzero(level);
        // Four sums, so that no instruction waits for the one before.
        let inputs = cast_slice::<_, [u8; Self::GROUP]>(&self.vectors);
        let (weights, mut sums) = (&weights[..inputs.len()], [I32x16::ZERO; 4]);
        let (fours, rest) = self.nonzero[..count].as_chunks::<4>();
        for groups in fours {
            for (sum, &group) in sums.iter_mut().zip(groups) {
                *sum = level.dot(*sum, inputs[usize::from(group)], weights[usize::from(group)]);
            }
        }
        for &group in rest {
            sums[0] = level.dot(sums[0], inputs[usize::from(group)], weights[usize::from(group)]);
        }
        level.add_i32(level.add_i32(sums[0], sums[1]), level.add_i32(sums[2], sums[3]))
    }

    /// All masks come first, as a load may have to wait for every store whose address is still unknown.
    #[inline(always)]
    fn find_nonzero(&mut self, level: Level) -> usize {
        for (mask, &vector) in cast_slice_mut(&mut self.masks).iter_mut().zip(&self.vectors) {
            *mask = level.nonzero_groups(vector);
        }
        let (mut count, mut first) = (0, [0_u16; 8]);
        for &masks in &self.masks {
            let (room, mut filled) = (&mut self.nonzero[count..][..72], 0);
            for mask in masks.to_le_bytes() {
                let mut groups = SET_BITS[usize::from(mask)];
                for (group, first) in groups.iter_mut().zip(&mut first) {
                    (*group, *first) = (*group + *first, *first + 8);
                }
                room[filled % 64..][..8].copy_from_slice(&groups);
                filled += mask.count_ones() as usize;
            }
            count += filled;
        }
        count
    }

    /// Where the weight from an input to an output lies among the bytes of the matrix.
    pub fn weight_index(input: usize, output: usize) -> usize {
        input / Self::GROUP * I8x64::LANES + output * Self::GROUP + input % Self::GROUP
    }
}
