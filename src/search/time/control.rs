//! The signals that reach a running search, and its stopwatch.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::search::Limits;

/// Marks a clock that has not started.
const PONDERING: u64 = u64::MAX;

/// Belongs to one search, so that a late signal can never reach the next.
pub struct Control {
    created: Instant,
    /// Microseconds from then to the start.
    queued: AtomicU64,
    /// Microseconds from the start to the ponder hit.
    pondered: AtomicU64,
    infinite: bool,
    stop_requested: AtomicBool,
    stop_at_ponder_hit: AtomicBool,
    /// Whether the first iteration is done, so that stopping leaves a sensible move.
    has_result: AtomicBool,
    halted: AtomicBool,
    /// Held while a signal is given or awaited.
    signal: Mutex<()>,
    signalled: Condvar,
}

impl Control {
    pub fn new(limits: &Limits) -> Self {
        Self {
            created: Instant::now(),
            queued: AtomicU64::new(0),
            pondered: AtomicU64::new(if limits.ponder { PONDERING } else { 0 }),
            infinite: limits.is_endless(),
            stop_requested: AtomicBool::new(false),
            stop_at_ponder_hit: AtomicBool::new(false),
            has_result: AtomicBool::new(false),
            halted: AtomicBool::new(false),
            signal: Mutex::new(()),
            signalled: Condvar::new(),
        }
    }

    /// Asks for the answer as soon as there is one.
    pub fn stop(&self) {
        let _signal = self.signal.lock();
        self.stop_requested.store(true, Relaxed);
        self.signalled.notify_all();
    }

    /// Starts the clock of a ponder search.
    pub fn ponder_hit(&self) {
        let _signal = self.signal.lock();
        if self.is_pondering() {
            self.pondered.store(self.elapsed().as_micros() as u64, Relaxed);
            self.stop_requested.fetch_or(self.stop_at_ponder_hit.load(Relaxed), Relaxed);
            self.signalled.notify_all();
        }
    }

    /// Whether the answer is held back until a signal comes.
    pub fn awaits_signal(&self) -> bool {
        (self.infinite || self.is_pondering()) && !self.is_stop_requested()
    }

    pub fn wait_for_signal(&self) {
        self.signalled.wait_while(&mut self.signal.lock(), |_| self.awaits_signal());
    }

    /// Waits until so much time has gone from our own clock, or a stop has come.
    pub(in crate::search) fn wait_for_clock(&self, time: Duration) {
        self.wait_for_signal();
        let left = time.saturating_sub(self.elapsed_on_clock().unwrap_or(time));
        self.signalled.wait_while_for(&mut self.signal.lock(), |_| !self.is_stop_requested(), left);
    }

    /// For a search that has had to wait its turn behind another.
    pub fn restart_stopwatch(&self) {
        let _signal = self.signal.lock();
        self.queued.store(self.created.elapsed().as_micros() as u64, Relaxed);
        if !self.is_pondering() {
            self.pondered.store(0, Relaxed);
        }
    }

    pub(in crate::search) fn elapsed(&self) -> Duration {
        self.created.elapsed().saturating_sub(Duration::from_micros(self.queued.load(Relaxed)))
    }

    /// Whether a stop has come, or the deadline has passed.
    #[cold]
    pub(in crate::search) fn is_over(&self, deadline: Option<Duration>) -> bool {
        let is_late = |deadline| self.elapsed_on_clock().is_some_and(|elapsed| elapsed >= deadline);
        self.is_stop_requested() || deadline.is_some_and(is_late)
    }

    /// The time that has gone from our own clock, once that runs.
    fn elapsed_on_clock(&self) -> Option<Duration> {
        let pondered = Some(self.pondered.load(Relaxed)).filter(|&micros| micros != PONDERING)?;
        Some(self.elapsed().saturating_sub(Duration::from_micros(pondered)))
    }

    /// The search has thought enough. Says whether it may end now; if not, it ends at the ponder hit.
    pub(in crate::search) fn finish_unless_pondering(&self) -> bool {
        let _signal = self.signal.lock();
        self.stop_at_ponder_hit.store(true, Relaxed);
        !self.is_pondering()
    }

    fn is_pondering(&self) -> bool {
        self.pondered.load(Relaxed) == PONDERING
    }

    pub(in crate::search) fn is_stop_requested(&self) -> bool {
        self.stop_requested.load(Relaxed)
    }

    pub(in crate::search) fn note_result(&self) {
        self.has_result.store(true, Relaxed);
    }

    pub(in crate::search) fn has_result(&self) -> bool {
        self.has_result.load(Relaxed)
    }

    /// Makes every thread leave the tree.
    pub(in crate::search) fn halt(&self) {
        self.halted.store(true, Release);
    }

    pub(in crate::search) fn is_halted(&self) -> bool {
        self.halted.load(Acquire)
    }
}
