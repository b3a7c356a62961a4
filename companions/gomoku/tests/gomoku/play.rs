//! The game in the terminal.

use crate::{output, program};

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

#[test]
fn bad_options_are_refused_by_name() {
    for (option, value) in [("--rule", "renju"), ("--size", "21"), ("--time", "nan"), ("--time", "0")] {
        let run = program().args(["play", option, value]).assert().code(2);
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains(value));
    }
}
