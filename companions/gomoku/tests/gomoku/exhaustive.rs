//! The solver against a search of every move to the end of the game, which uses nothing but the rules.

use std::collections::{BTreeMap, HashMap};

use bratec_gomoku::board::Board;
use bratec_gomoku::limit::Limit;
use bratec_gomoku::pattern::Threat;
use bratec_gomoku::rules::{Colour, Point, Position, Rule};
use bratec_gomoku::solver::{Method, Solver, Verdict};

use crate::{RULES, scatter};

const VACANT_POINTS: usize = 14;

struct Exhaustive {
    position: Position,
    points: Vec<Point>,
    known: HashMap<u64, bool>,
}

impl Exhaustive {
    /// Whether Black wins by force once `mover` has played on `point`.
    fn black_wins_after(&mut self, mover: Colour, point: Point) -> bool {
        if self.position.row_through(mover, point).is_some() {
            return mover == Colour::Black;
        }
        self.position.place(mover, point).unwrap();
        let wins = self.black_wins(!mover);
        self.position.undo();
        wins
    }

    fn black_wins(&mut self, mover: Colour) -> bool {
        let digit = |&point| self.position.stone(point).map_or(0, |colour| 1 + colour as u64);
        let key = self.points.iter().map(digit).fold(0, |key, digit| 3 * key + digit);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let mut moves: Vec<_> =
            self.points.iter().copied().filter(|&point| self.position.is_vacant(point)).collect();
        // Only the order: fives first, then blocks.
        moves.sort_by_cached_key(|&point| {
            [mover, !mover].map(|side| self.position.row_through(side, point).is_none())
        });
        let wins = match mover {
            Colour::Black => moves.iter().any(|&point| self.black_wins_after(mover, point)),
            Colour::White => {
                !moves.is_empty() && moves.iter().all(|&point| self.black_wins_after(mover, point))
            }
        };
        self.known.insert(key, wins);
        wins
    }
}

/// A crowded board whose few vacant points lie where Black's rows could use them.
fn endgame(random: &mut fastrand::Rng, rule: Rule) -> Position {
    loop {
        let side = random.u8(6..=8);
        let stones = random.usize(side.into()..=3 * usize::from(side));
        let mut position = scatter(random, side, rule, stones);
        let mut board = Board::new(&position);
        if board.at_least(Colour::Black, Threat::Three).count() < 4 {
            continue;
        }
        for _ in VACANT_POINTS..position.vacant_points().count() {
            let point = board
                .vacant_points()
                .min_by_key(|&point| board.pattern(Colour::Black, point).attack)
                .unwrap();
            let colour =
                if board.threat(Colour::White, point) < Threat::Four { Colour::White } else { Colour::Black };
            board.place(colour, point);
            position.place(colour, point).unwrap();
        }
        let is_trivial = |colour| board.at_least(colour, Threat::OpenFour).count() > 0;
        if position.winner().is_none() && !Colour::BOTH.into_iter().any(is_trivial) {
            return position;
        }
    }
}

/// Solves so many seeded positions, fails on a false win, and counts the true ones.
fn compare(positions: usize) -> BTreeMap<Method, usize> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut wins = BTreeMap::new();
    for rule in RULES.repeat(positions / 2) {
        let position = endgame(&mut random, rule);
        let points = position.vacant_points().collect();
        let mut exhaustive = Exhaustive { position: position.clone(), points, known: HashMap::new() };
        let mut confirm = |point| {
            assert!(exhaustive.black_wins_after(Colour::Black, point), "{point} in {:?}", position.stones())
        };
        // Small enough to overflow, so that lost entries are part of the test.
        let mut solver = Solver::new(4096);
        // In a game the engine trusts the search without the checker, so both are tried.
        if let Some(point) =
            solver.winning_move(&mut Board::new(&position), Colour::Black, &mut Limit::nodes(5000))
        {
            confirm(point);
        }
        match solver.solve(&position, Colour::Black, &mut Limit::nodes(5000)) {
            Verdict::Win(method, proof) => {
                confirm(proof.attack);
                *wins.entry(method).or_default() += 1;
            }
            Verdict::Refused => panic!("a proof was refused in {:?}", position.stones()),
            Verdict::NoWin | Verdict::Undecided => {}
        }
    }
    println!("{wins:?}");
    wins
}

#[test]
fn no_win_is_false() {
    assert!(compare(200).contains_key(&Method::Threes));
}

#[test]
#[ignore = "takes several seconds"]
fn no_win_is_false_in_a_larger_sample() {
    assert!(compare(2000).contains_key(&Method::QuietMoves));
}
