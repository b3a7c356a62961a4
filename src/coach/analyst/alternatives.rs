//! What else could have been played: the good moves, or the one solution of a puzzle.

use super::search::{GLANCE, SECOND_LOOK};
use super::{Analyst, Result};
use crate::chess::{Game, Move};
use crate::coach::chances::{Evaluation, Loss};
use crate::coach::evidence::{Alternatives, Branch};
use crate::coach::turn::Turn;

const MOST_GOOD_MOVES: usize = 8;
/// In the solver's moves.
const LONGEST_SOLUTION: usize = 4;
/// The centipawns by which a puzzle's move leads. A deeper search will often find the gap narrower.
const CLEAR_LEAD: i32 = 200;
/// A move that only loses more slowly makes no puzzle.
const HOLDS: i32 = -150;

impl Analyst {
    pub(super) fn alternatives(&mut self, turn: &Turn, better: &Branch, loss: Loss) -> Result<Alternatives> {
        let Some(&best) = better.line.moves().first() else { return Ok(Alternatives::default()) };
        let others =
            turn.position().legal_moves().into_iter().filter(|&mv| mv != best && Some(mv) != turn.played);
        let others: Vec<_> = others.collect();
        if others.is_empty() {
            return Ok(Alternatives { good: vec![best], solution: Vec::new() });
        }
        let rivals = self.search_among(&turn.game, GLANCE, others, MOST_GOOD_MOVES - 1)?;
        let is_as_good = |rival: Evaluation| match better.evaluation.mate_by(rival.turn) {
            // Where only the missed mate was the error, another way to win does not mend it.
            Some(_) if loss.mark().is_none() => rival.score >= better.evaluation.score,
            _ => Loss::between(better.evaluation, rival).mark().is_none(),
        };
        let good =
            rivals.iter().filter(|rival| is_as_good(rival.evaluation)).filter_map(|rival| rival.best());
        let good: Vec<_> = std::iter::once(best).chain(good).collect();
        // A puzzle is only a position, so its solver cannot know of a repetition in hand.
        let may_be_puzzle = loss.is_serious()
            && is_clear(better.evaluation, rivals[0].evaluation)
            && turn.game.repeated_keys().is_empty();
        let solution = if may_be_puzzle { self.solution(&turn.game, better)? } else { Vec::new() };
        Ok(Alternatives { good, solution })
    }

    /// The best line for as long as each of the solver's moves is clearly the best.
    fn solution(&mut self, game: &Game, better: &Branch) -> Result<Vec<Move>> {
        let (mut game, mut solution) = (game.clone(), Vec::new());
        let (mut evaluation, mut moves, mut reply) = (better.evaluation, better.line.moves().to_vec(), None);
        while let [best, rest @ ..] = &moves[..]
            && game.position().count_legal_moves() > 1
            && is_clear(evaluation, self.runner_up(&game, *best, SECOND_LOOK)?)
        {
            solution.extend(reply.into_iter().chain([*best]));
            let Some(&answer) = rest.first().filter(|_| solution.len() / 2 + 1 < LONGEST_SOLUTION) else {
                break;
            };
            game.play(*best);
            game.play(answer);
            let opinion = self.search(&game, GLANCE)?;
            (evaluation, moves, reply) = (opinion.evaluation, opinion.moves, Some(answer));
        }
        Ok(solution)
    }
}

fn is_clear(best: Evaluation, second: Evaluation) -> bool {
    let lead = Loss::between(best, second);
    let is_only_mate = best.mate_by(best.turn) == Some(1) && second.mate_by(best.turn).is_none();
    is_only_mate || lead.is_serious() && lead.centipawns >= CLEAR_LEAD && best.centipawns(best.turn) >= HOLDS
}
