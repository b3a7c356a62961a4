//! A win written out in full, so that it can be checked without trusting the search.

use std::collections::HashMap;
use std::rc::Rc;

use super::dfpn::{ProofSearch, Status};
use super::threats::{Menace, Scope};
use super::vcf;
use crate::limit::Limit;
use crate::pattern::Threat;
use crate::rules::Point;

/// Bounds the memory of a proof, to some hundreds of megabytes.
const MAX_POSITIONS: usize = 1_000_000;

/// The mildest kind of move that a win uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    Fours,
    Threes,
    QuietMoves,
}

#[derive(Clone, Debug)]
pub struct Proof {
    pub attack: Point,
    /// How the attack goes on after each reply that matters.
    pub answers: Vec<(Point, Rc<Proof>)>,
    /// Any other reply loses to one of these.
    pub otherwise: Vec<Proof>,
    /// The length of the longest line.
    plies: usize,
}

impl Proof {
    pub fn new(attack: Point, answers: Vec<(Point, Rc<Self>)>, otherwise: Vec<Self>) -> Self {
        let plies = answers.iter().map(|(_, rest)| rest.plies + 2).max().unwrap_or(1);
        Self { attack, answers, otherwise, plies }
    }

    /// From a line in which every reply is forced. It must not be empty.
    pub fn of_line(line: &[Point]) -> Self {
        let answer = line.get(1).map(|&block| (block, Rc::new(Self::of_line(&line[2..]))));
        Self::new(line[0], answer.into_iter().collect(), Vec::new())
    }

    /// The moves of both sides up to the five, with the defence that holds out longest.
    pub fn main_line(&self) -> Vec<Point> {
        let mut line = vec![self.attack];
        let mut proof = self;
        while let Some((reply, rest)) = proof.answers.iter().max_by_key(|(_, rest)| rest.plies) {
            line.extend([*reply, rest.attack]);
            proof = rest;
        }
        line
    }
}

/// Writes out a win that `search` has found, searching again for whatever its table has dropped.
pub fn write_out(search: ProofSearch, scope: Scope, limit: &mut Limit) -> Option<(Method, Rc<Proof>)> {
    let mut writer = Writer { search, limit, written: HashMap::new(), method: Method::Fours };
    writer.attack(scope).map(|proof| (writer.method, proof))
}

struct Writer<'a> {
    search: ProofSearch<'a>,
    limit: &'a mut Limit,
    written: HashMap<u64, Rc<Proof>>,
    method: Method,
}

impl Writer<'_> {
    fn attack(&mut self, scope: Scope) -> Option<Rc<Proof>> {
        let attacker = self.search.attacker;
        let key = self.search.board.key(attacker);
        if let Some(proof) = self.written.get(&key) {
            return Some(Rc::clone(proof));
        }
        if self.written.len() >= MAX_POSITIONS {
            return None;
        }
        let proof = if let Some(line) = vcf::quick_win(self.search.board, attacker, self.limit) {
            Proof::of_line(&line)
        } else {
            let Status::Won(attack) = self.search.run(scope, self.limit) else { return None };
            self.search.board.place(attacker, attack);
            let proof = self.defences(attack, scope);
            self.search.board.undo();
            proof?
        };
        Some(Rc::clone(self.written.entry(key).or_insert(Rc::new(proof))))
    }

    fn defences(&mut self, attack: Point, scope: Scope) -> Option<Proof> {
        let attacker = self.search.attacker;
        let menace = Menace::of(self.search.board, attacker, self.limit);
        let scope = scope.after(&menace)?;
        self.method = self.method.max(match menace {
            Menace::Five(_) => Method::Fours,
            Menace::OpenFour => Method::Threes,
            Menace::Fours(_) | Menace::Slow => Method::QuietMoves,
        });
        let otherwise = match &menace {
            Menace::Five(_) | Menace::Slow => Vec::new(),
            Menace::OpenFour => {
                let open_fours = self.search.board.at_least(attacker, Threat::OpenFour);
                open_fours.map(|point| Proof::of_line(&[point])).collect()
            }
            Menace::Fours(line) => vec![Proof::of_line(line)],
        };
        let answers = menace.replies(self.search.board, attacker).map(|reply| {
            self.search.board.place(!attacker, reply);
            let rest = self.attack(scope);
            self.search.board.undo();
            Some((reply, rest?))
        });
        Some(Proof::new(attack, answers.collect::<Option<_>>()?, otherwise))
    }
}
