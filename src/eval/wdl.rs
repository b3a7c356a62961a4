//! Win, draw and loss chances by score and material. `docs/training.md` says how the model was fitted.

use crate::chess::Position;

/// The material of the starting position.
const FULL_MATERIAL: u32 = 78;

/// The chance of a win is a logistic function of the score. Each pair holds a value for the empty board
/// and one for the full board, and in between the value follows the material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    /// The score at which half of the games are won.
    pub even_odds: [f64; 2],
    /// The centipawns over which the odds of a win grow by a factor of e.
    pub spread: [f64; 2],
}

impl Model {
    pub const SHIPPED: Self = Self { even_odds: [90.0, 76.0], spread: [12.0, 54.0] };

    /// The chance of a win; that of a loss is the same for the negated score.
    pub fn win_chance(&self, centipawns: f64, material: u32) -> f64 {
        let share = f64::from(material) / f64::from(FULL_MATERIAL);
        let [even_odds, spread] =
            [self.even_odds, self.spread].map(|[empty, full]| empty + share * (full - empty));
        (1.0 + ((even_odds - centipawns) / spread).exp()).recip()
    }
}

/// Both sides' men in pawns, counted 1, 3, 3, 5 and 9.
pub fn material(position: &Position) -> u32 {
    position.placement().map(|(_, piece)| [1, 3, 3, 5, 9, 0][piece.kind()]).sum::<u32>().min(FULL_MATERIAL)
}

/// The chances of a win, a draw and a loss, which sum to 1,000.
pub fn per_mille(centipawns: i32, material: u32) -> [u32; 3] {
    let chance = |score: i32| (1000.0 * Model::SHIPPED.win_chance(score.into(), material)).round() as u32;
    let (win, loss) = (chance(centipawns), chance(-centipawns));
    [win, 1000 - win - loss, loss]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_are_symmetric_and_a_level_ending_is_the_more_drawish() {
        assert!(per_mille(0, 10)[1] > per_mille(0, material(&Position::default()))[1]);
        for material in [0, 30, FULL_MATERIAL] {
            assert_eq!(per_mille(32_000, material), [1000, 0, 0]);
            for score in 0..3000 {
                let [win, draw, loss] = per_mille(score, material);
                assert_eq!(per_mille(-score, material), [loss, draw, win]);
            }
        }
    }
}
