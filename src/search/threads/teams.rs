//! Which threads share a tree. One tree has work for only so many, so more threads form several teams.
//! Each team searches the whole tree, as in Lazy SMP, and the first team's result counts.

use super::SplitQueue;

/// About an eighth of a tree's nodes must be searched one after another, so further threads would wait.
const LARGEST_TEAM: usize = 8;

/// How several threads share a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parallelism {
    /// A team splits its tree at nodes whose eldest move has been searched.
    YoungBrothersWait,
    /// Every thread is a team of its own, and they meet only in the tables.
    LazySmp,
}

/// Threads are dealt to the teams in turn, so the first ones lead.
pub struct Teams {
    count: usize,
    /// One for each team, or none if every thread works alone.
    queues: Vec<SplitQueue>,
}

impl Teams {
    pub fn new(threads: usize, parallelism: Parallelism) -> Self {
        let count = match parallelism {
            Parallelism::YoungBrothersWait => threads.div_ceil(LARGEST_TEAM),
            Parallelism::LazySmp => threads,
        };
        Self {
            count,
            queues: (0..count).filter(|_| count < threads).map(|_| SplitQueue::default()).collect(),
        }
    }

    pub fn is_leader(&self, thread: usize) -> bool {
        thread < self.count
    }

    pub fn queue_of(&self, thread: usize) -> Option<&SplitQueue> {
        self.queues.get(thread % self.count)
    }

    pub fn queues(&self) -> &[SplitQueue] {
        &self.queues
    }
}
