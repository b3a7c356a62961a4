//! The player's own moves that lose something.

use std::fmt;

use indicatif::ProgressIterator;

use super::line_to;
use crate::book::{Edge, Tree};
use crate::chess::{Color, Game, Move};
use crate::coach::{Analyst, AnalystError, Verdict};

/// A move that loses less than a pawn is a matter of taste, as most gambits are.
const LEAST_LOSS: i32 = 100;

pub struct Refutation {
    pub game: Game,
    pub mv: Move,
    pub verdict: Verdict,
    /// Whether the repertoire itself marks the move as bad.
    is_known: bool,
}

/// Each with the index of its node.
pub fn own_moves(tree: &Tree, color: Color) -> impl Iterator<Item = (usize, &Edge)> {
    let own = tree.nodes.iter().enumerate().filter(move |(_, node)| node.position.side_to_move() == color);
    own.flat_map(|(index, node)| node.edges.iter().map(move |edge| (index, edge)))
}

pub fn find(tree: &Tree, color: Color, analyst: &mut Analyst) -> Result<Vec<Refutation>, AnalystError> {
    let mut found = Vec::new();
    // From the ends of the lines back, so that the engine knows where each move leads.
    for (index, edge) in own_moves(tree, color).collect::<Vec<_>>().into_iter().rev().progress() {
        let game = tree.game(index);
        if let Some(verdict) = analyst.criticise(&game, edge.mv)?
            && verdict.loss.is_some_and(|loss| loss.centipawns >= LEAST_LOSS)
        {
            found.push(Refutation { game, mv: edge.mv, verdict, is_known: edge.weight == Some(0) });
        }
    }
    found.reverse();
    Ok(found)
}

impl fmt::Display for Refutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = self.verdict.sign();
        let note = if self.is_known { " (already marked as bad)" } else { "" };
        write!(f, "{}{sign}{note}\n    {}", line_to(&self.game, Some(self.mv)), self.verdict.text)
    }
}
