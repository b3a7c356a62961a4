//! Vectors of one cache line, and their few operations in each instruction set. All sets give the same
//! results, except in [`Level::mul_add`]. Use them inside [`Level::dispatch`], where the choice is free.

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::{InstructionSet, Level};

macro_rules! vectors {
    ($($name:ident: [$lane:ty; $lanes:literal], $align:literal;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
        #[repr(C, align($align))]
        pub struct $name(pub [$lane; $lanes]);

        impl $name {
            pub const LANES: usize = $lanes;
            pub const ZERO: Self = Self([0 as $lane; $lanes]);
        }
    )*};
}

vectors! {
    I8x32: [i8; 32], 32;
    I8x64: [i8; 64], 64;
    U8x64: [u8; 64], 64;
    I16x32: [i16; 32], 64;
    I32x16: [i32; 16], 64;
    U64x8: [u64; 8], 64;
    F32x16: [f32; 16], 64;
}

/// Applies an instruction to vectors, in as many registers as it takes to hold them.
macro_rules! by_register {
    ($registers:literal, $instruction:expr, $($vector:ident),*) => {{
        $(let $vector: [_; $registers] = cast($vector);)*
        let mut result = <[_; $registers]>::zeroed();
        for register in 0..$registers {
            // SAFETY: the level that chose this instruction vouches for its set.
            result[register] = unsafe { $instruction($($vector[register]),*) };
        }
        cast(result)
    }};
}

/// Defines operations on each lane by their instructions in AVX-512, AVX2 and NEON, and in plain code.
macro_rules! lanewise {
    ($($name:ident($type:ident): $avx512:ident, $avx2:ident, $neon:ident, $plain:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(self, a: $type, b: $type) -> $type {
            match self.instruction_set() {
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx512 | InstructionSet::Avx512Vnni => by_register!(1, $avx512, a, b),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx2 => by_register!(2, $avx2, a, b),
                #[cfg(target_arch = "aarch64")]
                InstructionSet::Neon => by_register!(4, $neon, a, b),
                InstructionSet::Portable => $type(std::array::from_fn(|lane| $plain(a.0[lane], b.0[lane]))),
            }
        }
    )*};
}

impl Level {
    lanewise! {
        add_i16(I16x32): _mm512_add_epi16, _mm256_add_epi16, vaddq_s16, i16::wrapping_add;
        sub_i16(I16x32): _mm512_sub_epi16, _mm256_sub_epi16, vsubq_s16, i16::wrapping_sub;
        saturating_add_i16(I16x32): _mm512_adds_epi16, _mm256_adds_epi16, vqaddq_s16, i16::saturating_add;
        mul_i16(I16x32): _mm512_mullo_epi16, _mm256_mullo_epi16, vmulq_s16, i16::wrapping_mul;
        min_i16(I16x32): _mm512_min_epi16, _mm256_min_epi16, vminq_s16, i16::min;
        max_i16(I16x32): _mm512_max_epi16, _mm256_max_epi16, vmaxq_s16, i16::max;
        add_i32(I32x16): _mm512_add_epi32, _mm256_add_epi32, vaddq_s32, i32::wrapping_add;
        and(U64x8): _mm512_and_si512, _mm256_and_si256, vandq_u64, std::ops::BitAnd::bitand;
        or(U64x8): _mm512_or_si512, _mm256_or_si256, vorrq_u64, std::ops::BitOr::bitor;
        xor(U64x8): _mm512_xor_si512, _mm256_xor_si256, veorq_u64, std::ops::BitXor::bitxor;
        shift_left(U64x8): _mm512_sllv_epi64, _mm256_sllv_epi64, vshlq_u64, std::ops::Shl::shl;
        shift_right(U64x8): _mm512_srlv_epi64, _mm256_srlv_epi64, shift_right_neon, std::ops::Shr::shr;
        add(F32x16): _mm512_add_ps, _mm256_add_ps, vaddq_f32, std::ops::Add::add;
        mul(F32x16): _mm512_mul_ps, _mm256_mul_ps, vmulq_f32, std::ops::Mul::mul;
        min(F32x16): _mm512_min_ps, _mm256_min_ps, vminnmq_f32, f32::min;
        max(F32x16): _mm512_max_ps, _mm256_max_ps, vmaxnmq_f32, f32::max;
    }

    /// Whether one register holds a whole vector.
    #[inline(always)]
    pub fn is_wide(self) -> bool {
        match self.instruction_set() {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 | InstructionSet::Avx512Vnni => true,
            _ => false,
        }
    }

