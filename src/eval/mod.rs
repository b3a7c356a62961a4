//! What a position is worth without search.

pub mod classical;
pub mod endgames;
pub mod nnue;
pub mod wdl;

use std::sync::Arc;

use nnue::{Accumulators, Network};

use crate::chess::Position;

/// Only known endgames score this many centipawns or more.
pub const KNOWN_WIN: i32 = endgames::MIN_WIN;

/// Evaluates the positions along one line of play. Moves are pushed and popped as the line changes,
/// which is what lets the network work incrementally.
pub struct Evaluator {
    /// None for the classical evaluation.
    accumulators: Option<Accumulators>,
}

impl Evaluator {
    pub fn new(network: Option<Arc<Network>>) -> Self {
        Self { accumulators: network.map(Accumulators::new) }
    }

    /// Whether this evaluator was made for that very network.
    pub fn uses(&self, network: Option<&Arc<Network>>) -> bool {
        self.accumulators.as_ref().map(|it| Arc::as_ptr(it.network())) == network.map(Arc::as_ptr)
    }

    /// Begins a new line, from any position.
    pub fn restart(&mut self) {
        if let Some(accumulators) = &mut self.accumulators {
            accumulators.restart();
        }
    }

    /// Extends the line from `position` by a move, or a null move.
    #[inline(always)]
    pub fn push(&mut self, position: &Position) {
        if let Some(accumulators) = &mut self.accumulators {
            accumulators.push(position);
        }
    }

    pub fn pop(&mut self) {
        if let Some(accumulators) = &mut self.accumulators {
            accumulators.pop();
        }
    }

    /// Does now the greater part of the work of evaluating `position`, which must be the end of the line.
    #[inline(always)]
    pub fn prepare(&mut self, position: &Position) {
        if let Some(accumulators) = &mut self.accumulators {
            accumulators.prepare(position);
        }
    }

    /// Centipawns for the side to move in `position`, which must be the end of the line.
    #[inline]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        endgames::evaluate(position).unwrap_or_else(|| {
            let estimate = match &mut self.accumulators {
                Some(accumulators) => endgames::discount(position, accumulators.evaluate(position)),
                None => classical::evaluate(position),
            };
            estimate.clamp(1 - KNOWN_WIN, KNOWN_WIN - 1)
        })
    }
}
