//! Whether, and since when, a search has a position right. It knows no engine and no clock.

use std::time::Duration;

use crate::chess::Move;
use crate::notation::epd::Goal;
use crate::search::{Bound, Line};

/// Shallower iterations agree too often by chance to count as stable.
const FIRST_STABLE_DEPTH: u32 = 6;

pub struct Judge<'a> {
    goal: &'a Goal,
    last: Line,
    /// When and at what depth the present run of right lines began.
    right_since: Option<(Duration, u32)>,
}

/// How a search ended.
pub struct SearchResult {
    pub best: Option<Move>,
    /// `None` if the position is unsolved.
    pub solution_time: Option<Duration>,
    pub elapsed: Duration,
    pub last: Line,
    /// How the engine failed, if it did.
    pub error: Option<String>,
}

impl<'a> Judge<'a> {
    pub fn new(goal: &'a Goal) -> Self {
        Self { goal, last: Line::default(), right_since: None }
    }

    pub fn observe(&mut self, line: Line, elapsed: Duration) {
        // A failure low shows no move: it only doubts the one before.
        let Some(&shown) = line.pv.first().filter(|_| line.rank == 1 && line.bound != Bound::Upper) else {
            self.last.nodes = self.last.nodes.max(line.nodes);
            return;
        };
        self.last = line;
        let since = self.right_since.unwrap_or((elapsed, self.last.depth));
        self.right_since = self.is_right(shown).then_some(since);
    }

    pub fn shown_move(&self) -> Option<Move> {
        self.last.pv.first().copied()
    }

    /// The move shown, if it has been right for so many finished iterations.
    pub fn stable_move(&self, iterations: u32) -> Option<Move> {
        let (_, first_depth) = self.right_since.filter(|_| self.last.bound == Bound::Exact)?;
        let is_stable = self.last.depth.checked_sub(first_depth.max(FIRST_STABLE_DEPTH))? >= iterations - 1;
        is_stable.then(|| self.last.pv[0])
    }

    /// The move played decides, whatever was shown before.
    pub fn conclude(self, answer: Result<Move, String>, elapsed: Duration) -> SearchResult {
        let best = answer.as_ref().ok().copied();
        let since = self.right_since.map_or(elapsed, |(since, _)| since);
        let solution_time = best.filter(|&mv| self.is_right(mv)).map(|_| since);
        SearchResult { best, solution_time, elapsed, last: self.last, error: answer.err() }
    }

    fn is_right(&self, mv: Move) -> bool {
        let goal = self.goal;
        let shown_mate = self.last.score.mate_in_moves().filter(|_| self.last.pv.first() == Some(&mv));
        let mates_in_time = |wanted: i32| {
            shown_mate.is_some_and(|shown| shown.signum() == wanted.signum() && shown.abs() <= wanted.abs())
        };
        !goal.is_empty()
            && (goal.best.is_empty() || goal.best.contains(&mv))
            && !goal.avoid.contains(&mv)
            && goal.mate.is_none_or(mates_in_time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::epd::{self, Record};
    use crate::search::Score;

    fn record(operations: &str) -> Record {
        epd::parse_line(&format!("k7/8/8/8/8/8/P3P2P/K7 w - - {operations}")).unwrap().unwrap()
    }

    /// Shows one move at each depth, a second apart. `e4#2` claims a mate, and `e4<` fails low.
    fn search<'a>(record: &'a Record, shown: &str) -> Judge<'a> {
        let mut judge = Judge::new(&record.goal);
        for (depth, word) in (1..).zip(shown.split_whitespace()) {
            let mate =
                word.split_once('#').map(|(_, moves)| Score::from_mate_in_moves(moves.parse().unwrap()));
            let bound = if word.ends_with('<') { Bound::Upper } else { Bound::Exact };
            let pv = vec![record.position.parse_move(&word[..2]).unwrap()];
            let line =
                Line { rank: 1, depth, pv, bound, score: mate.unwrap_or(Score::DRAW), ..Line::default() };
            judge.observe(line, Duration::from_secs(depth.into()));
        }
        judge
    }

    #[test]
    fn the_time_is_from_when_a_right_move_is_kept() {
        for (operations, shown, played, seconds) in [
            ("bm e4", "e4 a3 e4 e4", "e4", Some(3)),
            ("bm e4", "e4 a3< e4", "e4", Some(1)),
            ("bm e4 h4", "a3 e4 h4", "h4", Some(2)),
            ("bm e4", "e4 e4", "a3", None),
            ("bm e4", "e4 a3", "e4", Some(9)),
            ("am e4 h4", "e4 a3 a4", "a4", Some(2)),
            ("am e4 h4", "a3 h4", "h4", None),
            ("bm e4; am h4", "a3", "a3", None),
            ("dm 3", "e4 e4#4 e4#3 h4#2", "h4", Some(3)),
            ("dm 3", "e4#3", "h4", None),
            ("dm 3", "e4#-3", "e4", None),
            ("bm #-3", "e4#-3", "e4", Some(1)),
            ("bm e4; dm 3", "e4", "e4", None),
            ("", "e4", "e4", None),
        ] {
            let record = record(operations);
            let played = record.position.parse_move(played).unwrap();
            let result = search(&record, shown).conclude(Ok(played), Duration::from_secs(9));
            assert_eq!(result.solution_time, seconds.map(Duration::from_secs), "{operations}: {shown}");
        }
    }

    #[test]
    fn only_deep_iterations_count_as_stable() {
        let record = record("bm e4");
        for (shown, is_stable) in
            [("e4 ".repeat(6), false), ("e4 ".repeat(7), true), ("a3 ".repeat(8) + "e4", false)]
        {
            assert_eq!(search(&record, &shown).stable_move(2).is_some(), is_stable, "{shown}");
        }
    }
}
