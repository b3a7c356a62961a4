//! Where a split search loses time. UCI's `debug on` shows this after each search.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// A sum to which any thread may add.
#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Relaxed);
    }

    fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

#[derive(Default)]
pub struct Statistics {
    pub splits: Counter,
    pub joins: Counter,
    pub idle_nanoseconds: Counter,
    /// Nodes of moves that were broken off by a brother's cut-off.
    pub wasted_nodes: Counter,
    nodes: Counter,
    /// The longest chain of nodes that had to be searched one after another. No number of threads can
    /// finish sooner than one takes for these.
    critical_nodes: Counter,
}

impl Statistics {
    pub fn count_tree(&self, nodes: u64, critical_nodes: u64) {
        self.nodes.add(nodes);
        self.critical_nodes.add(critical_nodes);
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} nodes, {} critical, {} wasted, {} splits, {} joins, {} ms idle",
            self.nodes.get(),
            self.critical_nodes.get(),
            self.wasted_nodes.get(),
            self.splits.get(),
            self.joins.get(),
            Duration::from_nanos(self.idle_nanoseconds.get()).as_millis(),
        )
    }
}
