//! Child processes, and the signals that end this one. No child outlives the command that started it.

mod child;
mod signals;

pub use child::Child;
pub use signals::{INTERRUPTED_STATUS, catch_interrupts, interrupts};
