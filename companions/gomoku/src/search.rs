//! Alpha-beta search, for positions in which nothing is forced.

use crate::board::Board;
use crate::eval::{SCORE_PER_LOGIT, candidates, evaluate, policy};
use crate::limit::Limit;
use crate::pattern::Threat;
use crate::rules::{Colour, Point, PointSet};
use crate::solver::vcf;
use crate::tt::TranspositionTable;

/// The score of making five now. A win further off scores one less for each ply.
pub const WIN: i32 = 30_000;
/// Scores beyond this are wins.
pub const DECISIVE: i32 = WIN - 1000;

/// Depth is counted in fractions of a ply.
const PLY: i32 = 4;
/// Answering a three leaves little choice, so it costs less depth than a free move.
const ANSWER_COST: i32 = PLY / 2;
/// How far past the horizon threes are still answered.
const LOWEST_DEPTH: i32 = -3 * PLY;
/// How much a position is taken to be able to change in one ply.
const MARGIN_PER_PLY: i32 = SCORE_PER_LOGIT * 2 / 3;
const KILLER_BONUS: i32 = SCORE_PER_LOGIT * 3 / 2;

#[derive(Clone, Copy, Default)]
enum Bound {
    #[default]
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    best: Option<Point>,
    /// Wins are counted from this position, not from the root.
    score: i16,
    depth: i16,
    bound: Bound,
}

/// What one search passes on to the next.
pub struct SearchTable(TranspositionTable<Entry>);

impl SearchTable {
    pub fn new(bytes: usize) -> Self {
        Self(TranspositionTable::new(bytes))
    }

    pub fn new_search(&mut self) {
        self.0.new_search();
    }
}

#[derive(Clone, Copy)]
struct Node {
    mover: Colour,
    alpha: i32,
    beta: i32,
    depth: i32,
    ply: i32,
}

impl Node {
    fn child(self, cost: i32) -> Self {
        Self {
            mover: !self.mover,
            alpha: -self.beta,
            beta: -self.alpha,
            depth: self.depth - cost,
            ply: self.ply + 1,
        }
    }

    /// The node that asks only whether `alpha` can be beaten.
    fn null_window(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }

    fn is_null_window(self) -> bool {
        self.beta == self.alpha + 1
    }

    fn win_in(self, plies: usize) -> i32 {
        WIN - self.ply - plies as i32
    }
}

pub struct Search<'a> {
    board: &'a mut Board,
    table: &'a mut TranspositionTable<Entry>,
    limit: &'a mut Limit,
    /// The last move to cause a cut-off at each ply.
    killers: [Option<Point>; 64],
}

impl<'a> Search<'a> {
    pub fn new(board: &'a mut Board, tt: &'a mut SearchTable, limit: &'a mut Limit) -> Self {
        Self { board, table: &mut tt.0, limit, killers: [None; 64] }
    }

    /// Searches `moves` to a depth of `plies` and brings the best to the front. Returns its score, unless the
    /// limit came before even the first move was done.
    pub fn search_root(&mut self, mover: Colour, moves: &mut [Point], plies: i32) -> Option<i32> {
        let mut node = Node { mover, alpha: -WIN, beta: WIN, depth: plies * PLY, ply: 0 };
        let mut best = None;
        for index in 0..moves.len() {
            let score = self.try_move(node, moves[index], index, PLY);
            if self.limit.is_reached() {
                break;
            }
            if score > node.alpha {
                node.alpha = score;
                best = Some(score);
                moves[..=index].rotate_right(1);
            }
        }
        best
    }

    fn search(&mut self, node: Node) -> i32 {
        if self.limit.tick() {
            return 0;
        }
        if let Some(score) = self.play_forced(node) {
            return score;
        }
        let key = self.board.key(node.mover);
        let entry = (node.depth > 0).then(|| self.table.get(key)).flatten();
        if let Some(score) = entry.and_then(|entry| entry.cutoff(node)) {
            return score;
        }
        if entry.is_none()
            && let Some(line) = vcf::quick_win(self.board, node.mover, self.limit)
        {
            return node.win_in(line.len());
        }
        let threatened = self.board.can_make(!node.mover, Threat::OpenFour);
        if node.depth <= LOWEST_DEPTH || (node.depth <= 0 && !threatened) {
            return self.quiesce(node);
        }
        if !threatened && let Some(score) = self.prune(node) {
            return score;
        }
        let (score, best) = self.try_moves(node, entry.and_then(|entry| entry.best), threatened);
        if node.depth > 0 && !self.limit.is_reached() {
            self.table.insert(key, node.depth as u64, Entry::new(node, score, best));
        }
        score
    }

    /// Scores the positions that leave no choice: a five or an open four to make, or a four to block.
    fn play_forced(&mut self, node: Node) -> Option<i32> {
        if self.board.can_make(node.mover, Threat::Five) {
            return Some(node.win_in(1));
        }
        let Some(block) = self.board.find(!node.mover, Threat::Five) else {
            return self.board.can_make(node.mover, Threat::OpenFour).then(|| node.win_in(3));
        };
        if self.board.count(!node.mover, Threat::Five) > 1 {
            return Some(-node.win_in(2));
        }
        Some(self.try_move(node, block, 0, 0))
    }

