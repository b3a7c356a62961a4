//! Single searches, and lines that are long enough to show something.

use crossbeam::channel::select;

use super::effort::Look;
use super::{Analyst, AnalystError, Result};
use crate::chess::{Game, Move};
use crate::coach::board::winnings_on;
use crate::coach::chances::Evaluation;
use crate::coach::evidence::Branch;
use crate::coach::explain::perpetual_check;
use crate::coach::line::{Line, Step};
use crate::coach::turn::Turn;
use crate::search::{self, Event, Limits};

/// A line is followed this far, and then on while captures and checks last.
const USUAL_PLIES: usize = 12;
/// From here on only captures prolong it, since checks may never end.
const LONG_PLIES: usize = 16;

/// What a search thinks of a position.
#[derive(Clone)]
pub struct Opinion {
    pub evaluation: Evaluation,
    pub moves: Vec<Move>,
    pub is_tablebase_draw: bool,
    pub look: Look,
}

impl Opinion {
    pub fn best(&self) -> Option<Move> {
        self.moves.first().copied()
    }

    /// What it says of the position after its first move.
    pub fn after_best(&self) -> Self {
        let evaluation = self.evaluation.moved_by(-1);
        Self { evaluation, moves: self.moves.iter().skip(1).copied().collect(), ..*self }
    }

    /// It must be of the position after the turn.
    pub fn with_draw_rules(&self, turn: &Turn) -> Self {
        let moves = if turn.draw().is_some() { Vec::new() } else { self.moves.clone() };
        Self { evaluation: turn.with_draw_rules(self.evaluation), moves, ..*self }
    }
}

impl Analyst {
    pub(super) fn search(&mut self, game: &Game, look: Look) -> Result<Opinion> {
        Ok(self.search_among(game, look, Vec::new(), 1)?.remove(0))
    }

    /// The best lines that start with one of `moves`, or with any move if there are none. At least one.
    pub(super) fn search_among(
        &mut self,
        game: &Game,
        look: Look,
        moves: Vec<Move>,
        lines: usize,
    ) -> Result<Vec<Opinion>> {
        if self.interrupt.is_raised() {
            return Err(AnalystError::Interrupted);
        }
        self.engine.set_option("MultiPV", &lines.to_string())?;
        self.engine.go(game, &Limits { search_moves: moves, ..self.effort.limits(look, lines) });
        let opinions = self.await_lines()?.into_iter().map(|line| Opinion {
            evaluation: Evaluation { score: line.score, turn: game.position().side_to_move() },
            moves: line.pv,
            is_tablebase_draw: line.is_table_draw,
            look,
        });
        Ok(opinions.collect())
    }

    /// The last line of each rank, the best first.
    fn await_lines(&mut self) -> Result<Vec<search::Line>> {
        let mut lines: Vec<search::Line> = Vec::new();
        loop {
            let event = select! {
                recv(self.engine.events()) -> event => event.ok(),
                recv(self.interrupt.raised) -> _ => None,
            };
            match event {
                Some(Event::Line(line)) => match lines.binary_search_by_key(&line.rank, |known| known.rank) {
                    Ok(index) => lines[index] = line,
                    Err(index) => lines.insert(index, line),
                },
                Some(Event::BestMove { .. }) if lines.is_empty() => return Err(AnalystError::Failed),
                Some(Event::BestMove { .. }) => return Ok(lines),
                Some(_) => {}
                None => {
                    self.engine.stop();
                    // Or the next search would take this one's answer for its own.
                    self.engine.events().iter().find(|event| matches!(event, Event::BestMove { .. }));
                    return Err(AnalystError::Interrupted);
                }
            }
        }
    }

    /// The evaluation of the best move but one. The position must have two.
    pub(super) fn runner_up(&mut self, game: &Game, best: Move, look: Look) -> Result<Evaluation> {
        let others = game.position().legal_moves().into_iter().filter(|&mv| mv != best).collect();
        Ok(self.search_among(game, look, others, 1)?[0].evaluation)
    }

    /// Carries an opinion's line on until it shows something, since a search may report a single move.
    pub(super) fn play_out(&mut self, game: &Game, opinion: &Opinion) -> Result<Branch> {
        self.play_out_to(USUAL_PLIES, game, opinion)
    }

    pub(super) fn play_out_to(&mut self, plies: usize, game: &Game, opinion: &Opinion) -> Result<Branch> {
        let Opinion { evaluation, is_tablebase_draw, .. } = *opinion;
        let (mut continued, mut steps, mut moves) = (game.clone(), Vec::new(), opinion.moves.clone());
        'line: while !moves.is_empty() {
            for mv in moves {
                let next = Step::new(continued.position(), mv);
                if is_complete(&steps, &next, evaluation, plies) {
                    break 'line;
                }
                steps.push(next);
                continued.play(mv);
                if continued.outcome().is_some() {
                    break 'line;
                }
            }
            moves = self.search(&continued, Look::Aside)?.moves;
        }
        let line = Line::new(game, &continued.moves()[game.moves().len()..]);
        Ok(Branch { evaluation, line, is_tablebase_draw })
    }
}

/// Whether a line may stop before its next move: at the mate if one is promised, and otherwise where it
/// hides no half of an exchange, and no pawn that is about to promote.
fn is_complete(steps: &[Step], next: &Step, evaluation: Evaluation, least_plies: usize) -> bool {
    match evaluation.score.mate_plies() {
        Some(plies) if plies as usize <= LONG_PLIES => return steps.len() >= plies as usize,
        _ if steps.len() >= LONG_PLIES => return next.gain() == 0,
        _ if steps.len() < least_plies => return false,
        _ => {}
    }
    // The engine may put off taking back, when the piece cannot get away.
    let last = &steps[steps.len() - 1];
    let awaits_recapture = last.is_capture() && winnings_on(&next.before, last.to()) > 0;
    let is_running = |step: &Step| {
        step.before.passed_pawns(step.side()).contains(step.mv.from())
            && step.to().relative_to(step.side()).rank() >= 4
    };
    let is_calm = next.is_quiet() && !awaits_recapture && !is_running(last) && !is_running(next);
    is_calm || evaluation.is_draw() && perpetual_check(steps).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Color;
    use crate::search::Score;

    #[test]
    fn a_line_does_not_stop_inside_an_exchange() {
        let stops_before_last = |moves| {
            let steps = Line::parse(&Game::default(), moves).steps();
            let (next, steps) = steps.split_last().unwrap();
            is_complete(steps, next, Evaluation { score: Score::estimate(30), turn: Color::White }, 8)
        };
        assert!(!stops_before_last("e4 e5 Nf3"));
        assert!(!stops_before_last("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6"));
        assert!(!stops_before_last("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 Nf6"));
        assert!(stops_before_last("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O"));
    }
}
