//! Quiescence search: at the horizon, plays out captures until the evaluation can be trusted.

use super::move_pruning::{Pruning, skip_unless};
use super::node::{Kind, Window};
use super::stack::Variation;
use super::worker::{Searched, StaticEval, Worker};
use crate::chess::{Move, Position};
use crate::eval::KNOWN_WIN;
use crate::search::ordering::picker::{MovePicker, Quiets};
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
        debug_assert!(window.is_valid() && (K::IS_PV || window.is_null()));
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
        debug_assert!(best_score < window.beta && eval.is_none() == position.in_check());
        self.stack.frame_mut().evaluation = eval.map(|eval| eval.evaluation);
        window.alpha = window.alpha.max(best_score);
        let quiets = match position.in_check() {
            true => Quiets::All,
            false if with_checks && self.is_tactical() => Quiets::Checks,
            false if with_checks => Quiets::checks_if_hemmed_in(position, p::quiescence_check_flights()),
            false => Quiets::None,
        };
        let tt_move = entry.mv.filter(|&mv| position.in_check() || position.is_noisy(mv));
        let mut picker = MovePicker::noisy(tt_move, quiets);
        let (mut best_move, mut searched) = (None, 0);

        while let Some(mv) = picker.next(position, self.histories, &self.stack) {
            if !best_score.is_loss() {
                match self.prune_capture(position, mv, eval, window.alpha, searched) {
                    Pruning::Search => {}
                    Pruning::Skip | Pruning::Late => continue,
                    // What the capture might have reached is part of the upper bound.
                    Pruning::Futile(reach) => {
                        debug_assert!(reach <= window.alpha);
                        best_score = best_score.max(reach);
                        continue;
                    }
                }
            }
            debug_assert!(position.is_noisy(mv) || position.in_check() || position.gives_check(mv));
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
            if position.in_check() && self.may_skip_evasions(position, best_score) {
                picker.want(Quiets::None);
            }
        }
        if searched == 0 && self.is_selective() && is_stalemate(position) {
            best_score = self.draw_score();
        }
        Ok((best_score, best_move))
    }

    /// Whether the evasions so far are enough of the quiet ones. In an ending the first may throw away a draw.
    fn may_skip_evasions(&self, position: &Position, best_score: Score) -> bool {
        best_score.centipawns() > -KNOWN_WIN
            && position.non_pawn_pieces(position.side_to_move()).any()
            && self.is_selective()
    }

    #[inline(always)]
    fn prune_capture(
        &self,
        position: &Position,
        mv: Move,
        eval: Option<StaticEval>,
        alpha: Score,
        searched: i32,
    ) -> Pruning {
        if !self.is_selective() || !(position.in_check() || position.is_noisy(mv)) {
            return skip_unless(position.in_check() || position.see_ge(mv, 0));
        }
        let recaptures = self.stack.back(1).played.ends_on(mv.to());
        let is_routine = !recaptures && mv.promotion().is_none() && !position.gives_check(mv);
        if is_routine && searched >= p::quiescence_move_limit() {
            return Pruning::Skip;
        }
        // A routine capture must win what the evaluation lacks of alpha; any other must not lose much.
        if let Some(eval) = eval.filter(|_| is_routine) {
            let credit = self.histories.noisy(position, mv).get() / p::quiescence_history_divisor();
            let hope = eval.evaluation + p::quiescence_futility() + credit;
            let shortfall = alpha - hope;
            if shortfall > -p::quiescence_see() {
                if position.see_ge(mv, shortfall) {
                    return Pruning::Search;
                }
                let gain = position.material_gain(mv);
                let reach = if gain < shortfall { hope + gain } else { hope.min(alpha) };
                return Pruning::Futile(Score::estimate(reach.centipawns()));
            }
        }
        skip_unless(position.see_ge(mv, -p::quiescence_see()))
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

/// The moves are counted only where there is a fair chance of none.
#[inline(always)]
fn is_stalemate(position: &Position) -> bool {
    let us = position.side_to_move();
    position.non_pawn_pieces(us).count() <= p::cramped_pieces() as u32
        && position.flights(us).is_empty()
        && !position.in_check()
        && position.count_legal_moves() == 0
}
