//! A node whose remaining moves any thread may search. It owns all that it needs, and borrows nothing.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crossbeam::utils::CachePadded;

use super::sync::{AtomicBool, AtomicU64, AtomicUsize, Mutex};
use crate::chess::Position;
use crate::search::tree::node::{Kind, Node};
use crate::search::tree::progress::Progress;
use crate::search::tree::stack::Snapshot;
use crate::search::tree::worker::Worker;

pub struct SplitPoint {
    pub(super) position: Position,
    pub(super) node: Node,
    pub(super) is_pv: bool,
    pub(super) is_root: bool,
    pub(super) root_depth: i32,
    pub(super) team: usize,
    pub(super) stack: Snapshot,
    /// Padded, because every node below reads `refuted`, while this is written at every move.
    pub(super) progress: CachePadded<Mutex<Progress>>,
    /// Threads at work here besides the master. It rises only under the queue's lock.
    pub(super) helpers: AtomicUsize,
    parent: Option<Arc<SplitPoint>>,
    refuted: AtomicBool,
    helper_effort: AtomicU64,
    helper_depth: AtomicUsize,
}

impl SplitPoint {
    pub(super) fn new<K: Kind>(
        master: &Worker,
        position: &Position,
        node: &Node,
        progress: &Progress,
    ) -> Self {
        Self {
            position: *position,
            node: *node,
            is_pv: K::IS_PV,
            is_root: K::IS_ROOT,
            root_depth: master.root_depth,
            team: master.team,
            stack: master.stack.snapshot(position),
            progress: CachePadded::new(Mutex::new(progress.clone())),
            helpers: AtomicUsize::new(0),
            parent: master.split_point.clone(),
            refuted: AtomicBool::new(false),
            helper_effort: AtomicU64::new(0),
            helper_depth: AtomicUsize::new(0),
        }
    }

    /// This split point and those above it.
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |point| point.parent.as_deref())
    }

    pub(super) fn is_below(&self, other: &Self) -> bool {
        self.lineage().any(|point| std::ptr::eq(point, other))
    }

    /// Stops every thread at or below this split point.
    pub(super) fn refute(&self) {
        self.refuted.store(true, Release);
    }

    /// Whether a cut-off here or above has made the work here pointless.
    pub fn is_refuted(&self) -> bool {
        self.lineage().any(|point| point.refuted.load(Acquire))
    }

    pub(super) fn add_helper_statistics(&self, effort: u64, selective_depth: usize) {
        self.helper_effort.fetch_add(effort, Relaxed);
        self.helper_depth.fetch_max(selective_depth, Relaxed);
    }

    /// The helpers' nodes, and the greatest ply that they reached.
    pub(super) fn helper_statistics(&self) -> (u64, usize) {
        (self.helper_effort.load(Relaxed), self.helper_depth.load(Relaxed))
    }
}
