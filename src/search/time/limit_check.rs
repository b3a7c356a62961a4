//! The limits, for the small searches that run beside the main one.

use std::thread;
use std::time::Duration;

use crate::chess::Move;
use crate::search::tree::worker::{Aborted, Searched};
use crate::search::{Control, Event, Line, STACK_BYTES, Score};

/// Nodes between two looks at the clock.
const POLL_INTERVAL: u64 = 512;

pub struct LimitCheck<'a> {
    control: &'a Control,
    deadline: Option<Duration>,
    node_limit: u64,
    nodes: u64,
}

impl<'a> LimitCheck<'a> {
    pub fn new(control: &'a Control, deadline: Option<Duration>, node_limit: Option<u64>) -> Self {
        Self { control, deadline, node_limit: node_limit.unwrap_or(u64::MAX), nodes: 0 }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Allows at most so many more nodes.
    pub fn allow(&mut self, nodes: u64) {
        self.node_limit = self.node_limit.min(self.nodes.saturating_add(nodes));
    }

    pub fn is_over(&self) -> bool {
        self.nodes >= self.node_limit || self.control.is_over(self.deadline)
    }

    /// Runs `work` on a thread for each of `states`, with at most so many nodes each, and counts them here.
    /// The first runs on this thread. If the system refuses another, the rest do without it.
    pub fn share_among<S: Send>(
        &mut self,
        states: &mut [S],
        nodes: u64,
        work: impl Fn(&mut S, &mut Self) + Sync,
    ) {
        let node_limit = nodes.min(self.node_limit.saturating_sub(self.nodes).div_ceil(states.len() as u64));
        let run = |state: &mut S| {
            let mut share = Self { node_limit, nodes: 0, ..*self };
            work(state, &mut share);
            share.nodes
        };
        let Some((first, others)) = states.split_first_mut() else { return };
        let spent = thread::scope(|scope| {
            let start =
                |state| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || run(state));
            let helpers: Vec<_> = others.iter_mut().map_while(|state| start(state).ok()).collect();
            let own = run(first);
            helpers.into_iter().fold(own, |sum, helper| sum + helper.join().expect("a helper failed"))
        });
        self.nodes += spent;
    }

    /// Counts a node, unless a limit is reached.
    #[inline]
    pub fn count_node(&mut self) -> Searched<()> {
        let is_time_to_look = self.nodes.is_multiple_of(POLL_INTERVAL);
        if self.nodes >= self.node_limit || (is_time_to_look && self.control.is_over(self.deadline)) {
            return Err(Aborted);
        }
        self.nodes += 1;
        Ok(())
    }

    /// A line as of now.
    pub fn line(&self, rank: usize, depth: u32, score: Score, pv: Vec<Move>) -> Event {
        let (nodes, elapsed, selective_depth) = (self.nodes, self.control.elapsed(), pv.len() as u32);
        Event::Line(Line { rank, depth, selective_depth, score, pv, nodes, elapsed, ..Line::default() })
    }
}
