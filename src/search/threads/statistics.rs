//! Where a split search loses time. UCI's `debug on` shows this after each search.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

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

/// How often something was done, and for how long.
#[derive(Default)]
pub struct Timer {
    count: Counter,
    nanoseconds: Counter,
}

impl Timer {
    pub fn end(&self, started: Option<Instant>) {
        if let Some(started) = started {
            self.count.add(1);
            self.nanoseconds.add(started.elapsed().as_nanos() as u64);
        }
    }

    fn mean(&self) -> u64 {
        self.nanoseconds.get() / self.count.get().max(1)
    }
}

#[derive(Default)]
pub struct Statistics {
    /// They are kept only on request, since all threads would contend for their cache line.
    are_kept: bool,
    pub nodes: Counter,
    /// Nodes of moves that were broken off by a brother's cut-off.
    wasted_nodes: Counter,
    pub splits: Timer,
    pub joins: Timer,
    pub waits: Timer,
}

impl Statistics {
    pub fn new(are_kept: bool) -> Self {
        Self { are_kept, ..Self::default() }
    }

    pub fn start(&self) -> Option<Instant> {
        self.are_kept.then(Instant::now)
    }

    pub fn count_wasted(&self, nodes: u64) {
        if self.are_kept {
            self.wasted_nodes.add(nodes);
        }
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} nodes, {} wasted, ", self.nodes.get(), self.wasted_nodes.get())?;
        write!(f, "{} splits of {} ns, ", self.splits.count.get(), self.splits.mean())?;
        write!(f, "{} joins of {} ns, ", self.joins.count.get(), self.joins.mean())?;
        write!(f, "{} ms idle", self.waits.nanoseconds.get() / 1_000_000)
    }
}
