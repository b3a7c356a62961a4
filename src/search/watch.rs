//! The limits, for the small searches that run on one thread beside the main one.

use std::time::Duration;

use super::worker::{Aborted, Searched};
use super::{Control, Event, Line, Request, Score};
use crate::chess::Move;

/// Nodes between two looks at the clock.
const POLL_INTERVAL: u64 = 512;

pub struct Watch<'a> {
    control: &'a Control,
    deadline: Option<Duration>,
    node_limit: u64,
    nodes: u64,
}

impl<'a> Watch<'a> {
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

    /// Counts a node, unless a limit is reached.
    #[inline]
    pub fn count_node(&mut self) -> Searched<()> {
        if self.nodes >= self.node_limit || (self.nodes.is_multiple_of(POLL_INTERVAL) && self.is_over()) {
            return Err(Aborted);
        }
        self.nodes += 1;
        Ok(())
    }

    #[cold]
    fn is_over(&self) -> bool {
        let is_late = |deadline| self.control.elapsed_on_clock().is_some_and(|elapsed| elapsed >= deadline);
        self.control.is_stop_requested() || self.deadline.is_some_and(is_late)
    }

    /// A line as of now.
    pub fn line(&self, rank: usize, depth: u32, score: Score, pv: Vec<Move>) -> Event {
        let (nodes, elapsed, selective_depth) = (self.nodes, self.control.elapsed(), pv.len() as u32);
        Event::Line(Line { rank, depth, selective_depth, score, pv, nodes, elapsed, ..Line::default() })
    }
}

impl Request {
    pub(super) fn tell(&self, event: Event) {
        // With nobody listening there is nobody to tell.
        let _ = self.events.send(event);
    }

    /// The legal moves that the limits allow.
    pub(super) fn allowed_moves(&self) -> Vec<Move> {
        let mut moves = self.game.position().legal_moves().to_vec();
        if moves.iter().any(|mv| self.limits.search_moves.contains(mv)) {
            moves.retain(|mv| self.limits.search_moves.contains(mv));
        }
        moves
    }

    /// The answer that plays a line, as soon as an answer is wanted.
    pub(super) fn conclude(&self, line: &[Move]) -> Event {
        self.control.wait_for_signal();
        Event::BestMove { best: line.first().copied(), ponder: line.get(1).copied() }
    }
}
