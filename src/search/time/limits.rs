//! What bounds a search.

use std::time::Duration;

use crate::chess::Move;

/// When a search ends. Limits combine, and the first one reached counts; a limit of zero is a limit.
/// With none at all the search runs until it is stopped.
///
/// ```
/// let mut limits = bratec::Limits::depth(12);
/// limits.nodes = Some(1_000_000);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration, in plies.
    pub depth: Option<u32>,
    /// Nodes, summed over the threads.
    pub nodes: Option<u64>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// The clock of the side to move, from which the engine budgets its own time.
    pub clock: Option<Clock>,
    /// The other side's clock. Bratec only passes it on to other engines.
    pub opponent_clock: Option<Clock>,
    /// Look for a mate in at most so many moves.
    pub mate: Option<u32>,
    /// Consider only these moves, unless none of them is legal.
    pub search_moves: Vec<Move>,
    /// Give no answer until stopped.
    pub infinite: bool,
    /// Think on the opponent's time: give no answer, and start no clock, until a ponder hit.
    pub ponder: bool,
}

/// One side's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// Moves until the next time control, if there is one.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock with no further time control.
    pub fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }
}

impl Limits {
    /// Search so many plies deep.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// Search so many nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Search for so long.
    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// Search as in a game with this clock.
    pub fn clock(clock: Clock) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }

    /// Whether the search ends without being told to.
    pub fn is_bounded(&self) -> bool {
        !self.is_endless() && !self.ponder
    }

    /// Whether only a stop ends the search, even after a ponder hit.
    pub(crate) fn is_endless(&self) -> bool {
        let counts = self.depth.is_some() || self.nodes.is_some() || self.mate.is_some();
        self.infinite || !(counts || self.move_time.is_some() || self.clock.is_some())
    }
}
