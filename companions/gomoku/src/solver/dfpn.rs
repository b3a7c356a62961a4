//! Depth-first proof-number search (df-pn) of the threat space, in a table of fixed size.

use std::cmp::Reverse;

use super::estimate::{Estimator, INFINITE, ProofNumbers};
use super::threats::{self, Menace, Scope};
use super::vcf;
use crate::board::{Board, stone_key};
use crate::eval::policy;
use crate::limit::Limit;
use crate::pattern::Threat;
use crate::rules::{Colour, Point, PointSet};
use crate::tt::TranspositionTable;

/// The nodes allowed for showing that a slow move threatens anything.
const PASS_NODES: u64 = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The attacker wins, beginning here.
    Won(Point),
    /// The scope holds no win.
    Exhausted,
    Open,
}

#[derive(Clone, Copy)]
struct Node {
    mover: Colour,
    scope: Scope,
    /// How many moves the attacker has made since the root.
    attacks: usize,
    /// A hash of the attacker's stones, without the blocks that counter-fours have forced.
    plan: u64,
}

struct Child {
    point: Point,
    numbers: ProofNumbers,
}

enum Expansion {
    Success(Option<Point>),
    Failure,
    /// The moves, and the scope that holds after them.
    Moves(PointSet, Scope),
}

pub struct ProofSearch<'a> {
    pub board: &'a mut Board,
    pub attacker: Colour,
    pub table: &'a mut TranspositionTable<ProofNumbers>,
    /// The move that last won with the same plan: most replies to a threat change nothing.
    pub hints: &'a mut TranspositionTable<Option<Point>>,
}

