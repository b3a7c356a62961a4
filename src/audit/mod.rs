//! What is wrong with a repertoire, and what it lacks. It returns typed findings, and prints nothing.

mod disagreements;
mod gaps;
mod refutations;
mod replies;
mod subtrees;

use std::io;

pub use disagreements::{Disagreement, MoveOrder};
pub use gaps::Gap;
pub use refutations::Refutation;
pub use replies::{Count, Opponents, Tally};
use subtrees::Subtree;

use crate::book::{Extent, Repertoire, Tree, Unlisted};
use crate::chess::Color;
use crate::coach::AnalystError;

/// No opening is longer, and a PGN of the tree stays within the limit on nesting.
const MAX_PLIES: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum AuditError {
    #[error("it has no move for {0} that its start leads to")]
    NoMove(Color),
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Analyst(#[from] AnalystError),
}

/// A repertoire, as far as it is audited. Each kind of finding is a method, in a file of its own.
pub struct Audit<'a> {
    repertoire: &'a Repertoire,
    /// The side that the repertoire is for.
    color: Color,
    tree: Tree,
    subtrees: Vec<Subtree>,
}

impl<'a> Audit<'a> {
    /// Takes so many positions at most, the earliest first.
    pub fn new(repertoire: &'a Repertoire, color: Color, positions: usize) -> Result<Self, AuditError> {
        let extent = Extent { plies: MAX_PLIES, positions, unlisted: Unlisted::Of(!color) };
        let tree = Tree::grow(repertoire, &repertoire.starts(), extent)?;
        let audit = Self { repertoire, color, subtrees: subtrees::find(&tree, repertoire), tree };
        if audit.own_move_count() == 0 { Err(AuditError::NoMove(color)) } else { Ok(audit) }
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Whether any line starts from the initial position.
    pub fn has_connected_lines(&self) -> bool {
        !self.tree.nodes[0].edges.is_empty()
    }

    /// The games of the repertoire, by index, that start from a position which no other line leads to.
    pub fn unconnected_chapters(&self) -> Vec<usize> {
        let mut chapters: Vec<_> = self.subtrees.iter().filter_map(|subtree| subtree.chapter).collect();
        chapters.sort_unstable();
        chapters
    }
}
