//! Any number of threads on one core, in virtual time. Each thread is a coroutine with a clock in nodes,
//! and the one furthest behind runs next. So idle time and extra nodes count as they would on as many
//! cores, and a search repeats exactly. Memory traffic is left out.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::job::Job;
use super::pool::{STACK_BYTES, work};
use crate::chess::Move;

/// A thread may run so far ahead of the others, which is far less than any shared subtree takes.
const TIME_SLICE: u64 = 4;

/// A thread's place in a simulation; none for a real thread.
#[derive(Default)]
pub struct VirtualClock<'a> {
    scheduler: Option<&'a Yielder<(), u64>>,
    unreported: Cell<u64>,
}

impl VirtualClock<'_> {
    /// Lets so many nodes' worth of time pass. No lock may be held.
    pub fn spend(&self, nodes: u64) {
        if let Some(scheduler) = self.scheduler {
            self.unreported.set(self.unreported.get() + nodes);
            if self.unreported.get() >= TIME_SLICE {
                scheduler.suspend(self.unreported.take());
            }
        }
    }

    /// Waits in virtual time. A real thread returns at once.
    pub fn idle_while(&self, condition: impl Fn() -> bool) {
        while self.scheduler.is_some() && condition() {
            self.spend(TIME_SLICE);
        }
    }
}

/// Runs the job until it ends or every thread's clock has reached `time`, and returns the best line.
/// The seed makes the threads' speeds waver, as real ones do.
pub fn run(job: &Arc<Job>, threads: usize, time: Option<u64>, seed: u64) -> Option<Vec<Move>> {
    let start = |thread: usize| {
        let (job, stack) =
            (Arc::clone(job), DefaultStack::new(STACK_BYTES).expect("there is room for a stack"));
        Coroutine::with_stack(stack, move |scheduler, ()| {
            work(
                &job,
                thread,
                &mut Vec::new(),
                VirtualClock { scheduler: Some(scheduler), unreported: 0.into() },
            )
        })
    };
    /// Clocks run in fractions of a node, to leave room for the wavering.
    const TICKS: u64 = 16;
    let mut coroutines: Vec<_> = (0..threads).map(start).collect();
    let mut clocks: BinaryHeap<_> = (0..threads).map(|thread| Reverse((0, thread))).collect();
    let (mut rng, mut best_line) = (fastrand::Rng::with_seed(seed), None);
    while let Some(Reverse((now, thread))) = clocks.pop() {
        let control = &job.request.control;
        if time.is_some_and(|time| now / TICKS >= time) && control.has_result() && !control.is_halted() {
            job.halt();
        }
        match coroutines[thread].resume(()) {
            CoroutineResult::Yield(nodes) => {
                clocks.push(Reverse((now + nodes * rng.u64(TICKS - 4..=TICKS + 4), thread)))
            }
            CoroutineResult::Return(line) if thread == 0 => {
                best_line = line;
                job.halt();
            }
            CoroutineResult::Return(_) => {}
        }
    }
    best_line
}
