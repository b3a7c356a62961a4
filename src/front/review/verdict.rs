//! Measures each move of a game against the best one.

use std::ops::Range;

use anyhow::Result;
use indicatif::ProgressBar;

use super::analyst::{Analyst, Opinion};
use super::chances::{Evaluation, Loss, Mark};
use super::remark::{Branch, Remark};
use crate::chess::{Game, Move};
use crate::notation::pgn::PgnGame;
use crate::search::Score;

/// A mate this short is pointed out even in a game that is decided anyway.
const SHORT_MATE: u32 = 4;

/// What the review finds about one ply.
pub struct Verdict {
    pub before: Opinion,
    pub after: Opinion,
    /// None for a pass or a forced move, which say nothing about the player.
    pub loss: Option<Loss>,
    pub remark: Option<Remark>,
}

impl Verdict {
    pub fn mark(&self) -> Option<Mark> {
        self.loss.and_then(Loss::mark)
    }
}

/// The verdicts on some plies of the main line.
pub fn on_stretch(
    analyst: &mut Analyst,
    record: &PgnGame,
    stretch: Range<usize>,
    progress: &ProgressBar,
) -> Result<Vec<Verdict>> {
    let plies = &record.main_line.plies;
    let mut game = Game::new(record.start);
    plies[..stretch.start].iter().for_each(|ply| advance(&mut game, ply.mv));
    let mut turns = Vec::new();
    for index in stretch {
        let (from, played) = (game.clone(), plies[index].mv);
        advance(&mut game, played);
        turns.push(Turn { from, played, to: game.clone(), is_last: index + 1 == plies.len() });
    }

    // Going backwards, the engine knows how each move worked out before it is asked about it.
    analyst.forget()?;
    let mut after = analyst.look(&game)?;
    let mut verdicts = Vec::new();
    for turn in turns.iter().rev() {
        let verdict = turn.judge(analyst, after)?;
        after = verdict.before.clone();
        verdicts.push(verdict);
        progress.inc(1);
    }
    verdicts.reverse();
    Ok(verdicts)
}

fn advance(game: &mut Game, played: Option<Move>) {
    match played {
        Some(mv) => game.play(mv),
        // The rules know no passing, so a new game starts there.
        None => *game = Game::new(game.position().after_null_move()),
    }
}

/// One ply, with the game before and after it.
struct Turn {
    from: Game,
    played: Option<Move>,
    to: Game,
    is_last: bool,
}

impl Turn {
    fn judge(&self, analyst: &mut Analyst, after: Opinion) -> Result<Verdict> {
        let (mut before, mut after) = (analyst.look(&self.from)?, self.with_draw_rules(after));
        if self.played.is_none() || self.from.position().count_legal_moves() == 1 {
            return Ok(Verdict { before, after, loss: None, remark: None });
        }
        if deserves_remark(before.evaluation, after.evaluation) {
            after = self.with_draw_rules(analyst.look_again(&self.to)?);
            before = analyst.look_again(&self.from)?;
        }
        if before.best() == self.played {
            return Ok(Verdict { before, after, loss: Some(Loss::default()), remark: None });
        }
        let loss = Loss::between(before.evaluation, after.evaluation);
        let mut remark = None;
        if deserves_remark(before.evaluation, after.evaluation) {
            let better =
                Branch { evaluation: before.evaluation, line: analyst.play_out(&self.from, &before)? };
            let sequel = Branch { evaluation: after.evaluation, line: analyst.play_out(&self.to, &after)? };
            remark = self.played.and_then(|played| Remark::new(self.from.position(), played, better, sequel));
        }
        Ok(Verdict { before, after, loss: Some(loss), remark })
    }

    /// A draw by rule stands, unless the game went on and the side to move had no reason to claim it.
    fn with_draw_rules(&self, after: Opinion) -> Opinion {
        let is_drawn = self.to.outcome().is_some_and(|outcome| outcome.winner().is_none());
        if is_drawn && (self.is_last || after.evaluation.score <= Score::DRAW) {
            return Opinion {
                evaluation: Evaluation { score: Score::DRAW, ..after.evaluation },
                moves: vec![],
            };
        }
        after
    }
}

fn deserves_remark(before: Evaluation, after: Evaluation) -> bool {
    let (mover, opponent) = (before.turn, after.turn);
    let misses_mate = before
        .mate_by(mover)
        .is_some_and(|moves| moves <= SHORT_MATE && after.mate_by(mover).is_none_or(|left| left >= moves));
    let allows_mate = before.mate_by(opponent).is_none()
        && after.mate_by(opponent).is_some_and(|moves| moves <= SHORT_MATE);
    misses_mate || allows_mate || Loss::between(before, after).mark().is_some()
}
