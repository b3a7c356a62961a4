//! What changes while a node's moves are searched. At a split point it sits behind a lock.

use arrayvec::ArrayVec;

use super::node::{Kind, Node};
use super::stack::Variation;
use crate::chess::Move;
use crate::search::Score;
use crate::search::ordering::picker::MovePicker;

/// Only so many failed moves are blamed when a later one succeeds.
const MAX_BLAMED: usize = 32;

/// A move that has been taken to be searched.
#[derive(Clone, Copy)]
pub struct CurrentMove {
    pub mv: Move,
    /// Its place among the node's moves, from 1.
    pub number: i32,
    pub is_noisy: bool,
    pub history: i32,
    /// The reduction that follows from the node's depth and `number` alone.
    pub base_reduction: i32,
    /// The node's alpha and best score when the move was taken; brothers may raise them meanwhile.
    pub alpha: Score,
    pub best_score: Score,
}

#[derive(Clone)]
pub struct Progress {
    pub picker: MovePicker,
    /// Pruned moves count too.
    pub moves_seen: i32,
    pub alpha: Score,
    pub best_score: Score,
    /// The last move to raise alpha.
    pub best_move: Option<Move>,
    pub variation: Variation,
    /// The moves that were searched and did not raise alpha.
    pub failures: ArrayVec<Move, MAX_BLAMED>,
    /// At the root, the nodes that each move took.
    pub efforts: Vec<(Move, u64)>,
}

impl Progress {
    pub fn new(picker: MovePicker, alpha: Score) -> Self {
        Self {
            picker,
            moves_seen: 0,
            alpha,
            best_score: -Score::INFINITE,
            best_move: None,
            variation: Variation::new(),
            failures: ArrayVec::new(),
            efforts: Vec::new(),
        }
    }

    /// Takes a move's result, with the line that follows it and the nodes that it took.
    pub fn record<K: Kind>(&mut self, mv: Move, score: Score, reply: &[Move], effort: u64) {
        debug_assert!(score.is_finite() && self.best_move != Some(mv) && !self.failures.contains(&mv));
        if K::IS_ROOT {
            self.efforts.push((mv, effort));
        }
        self.best_score = self.best_score.max(score);
        if score > self.alpha {
            (self.alpha, self.best_move) = (score, Some(mv));
            if K::IS_PV {
                self.variation.clear();
                self.variation.push(mv);
                self.variation.extend(reply.iter().copied());
            }
        } else if !self.failures.is_full() {
            self.failures.push(mv);
        }
    }

    /// Whether a move has reached beta, so that the others do not matter.
    pub fn is_cut_off(&self, node: &Node) -> bool {
        self.best_score >= node.window.beta
    }
}
