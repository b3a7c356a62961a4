//! What a move does to the result of an ending.

use std::fmt;

use crate::chess::{Color, Position};
use crate::coach::evidence::Branch;
use crate::eval::{KNOWN_WIN, endgames};

/// Where nothing is known, an ending is taken for won from the first many centipawns, and for drawn up
/// to the second.
const LIKELY_WIN: i32 = 300;
const LIKELY_DRAW: i32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum GameValue {
    Loss,
    Draw,
    Win,
}

/// A result that a move has made worse.
#[derive(Clone, Copy, Debug)]
pub struct Reversal {
    before: GameValue,
    after: GameValue,
    /// Whether both results are known, from the tablebases, the built-in endings or a mate.
    pub is_exact: bool,
}

impl Reversal {
    pub fn between(better: &Branch, sequel: &Branch) -> Option<Self> {
        let mover = better.evaluation.turn;
        let result = |branch| known(branch, mover).or_else(|| likely(branch, mover));
        let (before, after) = (result(better)?, result(sequel)?);
        let is_exact = known(better, mover).and(known(sequel, mover)).is_some();
        (after < before).then_some(Self { before, after, is_exact })
    }
}

fn known(branch: &Branch, side: Color) -> Option<GameValue> {
    let Branch { evaluation, line, is_tablebase_draw } = branch;
    if evaluation.score.centipawns().abs() >= KNOWN_WIN {
        return likely(branch, side);
    }
    let is_known_draw = |position: &Position| endgames::evaluate(position) == Some(0);
    // A bare king that can draw at once can do no better.
    let is_bare = !line.start().by_color(evaluation.turn).several();
    let is_drawn = is_known_draw(line.start())
        || line.moves().is_empty()
        || is_bare && is_known_draw(&line.part(..1).end());
    (*is_tablebase_draw || evaluation.is_draw() && is_drawn).then_some(GameValue::Draw)
}

fn likely(branch: &Branch, side: Color) -> Option<GameValue> {
    match branch.evaluation.centipawns(side) {
        LIKELY_WIN.. => Some(GameValue::Win),
        centipawns if centipawns <= -LIKELY_WIN => Some(GameValue::Loss),
        centipawns => (centipawns.abs() <= LIKELY_DRAW).then_some(GameValue::Draw),
    }
}

impl fmt::Display for Reversal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = [self.before, self.after].map(|it| ["loss", "draw", "win"][it as usize]);
        write!(f, "{} a {before} into a {after}.", if self.is_exact { "Turns" } else { "Probably turns" })
    }
}
