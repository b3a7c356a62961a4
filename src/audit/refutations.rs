//! The player's own moves that lose something.

use super::{Audit, AuditError};
use crate::book::Edge;
use crate::chess::{Game, Move};
use crate::coach::{Analyst, Verdict};

/// A move that loses less than a pawn is a matter of taste, as most gambits are.
const LEAST_LOSS: i32 = 100;

pub struct Refutation {
    /// The line before the move.
    pub game: Game,
    pub mv: Move,
    pub verdict: Verdict,
    /// Whether the repertoire itself marks the move as bad.
    pub is_marked: bool,
}

impl Audit<'_> {
    pub fn own_move_count(&self) -> usize {
        self.own_moves().count()
    }

    /// Each with the index of its node.
    fn own_moves(&self) -> impl DoubleEndedIterator<Item = (usize, &Edge)> {
        let nodes = self.tree.nodes.iter().enumerate();
        let own = nodes.filter(|(_, node)| node.position.side_to_move() == self.color);
        own.flat_map(|(index, node)| node.edges.iter().map(move |edge| (index, edge)))
    }

    /// The earliest first. `tick` is called after each of the player's moves.
    pub fn refutations(
        &self,
        analyst: &mut Analyst,
        mut tick: impl FnMut(),
    ) -> Result<Vec<Refutation>, AuditError> {
        let mut found = Vec::new();
        // From the ends of the lines back, so that the engine knows where each move leads.
        for (index, edge) in self.own_moves().rev() {
            let game = self.tree.game(index);
            if let Some(verdict) = analyst.criticise(&game, edge.mv)?
                && verdict.loss.is_some_and(|loss| loss.centipawns >= LEAST_LOSS)
            {
                found.push(Refutation { game, mv: edge.mv, verdict, is_marked: edge.weight == Some(0) });
            }
            tick();
        }
        found.reverse();
        Ok(found)
    }
}
