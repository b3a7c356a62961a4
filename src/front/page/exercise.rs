//! A position in which the user is to find a move.

use serde::Serialize;

use super::step::{Legal, Step, uci};
use crate::chess::{Game, Move, Position};
use crate::coach::{Explanation, Role, Verdict, at_a_glance};
use crate::notation::CastlingStyle;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Exercise {
    fen: String,
    /// The first moves that are right.
    good: Vec<String>,
    /// It ends with a move of the solver.
    solution: Vec<Step>,
    /// One for each of the solver's moves.
    turns: Vec<Turn>,
    /// What to look for.
    hint: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Turn {
    legal: Legal,
    refutations: Vec<Refutation>,
}

/// What is wrong with some answers.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Refutation {
    answers: Vec<String>,
    text: String,
    reply: Option<Step>,
}

/// Where the reasons against wrong answers come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refutations {
    /// No engine will be at hand, so they are read off the board beforehand.
    Prepared,
    #[cfg(feature = "study")]
    Live,
}

impl Exercise {
    /// The first of the good moves starts the solution.
    pub fn new(start: &Position, good: &[Move], solution: &[Move], hint: String) -> Self {
        let turn = |position: Position| Turn { legal: Legal::of(&position), refutations: Vec::new() };
        Self {
            fen: start.fen(CastlingStyle::Standard),
            good: good.iter().copied().map(uci).collect(),
            solution: Step::line(start, solution),
            turns: solver_positions(start, solution).map(turn).collect(),
            hint,
        }
    }

    /// None if the move is no error that can be tried again.
    pub fn of_error(verdict: &Verdict, refutations: Refutations) -> Option<Self> {
        let best = verdict
            .good_moves
            .get(..1)
            .or(verdict.best.as_slice().get(..1))
            .filter(|_| verdict.is_error())?;
        let solution = if verdict.solution.is_empty() { best } else { &verdict.solution };
        let good = if verdict.good_moves.is_empty() { best } else { &verdict.good_moves };
        let hint = match verdict.themes().last() {
            Some(&(theme, fault)) => theme.advice(fault),
            None => "Look at every check, capture and threat, for both sides.",
        };
        let mut exercise = Self::new(&verdict.position, good, solution, hint.into());
        if refutations == Refutations::Prepared {
            let positions = solver_positions(&verdict.position, solution).zip(solution.iter().step_by(2));
            for (turn, (position, right)) in exercise.turns.iter_mut().zip(positions) {
                let is_right = |mv: &Move| mv == right || position == verdict.position && good.contains(mv);
                let wrong = position.legal_moves().into_iter().filter(|mv| !is_right(mv));
                wrong.for_each(|mv| turn.refute(&position, mv));
            }
        }
        Some(exercise)
    }
}

impl Turn {
    fn refute(&mut self, position: &Position, mv: Move) {
        let Some(Explanation { text, reasons }) = at_a_glance(&Game::new(*position), mv) else { return };
        // Most wrong answers fail in the same way.
        if let Some(known) = self.refutations.iter_mut().find(|known| known.text == text) {
            return known.answers.push(uci(mv));
        }
        let line = reasons.iter().find(|it| it.role == Role::Allowed).map(|it| &it.line);
        let reply = line.and_then(|line| Some(Step::new(line.start(), Some(*line.moves().first()?))));
        self.refutations.push(Refutation { answers: vec![uci(mv)], text, reply });
    }
}

fn solver_positions(start: &Position, solution: &[Move]) -> impl Iterator<Item = Position> {
    let positions = solution.iter().scan(*start, |it, &mv| Some(std::mem::replace(it, it.after(mv))));
    positions.step_by(2)
}
