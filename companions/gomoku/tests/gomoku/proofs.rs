//! The solver and the checker on full-size boards.

use std::rc::Rc;

use bratec_gomoku::board::Board;
use bratec_gomoku::engine::Engine;
use bratec_gomoku::limit::Limit;
use bratec_gomoku::rules::{Colour, Position, Rule, Size};
use bratec_gomoku::solver::{Method, Proof, Solver, Verdict, check};

use crate::{RULES, position, scatter};

const TWO_TWOS: &str = "5,7 6,7 7,5 7,6";

fn solve(position: &Position, nodes: u64) -> Option<(Method, Rc<Proof>)> {
    match Solver::new(1 << 20).solve(position, Colour::Black, &mut Limit::nodes(nodes)) {
        Verdict::Win(method, proof) => Some((method, proof)),
        Verdict::Refused => panic!("a proof was refused in {:?}", position.stones()),
        Verdict::NoWin | Verdict::Undecided => None,
    }
}

fn holds(position: &Position, proof: &Proof) -> bool {
    check(position, Colour::Black, proof, &mut Limit::nodes(u64::MAX))
}

fn line(points: &str) -> Proof {
    Proof::of_line(
        &points.split(' ').map(|point| Size::STANDARD.parse_point(point).unwrap()).collect::<Vec<_>>(),
    )
}

#[test]
fn a_double_three_wins_unless_fours_come_first() {
    assert_eq!(solve(&position(TWO_TWOS, ""), 20_000).unwrap().0, Method::Threes);
    assert!(solve(&position(TWO_TWOS, "1,12 2,12 3,12"), 20_000).is_none());
}

#[test]
#[ignore = "takes ten seconds"]
fn a_lone_two_wins_with_quiet_moves() {
    assert_eq!(solve(&position("7,7 8,7", ""), 3_000_000).unwrap().0, Method::QuietMoves);
}

#[test]
fn the_checker_refuses_a_proof_with_a_gap() {
    let start = position(TWO_TWOS, "");
    let proof = solve(&start, 20_000).unwrap().1;
    assert!(holds(&start, &proof));
    assert!(!holds(&start, &Proof::new(proof.attack, proof.answers.clone(), Vec::new())));
    assert!(!holds(&position(TWO_TWOS, "0,14 1,14 2,14"), &proof), "a counter-four has no answer");
    assert!(!holds(&position(TWO_TWOS, &proof.attack.to_string()), &proof), "the point is taken");
    assert!(!check(&start, Colour::Black, &proof, &mut Limit::nodes(3)), "the check is unfinished");
}

#[test]
fn the_checker_sees_a_block_that_makes_a_four() {
    let (black, four_three) = ("4,7 5,7 6,7 7,5 7,6", line("7,7 8,7 7,8"));
    assert!(holds(&position(black, "3,7"), &four_three));
    assert!(!holds(&position(black, "3,7 8,8 8,9 8,10"), &four_three));
}

#[test]
fn six_in_a_row_proves_nothing_under_exactly_five() {
    let mut position = position("2,7 3,7 4,7 6,7 7,7", "1,7 8,7");
    assert!(holds(&position, &line("5,7")));
    position.rule = Rule::ExactlyFive;
    assert!(!holds(&position, &line("5,7")));
}

#[test]
fn every_win_found_in_a_scatter_passes_the_checker_and_ends_in_five() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut methods = Vec::new();
    for rule in RULES.repeat(40) {
        let stones = random.usize(8..24);
        let mut position = scatter(&mut random, 11, rule, stones);
        let Some((method, proof)) = solve(&position, 10_000) else { continue };
        methods.push(method);
        for (colour, point) in Colour::BOTH.into_iter().cycle().zip(proof.main_line()) {
            assert_eq!(position.winner(), None);
            position.place(colour, point).unwrap();
        }
        assert_eq!(position.winner().unwrap().0, Colour::Black);
    }
    assert!(
        [Method::Fours, Method::Threes, Method::QuietMoves].iter().all(|method| methods.contains(method))
    );
}

#[test]
fn the_engine_defends_against_a_win_by_threats() {
    let mut position = position("5,7 6,7 7,5 7,6", "3,7 7,3 6,6 8,6 5,8");
    let wins = |position: &Position| {
        Solver::new(1 << 20).winning_move(&mut Board::new(position), Colour::Black, &mut Limit::nodes(20_000))
    };
    assert!(wins(&position).is_some());
    let choice = Engine::new(1 << 20).analyse(&position, Colour::White, &mut Limit::nodes(50_000)).unwrap();
    position.place(Colour::White, choice.point).unwrap();
    assert_eq!(wins(&position), None, "after {}", choice.point);
}

#[test]
fn games_run_to_their_end_and_an_announced_win_is_won() {
    for (side, rule) in [5, 6, 9, 15, 20].into_iter().flat_map(|side| RULES.map(|rule| (side, rule))) {
        let mut position = Position::new(Size::new(side).unwrap(), rule);
        let mut engine = Engine::new(1 << 18);
        let mut announced = None;
        while position.winner().is_none() && !position.is_full() {
            let mover = position.next_in_turn();
            let choice = engine.choose(&position, mover, &mut Limit::nodes([4000, 300][mover])).unwrap();
            announced = announced.or(choice.wins().then_some(mover));
            position.place(mover, choice.point).unwrap();
        }
        assert_eq!(position.winner().map(|winner| winner.0), announced, "{:?}", position.stones());
    }
}
