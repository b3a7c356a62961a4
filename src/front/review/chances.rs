//! From scores to what they mean between people: winning chances, and how bad it is to lose some.

use std::fmt;

use crate::chess::Color;
use crate::notation::pgn::Nag;
use crate::search::Score;

/// The centipawns that double a player's odds. People convert an edge far less surely than engines do.
const DOUBLING: f64 = 150.0;
/// Beyond this many centipawns a game is decided, and further ones are not counted as lost.
const DECIDED: i32 = 1_000;

/// A score, with the side to move that it belongs to.
#[derive(Clone, Copy)]
pub struct Evaluation {
    pub score: Score,
    pub turn: Color,
}

impl Evaluation {
    fn signed_for(self, side: Color, value: i32) -> i32 {
        if side == self.turn { value } else { -value }
    }

    /// The percentage of the points that a side can expect.
    pub fn chances(self, side: Color) -> f64 {
        100.0 / (1.0 + (-f64::from(self.signed_for(side, self.score.centipawns())) / DOUBLING).exp2())
    }

    pub fn capped_centipawns(self, side: Color) -> i32 {
        self.signed_for(side, self.score.centipawns()).clamp(-DECIDED, DECIDED)
    }

    /// The moves in which a side mates, if it does; 0 if it has.
    pub fn mate_by(self, side: Color) -> Option<u32> {
        self.score.mate_in_moves().filter(|_| self.capped_centipawns(side) > 0).map(i32::unsigned_abs)
    }
}

impl fmt::Display for Evaluation {
    /// For White, as `[%eval]` has it: `0.35`, `-1.20`, `#3`, `#-2`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let for_white = |value| self.signed_for(Color::White, value);
        match self.score.mate_in_moves() {
            Some(moves) => write!(f, "#{}", for_white(moves)),
            None => write!(f, "{:.2}", f64::from(for_white(self.score.centipawns())) / 100.0),
        }
    }
}

/// What a move gives away, compared with the best one.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    /// Percentage points of winning chances.
    pub chances: f64,
    pub centipawns: i32,
}

impl Loss {
    pub fn between(before: Evaluation, after: Evaluation) -> Self {
        let mover = before.turn;
        Self {
            chances: (before.chances(mover) - after.chances(mover)).max(0.0),
            centipawns: (before.capped_centipawns(mover) - after.capped_centipawns(mover)).max(0),
        }
    }

    pub fn mark(self) -> Option<Mark> {
        Mark::ALL.into_iter().rfind(|mark| self.chances >= mark.least_loss())
    }

    /// 100 for a move that loses nothing.
    pub fn accuracy(self) -> f64 {
        const HALVING: f64 = 8.0;
        100.0 * (-self.chances / HALVING).exp2()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    fn least_loss(self) -> f64 {
        [6.0, 12.0, 20.0][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn nag(self) -> Nag {
        [Nag::DUBIOUS, Nag::MISTAKE, Nag::BLUNDER][self as usize]
    }

    /// `1 mistake`, `2 blunders`.
    pub fn counted(self, count: usize) -> String {
        let plural = ["inaccuracies", "mistakes", "blunders"][self as usize];
        if count == 1 { format!("1 {}", self.name().to_lowercase()) } else { format!("{count} {plural}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Color::{Black, White};

    #[test]
    fn the_same_centipawns_matter_less_in_a_decided_game() {
        for (before, after, mark) in [
            (0, 80, None),
            (0, -50, None),
            (0, -55, Some(Mark::Inaccuracy)),
            (0, -110, Some(Mark::Mistake)),
            (0, -190, Some(Mark::Blunder)),
            (900, 710, None),
            (-700, -1500, None),
        ] {
            let before = Evaluation { score: Score::estimate(before), turn: Black };
            let after = Evaluation { score: Score::estimate(-after), turn: White };
            assert_eq!(Loss::between(before, after).mark(), mark, "{before} to {after}");
        }
    }

    #[test]
    fn evaluations_are_written_for_white() {
        for (score, turn, text, white_mates) in [
            (Score::estimate(35), Black, "-0.35", None),
            (Score::DRAW, Black, "0.00", None),
            (Score::mate_in(1), Black, "#-1", None),
            (Score::mated_in(4), Black, "#2", Some(2)),
            (Score::mated_in(0), Black, "#0", Some(0)),
            (Score::mated_in(0), White, "#0", None),
        ] {
            let evaluation = Evaluation { score, turn };
            assert_eq!((evaluation.to_string().as_str(), evaluation.mate_by(White)), (text, white_mates));
        }
    }
}
