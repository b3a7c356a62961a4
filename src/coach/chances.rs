//! From scores to what they mean between people: winning chances, and how bad it is to lose some.

use std::fmt;

use super::tags;
use crate::chess::Color;
use crate::notation::pgn::{Eval, Nag, PgnGame};
use crate::search::Score;

/// Beyond this many centipawns a game is decided, and further ones count for nothing.
const DECIDED: i32 = 1_000;

/// A score, with the side to move that it belongs to.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation {
    pub score: Score,
    pub turn: Color,
}

impl Evaluation {
    fn signed_for(self, side: Color, value: i32) -> i32 {
        if side == self.turn { value } else { -value }
    }

    /// For a side, and cut off where the game is decided.
    pub fn centipawns(self, side: Color) -> i32 {
        self.signed_for(side, self.score.centipawns()).clamp(-DECIDED, DECIDED)
    }

    /// The moves in which a side mates, if it does; 0 if it has.
    pub fn mate_by(self, side: Color) -> Option<u32> {
        self.score.mate_in_moves().filter(|_| self.centipawns(side) > 0).map(i32::unsigned_abs)
    }

    /// Whether the side to move mates so soon that it is pointed out even in a game that is decided anyway.
    pub fn has_short_mate(self) -> bool {
        self.mate_by(self.turn).is_some_and(|moves| moves <= 4)
    }

    /// Whether a move from here to `after` is an error: it earns a mark, or misses or allows a short mate.
    pub(super) fn is_spoilt_by(self, after: Self) -> bool {
        let (mover, opponent) = (self.turn, after.turn);
        // To mate a little more slowly is no error, unless the mate was there at once.
        let is_slower = |(moves, left): (u32, u32)| moves == 1 && left > 0 || left > moves + 1;
        let misses =
            self.has_short_mate() && self.mate_by(mover).zip(after.mate_by(mover)).is_none_or(is_slower);
        let allows = self.mate_by(opponent).is_none() && after.has_short_mate();
        misses || allows || Loss::between(self, after).mark().is_some()
    }

    /// The same a ply earlier on its line, or with -1 a ply later.
    pub(super) fn moved_by(self, plies: i32) -> Self {
        Self { score: (-self.score).delayed(plies), turn: !self.turn }
    }

    /// The moves to mate, negative if Black gives it.
    pub fn mate_for_white(self) -> Option<i32> {
        self.score.mate_in_moves().map(|moves| self.signed_for(Color::White, moves))
    }

    /// Whether the search sees a draw, which it scores a hair off zero at times.
    pub fn is_draw(self) -> bool {
        self.score.centipawns().abs() <= 3
    }
}

impl From<Evaluation> for Eval {
    fn from(evaluation: Evaluation) -> Self {
        match evaluation.mate_for_white() {
            Some(moves) => Self::Mate(moves),
            None => Self::Centipawns(evaluation.centipawns(Color::White)),
        }
    }
}

impl fmt::Display for Evaluation {
    /// For White. With `{:+}` a lead of White's has its sign too.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let eval = Eval::from(*self);
        let sign = if f.sign_plus() && matches!(eval, Eval::Centipawns(1..)) { "+" } else { "" };
        write!(f, "{sign}{eval}")
    }
}

/// How surely players of some rating turn an advantage into points.
#[derive(Clone, Copy, Debug)]
pub struct Curve {
    /// The centipawns over which the odds grow by a factor of e.
    spread: f64,
}

impl Curve {
    /// Ratings with their spreads, as `scripts/chances.py` fits them to real games.
    const FITTED: [(f64, f64); 3] = [(1_000.0, 380.0), (1_330.0, 285.0), (2_650.0, 100.0)];
    /// How much wider the spread is where the flag decides many games.
    const SCRAMBLE: f64 = 2.5;

    /// Marks and accuracy use this one for everybody, so that they compare between games and players.
    pub const CLUB: Self = Self { spread: Self::FITTED[1].1 };

