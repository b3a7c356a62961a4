//! Which threads share a tree. One tree has work for only so many, so more threads form several teams.
//! Each team searches the whole tree, as in Lazy SMP, and they vote on the move.

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use super::{SplitQueue, vote};
use crate::search::tree::deepening::RootMove;
use crate::search::{Settings, parameters as p};

/// How several threads share a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parallelism {
    /// A team splits its tree at nodes whose eldest move has been searched.
    YoungBrothersWait,
    /// Every thread is a team of its own, and they meet only in the TT and the shared histories.
    LazySmp,
}

/// Threads are dealt to the teams in turn, so the first ones lead.
pub struct Teams {
    count: usize,
    /// A few teams share each, so that an idle thread can help any of them, yet no lock has many users.
    /// There is none if every thread works alone.
    queues: Vec<SplitQueue>,
    /// Each team's best line so far.
    lines: Vec<CachePadded<Mutex<Option<RootMove>>>>,
}

impl Teams {
    pub fn new(threads: usize, settings: &Settings) -> Self {
        let count = match settings.parallelism {
            Parallelism::YoungBrothersWait => (threads / p::team_size() as usize).max(1),
            Parallelism::LazySmp => threads,
        };
        let queue_count = if count < threads { count.div_ceil(p::teams_per_queue() as usize) } else { 0 };
        let queues = (0..queue_count).map(|_| SplitQueue::new(settings.debug)).collect();
        Self { count, queues, lines: (0..count).map(|_| CachePadded::default()).collect() }
    }

    pub fn is_leader(&self, thread: usize) -> bool {
        thread < self.count
    }

    pub fn team_of(&self, thread: usize) -> usize {
        thread % self.count
    }

    pub fn nominate(&self, team: usize, line: &RootMove) {
        if self.count > 1 {
            *self.lines[team].lock() = Some(line.clone());
        }
    }

    /// The line that wins the vote; none for a single team.
    pub fn elect(&self) -> Option<RootMove> {
        vote::elect(&Vec::from_iter(self.lines.iter().filter_map(|line| line.lock().clone()))).cloned()
    }

    pub fn queue_of(&self, thread: usize) -> Option<&SplitQueue> {
        self.queues.get(self.team_of(thread) / p::teams_per_queue() as usize)
    }

    pub fn queues(&self) -> &[SplitQueue] {
        &self.queues
    }
}
