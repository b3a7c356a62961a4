//! Win, draw and loss chances for a score. `docs/training.md` says how the model was fitted.

/// The score at which half of the games are won.
pub const EVEN_ODDS: f64 = 100.0;
/// The centipawns over which the odds of a win grow by a factor of e.
const SPREAD: f64 = 42.0;

/// The chance of a win under a logistic model; that of a loss is the same for the negated score.
pub fn win_chance(centipawns: f64, even_odds: f64, spread: f64) -> f64 {
    (1.0 + ((even_odds - centipawns) / spread).exp()).recip()
}

/// The chances of a win, a draw and a loss, which sum to 1,000.
pub fn per_mille(centipawns: i32) -> [u32; 3] {
    let chance = |score: i32| (1000.0 * win_chance(score.into(), EVEN_ODDS, SPREAD)).round() as u32;
    let (win, loss) = (chance(centipawns), chance(-centipawns));
    [win, 1000 - win - loss, loss]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pawn_is_even_odds_and_the_chances_are_symmetric() {
        assert_eq!(per_mille(100)[0], 500);
        assert_eq!(per_mille(32_000), [1000, 0, 0]);
        for score in 0..3000 {
            let [win, draw, loss] = per_mille(score);
            assert_eq!(per_mille(-score), [loss, draw, win]);
        }
    }
}
