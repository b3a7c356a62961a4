//! Chooses the instruction set at run time, so that one binary suits every processor.

#![allow(unsafe_code)]

pub mod simd;

use std::fmt;

/// An instruction set that this processor is known to have: only detection makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(InstructionSet);

/// The instruction sets that have code of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// Whatever the compilation target guarantees.
    Portable,
    /// AVX2 with FMA, BMI1, BMI2, LZCNT and POPCNT.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// All of the above with AVX-512 F and BW.
    #[cfg(target_arch = "x86_64")]
    Avx512,
    /// All of the above with the dot products of VNNI.
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni,
    /// The vector instructions of 64-bit Arm.
    #[cfg(target_arch = "aarch64")]
    Neon,
}

impl Level {
    /// Every level that this processor has, the slowest first.
    pub fn available() -> Vec<Self> {
        #[allow(unused_mut, reason = "some processors have only the portable level")]
        let mut sets = vec![InstructionSet::Portable];
        #[cfg(target_arch = "x86_64")]
        {
            use std::is_x86_feature_detected as has;
            if has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
            {
                sets.push(InstructionSet::Avx2);
                if has!("avx512f") && has!("avx512bw") {
                    sets.push(InstructionSet::Avx512);
                    if has!("avx512vnni") {
                        sets.push(InstructionSet::Avx512Vnni);
                    }
                }
            }
        }
        #[cfg(target_arch = "aarch64")]
        if std::arch::is_aarch64_feature_detected!("neon") {
            sets.push(InstructionSet::Neon);
        }
        sets.into_iter().map(Self).collect()
    }

    /// The fastest level that this processor has.
    #[inline]
    pub fn best() -> Self {
        static BEST: once_cell::sync::Lazy<Level> =
            once_cell::sync::Lazy::new(|| Level::available().pop().expect("portable code always runs"));
        *BEST
    }

    /// The instruction set that this level vouches for.
    #[inline]
    pub fn instruction_set(self) -> InstructionSet {
        self.0
    }

    /// Runs `work` compiled for this level. Only what is inlined into the closure benefits, so mark it
    /// and its hot callees `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.dispatch(
            #[inline(always)]
            |_| work(),
        )
    }

    /// Like [`Self::run`], but hands `work` the level as a constant, so that every choice made by it is
    /// made by the compiler.
    #[inline(always)]
    pub fn dispatch<R>(self, work: impl FnOnce(Self) -> R) -> R {
        match self.0 {
            // SAFETY: a `Level` is made only after its features were detected.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { with_avx512(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512Vnni => unsafe { with_vnni(work) },
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => work(Self(InstructionSet::Neon)),
            InstructionSet::Portable => portably(work),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

/// Keeps the seldom-used copy of the work out of the caller.
#[inline(never)]
fn portably<R>(work: impl FnOnce(Level) -> R) -> R {
    work(Level(InstructionSet::Portable))
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<R>(work: impl FnOnce(Level) -> R) -> R {
    work(Level(InstructionSet::Avx2))
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx512<R>(work: impl FnOnce(Level) -> R) -> R {
    work(Level(InstructionSet::Avx512))
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512vnni,avx512f,avx512bw,avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
fn with_vnni<R>(work: impl FnOnce(Level) -> R) -> R {
    work(Level(InstructionSet::Avx512Vnni))
}

/// Asks the processor to start loading `value` into its cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the instruction is only a hint; it changes no register or memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}
