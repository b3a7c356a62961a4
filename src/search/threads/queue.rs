//! The queue in which split points are offered, and at which idle threads wait.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crossbeam::utils::CachePadded;

use super::statistics::Statistics;
use super::sync::{AtomicUsize, Condvar, Mutex, spin_briefly_while};
use super::{SplitPoint, VirtualClock};
use crate::search::{Control, parameters as p};

#[derive(Default)]
pub struct SplitQueue {
    /// The split points that still have moves. This lock and that of a node's progress are never held together.
    open: Mutex<Vec<Arc<SplitPoint>>>,
    /// Counts what waiting threads care about, so that they can watch without the lock.
    news: CachePadded<AtomicUsize>,
    wake_up: Condvar,
    idle: CachePadded<AtomicUsize>,
    pub statistics: CachePadded<Statistics>,
}

impl SplitQueue {
    pub fn new(keeps_statistics: bool) -> Self {
        Self { statistics: Statistics::new(keeps_statistics).into(), ..Self::default() }
    }

    pub fn has_idle_threads(&self) -> bool {
        self.idle.load(Relaxed) > 0
    }

    pub fn offer(&self, point: &Arc<SplitPoint>) {
        self.publish(|open| open.push(Arc::clone(point)));
    }

    /// After this, nobody joins the split point any more.
    pub fn withdraw(&self, point: &Arc<SplitPoint>) {
        self.open.lock().retain(|other| !Arc::ptr_eq(other, point));
    }

    /// Makes every waiting thread look again, as it must once the search is halted.
    pub fn rouse(&self) {
        self.publish(|_| {});
    }

    fn publish(&self, change: impl FnOnce(&mut Vec<Arc<SplitPoint>>)) {
        let mut open = self.open.lock();
        change(&mut open);
        self.news.fetch_add(1, Relaxed);
        drop(open);
        self.wake_up.notify_all();
    }

    /// Waits for a split point to help at. A free thread takes any, until the search is halted. The
    /// master of `own` takes only those below it, until its helpers have left: that work must be done
    /// before it can go on anyway, and so no two threads can ever wait for each other.
    pub fn wait_for_work<'a>(
        &'a self,
        own: Option<&Arc<SplitPoint>>,
        control: &'a Control,
        clock: &VirtualClock,
    ) -> Option<HelperGuard<'a>> {
        let is_over = || own.map_or(control.is_halted(), |own| own.helpers.load(Acquire) == 0);
        let is_suitable = |point: &&Arc<SplitPoint>| {
            // More threads at one node mostly search moves that a cut-off will make pointless.
            point.helpers.load(Relaxed) < p::split_most_helpers() as usize
                && own.is_none_or(|own| point.is_below(own))
                && !point.is_refuted()
        };
        while !is_over() {
            let open = self.open.lock();
            if let Some(point) = open.iter().filter(is_suitable).max_by_key(|point| point.node.depth) {
                point.helpers.fetch_add(1, Relaxed);
                return Some(HelperGuard { point: Arc::clone(point), queue: self, control });
            }
            let seen = self.news.load(Relaxed);
            drop(open);
            self.idle_while(clock, || self.news.load(Relaxed) == seen && !is_over());
        }
        None
    }

    fn idle_while(&self, clock: &VirtualClock, nothing_new: impl Fn() -> bool) {
        let started = self.statistics.start();
        self.idle.fetch_add(1, Relaxed);
        clock.idle_while(&nothing_new);
        spin_briefly_while(&nothing_new);
        if nothing_new() {
            self.wake_up.wait_while(&mut self.open.lock(), |_| nothing_new());
        }
        self.idle.fetch_sub(1, Relaxed);
        self.statistics.waits.end(started);
    }
}

/// A helper's place at a split point. Dropping it frees the master, even in a panic.
pub struct HelperGuard<'a> {
    point: Arc<SplitPoint>,
    queue: &'a SplitQueue,
    control: &'a Control,
}

impl HelperGuard<'_> {
    pub fn point(&self) -> &Arc<SplitPoint> {
        &self.point
    }
}

impl Drop for HelperGuard<'_> {
    fn drop(&mut self) {
        // A move went unsearched, so the master must not trust the result.
        if std::thread::panicking() {
            self.control.halt();
        }
        // A helper leaves only when the moves are gone, so its leaving is no news; only the master waits.
        if self.point.helpers.fetch_sub(1, Release) == 1 || std::thread::panicking() {
            self.queue.rouse();
        }
    }
}