    /// The score at the horizon: the evaluation, unless a double three does better.
    fn quiesce(&mut self, node: Node) -> i32 {
        let evaluation = evaluate(self.board, node.mover);
        match self.board.find(node.mover, Threat::DoubleThree) {
            Some(fork) if evaluation < node.beta && node.depth > LOWEST_DEPTH => {
                evaluation.max(self.try_move(node, fork, 0, PLY))
            }
            _ => evaluation,
        }
    }

    /// Gives up a node that stands so well that it holds by a margin, or even after a pass.
    fn prune(&mut self, node: Node) -> Option<i32> {
        if !node.is_null_window() || node.beta.abs() >= DECISIVE {
            return None;
        }
        let evaluation = evaluate(self.board, node.mover);
        if evaluation - MARGIN_PER_PLY * node.depth / PLY >= node.beta {
            return Some(evaluation);
        }
        let may_pass = evaluation >= node.beta + SCORE_PER_LOGIT && node.depth >= 3 * PLY;
        (may_pass && -self.search(node.child(3 * PLY + node.depth / 4)) >= node.beta).then_some(node.beta)
    }

    fn try_moves(&mut self, mut node: Node, first: Option<Point>, threatened: bool) -> (i32, Option<Point>) {
        let mut moves = self.weigh(node, candidates(self.board, node.mover), first);
        if moves.is_empty() {
            return (if threatened { -node.win_in(4) } else { 0 }, None);
        }
        let cost = if threatened { ANSWER_COST } else { PLY };
        let (mut best_score, mut best) = (-WIN, first);
        for index in 0.. {
            let Some(point) = take_best(&mut moves) else { break };
            // While every move so far loses, none is skipped.
            if best_score > -DECISIVE {
                if index >= width(node.depth) {
                    break;
                }
                let only_delays = threatened && self.board.threat(!node.mover, point) < Threat::Four;
                if only_delays && node.depth < 2 * PLY {
                    continue;
                }
            }
            let score = self.try_move(node, point, index, cost);
            if self.limit.is_reached() {
                break;
            }
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best) = (score, Some(point));
            }
            if score >= node.beta {
                self.killers[node.ply as usize % self.killers.len()] = best;
                break;
            }
        }
        (best_score, best)
    }

    fn weigh(&self, node: Node, moves: PointSet, first: Option<Point>) -> Vec<(i32, Point)> {
        let killer = self.killers[node.ply as usize % self.killers.len()];
        let mut weighed = Vec::with_capacity(96);
        weighed.extend(moves.map(|point| match Some(point) {
            this if this == first => (i32::MAX, point),
            this if this == killer => (policy(self.board, node.mover, point) + KILLER_BONUS, point),
            _ => (policy(self.board, node.mover, point), point),
        }));
        weighed
    }

    /// Searches the move that comes `index`th. Later ones must first show promise in a cheaper search.
    fn try_move(&mut self, node: Node, point: Point, index: usize, cost: i32) -> i32 {
        self.board.place(node.mover, point);
        let mut score = WIN;
        if index > 0 {
            let reduction = reduction(node, index);
            score = -self.search(node.null_window().child(cost + reduction));
            if score > node.alpha && reduction > 0 {
                score = -self.search(node.null_window().child(cost));
            }
        }
        if index == 0 || (node.alpha < score && score < node.beta) {
            score = -self.search(node.child(cost));
        }
        self.board.undo();
        score
    }
}

impl Entry {
    fn new(node: Node, score: i32, best: Option<Point>) -> Self {
        let bound = match score {
            _ if score >= node.beta => Bound::Lower,
            _ if score <= node.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        Self { best, score: nearer(score, node.ply) as i16, depth: node.depth as i16, bound }
    }

    fn cutoff(self, node: Node) -> Option<i32> {
        let score = nearer(self.score.into(), -node.ply);
        let decides = match self.bound {
            Bound::Upper => score <= node.alpha,
            Bound::Lower => score >= node.beta,
            Bound::Exact => true,
        };
        (decides && (i32::from(self.depth) >= node.depth || score.abs() >= DECISIVE)).then_some(score)
    }
}

/// Brings a win or a loss so many plies nearer.
fn nearer(score: i32, plies: i32) -> i32 {
    if score.abs() >= DECISIVE { score + score.signum() * plies } else { score }
}

fn take_best(moves: &mut Vec<(i32, Point)>) -> Option<Point> {
    let (index, _) = moves.iter().enumerate().max_by_key(|(_, weighed)| weighed.0)?;
    Some(moves.swap_remove(index).1)
}

/// How many moves are tried at a depth.
fn width(depth: i32) -> usize {
    (3 + 2 * depth.max(0) / PLY) as usize
}

/// How much less deeply a late move is searched at first.
fn reduction(node: Node, index: usize) -> i32 {
    if node.depth < 2 * PLY {
        return 0;
    }
    let lateness = (index as f32 + 1.0).ln() * (node.depth as f32 / PLY as f32).ln();
    let share = if node.is_null_window() { 0.6 } else { 0.4 };
    (lateness * share * PLY as f32) as i32
}
