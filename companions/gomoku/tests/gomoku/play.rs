//! The game in the terminal.

use bratec_gomoku::level::Level;
use bratec_gomoku::limit::Limit;
use bratec_gomoku::rules::Colour;

use crate::{output, position, program};

fn play(arguments: &[&str], input: &str) -> String {
    output(&[&["play", "--time", "0.05"], arguments].concat(), input)
}

#[test]
fn a_lost_game_shows_the_winning_line_and_can_be_taken_back() {
    let screen = play(&["--white"], "a1\no1\na15\no15\nc1\nm1\nc15\nm15\na3\no3\nundo\n");
    let (game, after_undo) = screen.rsplit_once("The game is over").unwrap();
    assert!(game.contains("Bratec plays h8.") && game.contains("Bratec has a forced win: "), "{game}");
    assert!(game.contains("Bratec wins: "), "{game}");
    let last_board = game.rsplit("Bratec plays").next().unwrap();
    assert_eq!(last_board.matches("[X]").count(), 5);
    assert_eq!(after_undo.matches('X').count(), last_board.matches('X').count() - 1);
}

#[test]
fn mistakes_are_explained_and_cost_no_move() {
    let screen = play(&["--size", "9"], "undo\nz9\ne0\né\nE5\n4,4\nhint\nquit\nhint\n");
    assert!(screen.contains("nothing to undo") && screen.contains("e5 is already taken"), "{screen}");
    assert_eq!(screen.matches("is not a point of this board").count(), 3);
    assert_eq!((screen.matches("Bratec plays").count(), screen.matches("Try ").count()), (1, 1));
}

const EASIER_LEVELS: [Level; 4] = [Level::Novice, Level::Casual, Level::Club, Level::Strong];

#[test]
fn every_level_makes_five_and_blocks_a_four() {
    let position = position("0,0 1,0 2,0 3,0", "0,5 1,5 2,5 9,9");
    for (level, mover) in EASIER_LEVELS.into_iter().flat_map(|level| Colour::BOTH.map(|mover| (level, mover)))
    {
        let choice = level.choose(&position, mover, &mut Limit::nodes(1), &mut fastrand::Rng::with_seed(1));
        assert_eq!(choice.unwrap().point.to_string(), "4,0");
    }
    assert!(play(&["--level", "1"], "h8\n").contains("Bratec plays"));
}

#[test]
fn each_level_beats_the_one_below() {
    let mut rng = fastrand::Rng::with_seed(1);
    for &[weaker, stronger] in EASIER_LEVELS.array_windows() {
        let is_won = |&favourite: &Colour| {
            let mut game = position("", "");
            while game.winner().is_none() && !game.is_full() {
                let mover = game.next_in_turn();
                let level = if mover == favourite { stronger } else { weaker };
                let choice = level.choose(&game, mover, &mut Limit::nodes(100_000), &mut rng).unwrap();
                game.place(mover, choice.point).unwrap();
            }
            game.winner().is_some_and(|(winner, _)| winner == favourite)
        };
        let wins = Colour::BOTH.into_iter().cycle().take(30).filter(is_won).count();
        assert!(wins >= 20, "{stronger:?} won {wins} of 30");
    }
}

#[test]
fn bad_options_are_refused_by_name() {
    for (option, value) in
        [("--rule", "renju"), ("--level", "6"), ("--size", "21"), ("--time", "nan"), ("--time", "0")]
    {
        let run = program().args(["play", option, value]).assert().code(2);
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains(value));
    }
}
