//! The loop over a node's moves: claim one, search it, record it. A split point runs the same three
//! steps on several threads.

use super::node::{Kind, Node, NonPv, Pv, Window};
use super::pruning::Verdict;
use super::tally::{Claim, Tally};
use super::worker::{Searched, Worker};
use super::{Score, parameters as p};
use crate::chess::Position;

impl Worker<'_> {
    pub fn search_moves<K: Kind>(
        &mut self,
        position: &Position,
        node: &Node,
        tally: &mut Tally,
    ) -> Searched<()> {
        while let Some(claim) = self.claim::<K>(position, node, tally) {
            let effort_before = self.effort;
            let score = self.search_move::<K>(position, node, &claim, || claim.alpha)?;
            tally.record::<K>(claim.mv, score, self.path.reply_variation(), self.effort - effort_before);
            if tally.is_cut_off(node) {
                break;
            }
            // The eldest brother has been searched and was not enough: the young ones need wait no longer.
            if self.should_split(node, tally) {
                return self.split::<K>(position, node, tally);
            }
        }
        Ok(())
    }

    /// Takes the next move that deserves a search.
    pub fn claim<K: Kind>(&self, position: &Position, node: &Node, tally: &mut Tally) -> Option<Claim> {
        loop {
            let mv = tally.picker.next(position, self.histories, &self.path)?;
            if Some(mv) == node.excluded {
                continue;
            }
            tally.moves_seen += 1;
            let is_noisy = position.is_noisy(mv);
            let history = if is_noisy {
                self.histories.noisy(position, mv).get()
            } else {
                self.histories.quiet_ratings(position, self.path.predecessors(0)).of(mv)
            };
            let Tally { moves_seen: number, alpha, best_score, .. } = *tally;
            let claim = Claim { mv, number, is_noisy, history, alpha, best_score };
            if K::IS_ROOT {
                return Some(claim);
            }
            match self.judge_move(position, node, &claim) {
                Verdict::Search => return Some(claim),
                Verdict::Skip => {}
                Verdict::SkipQuiets => tally.picker.want_quiets(false),
            }
        }
    }

    /// Searches the first move fully. A later one must first show, cheaply, that it may beat alpha.
    /// Meanwhile other threads may have raised alpha, to `present_alpha`.
    pub fn search_move<K: Kind>(
        &mut self,
        position: &Position,
        node: &Node,
        claim: &Claim,
        present_alpha: impl FnOnce() -> Score,
    ) -> Searched {
        if K::IS_ROOT {
            self.announce_root_move(claim);
        }
        self.after_move(position, claim.mv, |worker, next| {
            let mut depth = node.depth - 1 + worker.extension::<K>(position, next, node, claim);
            if !K::IS_PV || claim.number > 1 {
                let score = worker.scout::<K>(position, next, node, claim, &mut depth)?;
                if !K::IS_PV || score <= claim.alpha {
                    return Ok(score);
                }
            }
            let window = Window { alpha: present_alpha().min(node.window.beta - 1), beta: node.window.beta };
            Ok(-worker.search::<Pv>(next, window.flipped(), depth, false)?)
        })
    }

    /// Asks with a null window whether the move that led to `next` beats alpha: first at a reduced depth,
    /// then, on a yes, at the full one. How clear the yes was adjusts that `depth`.
    fn scout<K: Kind>(
        &mut self,
        position: &Position,
        next: &Position,
        node: &Node,
        claim: &Claim,
        depth: &mut i32,
    ) -> Searched {
        let window = Window::reaching(claim.alpha + 1).flipped();
        if claim.number == 1 || node.depth < 2 || !self.is_selective() {
            return Ok(-self.search::<NonPv>(next, window, *depth, !node.expects_cut)?);
        }

        let reduced = (*depth - self.reduction::<K>(position, next, node, claim)).clamp(1, *depth + 1);
        self.path.parent_mut().reduction = *depth - reduced;
        let score = -self.search::<NonPv>(next, window, reduced, true)?;
        self.path.parent_mut().reduction = 0;
        if score <= claim.alpha {
            return Ok(score);
        }

        *depth += surprise(score, claim.best_score, *depth, reduced);
        if *depth <= reduced {
            return Ok(score);
        }
        let score = -self.search::<NonPv>(next, window, *depth, !node.expects_cut)?;
        self.learn_from_second_look(node, claim, score);
        Ok(score)
    }
}

/// A ply more for a reduced move that came out far ahead of the best so far, a ply less for a near tie.
fn surprise(score: Score, best_score: Score, depth: i32, reduced: i32) -> i32 {
    if reduced < depth && score > best_score + p::deeper_margin() + depth {
        1
    } else if score < best_score + p::shallower_margin() && depth > 1 {
        -1
    } else {
        0
    }
}
