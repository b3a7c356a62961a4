//! Forced wins: found by threat-space and proof-number search, and checked by a plain replay.

mod checker;
mod dfpn;
mod estimate;
mod proof;
mod threats;
pub mod vcf;

use std::collections::VecDeque;
use std::rc::Rc;

pub use checker::check;
pub use proof::{Method, Proof};

use crate::board::Board;
use crate::limit::Limit;
use crate::rules::{Colour, Point, Position};
use crate::tt::TranspositionTable;
use dfpn::{ProofSearch, Status};
use estimate::ProofNumbers;
use threats::Scope;

/// Each scope holds the one before it. The number is its nodes in the first round of turns.
const SCOPES: [(Scope, u64); 4] = [
    (Scope::Threats, 500),
    (Scope::Quiet { slow: 0 }, 4000),
    (Scope::Quiet { slow: 1 }, 500),
    (Scope::Quiet { slow: 2 }, 100),
];
/// Keeps a position with endless idle fours from using up the time.
const FOURS_NODES: u64 = 300_000;

#[derive(Debug)]
pub enum Verdict {
    /// A win that the checker has confirmed.
    Win(Method, Rc<Proof>),
    /// The search ended without a win. One by still quieter play may exist.
    NoWin,
    /// The limit came first.
    Undecided,
    /// The checker refused what the search found, which would be a bug.
    Refused,
}

/// What it learns holds for one board size and rule.
pub struct Solver {
    numbers: TranspositionTable<ProofNumbers>,
    hints: TranspositionTable<Option<Point>>,
    failed_fours: TranspositionTable<u8>,
}

impl Solver {
    pub fn new(bytes: usize) -> Self {
        let eighth = bytes / 8;
        Self {
            numbers: TranspositionTable::new(6 * eighth),
            hints: TranspositionTable::new(eighth),
            failed_fours: TranspositionTable::new(eighth),
        }
    }

    /// Lets what earlier positions left in the tables give way.
    pub fn new_search(&mut self) {
        self.numbers.new_search();
        self.hints.new_search();
        self.failed_fours.new_search();
    }

    /// Looks for a win for `attacker`, who is to move, and has it checked, all within `limit`.
    pub fn solve(&mut self, position: &Position, attacker: Colour, limit: &mut Limit) -> Verdict {
        self.new_search();
        let board = &mut Board::new(position);
        if let Some(line) = limit.share(FOURS_NODES, |limit| self.find_vcf(board, attacker, limit)) {
            // One line takes no time to check, even if the search for a shorter one has used it all.
            let proof = Rc::new(Proof::of_line(&line));
            let holds = check(position, attacker, &proof, &mut Limit::nodes(u64::MAX));
            return if holds { Verdict::Win(Method::Fours, proof) } else { Verdict::Refused };
        }
        let Some((scope, _)) = self.widen(board, attacker, limit) else {
            return if limit.is_reached() { Verdict::Undecided } else { Verdict::NoWin };
        };
        match proof::write_out(self.search(board, attacker), scope, limit) {
            Some((method, proof)) if check(position, attacker, &proof, limit) => Verdict::Win(method, proof),
            Some(_) if !limit.is_reached() => Verdict::Refused,
            _ => Verdict::Undecided,
        }
    }

    /// The shortest win by continuous fours.
    pub fn find_vcf(&mut self, board: &mut Board, attacker: Colour, limit: &mut Limit) -> Option<Vec<Point>> {
        vcf::shortest_win(board, attacker, &mut self.failed_fours, limit)
    }

    /// The first move of a forced win, unchecked. A second call goes on where the first left off.
    pub fn winning_move(&mut self, board: &mut Board, attacker: Colour, limit: &mut Limit) -> Option<Point> {
        self.widen(board, attacker, limit).map(|(_, point)| point)
    }

    /// Gives the scopes turns of growing length, since ruling out even a narrow one can take for ever.
    fn widen(&mut self, board: &mut Board, attacker: Colour, limit: &mut Limit) -> Option<(Scope, Point)> {
        let mut search = self.search(board, attacker);
        let mut open = VecDeque::from(SCOPES);
        while !limit.is_reached() {
            let (scope, nodes) = open.pop_front()?;
            match limit.share(nodes, |limit| search.run(scope, limit)) {
                Status::Won(point) => return Some((scope, point)),
                Status::Exhausted => {}
                Status::Open => open.push_back((scope, nodes.saturating_mul(2))),
            }
        }
        None
    }

    fn search<'a>(&'a mut self, board: &'a mut Board, attacker: Colour) -> ProofSearch<'a> {
        ProofSearch { board, attacker, table: &mut self.numbers, hints: &mut self.hints }
    }
}
