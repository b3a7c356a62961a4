//! The opponent's replies that have no answer, and how likely each is to come up.

use rustc_hash::FxHashSet;

use super::replies::{Count, Opponents, Predictor, Reply};
use super::{Audit, AuditError, Refutation};
use crate::book::key;
use crate::chess::{Game, Move};
use crate::coach::{AnalystError, Interrupt};

/// Rarer replies are not worth a line.
const LEAST_LIKELIHOOD: f64 = 0.0005;

pub struct Gap {
    /// The line before the reply.
    pub game: Game,
    pub reply: Move,
    /// The chance of meeting it in a game that follows the repertoire, from 0 to 1.
    pub likelihood: f64,
    /// None without a tally of games.
    pub games: Option<Count>,
    /// Whether the repertoire has no reply at all here.
    pub ends_line: bool,
    /// The unconnected chapter that it is in, if any. The likelihood then counts from that chapter's start.
    pub chapter: Option<usize>,
}

impl Audit<'_> {
    /// The likeliest first, and those of unconnected chapters last. What follows a refuted move needs no answer.
    pub fn gaps(
        &self,
        opponents: &Opponents,
        refutations: &[Refutation],
        interrupt: &Interrupt,
    ) -> Result<Vec<Gap>, AuditError> {
        let refuted: FxHashSet<_> = refutations.iter().map(|it| (key(it.game.position()), it.mv)).collect();
        let (mut predictor, mut gaps) = (Predictor::new(opponents)?, Vec::new());
        let mut reach = vec![0.0; self.tree.nodes.len()];
        self.subtrees.iter().for_each(|subtree| reach[subtree.nodes[0]] = 1.0);
        let nodes = self.subtrees.iter().flat_map(|it| it.nodes.iter().map(|&index| (index, it.chapter)));
        for (index, chapter) in nodes {
            let node = &self.tree.nodes[index];
            if interrupt.is_raised() {
                return Err(AnalystError::Interrupted.into());
            } else if node.position.side_to_move() == self.color {
                for edge in node.edges.iter().filter(|it| !refuted.contains(&(key(&node.position), it.mv))) {
                    reach[edge.target] += reach[index] * node.share(edge).unwrap_or(0.0);
                }
            } else if reach[index] >= LEAST_LIKELIHOOD {
                let (game, ends_line) = (self.tree.game(index), node.edges.is_empty());
                for Reply { mv, probability, games } in predictor.replies(&game)? {
                    let likelihood = reach[index] * probability;
                    if let Some(edge) = node.edges.iter().find(|edge| edge.mv == mv) {
                        reach[edge.target] += likelihood;
                    }
                    if likelihood >= LEAST_LIKELIHOOD && self.lacks_answer(&game, mv)? {
                        gaps.push(Gap {
                            game: game.clone(),
                            reply: mv,
                            likelihood,
                            games,
                            ends_line,
                            chapter,
                        });
                    }
                }
            }
        }
        gaps.sort_by(|a, b| a.chapter.cmp(&b.chapter).then(b.likelihood.total_cmp(&a.likelihood)));
        Ok(gaps)
    }

    fn lacks_answer(&self, game: &Game, reply: Move) -> Result<bool, AuditError> {
        let next = game.position().after(reply);
        Ok(next.count_legal_moves() > 0 && self.repertoire.moves(&next)?.iter().all(|it| it.weight == 0))
    }
}
