//! The search of one position: principal variation search, as a page of named steps.

use super::progress::Progress;
use super::worker::{Searched, StaticEval, Worker};
use crate::chess::{Move, Position};
use crate::search::ordering::picker::MovePicker;
use crate::search::tt::Entry;
use crate::search::{Bound, MAX_PLY, Score, parameters as p};

/// What a node is to the principal variation. One body of code is compiled for each kind.
pub trait Kind {
    const IS_PV: bool;
    const IS_ROOT: bool = false;
}

pub struct Root;
/// Searched with an open window, for an exact score.
pub struct Pv;
/// Searched with a null window, for a yes or a no.
pub struct NonPv;

impl Kind for Root {
    const IS_PV: bool = true;
    const IS_ROOT: bool = true;
}

impl Kind for Pv {
    const IS_PV: bool = true;
}

impl Kind for NonPv {
    const IS_PV: bool = false;
}

/// Only scores strictly between `alpha` and `beta` need to be exact.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    /// The null window that asks whether the score reaches `beta`.
    pub fn reaching(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The window that reaches `width` centipawns to either side of `score`.
    pub fn around(score: Score, width: i32) -> Self {
        Self { alpha: (score - width).max(-Score::INFINITE), beta: (score + width).min(Score::INFINITE) }
    }

    pub fn is_valid(self) -> bool {
        -Score::INFINITE <= self.alpha && self.alpha < self.beta && self.beta <= Score::INFINITE
    }

    pub fn is_null(self) -> bool {
        self.beta - self.alpha == 1
    }

    /// The same window from the opponent's side.
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// What is fixed about a node before its moves are searched. Threads that share the node share this.
#[derive(Clone, Copy)]
pub struct Node {
    pub window: Window,
    pub depth: i32,
    /// Whether the node is expected to fail high.
    pub cut_node: bool,
    /// A move left out, to learn how good the others are.
    pub excluded: Option<Move>,
    pub entry: Entry,
    pub tt_move_is_noisy: bool,
    pub tt_pv: bool,
    /// None in check.
    pub eval: Option<StaticEval>,
    /// Whether the mover stands better than a move ago, or, once the node has escaped pruning, at beta.
    pub improving: bool,
    /// By how many centipawns the evaluation has risen since a move ago.
    pub improvement: i32,
    /// Plies added to the TT move's search, or taken from it.
    pub tt_move_extension: i32,
    /// What the other moves reached when the TT move was tested for being singular.
    pub rivals_score: Option<Score>,
}

impl Node {
    /// Such a move is there because neither the evaluation nor a capture settled the node before.
    pub fn has_quiet_tt_move(&self) -> bool {
        self.entry.mv.is_some() && !self.tt_move_is_noisy
    }
}

impl Worker<'_> {
    /// The score of `position`, exact inside the window and a bound outside it.
    pub fn search<K: Kind>(
        &mut self,
        position: &Position,
        window: Window,
        depth: i32,
        cut_node: bool,
    ) -> Searched {
        if depth <= 0 {
            return self.quiesce::<K>(position, window, true);
        }
        if let Some(verdict) = self.job.tablebase.probe(position, depth) {
            return self.search_tablebase_node::<K>(verdict, position, window, depth, cut_node);
        }
        self.search_node::<K>(position, window, depth, cut_node)
    }

    pub fn search_node<K: Kind>(
        &mut self,
        position: &Position,
        mut window: Window,
        depth: i32,
        cut_node: bool,
    ) -> Searched {
        debug_assert!(!(K::IS_PV && cut_node) && self.stack.ply() <= MAX_PLY);
        debug_assert!(depth > 0 && window.is_valid() && (K::IS_PV || window.is_null()));
        self.proceed()?;
        if let Some(score) = self.settle_by_rule::<K>(position, &mut window) {
            return Ok(score);
        }

        let entry = self.arrive(position);
        if !K::IS_PV
            && let Some(score) = self.tt_cutoff(position, &entry, window.beta, depth, cut_node)
        {
            return Ok(score);
        }

        let mut node = self.open_node::<K>(position, window, depth, cut_node, entry);
        if self.is_selective() {
            self.update_from_eval_change(&node);
            node.depth += self.hindsight(&node).min(self.may_extend(self.stack.ply()).into());
            if !K::IS_PV
                && let Some(score) = self.prune_node(position, &node)?
            {
                return Ok(score);
            }
            node.improving |= node.eval.is_some_and(|it| it.evaluation >= window.beta);
            node.depth -= internal_iterative_reduction::<K>(&node);
            if let Some(score) = self.singular_extension::<K>(position, &mut node)? {
                return Ok(score);
            }
        }
        self.expand::<K>(position, &node)
    }

    /// Searches the moves of a node that nothing else has settled.
    pub fn expand<K: Kind>(&mut self, position: &Position, node: &Node) -> Searched {
        debug_assert!(node.depth > 0 && node.eval.is_none() == position.in_check());
        debug_assert!(node.window.is_valid() && node.excluded.is_none_or(|mv| Some(mv) == node.entry.mv));
        let picker = MovePicker::all(node.entry.mv, self.stack.frame().killer);
        let mut progress = Progress::new(picker, node.window.alpha);
        self.search_moves::<K>(position, node, &mut progress)?;
        Ok(self.close_node::<K>(position, node, &progress))
    }

    /// Ends the search at a draw, and narrows the window to the scores that are still possible.
    #[inline(always)]
    pub fn settle_by_rule<K: Kind>(&mut self, position: &Position, window: &mut Window) -> Option<Score> {
        let ply = self.stack.ply();
        if K::IS_PV {
            self.stack.variation_mut().clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if self.stack.is_draw(position) {
            return Some(self.draw_score());
        }
        if ply >= MAX_PLY {
            return Some(Score::estimate(self.stack.evaluator.evaluate(position)));
        }
        // Whoever can repeat has a draw in hand. On the principal variation the move itself is wanted.
        if !K::IS_PV
            && window.beta <= self.draw_score()
            && self.is_selective()
            && self.stack.can_repeat(position)
        {
            return Some(self.draw_score());
        }
        // Mate distance pruning: nothing here beats a mate that was found nearer the root.
        window.alpha = window.alpha.max(Score::mated_in(ply));
        window.beta = window.beta.min(Score::mate_in(ply + 1));
        (window.alpha >= window.beta).then_some(window.alpha)
    }

    /// Ends the search if the TT holds a deep enough answer.
    #[inline(always)]
    fn tt_cutoff(
        &mut self,
        position: &Position,
        entry: &Entry,
        beta: Score,
        depth: i32,
        cut_node: bool,
    ) -> Option<Score> {
        let score = entry.settled(beta)?;
        let fails_high = score >= beta;
        // A mate is a proof, however shallow the search that found it.
        let is_proved = if fails_high { score.is_win() } else { score.is_loss() };
        // Near the horizon a surprise is cheap to check.
        let is_believed = fails_high == cut_node || depth > p::tt_surprise_depth();
        if !(is_proved || (is_believed && entry.depth >= depth)) {
            return None;
        }
        if let Some(mv) = entry.mv.filter(|_| score >= beta) {
            self.update_after_tt_cutoff(position, mv, depth);
        }
        Some(score)
    }

    /// Evaluates the position, and prepares the stack for its children.
    pub fn open_node<K: Kind>(
        &mut self,
        position: &Position,
        window: Window,
        depth: i32,
        cut_node: bool,
        entry: Entry,
    ) -> Node {
        let tt_pv = K::IS_PV || entry.tt_pv;
        let eval = (!position.in_check()).then(|| self.static_eval(position, &entry));
        if let Some(eval) = eval.filter(|_| entry.evaluation.is_none()) {
            self.store(position, Entry { evaluation: Some(eval.raw), tt_pv, ..Entry::default() });
        }
        let evaluation = eval.map(|eval| eval.evaluation);
        let earlier = self.stack.back(2).evaluation.or(self.stack.back(4).evaluation);
        let improvement = evaluation.zip(earlier).map_or(0, |(now, earlier)| now - earlier);

        let frame = self.stack.frame_mut();
        (frame.evaluation, frame.tt_pv) = (evaluation, tt_pv);
        self.stack.ahead(1).killer = None;
        self.stack.ahead(2).cutoff_count = 0;
        let depth = depth.min(MAX_PLY as i32);
        Node {
            window,
            depth,
            cut_node,
            excluded: None,
            entry,
            tt_move_is_noisy: entry.mv.is_some_and(|mv| position.is_noisy(mv)),
            tt_pv,
            eval,
            improving: improvement > 0,
            improvement,
            tt_move_extension: 0,
            rivals_score: None,
        }
    }

    /// Turns the progress into the node's score, and records what the node has taught.
    pub fn close_node<K: Kind>(&mut self, position: &Position, node: &Node, progress: &Progress) -> Score {
        if progress.moves_seen == 0 {
            debug_assert!(position.count_legal_moves() == u32::from(node.excluded.is_some()));
            return match node.excluded {
                Some(_) => node.window.alpha,
                None if position.in_check() => Score::mated_in(self.stack.ply()),
                None => self.draw_score(),
            };
        }
        let (mut score, beta) = (progress.best_score, node.window.beta);
        // The shallower the search, the less of its surplus is believed.
        if !K::IS_PV && score > beta && !score.is_decisive() && !beta.is_decisive() && self.is_selective() {
            score = score - (score - beta) / (node.depth + 1);
        }
        debug_assert!(score.is_finite() && node.depth > 0);
        let bound = Bound::of(score, node.window.alpha, node.window.beta);
        if K::IS_PV {
            debug_assert!(progress.variation.first() == progress.best_move.as_ref());
            debug_assert!(is_playable(position, &progress.variation));
            self.stack.variation_mut().clone_from(&progress.variation);
        }
        self.update_histories(position, node, progress, bound);
        if node.excluded.is_none() {
            self.update_corrections(position, node, progress, bound);
            let evaluation = node.eval.map(|eval| eval.raw);
            let result = Some(keep_proof(node, score, bound));
            // A good move from a position of the principal variation may well join it.
            let follows_pv = bound == Bound::Upper
                && progress.moves_seen > p::tt_pv_inherit_moves()
                && self.stack.back(1).tt_pv;
            let (mv, tt_pv) = (progress.best_move, node.tt_pv || follows_pv);
            self.store(position, Entry { mv, result, evaluation, depth: node.depth, tt_pv });
        }
        score
    }
}

fn is_playable(position: &Position, line: &[Move]) -> bool {
    line.iter()
        .try_fold(*position, |position, &mv| position.is_legal(mv).then(|| position.after(mv)))
        .is_some()
}

/// The result to store. A search that fails to find a quicker mate leaves the proved one as the exact score.
/// If it erased the proof, an ending's mates would have to be found again and again.
fn keep_proof(node: &Node, score: Score, bound: Bound) -> (Score, Bound) {
    let Window { alpha, beta } = node.window;
    match node.entry.proof() {
        Some(win) if win.is_win() && (score..=alpha).contains(&win) => (win, Bound::Exact),
        Some(loss) if loss.is_loss() && (beta..=score).contains(&loss) => (loss, Bound::Exact),
        _ => (score, bound),
    }
}

/// Internal iterative reduction: a node that matters but has no TT move would be searched in a poor
/// order, so search it less deeply now and find a move for next time.
fn internal_iterative_reduction<K: Kind>(node: &Node) -> i32 {
    let matters = K::IS_PV || node.cut_node;
    i32::from(matters && node.entry.mv.is_none() && node.depth >= p::iir_depth())
}
