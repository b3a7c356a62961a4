//! What could have been played in place of an error: the good moves, or the one solution of a puzzle.

use super::effort::Look;
use super::search::Opinion;
use super::{Analyst, Result};
use crate::chess::{Game, Move};
use crate::coach::chances::{Evaluation, Loss};
use crate::coach::evidence::Findings;
use crate::coach::turn::Turn;

/// Each search for good moves asks for so many times as many as the last.
const WIDENING: usize = 3;
/// In the solver's moves.
const LONGEST_SOLUTION: usize = 4;
/// The centipawns by which a puzzle's move leads. A deeper search will often find the gap narrower.
const CLEAR_LEAD: i32 = 200;
/// A move that only loses more slowly is no solution.
const HOLDS: i32 = -150;

impl Analyst {
    pub(super) fn add_alternatives(
        &mut self,
        turn: &Turn,
        best: &Opinion,
        findings: &mut Findings,
    ) -> Result<()> {
        // A puzzle is only a position, so its solver cannot know which positions would come a third time.
        if !turn.game.repeated_keys().is_empty() {
            return Ok(());
        }
        let is_open = |good: &[Move], mv: &Move| !good.contains(mv) && Some(*mv) != turn.played;
        let (mut good, mut second, mut lines) = (Vec::from_iter(best.best()), None, 1);
        // Mostly few moves are good, and then one search shows that the best of the rest is not.
        while let rest =
            Vec::from_iter(turn.position().legal_moves().into_iter().filter(|mv| is_open(&good, mv)))
            && !rest.is_empty()
        {
            let (known, wanted) = (good.len(), lines.min(rest.len()));
            let rivals = self.search_among(&turn.game, Look::Usual, rest, wanted)?;
            second.get_or_insert(rivals[0].evaluation);
            let is_good = |rival: &&Opinion| !best.evaluation.is_spoilt_by(rival.evaluation.moved_by(-1));
            good.extend(rivals.iter().filter(is_good).filter_map(Opinion::best));
            if good.len() < known + wanted {
                break;
            }
            lines *= WIDENING;
        }
        if good.len() == 1 && second.is_some_and(|second| is_clear(best.evaluation, second)) {
            findings.solution = self.solution(&turn.game, best)?;
        }
        findings.good = good;
        Ok(())
    }

    /// The best line for as long as each of the solver's moves is clearly the best, as the first is.
    fn solution(&mut self, game: &Game, best: &Opinion) -> Result<Vec<Move>> {
        let (mut game, mut opinion, mut solution) = (game.clone(), best.clone(), Vec::from_iter(best.best()));
        while solution.len() / 2 + 1 < LONGEST_SOLUTION
            && let &[mv, reply, ..] = self.play_out_to(2, &game, &opinion)?.line.moves()
        {
            game.play(mv);
            game.play(reply);
            opinion = self.search(&game, Look::Usual)?;
            let Some(next) = opinion.best().filter(|_| game.position().count_legal_moves() > 1) else {
                break;
            };
            if !is_clear(opinion.evaluation, self.runner_up(&game, next, Look::Usual)?) {
                break;
            }
            solution.extend([reply, next]);
        }
        Ok(solution)
    }
}

fn is_clear(best: Evaluation, second: Evaluation) -> bool {
    let lead = Loss::between(best, second);
    let is_only_mate = best.mate_by(best.turn) == Some(1) && second.mate_by(best.turn).is_none();
    is_only_mate || lead.is_serious() && lead.centipawns >= CLEAR_LEAD && best.centipawns(best.turn) >= HOLDS
}
