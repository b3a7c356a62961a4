//! Forward pruning: whole nodes, and single moves, that are very unlikely to change the result.

use super::node::{Node, NonPv, Window};
use super::picker::Picker;
use super::reduction::{self, PLY};
use super::table::Entry;
use super::tally::Claim;
use super::worker::{Assessment, Searched, Worker};
use super::{Bound, Score, parameters as p};
use crate::chess::Position;
use crate::eval::KNOWN_WIN;

/// What to do with a move.
pub enum Verdict {
    Search,
    Skip,
    /// Skip this move and every quiet move after it.
    SkipQuiets,
}

impl Worker<'_> {
    /// Tries to settle a null-window node without searching its moves, the cheapest test first.
    pub fn prune_node(&mut self, position: &Position, node: &Node) -> Searched<Option<Score>> {
        // No estimate can answer a question about mate.
        if node.window.beta.is_decisive() {
            return Ok(None);
        }
        if is_cramped(position) || self.distrusts_advantage(position, node) {
            return Ok(None);
        }
        let Some(assessment) = node.assessment else { return Ok(table_probcut(node)) };
        if let Some(score) = reverse_futility(node, assessment) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razor(position, node, assessment)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(position, node, assessment)? {
            return Ok(Some(score));
        }
        Ok(self.probcut(position, node, assessment)?.or_else(|| table_probcut(node)))
    }

    /// Razoring: so far below alpha, only a capture can help.
    fn razor(&mut self, position: &Position, node: &Node, assessment: Assessment) -> Searched<Option<Score>> {
        let margin = p::razoring_base() + p::razoring_per_depth_squared() * node.depth * node.depth;
        if assessment.estimate + margin >= node.window.alpha || node.window.alpha.centipawns() >= KNOWN_WIN {
            return Ok(None);
        }
        let score = self.quiesce::<NonPv>(position, node.window, true)?;
        Ok((score <= node.window.alpha).then_some(score))
    }

    /// Null move pruning: a side that reaches beta even without moving will do so with a move. That is
    /// false in zugzwang, so pawn endings are left out, and deep or sparse cases are verified.
    fn null_move(
        &mut self,
        position: &Position,
        node: &Node,
        assessment: Assessment,
    ) -> Searched<Option<Score>> {
        let (beta, ply) = (node.window.beta, self.path.ply());
        let officers = position.officers(position.side_to_move());
        let margin = p::null_move_margin() - p::null_move_margin_per_depth() * node.depth;
        let is_worth_trying = node.expects_cut
            && node.depth >= p::null_move_depth()
            && assessment.estimate >= beta
            && assessment.evaluation >= beta + margin
            && officers.any()
            && self.path.back(1).played.is_some()
            && ply >= self.path.pass_barred_until;
        if !is_worth_trying {
            return Ok(None);
        }

        const MOST_SURPLUS_PLIES: i32 = 4;
        let surplus_plies =
            ((assessment.estimate - beta) / p::null_move_surplus_per_ply()).min(MOST_SURPLUS_PLIES);
        let base = p::null_move_reduction() - self.if_tactical(p::tactical_null_move_relief());
        let reduction = (base + p::null_move_reduction_per_depth() * node.depth) / PLY;
        let depth = node.depth - reduction - surplus_plies;
        let next = position.after_pass();
        self.table.prefetch(next.key());
        self.path.descend(position, None);
        let reply = self.search::<NonPv>(&next, node.window.flipped(), depth, false);
        self.path.ascend();
        let score = -reply?;
        if score < beta {
            return Ok(None);
        }

        // A mate that follows a pass proves nothing.
        let score = if score.is_win() { beta } else { score };
        let may_be_zugzwang = node.depth >= p::null_move_verification_depth() || !officers.several();
        if depth <= 0 || !may_be_zugzwang || self.path.pass_barred_until > 0 {
            return Ok(Some(score));
        }
        self.path.pass_barred_until = ply + 1 + depth as usize * 3 / 4;
        let verified = self.search::<NonPv>(position, node.window, depth, false);
        self.path.pass_barred_until = 0;
        Ok((verified? >= beta).then_some(score))
    }

    /// ProbCut: a capture that beats beta by a wide margin in a shallow search will beat it in a deep one.
    fn probcut(
        &mut self,
        position: &Position,
        node: &Node,
        assessment: Assessment,
    ) -> Searched<Option<Score>> {
        let margin = p::probcut_margin() - if node.improving { p::probcut_improving() } else { 0 };
        let bar = node.window.beta + margin;
        let is_known_to_fail = node.entry.result.is_some_and(|(score, _)| score < bar);
        if node.depth < p::probcut_depth() || bar.is_decisive() || is_known_to_fail {
            return Ok(None);
        }
        self.probcut_captures(position, node, assessment, bar)
    }

    #[inline(never)]
    fn probcut_captures(
        &mut self,
        position: &Position,
        node: &Node,
        assessment: Assessment,
        bar: Score,
    ) -> Searched<Option<Score>> {
        let (window, depth) =
            (Window::reaching(bar).flipped(), (node.depth - p::probcut_reduction_plies()).max(0));
        let mut picker = Picker::noisy(node.entry.mv.filter(|_| node.table_move_is_noisy));
        while let Some(mv) = picker.next(position, self.histories, &self.path) {
            if !position.exchange_reaches(mv, bar - assessment.evaluation) {
                continue;
            }
            let score = self.after_move(position, mv, |worker, next| {
                let glance = -worker.quiesce::<NonPv>(next, window, true)?;
                if glance < bar || depth == 0 {
                    return Ok(glance);
                }
                Ok(-worker.search::<NonPv>(next, window, depth, !node.expects_cut)?)
            })?;
            if score >= bar {
                let (result, evaluation) = (Some((score, Bound::Lower)), Some(assessment.raw));
                self.store(
                    position,
                    Entry { mv: Some(mv), result, evaluation, depth: depth + 1, was_pv: node.was_pv },
                );
                return Ok(Some(if score.is_decisive() { score } else { score - (bar - node.window.beta) }));
            }
        }
        Ok(None)
    }

    /// Decides whether a move is searched at all. Nothing is pruned until some move avoids mate.
    pub fn judge_move(&self, position: &Position, node: &Node, claim: &Claim) -> Verdict {
        if claim.best_score.is_loss()
            || !self.is_selective()
            || position.officers(position.side_to_move()).is_empty()
        {
            return Verdict::Search;
        }
        if self.may_shorten_mate(claim) || self.is_sharp(position, node, claim) {
            return Verdict::Search;
        }
        // The depth to which the move would really be searched.
        let reduced_depth = (node.depth - reduction::by_lateness(node.depth, claim.number) / PLY).max(0);
        if claim.is_noisy {
            return judge_noisy(position, node, claim, reduced_depth);
        }
        let least_hope = p::futility_base() + self.if_tactical(p::tactical_futility_relief());
        match judge_quiet(position, node, claim, reduced_depth, least_hope) {
            // A sharp move may still be among the later ones.
            Verdict::SkipQuiets if self.is_tactical() => Verdict::Skip,
            verdict => verdict,
        }
    }

    /// Beside a mate, every quiet move looks futile. They are spared only near the root, since to rule
    /// out every shorter mate takes a full-width search of its length.
    pub fn may_shorten_mate(&self, claim: &Claim) -> bool {
        claim.alpha.is_win() && self.path.ply() as i32 <= p::shorter_mate_plies()
    }
}

