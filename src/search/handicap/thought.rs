//! A plain alpha-beta search over what a limited player perceives. It starts afresh at every move and runs
//! on one thread, so its strength depends on neither the machine nor the options.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::perception::Perception;
use crate::chess::{Move, MoveClass, MoveList, Position, see_value};
use crate::search::time::limit_check::LimitCheck;
use crate::search::tree::node::Window;
use crate::search::tree::worker::Searched;
use crate::search::{Bound, Request, Score};

const MAX_PLY: usize = 64;
/// The first glance at every move ignores the limits for so many nodes, so that there is a sensible answer.
const GRACE_NODES: u32 = 2_000;
/// The most that a ply of quiet play is expected to change, and up to which depth that is trusted.
const SWING_PER_PLY: i32 = 90;
const SHALLOW: i32 = 4;

#[derive(Clone, Copy)]
struct Conclusion {
    best: Option<Move>,
    score: Score,
    bound: Bound,
    depth: i32,
}

pub struct Thought<'a> {
    pub limit_check: LimitCheck<'a>,
    grace: u32,
    request: &'a Request,
    perception: Perception,
    /// The keys of the earlier positions, the game's included.
    keys: Vec<u64>,
    /// The moves from the root; none is a pass.
    path: Vec<Option<Move>>,
    conclusions: FxHashMap<u64, Conclusion>,
    /// How well a quiet move has done, by piece and destination.
    merits: [[i32; 64]; 12],
}

impl<'a> Thought<'a> {
    pub fn new(request: &'a Request, perception: Perception, limit_check: LimitCheck<'a>) -> Self {
        Self {
            limit_check,
            grace: GRACE_NODES,
            request,
            perception,
            keys: request.game.repeatable_keys().to_vec(),
            path: Vec::new(),
            conclusions: FxHashMap::default(),
            merits: [[0; 64]; 12],
        }
    }

    /// Brings the best of the moves to the front. Returns its score, if any move was searched to its end,
    /// and whether all were.
    pub fn weigh(&mut self, moves: &mut [Move], depth: i32) -> (Option<Score>, bool) {
        let position = self.request.game.position();
        if depth == 1 {
            moves.sort_by_key(|&mv| Reverse(self.promise(position, mv)));
        } else {
            self.grace = 0;
        }
        let (mut best, mut bar) = (None, -Score::INFINITE);
        for index in 0..moves.len() {
            let mv = moves[index];
            let appeal = self.perception.appeal(position, mv, self.request.game.moves().last().copied());
            let alpha = if bar.is_decisive() { bar } else { Score::estimate(bar.centipawns() - appeal) };
            let window = Window { alpha, beta: Score::INFINITE };
            let Ok(score) = self.try_move(position, mv, window, depth, index) else { return (best, false) };
            if score > alpha {
                let liking =
                    if score.is_decisive() { score } else { Score::estimate(score.centipawns() + appeal) };
                (best, bar) = (Some(score), liking);
                moves[..=index].rotate_right(1);
            }
        }
        (best, true)
    }

    pub fn expected_line(&self, first: Move, plies: usize) -> Vec<Move> {
        let (mut game, mut line, mut next) = (self.request.game.clone(), Vec::new(), Some(first));
        while let Some(mv) = next.filter(|&mv| line.len() < plies && game.position().is_legal(mv)) {
            line.push(mv);
            game.play(mv);
            let conclusion = self.conclusions.get(&game.position().key());
            next = conclusion.and_then(|known| known.best).filter(|_| game.outcome().is_none());
        }
        line
    }

