//! The long-lived threads and tables that searches run on.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Sender};
use crossbeam::sync::WaitGroup;

use super::clock::Budget;
use super::history::Histories;
use super::job::Job;
use super::parallel::Board;
use super::tables::Guide;
use super::worker::{SparePaths, Worker};
use super::{Event, Parallelism, Request, Table, handicap, mate};

/// The stack that a searching thread needs. Only what is used of it takes memory.
pub const STACK_BYTES: usize = 16 << 20;

/// The calling thread leads each search, and the pool's own threads help.
pub struct Pool {
    table: Arc<Table>,
    histories: Arc<Histories>,
    paths: SparePaths,
    helpers: Vec<Helper>,
}

struct Helper {
    jobs: Sender<(Arc<Job>, WaitGroup)>,
    thread: JoinHandle<()>,
}

impl Pool {
    pub fn new(table: Table) -> Self {
        Self { table: Arc::new(table), histories: Histories::new(), paths: Vec::new(), helpers: Vec::new() }
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The old table is freed before the new one takes up memory.
    pub fn replace_table(&mut self, table: Table) {
        self.table = Arc::new(table);
        self.table.clear();
    }

    /// Forgets all that earlier searches have learned.
    pub fn clear(&mut self) {
        self.table.clear();
        bytemuck::write_zeroes::<Histories>(Arc::get_mut(&mut self.histories).expect("no search is running"));
    }

    pub fn threads(&self) -> usize {
        self.helpers.len() + 1
    }

    /// If not all threads can be started, the pool stays as it was.
    pub fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        let before = self.threads();
        while self.threads() < threads {
            let helper = Helper::start().inspect_err(|_| self.shrink_to(before))?;
            self.helpers.push(helper);
        }
        self.shrink_to(threads);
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
    pub fn search(&mut self, mut request: Request) -> Event {
        // These searches work alone. Should one fail, the main search still answers.
        let special = AssertUnwindSafe(|| mate::answer(&mut request).or_else(|| handicap::answer(&request)));
        if let Ok(Some(answer)) = panic::catch_unwind(special) {
            return answer;
        }
        self.table.begin_search(request.contempt_for_white());
        let splits =
            request.settings.parallelism == Parallelism::YoungBrothersWait && !self.helpers.is_empty();
        let job = Arc::new(Job {
            budget: Budget::new(&request.limits, &request.settings),
            guide: Guide::new(&request),
            request,
            table: Arc::clone(&self.table),
            histories: Arc::clone(&self.histories),
            board: splits.then(Board::default),
            nodes: Default::default(),
        });
        let helping = WaitGroup::new();
        for helper in &self.helpers {
            helper
                .jobs
                .send((Arc::clone(&job), helping.clone()))
                .expect("a helper lives until it is dismissed");
        }

        let variation = work(&job, &mut self.paths, |worker| {
            worker.reports = true;
            worker.deepen()
        });
        halt(&job);
        helping.wait();
        job.report_damaged_tables();
        job.request.control.wait_for_signal();

        let variation = variation
            .unwrap_or_else(|| job.request.game.position().legal_moves().into_iter().take(1).collect());
        Event::BestMove { best: variation.first().copied(), ponder: variation.get(1).copied() }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shrink_to(1);
    }
}

impl Helper {
    fn start() -> io::Result<Self> {
        let (jobs, inbox) = channel::unbounded::<(Arc<Job>, WaitGroup)>();
        let thread =
            thread::Builder::new().name("helper".into()).stack_size(STACK_BYTES).spawn(move || {
                let mut paths = SparePaths::new();
                for (job, helping) in inbox {
                    work(&job, &mut paths, |worker| match &worker.job.board {
                        Some(board) => worker.help(board, None),
                        None => drop(worker.deepen()),
                    });
                    // In this order, so that the leader finds the tables unshared.
                    drop(job);
                    drop(helping);
                }
            })?;
        Ok(Self { jobs, thread })
    }
}

/// Runs one thread's part. A bug there ends the search early, but the engine still answers and lives on.
fn work<R>(job: &Job, paths: &mut SparePaths, part: impl FnOnce(&mut Worker) -> R) -> Option<R> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut worker = Worker::new(job, paths);
        let result = part(&mut worker);
        worker.retire();
        result
    }));
    if outcome.is_err() {
        halt(job);
        job.report(Event::Notice("internal error: a search thread failed".into()));
    }
    outcome.ok()
}

fn halt(job: &Job) {
    job.request.control.halt();
    if let Some(board) = &job.board {
        board.rouse();
    }
}
