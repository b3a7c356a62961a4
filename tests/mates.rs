//! The mate search against plain minimax, and through the engine and the command.

mod common;

use std::time::Duration;

use assert_cmd::cargo::cargo_bin_cmd;
use bratec::internals::client::{Analysis, Searcher};
use bratec::internals::search::Control;
use bratec::internals::search::mate::Solver;
use bratec::{Engine, Game, Limits, Move, Position};
use shakmaty::{CastlingMode, Chess, Position as _, PositionError};

/// Morphy's problem: 1. Ra6 puts Black in zugzwang.
const ZUGZWANG: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
const LADDER: &str = "7k/8/8/8/8/8/R7/1R2K3 w - -";

/// Minimax with nothing left out, on another library's rules.
fn is_lost(position: &Chess, moves: u32) -> bool {
    let after = |position: &Chess, mv| position.clone().play(mv).unwrap();
    let wins = |next: Chess| next.legal_moves().into_iter().any(|mv| is_lost(&after(&next, mv), moves - 1));
    position.is_checkmate()
        || (moves > 0
            && !position.is_stalemate()
            && position.legal_moves().into_iter().all(|mv| wins(after(position, mv))))
}

fn keys_by_minimax(position: &Position, limit: u32) -> Vec<(u32, String)> {
    let length = |mv| {
        let fen: shakmaty::fen::Fen = position.after(mv).to_string().parse().unwrap();
        let next = fen.into_position::<Chess>(CastlingMode::Chess960);
        let next = next.or_else(PositionError::ignore_impossible_check).unwrap();
        Some(((1..=limit).find(|moves| is_lost(&next, moves - 1))?, position.san(mv)))
    };
    let mut keys: Vec<_> = position.legal_moves().into_iter().filter_map(length).collect();
    keys.sort();
    keys
}

fn assert_mates(position: &Position, line: &[Move], moves: u32) {
    let mut game = Game::new(*position);
    line.iter().for_each(|&mv| game.play(mv));
    assert!(game.position().is_checkmate() && line.len() as u32 == 2 * moves - 1, "{position}: {line:?}");
}

/// Returns the length of the shortest mate.
fn compare_with_minimax(position: &Position, limit: u32) -> Option<u32> {
    let control = Control::new(&Limits::default());
    let threads = 1 + position.occupied().count() as usize % 3;
    let mut solver = Solver::new(&Game::new(*position), limit, threads, &control, None);
    while solver.advance().is_some() {}
    let expected = keys_by_minimax(position, limit);
    let shortest = solver.shortest().cloned();
    assert_eq!(shortest.as_ref().map(|mate| mate.moves), expected.first().map(|key| key.0), "{position}");
    let keys = solver.keys(limit).0;
    keys.iter().chain(&shortest).for_each(|mate| assert_mates(position, &mate.line, mate.moves));
    let mut found: Vec<_> = keys.iter().map(|mate| (mate.moves, position.san(mate.line[0]))).collect();
    found.sort();
    assert_eq!(found, expected, "{position}");
    shortest.map(|mate| mate.moves)
}

fn go_mate(game: &Game, moves: u32, mut limits: Limits) -> Analysis {
    limits.mate = Some(moves);
    Engine::new().unwrap().analyse(game, &limits, Duration::MAX).unwrap()
}

fn mate_length(game: &Game, moves: u32) -> Option<i32> {
    go_mate(game, moves, Limits::default()).lines[0]
        .score
        .mate_in_moves()
        .filter(|&found| found <= moves as i32)
}

#[test]
fn lengths_keys_and_lines_agree_with_minimax_in_random_games() {
    let games = (0..40).map(|seed| common::positions(&common::random_game(seed, 200)));
    let positions = games.flat_map(|positions| positions.into_iter().rev().step_by(13).skip(1));
    let lengths: Vec<_> = positions
        .filter(|it| it.halfmove_clock() < 90)
        .map(|position| compare_with_minimax(&position, 2))
        .collect();
    assert!([None, Some(1), Some(2)].iter().all(|length| lengths.contains(length)));
}

#[test]
fn zugzwang_stalemate_and_special_moves_agree_with_minimax() {
    for (fen, limit, length) in [
        (ZUGZWANG, 3, Some(2)),
        ("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", 3, Some(2)),
        ("4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1", 2, Some(1)),
        ("6bk/7p/8/4pP2/8/8/1B6/K7 w - e6 0 1", 2, Some(1)),
        ("8/8/8/8/8/p7/k1K5/2N5 b - - 0 1", 4, None),
        ("8/8/8/8/8/p2N4/k1K5/8 w - - 0 1", 4, Some(3)),
    ] {
        assert_eq!(compare_with_minimax(&fen.parse().unwrap(), limit), length, "{fen}");
    }
}

