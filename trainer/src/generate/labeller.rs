//! The engine whose scores the network learns.

use std::time::Duration;

use anyhow::Context;
use bratec::internals::chess::Setup;
use bratec::internals::client::Searcher;
use bratec::{Game, Limits, Line, Move, Position};

pub const PATIENCE: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Labeller {
    engine: Box<dyn Searcher>,
    limits: Limits,
}

impl Labeller {
    pub fn new(engine: Box<dyn Searcher>, limits: Limits) -> Self {
        Self { engine, limits }
    }

    pub fn new_game(&mut self) -> anyhow::Result<()> {
        Ok(self.engine.new_game()?)
    }

    /// The best of these moves, or of all if there are none, and at least one variation.
    pub fn label(&mut self, position: &Position, moves: Vec<Move>) -> anyhow::Result<(Move, Vec<Line>)> {
        // Engines damp their scores by the halfmove clock, which samples do not record.
        let fresh = Setup { halfmove_clock: 0, ..Setup::from(position) }.into_position()?;
        self.limits.search_moves = moves;
        let analysis = self.engine.analyse(&Game::new(fresh), &self.limits, PATIENCE)?;
        let no_answer = || format!("{} gave no legal move with a score in {position}", self.engine.name());
        let best = analysis.best.filter(|_| !analysis.lines.is_empty()).with_context(no_answer)?;
        Ok((best, analysis.lines))
    }
}
