//! The loop over a node's moves: take one, search it, record it. A split point runs the same three
//! steps on several threads.

use super::move_pruning::Pruning;
use super::node::{Kind, Node, NonPv, Pv, Window};
use super::progress::{CurrentMove, Progress};
use super::reduction::base_reduction;
use super::worker::{Searched, Worker};
use crate::chess::Position;
use crate::search::ordering::picker::Quiets;
use crate::search::tt::Entry;
use crate::search::{Score, parameters as p};

impl Worker<'_> {
    pub fn search_moves<K: Kind>(
        &mut self,
        position: &Position,
        node: &Node,
        progress: &mut Progress,
    ) -> Searched<()> {
        while let Some(current) = self.next_move::<K>(position, node, progress) {
            let effort_before = self.effort;
            let score = self.search_move::<K>(position, node, &current, || current.alpha)?;
            progress.record::<K>(
                current.mv,
                score,
                self.stack.reply_variation(),
                self.effort - effort_before,
            );
            if progress.is_cut_off(node) {
                break;
            }
            // The eldest brother has been searched and was not enough: the young ones need wait no longer.
            if self.should_split(node, progress) {
                return self.split::<K>(position, node, progress);
            }
        }
        Ok(())
    }

    /// Takes the next move that deserves a search.
    #[inline(always)]
    pub fn next_move<K: Kind>(
        &self,
        position: &Position,
        node: &Node,
        progress: &mut Progress,
    ) -> Option<CurrentMove> {
        loop {
            let mv = progress.picker.next(position, self.histories, &self.stack)?;
            debug_assert!(position.is_legal(mv));
            if Some(mv) == node.excluded {
                continue;
            }
            progress.moves_seen += 1;
            let is_noisy = position.is_noisy(mv);
            let history = if is_noisy {
                self.histories.noisy(position, mv).get()
            } else {
                self.histories.quiet_histories(position, self.stack.previous_moves(0)).of(mv)
            };
            let Progress { moves_seen: number, alpha, best_score, .. } = *progress;
            let base_reduction = base_reduction(node.depth, number);
            let current = CurrentMove { mv, number, is_noisy, history, base_reduction, alpha, best_score };
            let pruning =
                if K::IS_ROOT { Pruning::Search } else { self.prune_move(position, node, &current) };
            match pruning {
                Pruning::Search => {
                    if let Some(upcoming) = progress.picker.upcoming() {
                        self.tt.prefetch_after(position, upcoming, self.stack.ply());
                    }
                    return Some(current);
                }
                Pruning::Skip => continue,
                Pruning::Late => {}
                // What the move might have reached is part of the node's upper bound.
                Pruning::Futile(reach) => {
                    debug_assert!(reach <= alpha);
                    progress.best_score = best_score.max(reach);
                }
            }
            // In a search for combinations, a sharp move may still be among the later ones.
            if !is_noisy && !self.is_tactical() {
                progress.picker.want(Quiets::checks_if_hemmed_in(position, p::late_check_flights()));
            }
        }
    }

    /// Searches the first move fully. A later one must first show, cheaply, that it may beat alpha.
    /// Meanwhile other threads may have raised alpha, to `present_alpha`.
    pub fn search_move<K: Kind>(
        &mut self,
        position: &Position,
        node: &Node,
        current: &CurrentMove,
        present_alpha: impl Fn() -> Score,
    ) -> Searched {
        debug_assert!(!K::IS_ROOT || self.stack.ply() == 0);
        debug_assert!((node.window.alpha..node.window.beta).contains(&current.alpha));
        debug_assert!(current.best_score <= current.alpha);
        if K::IS_ROOT {
            self.announce_root_move(current);
        }
        self.after_move(position, current.mv, |worker, next| {
            worker.stack.parent_mut().move_number = current.number;
            let mut depth = node.depth - 1 + worker.extension::<K>(position, next, node, current);
            let mut current = *current;
            let mut needs_scout = !K::IS_PV || current.number > 1;
            while needs_scout {
                let score = worker.scout::<K>(position, next, node, &current, &mut depth)?;
                if !K::IS_PV || score <= current.alpha {
                    return Ok(score);
                }
                // If a brother has done as well meanwhile, another scout is cheaper than an open window.
                current.alpha = present_alpha().min(node.window.beta - 1);
                needs_scout = score <= current.alpha;
            }
            if Some(current.mv) == node.entry.mv && must_follow(&node.entry) {
                depth = depth.max(1);
            }
            let window = Window { alpha: current.alpha, beta: node.window.beta };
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
        current: &CurrentMove,
        depth: &mut i32,
    ) -> Searched {
        let window = Window::reaching(current.alpha + 1).flipped();
        if current.number == 1 || node.depth < p::reduction_depth() || !self.is_selective() {
            let depth = *depth - self.first_move_reduction::<K>(position, next, node, current, *depth);
            return Ok(-self.search::<NonPv>(next, window, depth, !node.cut_node)?);
        }

        let may_extend = self.may_extend(self.stack.ply() - 1) && !current.alpha.is_decisive();
        let reduced = (*depth - self.reduction::<K>(position, next, node, current))
            .clamp(1, *depth + i32::from(may_extend));
        self.stack.parent_mut().reduction = *depth - reduced;
        let score = -self.search::<NonPv>(next, window, reduced, true)?;
        self.stack.parent_mut().reduction = 0;
        if score <= current.alpha {
            return Ok(score);
        }

        // Any mate is far ahead of the rest, so a search for mates would never come nearer its horizon.
        let most = i32::from(may_extend && !score.is_decisive());
        *depth += re_search_adjustment(score, current.best_score, *depth, reduced).min(most);
        if *depth <= reduced {
            return Ok(score);
        }
        let score = -self.search::<NonPv>(next, window, *depth, !node.cut_node)?;
        self.update_after_re_search(node, current, score);
        Ok(score)
    }
}

/// Whether the principal variation goes on past the horizon along this entry's move. Scouts get the scores
/// of deeper searches from the TT. If it could not, each of them would seem to beat it, again and again.
fn must_follow(entry: &Entry) -> bool {
    let is_decisive = entry.result.is_some_and(|(score, _)| score.is_decisive());
    entry.depth >= if is_decisive { 1 } else { p::follow_tt_depth() }
}

/// A ply more for a reduced move that came out far ahead of the best so far, a ply less for a near tie.
fn re_search_adjustment(score: Score, best_score: Score, depth: i32, reduced: i32) -> i32 {
    if reduced < depth && score > best_score + p::deeper_margin() + depth {
        1
    } else if score < best_score + p::shallower_margin() && depth > 1 {
        -1
    } else {
        0
    }
}
