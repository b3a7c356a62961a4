//! Quiescence search: at the horizon, plays out captures until the evaluation can be trusted.

use super::node::{Kind, Window};
use super::stack::Variation;
use super::worker::{Searched, StaticEval, Worker};
use crate::chess::{Move, Position};
use crate::search::ordering::picker::MovePicker;
use crate::search::tt::Entry;
use crate::search::{Bound, Score, parameters as p};

impl Worker<'_> {
    /// Like [`Self::search`] at depth zero. `at_horizon` marks the first ply, which may try quiet checks.
    pub fn quiesce<K: Kind>(
        &mut self,
        position: &Position,
        mut window: Window,
        at_horizon: bool,
    ) -> Searched {
        debug_assert!(window.alpha < window.beta && (K::IS_PV || window.beta - window.alpha == 1));
        self.proceed()?;
        if let Some(score) = self.settle_by_rule::<K>(position, &mut window) {
            return Ok(score);
        }
        let entry = self.arrive(position);
        if !K::IS_PV
            && let Some(score) = entry.settled(window.beta)
        {
            return Ok(score);
        }
        // An estimate must not overrule a proved mate. Inside the window, the mate's moves are wanted.
        if let Some(score) = entry.proof().filter(|&score| score <= window.alpha || score >= window.beta) {
            return Ok(score);
        }

        // Unless in check, the mover may stand pat: some quiet move will be at least as good as none.
        let eval = (!position.in_check()).then(|| self.static_eval(position, &entry));
        let evaluation = eval.map(|eval| eval.raw);
        let standing = eval.map_or(Score::mated_in(self.stack.ply()), |eval| eval.estimate);
        if standing >= window.beta {
            if entry.evaluation.is_none() {
                self.store(position, Entry { evaluation, ..Entry::default() });
            }
            return Ok(self.blend_with_beta(standing, window.beta));
        }

        let (score, mv) = self.resolve::<K>(position, window, &entry, eval, standing, at_horizon)?;
        let bound = if score >= window.beta { Bound::Lower } else { Bound::Upper };
        let score = self.blend_with_beta(score, window.beta);
        self.store(
            position,
            Entry { mv, result: Some((score, bound)), evaluation, depth: 0, tt_pv: entry.tt_pv },
        );
        Ok(score)
    }

    /// Searches the moves that could beat `best_score`, and returns the best score with its move.
    fn resolve<K: Kind>(
        &mut self,
        position: &Position,
        mut window: Window,
        entry: &Entry,
        eval: Option<StaticEval>,
        mut best_score: Score,
        with_checks: bool,
    ) -> Searched<(Score, Option<Move>)> {
        self.stack.frame_mut().evaluation = eval.map(|eval| eval.evaluation);
        window.alpha = window.alpha.max(best_score);
        let mut picker =
            MovePicker::noisy(entry.mv.filter(|&mv| position.in_check() || position.is_noisy(mv)));
        picker.want_quiets(position.in_check() || with_checks);
        if !position.in_check() {
            picker.skip_quiets_but_checks();
        }
        let (mut best_move, mut searched) = (None, 0);

        while let Some(mv) = picker.next(position, self.histories, &self.stack) {
            if !best_score.is_loss() && !self.is_worth_resolving(position, mv, eval, window.alpha, searched) {
                continue;
            }
            searched += 1;
            let score = self.after_move(position, mv, |worker, next| {
                Ok(-worker.quiesce::<K>(next, window.flipped(), false)?)
            })?;
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best_move) = (score, Some(mv));
                if K::IS_PV {
                    let variation: Variation =
                        [mv].iter().chain(self.stack.reply_variation()).copied().collect();
                    *self.stack.variation_mut() = variation;
                }
                if score >= window.beta {
                    break;
                }
            }
            // One evasion that avoids mate is enough of the quiet ones.
            if position.in_check() && !best_score.is_loss() && self.is_selective() {
                picker.want_quiets(false);
            }
        }
        Ok((best_score, best_move))
    }

    #[inline(always)]
    fn is_worth_resolving(
        &self,
        position: &Position,
        mv: Move,
        eval: Option<StaticEval>,
        alpha: Score,
        searched: i32,
    ) -> bool {
        if !position.in_check() && !position.is_noisy(mv) {
            return position.see_ge(mv, 0);
        }
        if !self.is_selective() {
            return position.in_check() || position.see_ge(mv, 0);
        }
        let recaptures = self.stack.back(1).played.is_some_and(|played| played.piece_to.to == mv.to());
        let is_routine = !recaptures && mv.promotion().is_none() && !position.gives_check(mv);
        if is_routine && searched >= p::quiescence_move_limit() {
            return false;
        }
        // A routine capture must win what the evaluation lacks of alpha; any other must not lose much.
        let shortfall = eval.filter(|_| is_routine).map(|eval| {
            let credit = self.histories.noisy(position, mv).get() / p::quiescence_history_divisor();
            alpha - eval.evaluation - p::quiescence_futility() - credit
        });
        position.see_ge(mv, shortfall.unwrap_or(i32::MIN).max(-p::quiescence_see()))
    }

    /// A fail-high that no search has confirmed claims only a part of its surplus.
    fn blend_with_beta(&self, score: Score, beta: Score) -> Score {
        let is_estimate = score > beta && !score.is_decisive() && !beta.is_decisive();
        if is_estimate && self.is_selective() {
            beta + (score - beta) * p::unverified_surplus_percent() / 100
        } else {
            score
        }
    }
}
