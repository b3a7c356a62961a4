//! The incremental patterns against the plain rules.

use bratec_gomoku::board::Board;
use bratec_gomoku::pattern::Threat;
use bratec_gomoku::rules::{Colour, Point, Position};

use crate::{RULES, scatter};

fn fives_after(position: &mut Position, colour: Colour, point: Point) -> usize {
    position.place(colour, point).unwrap();
    let fives = position.vacant_points().filter(|&five| position.row_through(colour, five).is_some()).count();
    position.undo();
    fives
}

#[test]
fn fours_are_what_the_rules_say_after_moves_and_undoing() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut seen = [0; 3];
    for (side, rule) in (5..=20).flat_map(|side| RULES.map(|rule| (side, rule))) {
        let mut position = scatter(&mut random, side, rule, usize::from(side).pow(2) / 2);
        let mut board = Board::new(&position);
        let detour: Vec<_> = position.vacant_points().step_by(3).collect();
        detour.iter().for_each(|&point| board.place(Colour::BOTH[random.usize(..2)], point));
        detour.iter().for_each(|_| board.undo());
        assert!(board.vacant_points().eq(position.vacant_points()));
        for (point, colour) in
            board.vacant_points().flat_map(|point| Colour::BOTH.map(|colour| (point, colour)))
        {
            let fives = fives_after(&mut position, colour, point).min(2);
            let expected = [Threat::None..=Threat::DoubleThree, Threat::Four..=Threat::FourThree]
                .get(fives)
                .cloned()
                .unwrap_or(Threat::OpenFour..=Threat::OpenFour);
            assert!(board.points(colour, expected).contains(point), "{colour:?} {point} in {position:?}");
            seen[fives] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}

#[test]
fn the_answers_to_a_three_are_all_that_stop_it_or_make_a_four() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut threes = 0;
    for rule in RULES.repeat(100) {
        let mut board = Board::new(&scatter(&mut random, 10, rule, 30));
        if !board.can_make(Colour::Black, Threat::OpenFour) {
            continue;
        }
        threes += 1;
        let answers = board.answers_to_three(Colour::Black);
        for point in board.vacant_points() {
            board.place(Colour::White, point);
            let works = !board.can_make(Colour::Black, Threat::OpenFour)
                || board.can_make(Colour::White, Threat::Five);
            board.undo();
            assert_eq!(answers.contains(point), works, "{point}");
        }
    }
    assert!(threes > 30, "{threes}");
}
