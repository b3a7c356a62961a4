//! The moves that earn a `!`.

use super::search::{GLANCE, Opinion, SECOND_LOOK};
use super::{Analyst, Result};
use crate::coach::board::{EXCHANGE, PAWN, see, threat_on};
use crate::coach::chances::{Evaluation, Loss};
use crate::coach::evidence::{Finding, Merit};
use crate::coach::line::Step;
use crate::coach::turn::Turn;

/// In centipawns: a move must at least hold the game, and the others must not win it anyway.
const HOLDS: i32 = -75;
const WINS_ANYWAY: i32 = 350;

impl Analyst {
    pub(super) fn merit(&mut self, turn: &Turn, before: &Opinion) -> Result<Option<Finding>> {
        let Some(played) = turn.choice().filter(|&mv| before.best() == Some(mv)) else { return Ok(None) };
        let Some(merit) = candidate(&Step::new(turn.position(), played)) else { return Ok(None) };
        let holds = before.evaluation.centipawns(before.evaluation.turn) >= HOLDS;
        if !holds || !is_earned(merit, before.evaluation, self.runner_up(&turn.game, played, GLANCE)?) {
            return Ok(None);
        }
        let best = self.search(&turn.game, SECOND_LOOK)?;
        let second = self.runner_up(&turn.game, played, SECOND_LOOK)?;
        if best.best() != Some(played) || !is_earned(merit, best.evaluation, second) {
            return Ok(None);
        }
        Ok(Some(Finding::Merit(merit, self.play_out(&turn.game, &best)?.into())))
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
