//! What a search tells the outside.

use std::time::Duration;

use super::{Bound, Score};
use crate::chess::Move;

/// One piece of news from an engine. Every search ends with exactly one [`Event::BestMove`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A principal variation with its score.
    Line(Line),
    /// The root move now being searched; sent only in long searches.
    CurrentMove {
        /// The iteration.
        depth: u32,
        /// The move.
        mv: Move,
        /// Its place in the order of search, from 1.
        number: usize,
    },
    /// One line of text for the user.
    Notice(String),
    /// The answer.
    BestMove {
        /// The move to play, if there is one.
        best: Option<Move>,
        /// The reply that the engine expects.
        ponder: Option<Move>,
    },
}

/// A principal variation, and how far the search had come when it was found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// 1 for the best line, 2 for the second best, and so on.
    pub rank: usize,
    /// The iteration, in plies.
    pub depth: u32,
    /// The greatest ply reached.
    pub selective_depth: u32,
    /// The score for the side to move.
    pub score: Score,
    /// Whether the score is only a bound.
    pub bound: Bound,
    /// The expected moves, all legal.
    pub pv: Vec<Move>,
    /// Nodes so far, summed over the threads.
    pub nodes: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    /// How full the transposition table is, per mille.
    pub hashfull: u32,
    /// Positions found in the tablebases.
    pub table_hits: u64,
    /// Whether the tablebases know the line's first move to draw.
    pub is_table_draw: bool,
}

impl Line {
    /// The speed of the search so far.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}
