//! The threads: their pool, the job that they share, and Young Brothers Wait.

pub mod job;
pub mod pool;
mod queue;
#[cfg(test)]
mod schedules;
mod split_point;
mod statistics;
mod sync;
mod teams;
mod ybw;

pub use queue::SplitQueue;
pub use split_point::SplitPoint;
pub use teams::{Parallelism, Teams};
