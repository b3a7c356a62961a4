//! How a limited player sees the board. Its errors are fixed for the whole of one move's thought: a move
//! that is overlooked stays overlooked, and a position is misjudged the same way each time.

use super::level::Level;
use crate::chess::{Move, Position};
use crate::eval::Evaluator;
use crate::eval::nnue::Network;
use crate::search::Score;

// How much likelier a move is to be overlooked than an ordinary quiet reply.
const CAPTURE: f64 = 0.5;
const CHECK: f64 = 0.6;
const BACKWARD: f64 = 1.8;
const PER_EXTRA_SQUARE: f64 = 0.2;
const OWN_NEXT_MOVE: f64 = 0.4;
const PER_LATER_PLY: f64 = 0.25;
/// No move is invisible.
const GREATEST_BLINDNESS: f64 = 0.85;

pub struct Perception {
    level: Level,
    seed: u64,
    classical: Evaluator,
    /// The built-in network, so that a rating keeps its meaning whatever other is loaded.
    network: Evaluator,
}

impl Perception {
    pub fn new(level: Level, seed: u64) -> Self {
        Self {
            level,
            seed,
            classical: Evaluator::new(None),
            network: Evaluator::new(Some(Network::shipped())),
        }
    }

    pub fn judge(&mut self, position: &Position) -> Score {
        let (mut dice, most) = (self.dice(position.key()), self.level.misjudgement);
        // Two throws make small errors commoner than large ones.
        let error = dice.i32(0..=most) - dice.i32(0..=most);
        self.network.restart();
        let shares =
            [(&mut self.classical, 1.0 - self.level.insight), (&mut self.network, self.level.insight)];
        let heeded = shares.into_iter().filter(|&(_, share)| share > 0.0);
        let worth: f64 =
            heeded.map(|(evaluator, share)| share * f64::from(evaluator.evaluate(position))).sum();
        Score::estimate(worth.round() as i32 + error)
    }

    /// Whether a move does not come to mind, `ply` plies ahead and in answer to `previous`.
    pub fn overlooks(&self, position: &Position, mv: Move, ply: usize, previous: Option<Move>) -> bool {
        let is_in_plain_sight = ply == 0
            && self.level.is_schooled
            && (position.is_noisy(mv) || position.after(mv).is_checkmate());
        if position.in_check() || takes_back(mv, previous) || is_in_plain_sight || self.level.blindness == 0.0
        {
            return false;
        }
        let distance = if ply == 0 { OWN_NEXT_MOVE } else { 1.0 + PER_LATER_PLY * (ply - 1) as f64 };
        let chance = self.level.blindness * distance * obscurity(position, mv);
        let idea = u64::from(mv.bits()) << 8 | position.mover(mv) as u64;
        self.dice(idea).f64() < chance.min(GREATEST_BLINDNESS)
    }

    /// A bonus for a move that wins material outright. For a schooled player's recapture it outweighs any
    /// misjudgement.
    pub fn appeal(&self, position: &Position, mv: Move, previous: Option<Move>) -> i32 {
        let weight = if self.level.is_schooled && takes_back(mv, previous) { 2 } else { 1 };
        if position.see_ge(mv, 1) { weight * self.level.misjudgement } else { 0 }
    }

    fn dice(&self, subject: u64) -> fastrand::Rng {
        // The generator's first numbers are alike for seeds that are alike, so it scatters its own seed.
        fastrand::Rng::with_seed(self.seed ^ subject).fork()
    }
}

fn takes_back(mv: Move, previous: Option<Move>) -> bool {
    previous.is_some_and(|previous| previous.to() == mv.to())
}

fn obscurity(position: &Position, mv: Move) -> f64 {
    let us = position.side_to_move();
    let retreats = mv.to().relative_to(us).rank() < mv.from().relative_to(us).rank();
    let squares = if mv.is_castling() { 1 } else { mv.from().distance(mv.to()) };
    let traits =
        [(position.is_noisy(mv), CAPTURE), (position.gives_direct_check(mv), CHECK), (retreats, BACKWARD)];
    let by_length = 1.0 + PER_EXTRA_SQUARE * f64::from(squares.saturating_sub(2));
    traits.into_iter().filter(|&(applies, _)| applies).fold(by_length, |all, (_, factor)| all * factor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schooled_player_sees_a_mate_in_one() {
        let position: Position = "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - -".parse().unwrap();
        let mate = position.parse_move("Ra8").unwrap();
        let misses = |elo| {
            (0..300).any(|seed| Perception::new(Level::of(elo), seed).overlooks(&position, mate, 0, None))
        };
        assert!(misses(1000) && !misses(1200));
    }

    #[test]
    fn quiet_long_and_backward_moves_are_overlooked_most() {
        let position: Position = "7k/8/8/8/1pR5/8/8/7K w - - 0 1".parse().unwrap();
        let misses = |san| {
            let mv = position.parse_move(san).unwrap();
            let overlooks =
                |&seed: &u64| Perception::new(Level::of(1000), seed).overlooks(&position, mv, 1, None);
            (0..2000).filter(overlooks).count()
        };
        assert!(0 < misses("Rxb4") && misses("Rxb4") < misses("Rd4"));
        assert!(misses("Rd4") < misses("Rg4"));
        assert!(misses("Rc5") < misses("Rc3"));
    }
}
