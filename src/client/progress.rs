//! Tells an engine that searches from one that only talks.

use std::time::Duration;

use crate::search::Event;

/// Beyond it an engine is only counting.
const MAX_DEPTH: u32 = 256;

/// How far a search has come, and when it last came further.
#[derive(Default)]
pub struct Progress {
    depth: u32,
    nodes: u64,
    last_made: Duration,
}

impl Progress {
    /// Takes an event that came so long after the start.
    pub fn note(&mut self, event: &Event, elapsed: Duration) {
        let Event::Line(line) = event else { return };
        let (depth, nodes) = (line.depth.min(MAX_DEPTH).max(self.depth), line.nodes.max(self.nodes));
        if (depth, nodes) != (self.depth, self.nodes) {
            *self = Self { depth, nodes, last_made: elapsed };
        }
    }

    pub fn last_made(&self) -> Duration {
        self.last_made
    }
}
