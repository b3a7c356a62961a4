//! The opponent's replies that have no answer, and how likely each is to come up.

use std::fmt;

use super::line_to;
use super::refutations::Refutation;
use super::replies::{Replies, Reply};
use crate::book::{Repertoire, Tree};
use crate::chess::{Color, Game};

/// Rarer replies are not worth a line.
const LEAST_LIKELIHOOD: f64 = 0.0005;

pub struct Gap {
    pub game: Game,
    pub reply: Reply,
    /// The chance of meeting it in a game that follows the repertoire.
    likelihood: f64,
    /// Whether the repertoire has no reply at all here.
    pub ends_line: bool,
}

/// The likeliest first. What follows a refuted move needs no answer.
pub fn find(
    repertoire: &Repertoire,
    tree: &Tree,
    color: Color,
    replies: &mut Replies,
    refutations: &[Refutation],
) -> anyhow::Result<Vec<Gap>> {
    let mut reach: Vec<_> = tree.nodes.iter().map(|node| f64::from(node.is_start())).collect();
    let mut gaps = Vec::new();
    for (index, node) in tree.nodes.iter().enumerate() {
        if node.position.side_to_move() == color {
            let is_refuted =
                |mv| refutations.iter().any(|it| it.mv == mv && *it.game.position() == node.position);
            for edge in node.edges.iter().filter(|edge| !is_refuted(edge.mv)) {
                reach[edge.target] += reach[index] * node.share(edge).unwrap_or(0.0);
            }
            continue;
        }
        if reach[index] < LEAST_LIKELIHOOD {
            continue;
        }
        let game = tree.game(index);
        for reply in replies.at(index, &game)? {
            let (likelihood, next) = (reach[index] * reply.probability, node.position.after(reply.mv));
            if let Some(edge) = node.edges.iter().find(|edge| edge.mv == reply.mv) {
                reach[edge.target] += likelihood;
            }
            let is_answered = repertoire.moves(&next)?.iter().any(|it| it.weight > 0);
            if likelihood >= LEAST_LIKELIHOOD && next.count_legal_moves() > 0 && !is_answered {
                gaps.push(Gap { game: game.clone(), reply, likelihood, ends_line: node.edges.is_empty() });
            }
        }
    }
    gaps.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    Ok(gaps)
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:5.1}%  {}", 100.0 * self.likelihood, line_to(&self.game, Some(self.reply.mv)))?;
        match self.reply.games {
            Some((_, 0)) => write!(f, "  (estimated)"),
            Some((with_reply, all)) => write!(f, "  (games: {with_reply} of {all})"),
            None => Ok(()),
        }
    }
}
