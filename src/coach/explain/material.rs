//! Material that is lost by a move, or not won, beyond what the other line loses or wins.

use super::cause::Cause;
use super::contrast::Contrast;
use super::idea::{Idea, ends_exchange, takes_an_offer};
use super::trade;
use crate::coach::board::{EXCHANGE, PAWN};
use crate::coach::chances::Loss;
use crate::coach::evidence::Branch;
use crate::coach::line::Step;

/// In plies.
const LATEST_GAIN: usize = 10;

/// What is forced, if it accounts for most of the centipawns that are `at_stake`.
pub fn forced(played: Step, better: &Branch, sequel: &Branch, at_stake: i32) -> Option<Cause> {
    let (mover, best) = (played.side(), *better.line.steps().first()?);
    // The evaluation makes about half as much again of a piece as its nominal value.
    let accounts_for_loss = |material: i32| {
        let factor = if material >= EXCHANGE { 3 } else { 2 };
        material >= PAWN && factor * material >= at_stake
    };
    let gain_of = |idea: &Option<Idea>| idea.as_ref().map_or(0, Idea::gain);

    // If both moves take the same piece, the count starts after that.
    let takes_same = takes_same(&played, &best);
    let unless_same = |step: Step| Some(step).filter(|_| !takes_same);
    // What is lost or won in both lines is not this move's doing.
    let lost_anyway = gain_of(&Idea::material(unless_same(best), &better.line.part(1..), PAWN));
    let as_played = played.gain() + trade::lasting_gain(&sequel.line.steps(), mover, 0);
    let won_anyway = as_played.max(if takes_same { played.gain() } else { 0 });

    let loss = Loss::between(better.evaluation, sequel.evaluation);
    // A capture may lose nothing on balance, and yet give back what could have been kept.
    let allowed = Idea::material(unless_same(played), &sequel.line, lost_anyway + PAWN)
        .or_else(|| Idea::regain(played, &sequel.line).filter(|idea| idea.gain() > lost_anyway))
        .filter(|idea| is_credible(idea, lost_anyway, loss));
    let missed = Idea::material(None, &better.line, won_anyway + PAWN)
        .filter(|idea| is_credible(idea, won_anyway, loss));
    let (lost, not_won) = ((gain_of(&allowed) - lost_anyway).max(0), (gain_of(&missed) - won_anyway).max(0));
    // A second reason is given only where it is needed, or too plain to pass over.
    let is_plain = |idea: &Idea| idea.line.moves().len() <= 3 && not_won >= EXCHANGE;
    let missed = missed.filter(|idea| is_plain(idea) || !accounts_for_loss(lost));
    let missed = if takes_same { missed.and_then(Idea::beyond_first_capture) } else { missed };
    let allowed = allowed.filter(|_| lost >= EXCHANGE || 2 * lost >= not_won || missed.is_none());
    Cause::some(allowed, missed).filter(|_| accounts_for_loss(lost + not_won))
}

/// What a line wins with best play, even if that takes some quiet moves or is only a part of the loss.
pub fn in_the_line(contrast: &Contrast, loss: Loss) -> Option<Idea> {
    let Contrast { side, line, steps, rival, .. } = contrast;
    let is_same = takes_same(contrast.whole().first()?, rival.first()?);
    let led = contrast.led.filter(|_| !is_same);
    if is_same && contrast.led.is_none() {
        return None;
    }
    let (outlay, rival) = (led.map_or(0, |led| led.gain()), &rival[usize::from(is_same)..]);
    let (soon, in_the_end) = (trade::lasting_gain(rival, *side, 0), trade::gain(rival, *side));
    let is_won = |&plies: &usize| {
        // The longer the way to a gain, the surer it must be.
        let anyway = if plies <= 3 { soon.min(in_the_end) } else { soon.max(in_the_end) }.max(0);
        let gain = trade::gain(&steps[..plies], *side) - outlay;
        let kept = trade::lasting_gain(steps, *side, plies + 2) - outlay;
        let is_kept = 2 * kept > gain && kept > anyway && (plies == 1 || trade::gain(steps, *side) > outlay);
        // The winner may give it back for something better, if the score shows that.
        let is_borne_out = plies <= 4
            && gain <= loss.centipawns
            && trade::gain(&steps[..steps.len().min(plies + 1)], *side) > outlay;
        let is_only_pawns = gain - anyway <= 2 * PAWN && gain != EXCHANGE;
        gain >= anyway + EXCHANGE - PAWN
            && (plies <= 3 || 2 * (gain - anyway) <= 3 * loss.centipawns)
            && (is_kept || is_borne_out)
            && (!is_only_pawns || is_direct(&steps[..plies]))
    };
    let ends = (1..=steps.len().min(LATEST_GAIN)).filter(|&plies| ends_exchange(steps, plies)).filter(is_won);
    let ideas = ends.filter_map(|plies| Idea::gain_in(led, line.part(..plies)));
    ideas
        .filter_map(|idea| idea.apart_from(contrast))
        .filter(|idea| is_credible(idea, soon.min(in_the_end), loss))
        .reduce(
            |best, next| {
                if next.gain() >= best.gain() + EXCHANGE && best.gain() < EXCHANGE { next } else { best }
            },
        )
}

/// Whether the first side goes straight for a gain.
fn is_direct(steps: &[Step]) -> bool {
    steps.iter().step_by(2).filter(|step| step.is_quiet()).count() <= 1 && !takes_an_offer(steps)
}

pub fn takes_same(played: &Step, best: &Step) -> bool {
    played.is_capture() && best.captures_on(played.mv.victim_square())
}

/// A long line that wins far more than the search's own score admits is not the best defence. Where a motif
/// vouches for it, only what it wins beyond the other line counts.
fn is_credible(idea: &Idea, anyway: i32, loss: Loss) -> bool {
    let common = if idea.motifs.is_empty() { 0 } else { anyway.max(0) };
    idea.line.moves().len() <= 4 || idea.gain() - common <= 3 * loss.centipawns
}
