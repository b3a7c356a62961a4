//! Replays a proof against every defence. It knows the rules, and nothing of patterns, hashes or search.

use std::collections::HashSet;

use super::Proof;
use crate::limit::Limit;
use crate::rules::{Colour, Direction, Point, Position};

/// Whether `proof` wins for `attacker`, who is to move. A check that `limit` cuts short says no.
pub fn check(position: &Position, attacker: Colour, proof: &Proof, limit: &mut Limit) -> bool {
    let fives = Colour::BOTH.map(|colour| {
        position.vacant_points().filter(|&point| position.row_through(colour, point).is_some()).collect()
    });
    let given = position.stones().len();
    Checker { position: position.clone(), given, attacker, won: HashSet::new(), limit }.attack(proof, &fives)
}

/// For each player, the points that would make five.
type Fives = [Vec<Point>; 2];

struct Checker<'a> {
    position: Position,
    /// How many stones stood at the start.
    given: usize,
    attacker: Colour,
    /// Positions already checked, each as the sorted stones added since the start.
    won: HashSet<Vec<(Colour, Point)>>,
    limit: &'a mut Limit,
}

impl Checker<'_> {
    fn attack(&mut self, proof: &Proof, fives: &Fives) -> bool {
        fives[self.attacker].contains(&proof.attack)
            || self.after(self.attacker, proof.attack, fives, |checker, fives| checker.defend(proof, fives))
    }

    fn defend(&mut self, proof: &Proof, fives: &Fives) -> bool {
        if !fives[!self.attacker].is_empty() || self.limit.tick() {
            return false;
        }
        let replies: Vec<_> = match fives[self.attacker][..] {
            [] => self.position.vacant_points().collect(),
            // Any other reply lets the five be made.
            [block] => vec![block],
            // One stone cannot take two points.
            _ => return true,
        };
        let is_drawn = replies.is_empty();
        !is_drawn
            && replies.into_iter().all(|reply| {
                self.after(!self.attacker, reply, fives, |checker, fives| checker.answer(proof, reply, fives))
            })
    }

    fn answer(&mut self, proof: &Proof, reply: Point, fives: &Fives) -> bool {
        let Some((_, rest)) = proof.answers.iter().find(|answer| answer.0 == reply) else {
            return proof.otherwise.iter().any(|rest| self.attack(rest, fives));
        };
        if rest.otherwise.is_empty() && rest.answers.len() <= 1 {
            return self.attack(rest, fives);
        }
        // Where the proof branches, it pays to remember: many orders of moves lead to one position.
        let mut added = self.position.stones()[self.given..].to_vec();
        added.sort_unstable();
        self.won.contains(&added) || (self.attack(rest, fives) && self.won.insert(added))
    }

    /// Whether the move is legal and `holds` is true after it.
    fn after(
        &mut self,
        colour: Colour,
        point: Point,
        fives: &Fives,
        holds: impl FnOnce(&mut Self, &Fives) -> bool,
    ) -> bool {
        if self.position.place(colour, point).is_err() {
            return false;
        }
        let position = &self.position;
        let mut fives = fives.clone();
        // A new five can only be completed at an end of a row through the new stone.
        for direction in Direction::ALL {
            let end = |way| point.step(direction, way * (position.run(colour, point, direction, way) + 1));
            fives[colour].extend([end(-1), end(1)]);
        }
        for colour in Colour::BOTH {
            fives[colour]
                .retain(|&five| position.is_vacant(five) && position.row_through(colour, five).is_some());
            fives[colour].sort_unstable();
            fives[colour].dedup();
        }
        let result = holds(self, &fives);
        self.position.undo();
        result
    }
}
