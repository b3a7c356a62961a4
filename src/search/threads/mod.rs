//! The threads: their pool, the job that they share, and Young Brothers Wait.
//!
//! They are not rayon's: a blocked rayon thread takes up any pending job, which would bury a split point's
//! master under unrelated work.

pub mod job;
pub mod pool;
mod queue;
#[cfg(test)]
mod schedules;
#[cfg(feature = "simulation")]
mod simulation;
mod split_point;
mod statistics;
mod sync;
mod teams;
mod vote;
mod ybw;

pub use queue::SplitQueue;
#[cfg(feature = "simulation")]
pub use simulation::VirtualClock;
pub use split_point::SplitPoint;
pub use teams::{Parallelism, Teams};

/// Without the simulation every thread is real, and nothing is left of its clock.
#[cfg(not(feature = "simulation"))]
#[derive(Default)]
pub struct VirtualClock<'a>(std::marker::PhantomData<&'a ()>);

#[cfg(not(feature = "simulation"))]
impl VirtualClock<'_> {
    pub fn spend(&self, _nodes: u64) {}

    pub fn idle_while(&self, _condition: impl Fn() -> bool) {}
}