    /// Searches the move that stands at `index` in the order. A later one first gets a cheaper look.
    fn try_move(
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
            let score = self.descend(position, Some(mv), &next, scout, (depth - reduction).max(1))?;
            if score <= window.alpha || (reduction == 0 && score >= window.beta) {
                return Ok(score);
            }
        }
        self.descend(position, Some(mv), &next, window, depth)
    }

    fn descend(
        &mut self,
        from: &Position,
        mv: Option<Move>,
        to: &Position,
        window: Window,
        depth: i32,
    ) -> Searched {
        let counted = self.limit_check.count_node();
        if counted.is_err() && self.grace > 0 {
            self.grace -= 1;
        } else {
            counted?;
        }
        self.keys.push(from.key());
        self.path.push(mv);
        let score = self.search(to, window.flipped(), depth.max(0));
        self.path.pop();
        self.keys.pop();
        Ok(-score?)
    }

    /// At depth 0 only captures and evasions are played out.
    fn search(&mut self, position: &Position, window: Window, depth: i32) -> Searched {
        let ply = self.path.len();
        if self.is_draw(position) || ply >= MAX_PLY {
            return Ok(self.draw_score());
        }
        if position.count_legal_moves() == 0 {
            return Ok(if position.in_check() { Score::mated_in(ply) } else { self.draw_score() });
        }
        let known = self.conclusions.get(&position.key()).copied();
        if let Some(Conclusion { score, bound, .. }) = known.filter(|known| known.depth >= depth)
            && window.beta - window.alpha == 1
            && bound.settles(score.delayed(ply as i32), window.beta)
        {
            return Ok(score.delayed(ply as i32));
        }

        let impression = (!position.in_check()).then(|| self.perception.judge(position));
        if let Some(impression) = impression
            && self.is_good_enough(position, impression, window, depth)?
        {
            return Ok(if depth == 0 { impression } else { window.beta });
        }
        let (score, best) =
            self.search_moves(position, impression, window, depth, known.and_then(|it| it.best))?;
        if depth > 0 {
            let (best, bound) =
                (best.or(known.and_then(|it| it.best)), Bound::of(score, window.alpha, window.beta));
            let conclusion = Conclusion { best, score: score.delayed(-(ply as i32)), bound, depth };
            self.conclusions.insert(position.key(), conclusion);
        }
        Ok(score)
    }

    /// Whether the mover stands so well that no move needs a look: by a wide margin, or even after a pass.
    fn is_good_enough(
        &mut self,
        position: &Position,
        impression: Score,
        window: Window,
        depth: i32,
    ) -> Searched<bool> {
        if depth == 0 || impression < window.beta {
            return Ok(impression >= window.beta);
        }
        let fears_zugzwang = position.non_pawn_pieces(position.side_to_move()).is_empty();
        if window.beta - window.alpha > 1 || window.beta.is_decisive() || fears_zugzwang {
            return Ok(false);
        }
        if depth <= SHALLOW && impression - SWING_PER_PLY * depth >= window.beta {
            return Ok(true);
        }
        let may_pass = depth > 1 && self.path.last() != Some(&None);
        Ok(may_pass
            && self.descend(position, None, &position.after_null_move(), window, depth - 4 - depth / 4)?
                >= window.beta)
    }

    fn search_moves(
        &mut self,
        position: &Position,
        impression: Option<Score>,
        mut window: Window,
        depth: i32,
        favourite: Option<Move>,
    ) -> Searched<(Score, Option<Move>)> {
        let moves = self.candidates(position, depth, favourite);
        let standing = impression.filter(|_| depth == 0 || moves.is_empty());
        let (mut best_score, mut best) = (standing.unwrap_or(-Score::INFINITE), None);
        for (index, &mv) in moves.iter().enumerate() {
            window.alpha = window.alpha.max(best_score);
            if window.alpha >= window.beta {
                break;
            }
            let is_futile = |impression| is_futile(position, mv, impression - window.alpha, depth, index);
            if !best_score.is_loss() && impression.is_some_and(is_futile) {
                continue;
            }
            let score = self.try_move(position, mv, window, depth, index)?;
            best_score = best_score.max(score);
            best = if score > window.alpha { Some(mv) } else { best };
            if !position.is_noisy(mv) {
                let merit = &mut self.merits[position.mover(mv)][mv.to()];
                *merit += if score >= window.beta { 4 * depth * depth } else { -depth } - *merit / 64;
            }
        }
        Ok((best_score, best))
    }

    /// The moves that come to mind, the most promising first.
    fn candidates(&self, position: &Position, depth: i32, favourite: Option<Move>) -> MoveList {
        let only_captures = depth == 0 && !position.in_check();
        let mut moves = position.moves(if only_captures { MoveClass::Noisy } else { MoveClass::All });
        let previous = self.path.last().copied().flatten();
        moves.retain(|&mut mv| {
            (!only_captures || position.see_ge(mv, 0))
                && !self.perception.overlooks(position, mv, self.path.len(), previous)
        });
        moves.sort_by_cached_key(|&mv| Reverse((Some(mv) == favourite, self.promise(position, mv))));
        moves
    }

    /// Sound captures, then quiet moves, then moves that lose material.
    fn promise(&self, position: &Position, mv: Move) -> (bool, i32, i32) {
        let (gain, mover) = (position.material_gain(mv), position.mover(mv));
        let detail = if gain > 0 { -see_value(mover.kind()) } else { self.merits[mover][mv.to()] };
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
        self.request.draw_score(self.path.len())
    }
}

/// Whether a move near the horizon is too late in the order, or too modest, to make up a negative `lead`.
fn is_futile(position: &Position, mv: Move, lead: i32, depth: i32, index: usize) -> bool {
    let is_late = index as i32 > 4 + 2 * depth * depth && !position.is_noisy(mv);
    let hope = position.material_gain(mv) + SWING_PER_PLY * (depth + 2);
    depth <= SHALLOW && (is_late || lead + hope <= 0) && !position.gives_direct_check(mv)
}