/// Whether the mover's few pieces have so few moves that having to make one may be its undoing.
fn is_cramped(position: &Position) -> bool {
    const FEW_MOVES: u32 = 10;
    (1..=2).contains(&position.officers(position.side_to_move()).count())
        && !position.in_check()
        && position.count_legal_moves() < FEW_MOVES
}

/// Reverse futility: so far above beta, a shallow search will not bring the score down to it.
fn reverse_futility(node: &Node, assessment: Assessment) -> Option<Score> {
    let (beta, relief) = (node.window.beta, if node.improving { p::reverse_futility_improving() } else { 0 });
    let margin = (p::reverse_futility_per_depth() * node.depth - relief).max(p::reverse_futility_least());
    let surplus = assessment.estimate - beta;
    let is_safe = surplus >= margin + assessment.correction.abs() / 2;
    // The estimate is unverified, so claim only half of the surplus.
    (node.depth <= p::reverse_futility_depth() && !node.was_pv && is_safe).then_some(beta + surplus / 2)
}

/// ProbCut for free: the table already holds a slightly shallower search far above beta.
fn table_probcut(node: &Node) -> Option<Score> {
    let bar = node.window.beta + p::table_probcut_margin();
    let is_deep_enough = node.entry.depth >= node.depth - p::probcut_reduction_plies();
    node.entry
        .lower_bound()
        .filter(|&score| is_deep_enough && score >= bar && !score.is_decisive())
        .map(|_| bar)
}

fn judge_quiet(
    position: &Position,
    node: &Node,
    claim: &Claim,
    reduced_depth: i32,
    least_hope: i32,
) -> Verdict {
    // Late move pruning: a good quiet move would have come earlier.
    let patience = (p::late_move_base() + node.depth * node.depth) / if node.improving { 1 } else { 2 };
    if claim.number > patience {
        return Verdict::SkipQuiets;
    }
    // A move's history will change its reduction, and so the depth by which it is judged.
    let reduced_depth = (reduced_depth + claim.history / p::pruning_history_per_ply()).max(0);
    // Futility: too far below alpha for a quiet move to make up.
    let hope =
        least_hope + p::futility_per_depth() * reduced_depth + claim.history / p::futility_history_divisor();
    if reduced_depth <= p::futility_depth() && is_futile(position, node, claim, hope) {
        return Verdict::SkipQuiets;
    }
    let has_always_failed = reduced_depth <= p::history_pruning_depth()
        && claim.history < -p::history_pruning_per_depth() * node.depth;
    let affordable_loss = p::quiet_exchange_per_depth_squared() * reduced_depth * reduced_depth;
    if has_always_failed || !position.exchange_reaches(claim.mv, -affordable_loss) {
        Verdict::Skip
    } else {
        Verdict::Search
    }
}

fn judge_noisy(position: &Position, node: &Node, claim: &Claim, reduced_depth: i32) -> Verdict {
    let credit = claim.history / p::noisy_exchange_history_divisor();
    let gain = position.material_gain(claim.mv) + credit;
    let hope = gain + p::capture_futility_base() + p::capture_futility_per_depth() * reduced_depth;
    let is_hopeless = reduced_depth <= p::capture_futility_depth() && is_futile(position, node, claim, hope);
    let affordable_loss = (p::noisy_exchange_per_depth() * node.depth + credit).max(0);
    if is_hopeless || !position.exchange_reaches(claim.mv, -affordable_loss) {
        Verdict::Skip
    } else {
        Verdict::Search
    }
}

/// Whether a move that gains at most `hope` centipawns, and gives no check, stays below alpha.
fn is_futile(position: &Position, node: &Node, claim: &Claim, hope: i32) -> bool {
    node.assessment.is_some_and(|assessment| assessment.evaluation + hope <= claim.alpha)
        && !position.gives_direct_check(claim.mv)
}
