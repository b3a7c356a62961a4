//! One engine's result on one position: a line of `--json` and of a result file.

use serde::{Deserialize, Serialize};

use super::judge::SearchResult;
use super::settings::{Limit, Settings};
use super::suite::Problem;
use crate::chess::{Move, Position};
use crate::notation::epd::{Goal, Record};

/// `docs/solve.md` explains the fields, which are promised to stay.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub id: String,
    pub fen: String,
    #[serde(rename = "move")]
    pub uci: Option<String>,
    pub san: Option<String>,
    pub expected: String,
    pub solved: Option<bool>,
    pub time: f64,
    pub elapsed: f64,
    pub depth: u32,
    pub seldepth: u32,
    pub score: i32,
    pub mate: Option<i32>,
    pub nodes: u64,
    pub hashfull: u32,
    pub points: Option<u32>,
    pub max_points: Option<u32>,
    pub error: Option<String>,
    pub engine: String,
    pub engine_index: usize,
    pub suite: String,
    pub suite_index: usize,
    pub line: u64,
    pub epd: String,
}

impl Attempt {
    pub fn new(problem: &Problem, engine_index: usize, settings: &Settings, result: SearchResult) -> Self {
        let Record { position, id, goal, text } = &problem.record;
        let SearchResult { best, solution_time, elapsed, last, error } = result;
        let suite = settings.suites[problem.suite].name.clone();
        let seconds = |time: std::time::Duration| time.as_micros() as f64 / 1e6;
        let whole_time = if let Limit::Seconds(limit) = settings.limit { limit } else { seconds(elapsed) };
        let max_points = goal.points.iter().map(|&(_, points)| points).max();
        let award = goal.points.iter().find(|&&(mv, _)| Some(mv) == best);
        Self {
            id: id.clone().unwrap_or_else(|| format!("{suite}:{}", problem.line)),
            fen: position.fen(position.castling_style()),
            uci: best.map(|mv| mv.uci(position.castling_style())),
            san: best.map(|mv| position.san(mv)),
            expected: describe(goal, position),
            solved: (!goal.is_empty()).then_some(solution_time.is_some()),
            time: solution_time.map_or(whole_time, |time| seconds(time).min(whole_time)),
            elapsed: seconds(elapsed),
            depth: last.depth,
            seldepth: last.selective_depth,
            score: last.score.centipawns(),
            mate: last.score.mate_in_moves(),
            nodes: last.nodes,
            hashfull: last.hashfull,
            points: max_points.map(|_| award.map_or(0, |&(_, points)| points)),
            max_points,
            error,
            engine: settings.engines[engine_index].name.clone(),
            engine_index,
            suite,
            suite_index: problem.suite,
            line: problem.line,
            epd: text.clone(),
        }
    }

    /// Identifies an attempt within its run, and sorts in the order of the files.
    pub fn place(&self) -> (usize, u64, usize) {
        (self.suite_index, self.line, self.engine_index)
    }

    pub fn is_same_position(&self, other: &Self) -> bool {
        (self.suite_index, self.line) == (other.suite_index, other.line)
    }
}

fn describe(goal: &Goal, position: &Position) -> String {
    let list = |opcode: &str, moves: &[Move]| {
        (!moves.is_empty())
            .then(|| moves.iter().fold(opcode.to_owned(), |text, &mv| text + " " + &position.san(mv)))
    };
    let parts =
        [list("bm", &goal.best), list("am", &goal.avoid), goal.mate.map(|moves| format!("dm {moves}"))];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
