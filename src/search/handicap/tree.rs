//! A plain alpha-beta search with a budget of nodes. It starts afresh at every move and runs
//! on one thread, so its strength depends on neither the machine nor the options.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::blend::BlendedEvaluator;
use super::level::SkillLevel;
use crate::chess::{Game, Move, MoveClass, MoveList, Position, see_value};
use crate::search::time::limit_check::LimitCheck;
use crate::search::tree::node::Window;
use crate::search::tree::worker::{Aborted, Searched};
use crate::search::{Bound, Score};

const MAX_PLY: usize = 64;
/// The first iteration ignores the limits for so many nodes, so that there is a sensible answer.
const GRACE_NODES: u32 = 2_000;
/// The most that a ply of quiet play is expected to change, and up to which depth that is trusted.
const FUTILITY_PER_PLY: i32 = 90;
const FUTILITY_DEPTH: i32 = 4;

#[derive(Clone, Copy)]
struct Entry {
    best: Option<Move>,
    score: Score,
    bound: Bound,
    depth: i32,
}

pub struct LimitedSearch<'a> {
    pub game: &'a Game,
    pub limit_check: LimitCheck<'a>,
    pub level: SkillLevel,
    pub evaluator: BlendedEvaluator,
    contempt: i32,
    grace: u32,
    /// The node count at which the level has seen enough.
    last_node: u64,
    /// The keys of the earlier positions, the game's included.
    keys: Vec<u64>,
    /// The moves from the root; none is a null move.
    line: Vec<Option<Move>>,
    tt: FxHashMap<u64, Entry>,
    /// How well a quiet move has done, by piece and destination.
    history: [[i32; 64]; 12],
}

impl<'a> LimitedSearch<'a> {
    pub fn new(game: &'a Game, level: SkillLevel, contempt: i32, limit_check: LimitCheck<'a>) -> Self {
        Self {
            game,
            limit_check,
            level,
            contempt,
            evaluator: BlendedEvaluator::new(level.network_share()),
            grace: GRACE_NODES,
            last_node: u64::MAX,
            keys: game.repeatable_keys().to_vec(),
            line: Vec::new(),
            tt: FxHashMap::default(),
            history: [[0; 64]; 12],
        }
    }

    /// A first iteration is free. The later ones share the level's nodes, for each of so many lines.
    pub fn begin_iteration(&mut self, depth: i32, lines: usize) {
        (self.grace, self.last_node) = match depth {
            1 => (GRACE_NODES, u64::MAX),
            2 => (0, self.limit_check.nodes() + lines as u64 * self.level.nodes),
            _ => (0, self.last_node),
        };
    }

    /// Searches the move that stands at `index` in the order. A later one first gets a cheaper look.
    pub fn search_move(
        &mut self,
        position: &Position,
        mv: Move,
        window: Window,
        depth: i32,
        index: usize,
    ) -> Searched {
        let next = position.after(mv);
        // Checks are followed up.
        let depth = depth - i32::from(!next.in_check() || !position.see_ge(mv, 0) || depth <= 0);
        if index > 0 && depth > 0 {
            let is_routine = depth > 1 && index > 1 && !position.is_noisy(mv) && !next.in_check();
            let reduction = if is_routine { (depth.ilog2() * index.ilog2() + 2) as i32 / 3 } else { 0 };
            let scout = Window::reaching(window.alpha + 1);
            let score = self.search_child(position, Some(mv), &next, scout, (depth - reduction).max(1))?;
            if score <= window.alpha || (reduction == 0 && score >= window.beta) {
                return Ok(score);
            }
        }
        self.search_child(position, Some(mv), &next, window, depth)
    }

    fn search_child(
        &mut self,
        from: &Position,
        mv: Option<Move>,
        to: &Position,
        window: Window,
        depth: i32,
    ) -> Searched {
        if self.limit_check.nodes() >= self.last_node {
            return Err(Aborted);
        }
        let counted = self.limit_check.count_node();
        if counted.is_err() && self.grace > 0 {
            self.grace -= 1;
        } else {
            counted?;
        }
        self.keys.push(from.key());
        self.line.push(mv);
        self.evaluator.push(from);
        let score = self.search(to, window.flipped(), depth.max(0));
        self.evaluator.pop();
        self.line.pop();
        self.keys.pop();
        Ok(-score?)
    }

