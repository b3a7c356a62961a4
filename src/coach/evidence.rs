//! What the search finds about a move. All that the coach says follows from this, with no more searching.

use super::chances::Evaluation;
use super::line::Line;
use crate::chess::Move;

#[derive(Clone, Debug)]
pub struct Evidence {
    pub before: Evaluation,
    pub after: Evaluation,
    pub best: Option<Move>,
    pub finding: Option<Finding>,
}

#[derive(Clone, Debug)]
pub enum Finding {
    /// `better` is the best line in place of the move, and `sequel` the best after it.
    Error { better: Box<Branch>, sequel: Box<Branch>, alternatives: Alternatives },
    /// The line starts with the move.
    Merit(Merit, Box<Branch>),
    /// A short mate after the move, which no other would have escaped.
    Mate(Box<Branch>),
}

/// An evaluation, with the line that bears it out.
#[derive(Clone, Debug)]
pub struct Branch {
    pub evaluation: Evaluation,
    pub line: Line,
    pub is_tablebase_draw: bool,
}

/// What could have been played instead of an error.
#[derive(Clone, Debug, Default)]
pub struct Alternatives {
    /// The best few moves that would have earned no mark.
    pub good: Vec<Move>,
    /// If the position makes a puzzle: a line in which each of the solver's moves is clearly the best.
    pub solution: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Merit {
    OnlyMove,
    Sacrifice,
}