#[test]
fn a_long_mate_is_found_with_its_whole_line_by_any_number_of_threads() {
    // Edward Lasker against Thomas, London 1912.
    let game = Game::new("rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ -".parse().unwrap());
    for threads in [1, 4] {
        let control = Control::new(&Limits::default());
        let mut solver = Solver::new(&game, 7, threads, &control, None);
        while solver.shortest().is_none() {
            solver.advance().unwrap();
        }
        assert_mates(game.position(), &solver.shortest().unwrap().line, 7);
    }
}

#[test]
fn a_draw_that_comes_first_is_no_mate() {
    let at_clock = |clock| Game::new(format!("{LADDER} {clock} 90").parse().unwrap());
    assert_eq!(mate_length(&at_clock(97), 2), Some(2));
    assert_eq!(mate_length(&at_clock(98), 3), None);

    let mut game = Game::new("kbK5/pp6/RP6/8/8/8/8/8 b - - 0 1".parse().unwrap());
    for text in "Bh2 Ra1 Bb8 Ra6 Bh2 Ra1 Bb8".split(' ') {
        game.play(game.position().parse_move(text).unwrap());
    }
    assert_eq!(mate_length(&Game::new(*game.position()), 2), Some(2));
    assert_eq!(mate_length(&game, 2), None);
}

#[test]
fn every_limit_ends_the_search_with_a_legal_move() {
    let game = Game::default();
    let is_legal = |analysis: Analysis| analysis.best.is_some_and(|mv| game.position().is_legal(mv));
    for limits in [Limits::nodes(0), Limits::nodes(5000), Limits::depth(3), Limits::move_time(Duration::ZERO)]
    {
        assert!(is_legal(go_mate(&game, u32::MAX, limits)));
    }
    assert!(is_legal(go_mate(&game, 0, Limits::default())));
    let output = cargo_bin_cmd!("bratec").write_stdin("go mate 50\nstop\n").unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("\nbestmove "));
}

#[test]
fn the_search_moves_restrict_the_key() {
    let (game, mut limits) = (Game::new(format!("{LADDER} 0 1").parse().unwrap()), Limits::default());
    limits.search_moves = vec![game.position().parse_move("Kd1").unwrap()];
    let analysis = go_mate(&game, 5, limits.clone());
    assert_eq!(analysis.best, Some(limits.search_moves[0]));
    assert_mates(game.position(), &analysis.lines[0].pv, 4);
}

#[test]
fn the_command_gives_the_line_and_the_keys_or_says_that_there_is_no_mate() {
    let mate = |arguments: &[&str]| cargo_bin_cmd!("bratec").arg("mate").args(arguments).output().unwrap();
    let text = |arguments: &[&str]| String::from_utf8(mate(arguments).stdout).unwrap();
    let solved = text(&[ZUGZWANG]);
    assert!(
        solved.starts_with("Mate in 2: 1. Ra6 ") && solved.contains("1 key within 2:\n  Ra6 "),
        "{solved}"
    );
    assert_eq!(text(&[ZUGZWANG, "--moves", "1"]), "No mate in 1.\n");
    assert_eq!(mate(&[&Position::default().to_string(), "--time", "0.001"]).status.code(), Some(1));
    assert_eq!(text(&["kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 1; id \"short\";"]), "No mate in 1.\n");
    assert_eq!(mate(&["8/8 w"]).status.code(), Some(2));
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn composed_problems_are_solved_at_their_stated_length() {
    // About what half a second holds. Counted in nodes, so that the test does not depend on the machine.
    const NODES: u64 = 1_000_000;
    let suite = std::fs::read_to_string(common::test_data("suites/mates.epd")).unwrap();
    assert!(suite.lines().count() > 90);
    for line in suite.lines() {
        let (fen, rest) = line.split_once(" bm #").unwrap();
        let (position, moves) = (fen.parse().unwrap(), rest.split(';').next().unwrap().parse().unwrap());
        let analysis = go_mate(&Game::new(position), moves, Limits::nodes(NODES));
        assert_mates(&position, &analysis.lines[0].pv, moves);
    }
}

#[test]
fn a_stopped_mate_search_still_looks_some_plies_ahead_for_its_move() {
    let (mut engine, mut limits) = (Engine::new().unwrap(), Limits::default());
    limits.mate = Some(50);
    engine.go(&Game::default(), &limits);
    std::thread::sleep(Duration::from_millis(200));
    engine.stop();
    let depths = engine.events().iter().map_while(|event| match event {
        bratec::Event::Line(line) => Some(line.depth),
        bratec::Event::BestMove { .. } => None,
        _ => Some(0),
    });
    assert!(depths.max() > Some(3));
}
