//! What the coach says of a position.

use std::fmt;

use super::chances::Evaluation;
use super::reason::Explanation;
use super::verdict::Verdict;
use crate::chess::Position;

/// Who stands better and why, what is threatened, and the best move with its point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assessment {
    pub position: Position,
    pub evaluation: Evaluation,
    pub standing: Explanation,
    /// What the side that has just moved would do if it could move again.
    pub threat: Option<Explanation>,
    /// None if the game is over.
    pub best: Option<Verdict>,
}

impl fmt::Display for Assessment {
    /// A line for each part.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.standing.text)?;
        self.threat.iter().try_for_each(|threat| write!(f, "\n{}", threat.text))?;
        self.best.iter().try_for_each(|best| write!(f, "\nThe best move is {best}. {}", best.text))
    }
}
