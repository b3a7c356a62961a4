//! Won positions, and what became of them.

use serde::Serialize;

use super::Played;
use super::example::Example;
use crate::coach::chances::Evaluation;
use crate::notation::pgn::GameResult;

/// In centipawns.
const WON: i32 = 300;

#[derive(Default, Serialize)]
pub struct Conversion {
    /// The finished games in which the player had a won position after a move of their own.
    pub won_positions: usize,
    pub not_won: usize,
    /// Those of them that ended in a position that was still won, as on time.
    pub ended_while_winning: usize,
    /// Of the others, the moves that let the win go for good.
    pub positions: Vec<Example>,
}

impl Conversion {
    pub(super) fn add(&mut self, played: Played) {
        let Played { review, side, .. } = played;
        let is_won = |evaluation: Evaluation| evaluation.centipawns(side) >= WON;
        let moves = || review.moves_of(side);
        if review.game.result == GameResult::Unknown || !moves().any(|(_, it)| is_won(it.after)) {
            return;
        }
        self.won_positions += 1;
        if review.game.result == GameResult::Win(side) {
            return;
        }
        self.not_won += 1;
        if review.verdicts.last().is_some_and(|last| is_won(last.after)) {
            self.ended_while_winning += 1;
        } else if let Some((ply, _)) = moves().filter(|(_, it)| is_won(it.before) && !is_won(it.after)).last()
        {
            Example::offer(&mut self.positions, played, ply);
        }
    }
}
