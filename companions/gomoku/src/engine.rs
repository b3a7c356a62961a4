//! Chooses a move: from the book, by a proof, or by alpha-beta with the solver watching over both sides.

use std::cmp::Reverse;
use std::time::Duration;

use crate::board::Board;
use crate::book;
use crate::eval::{candidates, policy};
use crate::limit::Limit;
use crate::pattern::Threat;
use crate::rules::{Colour, Point, Position};
use crate::search::{DECISIVE, Search, SearchTable, WIN};
use crate::solver::Solver;

const MAX_PLIES: i32 = 60;
const FOURS_NODES: u64 = 5000;
/// After each round of alpha-beta, attack and defence each get this fraction of its nodes.
const SOLVER_DIVISOR: u64 = 5;
const LEAST_SOLVER_NODES: u64 = 100;

/// The table size that a search of this length can use. Larger tables would only take longer to set up.
pub fn useful_bytes(time: Duration) -> usize {
    const BYTES_PER_MILLISECOND: u128 = 32 << 10;
    (time.as_millis() * BYTES_PER_MILLISECOND).clamp(256 << 10, 128 << 20) as usize
}

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub point: Point,
    /// For the mover; 0 where no search was needed.
    pub score: i32,
}

impl Choice {
    pub fn wins(self) -> bool {
        self.score >= DECISIVE
    }
}

/// What it learns holds for one board size and rule.
pub struct Engine {
    solver: Solver,
    tt: SearchTable,
}

impl Engine {
    pub fn new(bytes: usize) -> Self {
        Self { solver: Solver::new(bytes / 2), tt: SearchTable::new(bytes / 2) }
    }

    /// The move to play, unless the board is full.
    pub fn choose(&mut self, position: &Position, mover: Colour, limit: &mut Limit) -> Option<Choice> {
        match book::reply(position, mover) {
            Some(point) => Some(Choice { point, score: 0 }),
            None => self.analyse(position, mover, limit),
        }
    }

    /// The same without the book.
    pub fn analyse(&mut self, position: &Position, mover: Colour, limit: &mut Limit) -> Option<Choice> {
        self.solver.new_search();
        self.tt.new_search();
        let board = &mut Board::new(position);
        if let Some(line) = limit.share(FOURS_NODES, |limit| self.solver.find_vcf(board, mover, limit)) {
            return Some(Choice { point: line[0], score: WIN - line.len() as i32 });
        }
        match root_moves(board, mover, position.size().centre())[..] {
            [] => None,
            [point] => Some(Choice { point, score: 0 }),
            ref moves => Some(self.deepen(board, mover, moves.to_vec(), limit)),
        }
    }

    fn deepen(
        &mut self,
        board: &mut Board,
        mover: Colour,
        mut moves: Vec<Point>,
        limit: &mut Limit,
    ) -> Choice {
        let mut score = 0;
        // If all moves lose, the one whose refutation took longest to find gives the best chances.
        let mut last_resort = None;
        let mut plies = 1;
        let mut searched = 0;
        while plies <= MAX_PLIES && !limit.is_reached() {
            let (start, favourite) = (limit.nodes_spent(), moves[0]);
            score = Search::new(board, &mut self.tt, limit)
                .search_root(mover, &mut moves, plies)
                .unwrap_or(score);
            if score >= DECISIVE {
                break;
            }
            if score <= -DECISIVE {
                // In an unfinished round, a move not yet tried may hold.
                let untried = moves.get(1).filter(|_| limit.is_reached() && moves[0] == favourite);
                let stubborn = last_resort.map_or(moves[0], |(_, point)| point);
                return Choice { point: untried.copied().unwrap_or(stubborn), score };
            }
            searched = searched.max(limit.nodes_spent() - start);
            let nodes = (searched / SOLVER_DIVISOR).max(LEAST_SOLVER_NODES);
            if let Some(point) = limit.share(nodes, |limit| self.solver.winning_move(board, mover, limit)) {
                return Choice { point, score: DECISIVE };
            }
            if !self.is_refuted(board, mover, moves[0], nodes, limit) {
                plies += 1;
                continue;
            }
            let refuted = moves.remove(0);
            let (_, point) =
                *last_resort.insert(last_resort.filter(|old| old.0 >= plies).unwrap_or((plies, refuted)));
            if moves.is_empty() {
                return Choice { point, score: -DECISIVE };
            }
        }
        Choice { point: moves[0], score }
    }

    /// Whether the opponent can be shown to have a forced win after the move.
    fn is_refuted(
        &mut self,
        board: &mut Board,
        mover: Colour,
        point: Point,
        nodes: u64,
        limit: &mut Limit,
    ) -> bool {
        board.place(mover, point);
        let refutation = limit.share(nodes, |limit| self.solver.winning_move(board, !mover, limit));
        board.undo();
        refutation.is_some()
    }
}

/// The moves to choose from, likeliest first. There is one at least, unless the board is full.
pub fn root_moves(board: &Board, mover: Colour, centre: Point) -> Vec<Point> {
    let mut moves = candidates(board, mover);
    if !board.can_make(!mover, Threat::Five) && !board.can_make(!mover, Threat::OpenFour) {
        let is_near = |&point: &Point| board.latest_moves().any(|stone| stone.distance(point) <= 2);
        moves.extend(board.vacant_points().filter(is_near));
        moves.extend(board.vacant_points().min_by_key(|point| point.distance(centre)));
    }
    let mut moves: Vec<_> = moves.collect();
    if moves.is_empty() {
        // Nothing stops the open four, but a block looks better than giving up.
        moves.extend(board.at_least(!mover, Threat::OpenFour));
    }
    moves.sort_by_key(|&point| (Reverse(policy(board, mover, point)), point.distance(centre)));
    moves
}
