//! Won positions, and what became of them.

use serde::{Deserialize, Serialize};

use super::example::{Example, Pick};
use super::summary::Summary;
use crate::chess::Color;
use crate::coach::chances::Evaluation;
use crate::coach::review::Review;
use crate::notation::pgn::GameResult;

/// In centipawns.
const WON: i32 = 300;

/// What became of a player's won positions.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Conversion {
    /// The finished games in which the player had a won position after a move of their own.
    pub won_positions: usize,
    /// Those of them that were drawn or lost.
    pub not_won: usize,
    /// Those of them that ended in a position that was still won, as on time.
    pub ended_while_winning: usize,
    /// For each game that was not won, the move that let the win go for good, or else the player's last.
    pub positions: Vec<Example>,
}

/// What became of the won position in one game.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum WonPosition {
    Converted,
    Slipped { ply: usize, cost: u32 },
    AtTheEnd { ply: usize },
}

impl WonPosition {
    pub fn of(review: &Review, side: Color) -> Option<Self> {
        let is_won = |evaluation: Evaluation| evaluation.centipawns(side) >= WON;
        let (last_won, _) = review.moves_of(side).filter(|(_, it)| is_won(it.after)).last()?;
        match review.game.result {
            GameResult::Unknown => None,
            GameResult::Win(winner) if winner == side => Some(Self::Converted),
            _ if is_won(review.verdicts.last()?.after) => {
                review.moves_of(side).last().map(|(ply, _)| Self::AtTheEnd { ply })
            }
            _ => {
                let slips = review.moves_of(side).filter(|(_, it)| is_won(it.before) && !is_won(it.after));
                // A deeper look may also take the win away between two of the player's moves.
                let ply = slips.last().map_or(last_won, |(ply, _)| ply);
                let cost = review.verdicts[ply].loss.unwrap_or_default().chances.round() as u32;
                Some(Self::Slipped { ply, cost })
            }
        }
    }
}

impl Conversion {
    /// Returns the move to show, if the game was not won.
    pub(super) fn add(&mut self, game: usize, summary: &Summary) -> Option<Pick> {
        let won = summary.won?;
        self.won_positions += 1;
        let pick = match won {
            WonPosition::Converted => return None,
            WonPosition::Slipped { ply, cost } => Pick { game, ply, cost },
            WonPosition::AtTheEnd { ply } => {
                self.ended_while_winning += 1;
                Pick { game, ply, cost: 0 }
            }
        };
        self.not_won += 1;
        Some(pick)
    }
}
