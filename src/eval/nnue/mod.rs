//! The neural evaluation: an efficiently updatable network (NNUE). `docs/training.md` describes its shape
//! and its training.
//!
//! A position switches on `features`; the `network` sums their weights in one of the `accumulators` for
//! each side; and a `head` turns both sums into a score. The trainer runs the very same code.

mod accumulators;
mod features;
mod file;
mod head;
pub mod kernels;
mod network;
mod pawn_pairs;
mod shape;

pub use accumulators::Accumulators;
pub use features::{Board, Delta, PIECE_FEATURES, THREAT_FEATURES};
pub use file::NetworkError;
pub use head::{Activations, DenseLayers, Head, ScreluHead};
pub use network::{ACTIVATION_SCALE, CENTIPAWNS_PER_UNIT, Heads, Network};
pub use shape::{Perspective, Shape};

pub use crate::cpu::simd;
