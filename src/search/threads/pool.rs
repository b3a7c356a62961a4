//! The long-lived threads, TT and histories that searches run on.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Sender};
use crossbeam::sync::WaitGroup;

use super::VirtualClock;
use crate::chess::Move;
use crate::memory;
use crate::search::ordering::history::HistoryTables;
use crate::search::threads::job::Job;
use crate::search::tree::worker::{SpareStacks, Worker};
use crate::search::{Event, Request, TranspositionTable, handicap, mate};

/// The stack that a searching thread needs. Only what is used of it takes memory.
pub const STACK_BYTES: usize = 16 << 20;

/// Room for what a thread allocates while it searches.
const HEAP_BYTES: usize = 4 << 20;
const FAILURE: &str = "internal error: a search thread failed";

/// The calling thread leads each search, and the pool's own threads help.
pub struct Pool {
    tt: Arc<TranspositionTable>,
    histories: Arc<HistoryTables>,
    stacks: SpareStacks,
    helpers: Vec<Helper>,
}

struct Helper {
    jobs: Sender<(Arc<Job>, WaitGroup)>,
    thread: JoinHandle<()>,
}

impl Pool {
    pub fn new(tt: TranspositionTable) -> io::Result<Self> {
        let histories = HistoryTables::new(1)?.into();
        Ok(Self { tt: Arc::new(tt), histories, stacks: Vec::new(), helpers: Vec::new() })
    }

    pub fn tt(&self) -> &TranspositionTable {
        &self.tt
    }

    /// The old TT is freed before the new one takes up memory.
    pub fn replace_tt(&mut self, tt: TranspositionTable) {
        self.tt = Arc::new(tt);
        self.tt.clear(self.threads());
    }

    /// Forgets all that earlier searches have learned.
    pub fn clear(&mut self) {
        self.tt.clear(self.threads());
        Arc::get_mut(&mut self.histories).expect("no search is running").clear();
    }

    pub fn threads(&self) -> usize {
        self.helpers.len() + 1
    }

    /// If not all threads can be started, the pool stays as it was.
    pub fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        let before = self.threads();
        if threads == before {
            return Ok(());
        }
        // In Lazy SMP every thread is a team.
        let histories = HistoryTables::new(threads)?;
        while self.threads() < threads {
            let room = memory::check_room(STACK_BYTES + (self.threads() + 1) * HEAP_BYTES);
            let helper =
                room.and_then(|()| Helper::start(self.threads())).inspect_err(|_| self.shrink_to(before))?;
            self.helpers.push(helper);
        }
        self.shrink_to(threads);
        self.histories = histories.into();
        Ok(())
    }

    fn shrink_to(&mut self, threads: usize) {
        for Helper { jobs, thread } in self.helpers.drain(threads.max(1) - 1..) {
            drop(jobs);
            // A helper catches its own panics.
            let _ = thread.join();
        }
    }

    /// Runs a search to its end, and returns its [`Event::BestMove`] for the caller to send.
    pub fn search(&mut self, request: Request) -> Event {
        let (position, allowed) = (*request.game.position(), request.allowed_moves());
        let (control, events) = (Arc::clone(&request.control), request.events.clone());
        // A bug ends the search early, but the engine still answers and lives on.
        let answer = panic::catch_unwind(AssertUnwindSafe(|| self.try_search(request)));
        answer.ok().flatten().unwrap_or_else(|| {
            let _ = events.send(Event::Notice(FAILURE.into()));
            control.wait_for_signal();
            let best_so_far = self.tt.probe(&position, 0).and_then(|entry| entry.mv);
            let best = best_so_far.filter(|mv| allowed.contains(mv)).or(allowed.first().copied());
            Event::BestMove { best, ponder: None }
        })
    }

    /// None if the leading thread has failed.
    fn try_search(&mut self, mut request: Request) -> Option<Event> {
        // These searches choose their moves alone.
        if let Some(answer) = mate::answer(&mut request, self.threads())
            .or_else(|| handicap::answer(&request, |it| self.search(it)))
        {
            return Some(answer);
        }
        self.tt.begin_search(&request);
        #[cfg(feature = "simulation")]
        let virtual_time = request.settings.simulation.and_then(|_| request.limits.nodes.take());
        let job =
            Arc::new(Job::new(request, self.threads(), Arc::clone(&self.tt), Arc::clone(&self.histories)));
        #[cfg(feature = "simulation")]
        if let Some(seed) = job.request.settings.simulation {
            return conclude(&job, super::simulation::run(&job, self.threads(), virtual_time, seed));
        }
        let helping = WaitGroup::new();
        for helper in &self.helpers {
            helper
                .jobs
                .send((Arc::clone(&job), helping.clone()))
                .expect("a helper lives until it is dismissed");
        }

        let variation = work(&job, 0, &mut self.stacks, VirtualClock::default());
        job.halt();
        helping.wait();
        conclude(&job, variation)
    }
}

fn conclude(job: &Job, variation: Option<Vec<Move>>) -> Option<Event> {
    job.report_damaged_tablebases();
    job.report_statistics();
    Some(job.request.conclude(&variation?))
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shrink_to(1);
    }
}

impl Helper {
    fn start(number: usize) -> io::Result<Self> {
        let (jobs, inbox) = channel::unbounded::<(Arc<Job>, WaitGroup)>();
        let thread =
            thread::Builder::new().name("helper".into()).stack_size(STACK_BYTES).spawn(move || {
                let mut stacks = SpareStacks::new();
                for (job, helping) in inbox {
                    if work(&job, number, &mut stacks, VirtualClock::default()).is_none() {
                        job.report(Event::Notice(FAILURE.into()));
                    }
                    // In this order, so that the leader finds the TT and the histories unshared.
                    drop(job);
                    drop(helping);
                }
            })?;
        Ok(Self { jobs, thread })
    }
}

/// Runs one thread's part, and returns its best line if it leads a team. A panic there halts the others.
pub(super) fn work(
    job: &Job,
    thread: usize,
    stacks: &mut SpareStacks,
    clock: VirtualClock,
) -> Option<Vec<Move>> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut worker = Worker::new(job, thread, stacks, clock);
        let line = match worker.queue.filter(|_| !job.teams.is_leader(thread)) {
            Some(queue) => {
                worker.help(queue, None);
                Vec::new()
            }
            None => worker.deepen(),
        };
        worker.retire();
        line
    }));
    if outcome.is_err() {
        job.halt();
    }
    outcome.ok()
}