impl ProofSearch<'_> {
    /// Searches with the attacker to move, going on from what the table holds.
    pub fn run(&mut self, scope: Scope, limit: &mut Limit) -> Status {
        let root =
            Node { mover: self.attacker, scope, attacks: 0, plan: self.board.key_of_stones(self.attacker) };
        match self.explore(root, ProofNumbers::UNBOUNDED, limit) {
            (ProofNumbers::SUCCESS, Some(point)) => Status::Won(point),
            (ProofNumbers::FAILURE, _) => Status::Exhausted,
            _ => Status::Open,
        }
    }

    /// Works below a node until one of its numbers reaches its bound. Returns them, and the move that succeeds.
    fn explore(
        &mut self,
        node: Node,
        bounds: ProofNumbers,
        limit: &mut Limit,
    ) -> (ProofNumbers, Option<Point>) {
        let start = limit.nodes_spent();
        limit.tick();
        let attacking = node.mover == self.attacker;
        let expansion = if attacking {
            self.expand_attack(node.scope, limit)
        } else {
            self.expand_defence(node.scope, limit)
        };
        let (numbers, best) = match expansion {
            Expansion::Success(point) if attacking => (ProofNumbers::SUCCESS, point),
            // An expansion that was cut short may have overlooked a menace.
            _ if limit.is_reached() => return (ProofNumbers::LEAST, None),
            Expansion::Success(point) => (ProofNumbers::SUCCESS, point),
            Expansion::Failure => (ProofNumbers::FAILURE, None),
            Expansion::Moves(moves, scope) => {
                self.explore_moves(Node { scope, ..node }, moves, bounds, limit)
            }
        };
        let cost = limit.nodes_spent() - start;
        self.table.insert(self.board.key(node.mover) ^ self.salt(node.scope), cost, numbers);
        if best.is_some() && self.attacks_freely(node) {
            self.hints.insert(node.plan, cost, best);
        }
        (numbers, best)
    }

    fn explore_moves(
        &mut self,
        node: Node,
        moves: PointSet,
        bounds: ProofNumbers,
        limit: &mut Limit,
    ) -> (ProofNumbers, Option<Point>) {
        let mut children = self.children(node, moves);
        loop {
            let numbers = ProofNumbers::of_parent(children.iter().map(|child| child.numbers));
            let Some(best) = children.iter().position(|child| child.numbers.failure == numbers.success)
            else {
                return (ProofNumbers::FAILURE, None);
            };
            let Child { point, numbers: child } = children[best];
            if numbers.success >= bounds.success || numbers.failure >= bounds.failure || limit.is_reached() {
                return (numbers, (numbers == ProofNumbers::SUCCESS).then_some(point));
            }
            let rivals = children.iter().filter(|rival| rival.point != point);
            let runner_up = rivals.map(|rival| rival.numbers.failure).min().unwrap_or(INFINITE);
            let child_bounds = ProofNumbers {
                success: bounds.failure - numbers.failure + child.success,
                // Staying somewhat past the runner-up saves switching back and forth.
                failure: bounds.success.min(runner_up.saturating_add(runner_up / 4 + 1)),
            };
            let next = self.after(node, point);
            self.board.place(node.mover, point);
            children[best].numbers = self.explore(next, child_bounds, limit).0;
            self.board.undo();
        }
    }

    fn attacks_freely(&self, node: Node) -> bool {
        node.mover == self.attacker && !self.board.can_make(!self.attacker, Threat::Five)
    }

    fn after(&self, node: Node, point: Point) -> Node {
        let plan =
            if self.attacks_freely(node) { node.plan ^ stone_key(node.mover, point) } else { node.plan };
        Node {
            mover: !node.mover,
            attacks: node.attacks + usize::from(node.mover == self.attacker),
            plan,
            ..node
        }
    }

    fn expand_attack(&mut self, scope: Scope, limit: &mut Limit) -> Expansion {
        if let Some(line) = vcf::quick_win(self.board, self.attacker, limit) {
            Expansion::Success(Some(line[0]))
        } else if self.board.count(!self.attacker, Threat::Five) > 1 {
            Expansion::Failure
        } else {
            Expansion::Moves(threats::attacks(self.board, self.attacker, scope), scope)
        }
    }

    fn expand_defence(&mut self, scope: Scope, limit: &mut Limit) -> Expansion {
        if self.board.can_make(!self.attacker, Threat::Five) {
            return Expansion::Success(None);
        }
        let menace = Menace::of(self.board, self.attacker, limit);
        let Some(next_scope) = scope.after(&menace) else {
            return Expansion::Success(None);
        };
        let holds = match menace {
            Menace::Five(_) => false,
            _ if vcf::quick_win(self.board, !self.attacker, limit).is_some() => true,
            // Trying every point of the board is worth it only if a pass would lose.
            Menace::Slow => {
                !matches!(limit.share(PASS_NODES, |limit| self.run(Scope::Threats, limit)), Status::Won(_))
            }
            Menace::OpenFour | Menace::Fours(_) => false,
        };
        if holds {
            return Expansion::Success(None);
        }
        Expansion::Moves(menace.replies(self.board, self.attacker), next_scope)
    }

    /// The moves with their numbers from the table, or else first guesses, likeliest first.
    fn children(&self, node: Node, moves: PointSet) -> Vec<Child> {
        let estimator = Estimator::new(self.board, self.attacker, node.attacks);
        let hint = self.attacks_freely(node).then(|| self.hints.get(node.plan)).flatten().flatten();
        let guess = |point| match hint {
            Some(hint) if hint == point => ProofNumbers::LEAST,
            _ if node.mover == self.attacker => estimator.after_attack(point),
            _ => estimator.after_reply(),
        };
        let child = |point| {
            let known = self.table.get(self.board.key_after(node.mover, point) ^ self.salt(node.scope));
            Child { point, numbers: known.unwrap_or_else(|| guess(point)) }
        };
        let mut children: Vec<_> = moves.map(child).collect();
        children.sort_by_cached_key(|child| Reverse(policy(self.board, node.mover, child.point)));
        children
    }

    /// Keeps apart the entries of different attackers and scopes.
    fn salt(&self, scope: Scope) -> u64 {
        const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;
        let width = match scope {
            Scope::Threats => 0,
            Scope::Quiet { slow } => 1 + u64::from(slow),
        };
        (2 * width + self.attacker as u64).wrapping_mul(SCRAMBLE)
    }
}