    /// Whether [`Self::dot`] is one instruction.
    #[inline(always)]
    pub fn has_dot(self) -> bool {
        match self.instruction_set() {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512Vnni => true,
            _ => false,
        }
    }

    /// `a * factor + sum`, rounded once or twice as is quickest. So it is for training only.
    #[inline(always)]
    pub fn mul_add(self, a: F32x16, factor: f32, sum: F32x16) -> F32x16 {
        let b = F32x16([factor; _]);
        match self.instruction_set() {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 | InstructionSet::Avx512Vnni => {
                by_register!(1, _mm512_fmadd_ps, a, b, sum)
            }
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => by_register!(2, _mm256_fmadd_ps, a, b, sum),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => by_register!(4, vfmaq_f32, sum, a, b),
            InstructionSet::Portable => self.add(self.mul(a, b), sum),
        }
    }

    #[inline(always)]
    pub fn widen(self, bytes: I8x32) -> I16x32 {
        match self.instruction_set() {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 | InstructionSet::Avx512Vnni => {
                by_register!(1, _mm512_cvtepi8_epi16, bytes)
            }
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => by_register!(2, _mm256_cvtepi8_epi16, bytes),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => by_register!(4, vmovl_s8, bytes),
            InstructionSet::Portable => I16x32(bytes.0.map(i16::from)),
        }
    }

    /// Multiplies lane by lane, and adds neighbouring products.
    #[inline(always)]
    pub fn dot_i16(self, a: I16x32, b: I16x32) -> I32x16 {
        match self.instruction_set() {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 | InstructionSet::Avx512Vnni => by_register!(1, _mm512_madd_epi16, a, b),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => by_register!(2, _mm256_madd_epi16, a, b),
            _ => {
                let product = |lane: usize| i32::from(a.0[lane]) * i32::from(b.0[lane]);
                I32x16(std::array::from_fn(|pair| product(2 * pair).wrapping_add(product(2 * pair + 1))))
            }
        }
    }

    /// A bit for each group of four bytes that are not all zero.
    #[inline(always)]
    pub fn nonzero_groups(self, bytes: U8x64) -> u16 {
        match self.instruction_set() {
            // SAFETY: the level vouches for the instruction set.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 | InstructionSet::Avx512Vnni => unsafe {
                _mm512_test_epi32_mask(cast(bytes), cast(bytes))
            },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe {
                let ([low, high], zero): ([__m256i; 2], _) = (cast(bytes), _mm256_setzero_si256());
                let low = _mm256_movemask_ps(cast(_mm256_cmpeq_epi32(low, zero)));
                !(low | _mm256_movemask_ps(cast(_mm256_cmpeq_epi32(high, zero))) << 8) as u16
            },
            _ => {
                let groups: [u32; 16] = cast(bytes);
                (0..16).fold(0, |mask, group| mask | u16::from(groups[group] != 0) << group)
            }
        }
    }

    /// Adds to each sum the dot product of its four weights with the four inputs. No input may exceed
    /// 127, so that two products fit in sixteen bits.
    #[inline(always)]
    pub fn dot(self, sums: I32x16, inputs: [u8; 4], weights: I8x64) -> I32x16 {
        let all = I32x16([i32::from_ne_bytes(inputs); _]);
        match self.instruction_set() {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512Vnni => by_register!(1, _mm512_dpbusd_epi32, sums, all, weights),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => self.add_i32(sums, by_register!(1, dot_avx512, all, weights)),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => self.add_i32(sums, by_register!(2, dot_avx2, all, weights)),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => by_register!(4, dot_neon, sums, all, weights),
            InstructionSet::Portable => I32x16(std::array::from_fn(|lane| {
                let product =
                    |index: usize| i32::from(inputs[index]) * i32::from(weights.0[4 * lane + index]);
                sums.0[lane].wrapping_add((0..4).map(product).sum())
            })),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw")]
#[inline]
fn dot_avx512(inputs: __m512i, weights: __m512i) -> __m512i {
    _mm512_madd_epi16(_mm512_maddubs_epi16(inputs, weights), _mm512_set1_epi16(1))
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn dot_avx2(inputs: __m256i, weights: __m256i) -> __m256i {
    _mm256_madd_epi16(_mm256_maddubs_epi16(inputs, weights), _mm256_set1_epi16(1))
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
#[inline]
fn dot_neon(sums: int32x4_t, inputs: int8x16_t, weights: int8x16_t) -> int32x4_t {
    let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
    vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
#[inline]
fn shift_right_neon(lanes: uint64x2_t, bits: int64x2_t) -> uint64x2_t {
    vshlq_u64(lanes, vnegq_s64(bits))
}
