//! The neural evaluation: an efficiently updatable network with one hidden layer, seen from both sides.
//! `docs/training.md` describes its shape and its file.

mod accumulators;
mod file;
mod kernels;
mod network;
mod shape;

pub use accumulators::Accumulators;
pub use file::NetworkError;
pub use kernels::activated_dot;
pub use network::{ACTIVATION_SCALE, CENTIPAWNS_PER_UNIT, MAX_OUTPUT_WEIGHT, Network, OUTPUT_SCALE, Weights};
pub use shape::{FEATURES_PER_BUCKET, Shape, View};
