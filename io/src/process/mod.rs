//! Child processes, and the signals that end this one. A child is killed when it is dropped, or
//! when an interrupt ends the command.

mod child;
mod signals;

pub use child::Child;
pub use signals::{INTERRUPTED_STATUS, catch_interrupts, interrupts};
