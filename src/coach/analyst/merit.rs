//! The moves that earn a `!`.

use super::effort::Look;
use super::search::Opinion;
use super::{Analyst, Result};
use crate::coach::board::{EXCHANGE, PAWN, see, threat_on};
use crate::coach::chances::{Evaluation, Loss};
use crate::coach::evidence::Merit;
use crate::coach::line::Step;
use crate::coach::turn::Turn;

/// In centipawns: a move must at least hold the game, and the others must not win it anyway.
const HOLDS: i32 = -75;
const WINS_ANYWAY: i32 = 350;

impl Analyst {
    pub(super) fn merit(&mut self, turn: &Turn, before: &Opinion) -> Result<Option<Merit>> {
        let Some(played) = turn.choice().filter(|&mv| before.best() == Some(mv)) else { return Ok(None) };
        let merit = candidate(&Step::new(turn.position(), played));
        let Some(merit) = merit.filter(|_| turn.is_last || turn.draw().is_none()) else { return Ok(None) };
        let holds = before.evaluation.centipawns(before.evaluation.turn) >= HOLDS;
        if !holds || !is_earned(merit, before.evaluation, self.runner_up(&turn.game, played, Look::Glance)?) {
            return Ok(None);
        }
        let best = if before.look < Look::Long { &self.search(&turn.game, Look::Long)? } else { before };
        let is_confirmed = best.best() == Some(played)
            && is_earned(merit, best.evaluation, self.runner_up(&turn.game, played, Look::Long)?);
        Ok(is_confirmed.then_some(merit))
    }
}

/// None for a move that anyone would play: to take, to promote, to mate, or to flee.
fn candidate(step: &Step) -> Option<Merit> {
    let (balance, threat) = (see(&step.before, step.mv), threat_on(&step.before, step.mv.from()));
    if step.before.in_check() || step.after.is_checkmate() {
        None
    } else if balance <= -EXCHANGE && threat < -balance {
        Some(Merit::Sacrifice)
    } else {
        (step.gain() == 0 && threat < PAWN).then_some(Merit::OnlyMove)
    }
}

fn is_earned(merit: Merit, best: Evaluation, second: Evaluation) -> bool {
    let (side, lead) = (best.turn, Loss::between(best, second));
    let matters = best.centipawns(side) >= HOLDS && second.centipawns(side) < WINS_ANYWAY;
    match merit {
        Merit::OnlyMove => matters && lead.is_serious(),
        Merit::Sacrifice => matters || best.mate_by(side).is_some() && second.mate_by(side).is_none(),
    }
}