    /// For the ratings and the clock that a game's tags give.
    pub fn of(game: &PgnGame) -> Self {
        let curve = match Color::ALL.map(|side| tags::rating(game, side)) {
            [Some(white), Some(black)] => Self::at_rating(f64::from(white + black) / 2.0),
            [white, black] => white.or(black).map_or(Self::CLUB, |rating| Self::at_rating(rating.into())),
        };
        let is_scramble =
            game.clocks().control().is_some_and(|it| it.base.as_secs() <= 60 && it.increment.is_zero());
        Self { spread: curve.spread * if is_scramble { Self::SCRAMBLE } else { 1.0 } }
    }

    fn at_rating(rating: f64) -> Self {
        let [low, middle, high] = Self::FITTED;
        let (from, to) = if rating < middle.0 { (low, middle) } else { (middle, high) };
        let share = ((rating - from.0) / (to.0 - from.0)).clamp(0.0, 1.0);
        Self { spread: from.1 + share * (to.1 - from.1) }
    }

    /// The percentage of the points that a side can expect.
    pub fn chances(self, evaluation: Evaluation, side: Color) -> f64 {
        let centipawns = evaluation.centipawns(side);
        if evaluation.score.mate_plies().is_some() {
            return if centipawns > 0 { 100.0 } else { 0.0 };
        }
        self.at(centipawns)
    }

    fn at(self, centipawns: i32) -> f64 {
        100.0 / (1.0 + (-f64::from(centipawns) / self.spread).exp())
    }
}

/// What a move gives away, compared with the best one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    /// Percentage points of winning chances.
    pub chances: f64,
    pub centipawns: i32,
    /// Whether a short mate was there before the move, or is after it.
    touches_mate: bool,
}

impl Loss {
    /// For the side to move in `before`.
    pub fn between(before: Evaluation, after: Evaluation) -> Self {
        let touches_mate = before.has_short_mate() || after.has_short_mate();
        let [before, after] = [before, after].map(|evaluation| evaluation.centipawns(before.turn));
        let after = after.min(before);
        Self {
            chances: Curve::CLUB.at(before) - Curve::CLUB.at(after),
            centipawns: before - after,
            touches_mate,
        }
    }

    pub fn mark(self) -> Option<Mark> {
        let mark = Mark::ALL.into_iter().rfind(|mark| self.chances >= mark.least_loss())?;
        // Nobody calls it an inaccuracy to overlook a mate.
        Some(if self.touches_mate { mark.max(Mark::Mistake) } else { mark })
    }

    /// Whether this is a mistake or worse.
    pub fn is_serious(self) -> bool {
        self.mark() >= Some(Mark::Mistake)
    }
}

/// How bad an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// In points of winning chances.
    pub fn least_loss(self) -> f64 {
        [6.0, 11.0, 18.0][self as usize]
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

    pub fn plural(self) -> &'static str {
        ["inaccuracies", "mistakes", "blunders"][self as usize]
    }

    /// `1 mistake`, `2 blunders`.
    pub fn counted(self, count: usize) -> String {
        format!("{count} {}", if count == 1 { self.name() } else { self.plural() }.to_lowercase())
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
            (0, -40, None),
            (0, -90, Some(Mark::Inaccuracy)),
            (0, -170, Some(Mark::Mistake)),
            (0, -300, Some(Mark::Blunder)),
            (950, 750, None),
            (-800, -1500, None),
        ] {
            let before = Evaluation { score: Score::estimate(before), turn: Black };
            let after = Evaluation { score: Score::estimate(-after), turn: White };
            assert_eq!(Loss::between(before, after).mark(), mark, "{before} to {after}");
        }
    }

    #[test]
    fn stronger_players_make_more_of_an_advantage() {
        let ahead = Evaluation { score: Score::estimate(200), turn: White };
        let chances =
            [0, 1_000, 1_800, 2_700, 4_000].map(|it| Curve::at_rating(it.into()).chances(ahead, White));
        assert!(chances[1] < chances[2] && chances[2] < chances[3], "{chances:?}");
        assert_eq!((chances[0], chances[3]), (chances[1], chances[4]));
    }

    #[test]
    fn evaluations_are_written_for_white() {
        for (score, turn, text, white_mates) in [
            (Score::estimate(35), Black, "-0.35", None),
            (Score::DRAW, Black, "0.00", None),
            (Score::tablebase_win_in(1), White, "10.00", None),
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
