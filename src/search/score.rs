//! Scores, and what is known about them.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// The worth of a position to the side to move: centipawns, a win known from the tablebases, or a
/// distance to mate. Better scores compare greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i32);

const MATE: i32 = 32_000;
const TABLEBASE_WIN: i32 = 20_000;
/// How many plies a mate or a tablebase win can be away.
const LONGEST_WIN: i32 = 1_000;

impl Score {
    /// An even position.
    pub const DRAW: Self = Self(0);

    /// Moves to mate, negative if the side to move is mated, and 0 if it already is.
    pub fn mate_in_moves(self) -> Option<i32> {
        self.mate_plies().map(|plies| if self.0 > 0 { (plies + 1) / 2 } else { -plies / 2 })
    }

    /// The score in centipawns. Tablebase wins are near 20,000, and mates near 32,000.
    pub const fn centipawns(self) -> i32 {
        self.0
    }
}

#[doc(hidden)]
impl Score {
    /// Above every real score.
    pub const INFINITE: Self = Self(MATE + 1);
    /// The best score that is not a proven win.
    pub const MAX_ESTIMATE: Self = Self(TABLEBASE_WIN - LONGEST_WIN - 1);

    /// An estimate, cut to the range that proves nothing.
    pub fn estimate(centipawns: i32) -> Self {
        Self(centipawns.clamp(-Self::MAX_ESTIMATE.0, Self::MAX_ESTIMATE.0))
    }

    /// The inverse of [`Self::centipawns`].
    pub const fn from_raw(raw: i32) -> Self {
        Self(raw)
    }

    pub const fn mate_in(plies: usize) -> Self {
        Self(MATE - plies as i32)
    }

    pub const fn mated_in(plies: usize) -> Self {
        Self(plies as i32 - MATE)
    }

    /// A won tablebase position, reached after so many plies.
    pub const fn tablebase_win_in(plies: usize) -> Self {
        Self(TABLEBASE_WIN - plies as i32)
    }

    /// The inverse of [`Self::mate_in_moves`]. Longer mates than a score can hold are shortened.
    pub fn from_mate_in_moves(moves: i32) -> Self {
        let plies = 2 * moves.unsigned_abs().min(LONGEST_WIN as u32 / 2) as usize;
        if moves > 0 { Self::mate_in(plies - 1) } else { Self::mated_in(plies) }
    }

    /// Plies to mate, for whichever side.
    pub fn mate_plies(self) -> Option<i32> {
        Some(MATE - self.0.abs()).filter(|&plies| plies <= LONGEST_WIN)
    }

    /// Whether a position can have this score, as opposed to the edge of a window.
    pub fn is_finite(self) -> bool {
        self.0.abs() < Self::INFINITE.0
    }

    pub fn is_win(self) -> bool {
        self > Self::MAX_ESTIMATE
    }

    pub fn is_loss(self) -> bool {
        self < -Self::MAX_ESTIMATE
    }

    /// Whether the score is a proven win or loss.
    pub fn is_decisive(self) -> bool {
        self.0.abs() > Self::MAX_ESTIMATE.0
    }

    /// The same result with its distance counted from `plies` earlier, or later if negative.
    pub fn delayed(self, plies: i32) -> Self {
        if self.is_decisive() { Self(self.0 - self.0.signum() * plies) } else { self }
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

impl fmt::Display for Score {
    /// As people write it: `+0.35`, `#3`, `#-2`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate_in_moves() {
            Some(moves) => f.pad(&format!("#{moves}")),
            None => f.pad(&format!("{:+.2}", f64::from(self.0) / 100.0)),
        }
    }
}

/// How a score relates to the truth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    /// The score itself.
    #[default]
    Exact,
    /// The truth is at least the score.
    Lower,
    /// The truth is at most the score.
    Upper,
}

impl Bound {
    /// What a search with the window from `alpha` to `beta` has shown by returning `score`.
    pub(crate) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        if score >= beta {
            Self::Lower
        } else if score > alpha {
            Self::Exact
        } else {
            Self::Upper
        }
    }

    /// Whether `score`, with this bound, shows on which side of `threshold` the truth lies.
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        self != if score >= threshold { Self::Upper } else { Self::Lower }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mate_distances_convert_between_plies_and_moves() {
        for (score, moves) in [(Score::mate_in(1), 1), (Score::mate_in(5), 3), (Score::mated_in(4), -2)] {
            assert_eq!(score.mate_in_moves(), Some(moves));
            assert_eq!(Score::from_mate_in_moves(moves), score);
        }
        assert_eq!(Score::tablebase_win_in(3).mate_in_moves(), None);
        assert_eq!(Score::mated_in(4).delayed(2), Score::mated_in(6));
        assert_eq!(Score::estimate(50).delayed(2), Score::estimate(50));
    }
}
