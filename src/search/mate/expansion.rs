//! The moves of a new node, each with a first proof number: about the defences that it leaves, weighted by
//! the room that the king has. Defences that lose at once do not count, so a threat is nearly as cheap as a check.

use super::checks::{likely_checks, mate_by_checks, mate_in_one};
use super::draws::Draws;
use super::node::{Node, Role, Untried};
use crate::chess::{Move, MoveClass, Position};
use crate::search::parameters as p;

pub struct Expander<'a> {
    pub position: &'a Position,
    /// What the attacker has left.
    pub moves: u32,
    pub draws: &'a Draws,
}

impl Expander<'_> {
    pub fn root(&self, tries: &[Move]) -> Node {
        let mut node = Node::new(Role::Root);
        for &mv in tries {
            let next = self.position.after(mv);
            if next.is_checkmate() {
                node.add_mate(mv, &[]);
            } else if self.moves > 1 {
                self.add_attack(&mut node, mv, &next, true);
            }
        }
        node
    }

    /// The checks. The other moves wait for [`Self::widen`].
    pub fn attacks(&self) -> Node {
        let mut node = Node::new(Role::Attacker);
        if let Some(mv) = mate_in_one(self.position) {
            node.add_mate(mv, &[]);
        } else if self.moves > 1 {
            for &mv in &likely_checks(self.position) {
                let next = self.position.after(mv);
                if next.in_check() {
                    self.add_attack(&mut node, mv, &next, true);
                }
            }
            let number =
                self.one_defence(self.position, Role::Attacker) * p::mate_first_widening_percent() / 100;
            node.untried = Some(Untried { moves: None, number: number as u32 });
        }
        node
    }

    /// Adds the quiet moves that threaten mate in one or leave few replies; the second time, all the rest.
    pub fn widen(&self, node: &mut Node) {
        let Some(Untried { moves, number }) = node.untried.take() else { return };
        let is_last = moves.is_some();
        let mut moves = moves.unwrap_or_else(|| self.position.moves(MoveClass::All).to_vec());
        moves.retain(|&mv| {
            let next = self.position.after(mv);
            !next.in_check() && !self.add_attack(node, mv, &next, is_last)
        });
        let number = number * p::mate_second_widening_percent() as u32 / 100;
        node.untried = (!moves.is_empty()).then_some(Untried { moves: Some(moves), number });
    }

    /// Says whether the move is dealt with. Unless it is its last chance, only a forcing move is.
    fn add_attack(&self, node: &mut Node, mv: Move, next: &Position, is_last_chance: bool) -> bool {
        let replies = next.count_legal_moves() as i32;
        if replies == 0 || self.draws.is_draw(next) {
            return true;
        }
        let longest_threat = if is_last_chance { p::mate_threat_moves() as u32 } else { 1 };
        let percent = if next.in_check() {
            replies * p::mate_evasion_percent()
        } else if let Some(length) = self.threat(next, longest_threat.min(self.moves - 1)) {
            let parries = length as i32 * p::mate_threat_move_percent() + replies * p::mate_parry_percent();
            parries.min(replies * 100)
        } else if is_last_chance || replies <= p::mate_few_replies() {
            replies * p::mate_free_reply_percent()
        } else {
            return false;
        };
        node.add_open(mv, self.one_defence(next, Role::Defender) * percent / 100);
        true
    }

    pub fn defences(&self) -> Node {
        let (position, mut node) = (self.position, Node::new(Role::Defender));
        debug_assert!(position.count_legal_moves() > 0);
        // Most replies ignore the threat, and lose to a mate of its length.
        let quick_moves = if position.in_check() {
            p::mate_evasion_moves() as u32
        } else {
            self.threat(position, self.moves.min(p::mate_threat_moves() as u32)).unwrap_or(1)
        };
        for &mv in &position.moves(MoveClass::All) {
            let next = position.after(mv);
            if let Some(line) = mate_by_checks(&next, quick_moves.min(self.moves), self.draws) {
                node.add_mate(mv, &line);
            } else if self.moves == 1 || self.draws.is_draw(&next) {
                node.add_safe();
                break;
            } else {
                let percent = 100
                    + position.material_gain(mv) / p::mate_capture_divisor()
                    + i32::from(next.in_check()) * p::mate_counter_check_percent();
                node.add_open(mv, self.one_defence(&next, Role::Attacker) * percent / 100);
            }
        }
        node
    }

    /// The length of a mate by checks that would follow if the defender passed.
    fn threat(&self, defending: &Position, moves: u32) -> Option<u32> {
        mate_by_checks(&defending.after_null_move(), moves, self.draws)
            .map(|line| line.len().div_ceil(2) as u32)
    }

    /// The proof number of a single defence. It grows with the king's flights, the more as the moves run out.
    fn one_defence(&self, position: &Position, mover: Role) -> i32 {
        let defender =
            if mover == Role::Defender { position.side_to_move() } else { !position.side_to_move() };
        let flights = position.flights(defender).count() as i32;
        p::mate_defence() + flights * (p::mate_flight() + p::mate_last_flight() / self.moves as i32)
    }
}
