//! When a search must stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const NODES_BETWEEN_CLOCK_READINGS: u64 = 64;
/// How long a search may last once it has been told to hurry.
const HURRIED_TIME: Duration = Duration::from_millis(500);

pub struct Limit {
    start: Instant,
    time: Duration,
    hurry: Option<Arc<AtomicBool>>,
    out_of_time: bool,
    nodes: u64,
    max_nodes: u64,
}

impl Limit {
    /// Ends `time` from now.
    pub fn time(time: Duration) -> Self {
        Self { start: Instant::now(), time, hurry: None, out_of_time: false, nodes: 0, max_nodes: u64::MAX }
    }

    /// Ends after so many nodes, which makes a search repeatable.
    pub fn nodes(max_nodes: u64) -> Self {
        Self { max_nodes, ..Self::time(Duration::MAX) }
    }

    /// Lets another thread cut a long search short by raising `flag`.
    pub fn hurried_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { hurry: Some(flag), ..self }
    }

    /// Counts a node, and tells whether the search must stop.
    pub fn tick(&mut self) -> bool {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_CLOCK_READINGS) {
            let elapsed = self.start.elapsed();
            let hurried = self.hurry.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
            self.out_of_time = elapsed >= self.time || (hurried && elapsed >= HURRIED_TIME);
        }
        self.is_reached()
    }

    pub fn is_reached(&self) -> bool {
        self.out_of_time || self.nodes >= self.max_nodes
    }

    pub fn nodes_spent(&self) -> u64 {
        self.nodes
    }

    /// Runs `work` on at most `nodes` of what is left.
    pub fn share<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.max_nodes;
        self.max_nodes = whole.min(self.nodes.saturating_add(nodes));
        let result = work(self);
        self.max_nodes = whole;
        result
    }
}
