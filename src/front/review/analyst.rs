//! The questions that a review puts to the engine.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result};

use super::chances::Evaluation;
use super::line::Line;
use crate::chess::{Game, Move};
use crate::client::Searcher;
use crate::engine::start_searcher;
use crate::search::Limits;

/// How many times longer a move that seems bad is searched, before it is called so.
const SECOND_LOOK: u32 = 3;

/// The search for one position.
#[derive(Clone, Copy)]
pub enum Effort {
    Time(Duration),
    Nodes(u64),
}

impl Effort {
    fn times(self, factor: u32) -> Limits {
        match self {
            Self::Time(time) => Limits::move_time(time * factor),
            Self::Nodes(nodes) => Limits::nodes(nodes.saturating_mul(factor.into())),
        }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "{} s a position", time.as_secs_f32()),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes a position"),
        }
    }
}

/// What a search thinks of a position.
#[derive(Clone)]
pub struct Opinion {
    pub evaluation: Evaluation,
    pub moves: Vec<Move>,
}

impl Opinion {
    pub fn best(&self) -> Option<Move> {
        self.moves.first().copied()
    }
}

pub struct Analyst {
    engine: Box<dyn Searcher>,
    effort: Effort,
}

impl Analyst {
    pub fn new(effort: Effort, options: &[(String, String)]) -> Result<Self> {
        let mut engine = start_searcher(None)?;
        engine.set_option("UCI_AnalyseMode", "true")?;
        for (name, value) in options {
            engine.set_option(name, value)?;
        }
        Ok(Self { engine, effort })
    }

    pub fn forget(&mut self) -> Result<()> {
        Ok(self.engine.new_game()?)
    }

    pub fn look(&mut self, game: &Game) -> Result<Opinion> {
        self.search(game, 1)
    }

    pub fn look_again(&mut self, game: &Game) -> Result<Opinion> {
        self.search(game, SECOND_LOOK)
    }

    /// The line that starts with an opinion's moves, carried on until it shows something: to the mate if
    /// one is promised, and otherwise to a calm position. A search may report as little as one move.
    pub fn play_out(&mut self, game: &Game, opinion: &Opinion) -> Result<Line> {
        let mate_plies = opinion.evaluation.score.mate_plies().map(|plies| plies as usize);
        let mut line = Line::new(game.clone());
        let mut moves = opinion.moves.clone();
        while !moves.is_empty() {
            for mv in moves {
                if mate_plies.map_or_else(|| line.is_settled_before(mv), |plies| line.moves().len() >= plies)
                {
                    return Ok(line);
                }
                line.push(mv);
                if line.outcome().is_some() {
                    return Ok(line);
                }
            }
            moves = self.look(line.game())?.moves;
        }
        Ok(line)
    }

    fn search(&mut self, game: &Game, factor: u32) -> Result<Opinion> {
        let analysis = self.engine.analyse(game, &self.effort.times(factor), Duration::MAX)?;
        let line = analysis.lines.into_iter().next().context("the search reported nothing")?;
        let evaluation = Evaluation { score: line.score, turn: game.position().side_to_move() };
        Ok(Opinion { evaluation, moves: line.pv })
    }
}