    /// At depth 0 only captures and evasions are played out.
    fn search(&mut self, position: &Position, window: Window, depth: i32) -> Searched {
        let ply = self.line.len();
        if self.is_draw(position) || ply >= MAX_PLY {
            return Ok(self.draw_score());
        }
        if position.count_legal_moves() == 0 {
            return Ok(if position.in_check() { Score::mated_in(ply) } else { self.draw_score() });
        }
        let known = self.tt.get(&position.key()).copied();
        if let Some(Entry { score, bound, .. }) = known.filter(|known| known.depth >= depth)
            && window.beta - window.alpha == 1
            && bound.settles(score.delayed(ply as i32), window.beta)
        {
            return Ok(score.delayed(ply as i32));
        }

        let static_eval = (!position.in_check()).then(|| self.evaluator.evaluate(position));
        if let Some(static_eval) = static_eval
            && self.is_pruned(position, static_eval, window, depth)?
        {
            return Ok(if depth == 0 { static_eval } else { window.beta });
        }
        let (score, best) =
            self.search_moves(position, static_eval, window, depth, known.and_then(|it| it.best))?;
        if depth > 0 {
            let (best, bound) =
                (best.or(known.and_then(|it| it.best)), Bound::of(score, window.alpha, window.beta));
            let entry = Entry { best, score: score.delayed(-(ply as i32)), bound, depth };
            self.tt.insert(position.key(), entry);
        }
        Ok(score)
    }

    /// Whether the mover stands so well that no move needs a look: by a wide margin, or even after a pass.
    fn is_pruned(
        &mut self,
        position: &Position,
        static_eval: Score,
        window: Window,
        depth: i32,
    ) -> Searched<bool> {
        if depth == 0 || static_eval < window.beta {
            return Ok(static_eval >= window.beta);
        }
        let fears_zugzwang = position.non_pawn_pieces(position.side_to_move()).is_empty();
        if window.beta - window.alpha > 1 || window.beta.is_decisive() || fears_zugzwang {
            return Ok(false);
        }
        if depth <= FUTILITY_DEPTH && static_eval - FUTILITY_PER_PLY * depth >= window.beta {
            return Ok(true);
        }
        let may_pass = depth > 1 && self.line.last() != Some(&None);
        Ok(may_pass
            && self.search_child(
                position,
                None,
                &position.after_null_move(),
                window,
                depth - 4 - depth / 4,
            )? >= window.beta)
    }

    fn search_moves(
        &mut self,
        position: &Position,
        static_eval: Option<Score>,
        mut window: Window,
        depth: i32,
        tt_move: Option<Move>,
    ) -> Searched<(Score, Option<Move>)> {
        let moves = self.ordered_moves(position, depth, tt_move);
        let stand_pat = static_eval.filter(|_| depth == 0 || moves.is_empty());
        let (mut best_score, mut best) = (stand_pat.unwrap_or(-Score::INFINITE), None);
        for (index, &mv) in moves.iter().enumerate() {
            window.alpha = window.alpha.max(best_score);
            if window.alpha >= window.beta {
                break;
            }
            let is_futile = |static_eval| is_futile(position, mv, static_eval - window.alpha, depth, index);
            if !best_score.is_loss() && static_eval.is_some_and(is_futile) {
                continue;
            }
            let score = self.search_move(position, mv, window, depth, index)?;
            best_score = best_score.max(score);
            best = if score > window.alpha { Some(mv) } else { best };
            if !position.is_noisy(mv) {
                let history = &mut self.history[position.mover(mv)][mv.to()];
                *history += if score >= window.beta { 4 * depth * depth } else { -depth } - *history / 64;
            }
        }
        Ok((best_score, best))
    }

    /// The moves to search, the most promising first.
    fn ordered_moves(&self, position: &Position, depth: i32, tt_move: Option<Move>) -> MoveList {
        let only_captures = depth == 0 && !position.in_check();
        let mut moves = position.moves(if only_captures { MoveClass::Noisy } else { MoveClass::All });
        moves.retain(|&mut mv| !only_captures || position.see_ge(mv, 0));
        moves.sort_by_cached_key(|&mv| Reverse((Some(mv) == tt_move, self.ordering_key(position, mv))));
        moves
    }

    /// Sound captures, then quiet moves, then moves that lose material.
    fn ordering_key(&self, position: &Position, mv: Move) -> (bool, i32, i32) {
        let (gain, mover) = (position.material_gain(mv), position.mover(mv));
        let detail = if gain > 0 { -see_value(mover.kind()) } else { self.history[mover][mv.to()] };
        (position.see_ge(mv, 0), gain, detail)
    }

    /// Any repetition counts: whoever could do better would have done so the first time.
    fn is_draw(&self, position: &Position) -> bool {
        let mut earlier = self.keys.iter().rev().take(position.halfmove_clock().into());
        earlier.any(|&key| key == position.key())
            || position.is_fifty_move_draw()
            || position.has_insufficient_material()
    }

    fn draw_score(&self) -> Score {
        Score::DRAW + if self.line.len().is_multiple_of(2) { -self.contempt } else { self.contempt }
    }
}

/// Whether a move near the horizon is too late in the order, or too modest, to make up a negative `lead`.
fn is_futile(position: &Position, mv: Move, lead: i32, depth: i32, index: usize) -> bool {
    let is_late = index as i32 > 4 + 2 * depth * depth && !position.is_noisy(mv);
    let margin = position.material_gain(mv) + FUTILITY_PER_PLY * (depth + 2);
    depth <= FUTILITY_DEPTH && (is_late || lead + margin <= 0) && !position.gives_direct_check(mv)
}
