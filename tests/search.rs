//! The search, through the engine's door.

mod common;

use bratec::internals::client::Searcher;
use bratec::internals::search::Selectivity;
use bratec::{Game, Limits, Position, Score};
use common::search::{PATIENCE, best_line, engine};

fn bench_positions() -> impl Iterator<Item = Position> {
    include_str!("../tables/bench.fen").lines().map(|fen| fen.parse().unwrap())
}

#[test]
fn without_selectivity_any_number_of_threads_gives_the_serial_score() {
    let mut engine = engine(&[("Hash", "1")]);
    engine.settings_mut().selectivity = Selectivity::Off;
    let mut trees_differ = false;
    for (position, depth) in bench_positions().step_by(8).zip([4, 4, 5, 4, 6]) {
        engine.set_option("Threads", "1").unwrap();
        let serial = best_line(&mut engine, position, &Limits::depth(depth));
        // From four threads on there are several teams.
        for threads in (2..=9).chain([17]) {
            engine.set_option("Threads", &threads.to_string()).unwrap();
            let parallel = best_line(&mut engine, position, &Limits::depth(depth));
            assert_eq!(parallel.score, serial.score, "{threads} threads in {position}");
            trees_differ |= parallel.nodes != serial.nodes;
        }
    }
    assert!(trees_differ, "no helper ever took part");
}

#[test]
fn one_thread_repeats_its_search_after_a_new_game() {
    let mut engine = engine(&[]);
    let mut run = || -> Vec<_> {
        let lines = bench_positions().step_by(10).map(|it| best_line(&mut engine, it, &Limits::depth(9)));
        lines.map(|line| (line.nodes, line.score, line.pv)).collect()
    };
    assert_eq!(run(), run());
}

#[test]
fn mates_come_with_their_distance_and_their_whole_line() {
    for options in [
        &[][..],
        &[("Threads", "3")],
        &[("Threads", "3"), ("Parallel Search", "LazySMP")],
        &[("Tactical", "true")],
    ] {
        let mut engine = engine(options);
        for (fen, moves) in [
            ("r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 10", 2),
            ("r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1", 2),
            ("6rk/5Qpp/8/6N1/8/8/8/7K b - - 0 1", 0),
            ("7k/8/5K2/8/8/8/8/6R1 b - - 0 1", -3),
        ] {
            let position: Position = fen.parse().unwrap();
            let line = best_line(&mut engine, position, &Limits::depth(if moves == 0 { 1 } else { 14 }));
            assert_eq!(line.score.mate_in_moves().unwrap_or(0), moves, "{fen} with {options:?}");
            let end = line.pv.iter().fold(position, |position, &mv| position.after(mv));
            assert_eq!(end.is_checkmate(), moves != 0, "{fen} with {options:?}");
        }
    }
}

#[test]
fn the_search_goes_on_shortening_a_long_mate() {
    // Gaviota's tables have mate in 15.
    let position = "8/8/8/3k4/8/8/8/KR6 w - - 0 1".parse().unwrap();
    let line = best_line(&mut engine(&[]), position, &Limits::nodes(8_000_000));
    let is_near_the_shortest = (Score::mate_in(39)..=Score::mate_in(29)).contains(&line.score);
    assert!(is_near_the_shortest && line.depth >= 24, "{} at depth {}", line.score, line.depth);
}

#[test]
fn the_null_move_does_not_hide_a_zugzwang() {
    // After Ra6, Black would be safe if only it could pass.
    let position: Position = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1".parse().unwrap();
    let line = best_line(&mut engine(&[]), position, &Limits::depth(14));
    assert_eq!((position.san(line.pv[0]).as_str(), line.score.mate_in_moves()), ("Ra6", Some(2)));
}

#[test]
fn the_tactical_search_gives_up_a_queen_for_the_quickest_mate() {
    let position = "r6k/6pp/8/6N1/2Q5/8/8/7K w - - 0 1".parse().unwrap();
    let line = best_line(&mut engine(&[("Tactical", "true")]), position, &Limits::depth(14));
    assert_eq!(line.score.mate_in_moves(), Some(4));
}

/// Edward Lasker against Thomas, London 1912: Qxh7+ mates in seven.
const KING_HUNT: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 0 1";

#[test]
fn the_tactical_search_finds_famous_sacrifices_at_once() {
    for (fen, sacrifice) in [
        (KING_HUNT, "Qxh7+"),
        // Rotlewi against Rubinstein, Łódź 1907.
        ("2rr2k1/1b3ppp/pb2p3/1p2P3/1P2BPnq/P1N3P1/1B2Q2P/R4R1K b - - 0 1", "Rxc3"),
    ] {
        let position: Position = fen.parse().unwrap();
        let line = best_line(&mut engine(&[("Tactical", "true")]), position, &Limits::nodes(60_000));
        assert_eq!(position.san(line.pv[0]), sacrifice, "{fen}");
    }
}

#[test]
fn the_tactical_search_sees_that_a_pawn_wall_is_a_fortress() {
    let wall = "4k3/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/R3K2R w - -".parse().unwrap();
    let mut engine = engine(&[("Tactical", "true")]);
    assert!(best_line(&mut engine, wall, &Limits::depth(12)).score.centipawns().abs() < 60);
}

#[test]
fn a_deep_search_sees_through_shuffling_but_keeps_a_slow_win() {
    let score = |fen: &str| {
        best_line(&mut engine(&[]), fen.parse().unwrap(), &Limits::nodes(4_000_000)).score.centipawns()
    };
    // Vancura's draw. One search may miss the defence for a while, so the median counts.
    let mut scores = [
        "R7/6k1/P4r2/8/8/8/8/6K1 w - -",
        "R7/6k1/P4r2/8/8/8/8/4K3 w - -",
        "R7/7k/P4r2/8/8/8/2K5/8 w - -",
        "1k6/8/8/8/8/2R4p/1K6/7r b - -",
        "8/1k6/8/8/8/2R4p/K7/7r b - -",
    ]
    .map(|fen| score(fen).abs());
    scores.sort_unstable();
    assert!(scores[2] < 80, "{scores:?}");
    // Lasker and Reichhelm's study, in which only the kings move for more than twenty plies.
    assert!(score("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -") > 200);
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn the_tactical_search_finds_the_quiet_move_that_closes_a_net_after_a_sacrifice() {
    let suite = std::fs::read_to_string(common::test_data("suites/bwtc.epd")).unwrap();
    for (id, moves) in [("BWTC.0174", 6), ("BWTC.0403", 5)] {
        let record = suite.lines().find(|record| record.contains(id)).unwrap();
        let position = record.split_once(" bm ").unwrap().0.parse().unwrap();
        let line = best_line(&mut engine(&[("Tactical", "true")]), position, &Limits::nodes(100_000));
        assert_eq!(line.score.mate_in_moves(), Some(moves), "{id}");
    }
}

#[test]
fn the_tactical_search_goes_on_deepening_after_it_has_found_a_long_mate() {
    let mut engine = engine(&[("Tactical", "true")]);
    let line = best_line(&mut engine, KING_HUNT.parse().unwrap(), &Limits::nodes(1_000_000));
    assert_eq!(line.score.mate_in_moves(), Some(7));
    assert!(line.depth >= 11, "only depth {}", line.depth);
}

#[test]
fn the_losing_side_finds_a_perpetual_check() {
    let position = "6k1/6p1/8/7Q/8/8/qr3PPP/r4NK1 w - - 0 1".parse().unwrap();
    assert_eq!(best_line(&mut engine(&[]), position, &Limits::depth(10)).score, Score::DRAW);
}

#[test]
fn several_lines_are_distinct_and_in_order() {
    let mut engine = engine(&[("MultiPV", "6"), ("Threads", "2")]);
    for position in bench_positions().take(3) {
        let lines = engine.analyse(&Game::new(position), &Limits::depth(7), PATIENCE).unwrap().lines;
        let heads: std::collections::HashSet<_> = lines.iter().map(|line| line.pv[0]).collect();
        assert_eq!(heads.len(), 6);
        assert!(lines.is_sorted_by_key(|line| -line.score));
    }
}

#[test]
fn a_node_limit_is_kept_exactly_and_also_ends_an_exploding_first_iteration() {
    let mut engine = engine(&[]);
    assert_eq!(best_line(&mut engine, Position::default(), &Limits::nodes(7_777)).nodes, 7_777);
    let melee = "k7/qqqqqqq1/1qqqqqqq/8/8/QQQQQQQ1/1QQQQQQQ/7K w - - 0 1".parse().unwrap();
    let line = best_line(&mut engine, melee, &Limits::nodes(0));
    assert!(line.nodes < 6_000 && melee.is_legal(line.pv[0]));
}

#[test]
fn only_searched_moves_are_reported() {
    let melee = "k7/qqqqqqq1/1qqqqqqq/8/8/QQQQQQQ1/1QQQQQQQ/7K w - - 0 1".parse().unwrap();
    let analysis = engine(&[("MultiPV", "50")]).analyse(&Game::new(melee), &Limits::nodes(0), PATIENCE);
    assert!(analysis.unwrap().lines[1..].iter().all(|line| line.depth > 0));
}

#[test]
fn more_threads_than_cores_still_give_every_line() {
    let mut engine = engine(&[("Threads", "64"), ("MultiPV", "4")]);
    for _ in 0..10 {
        let limits = Limits::move_time(std::time::Duration::from_millis(10));
        let lines = engine.analyse(&Game::default(), &limits, PATIENCE).unwrap().lines;
        assert!(lines.len() == 4 && lines.iter().all(|line| line.depth > 0), "{lines:?}");
    }
}

#[test]
fn the_wrong_bishop_draws_at_every_depth() {
    let (mut engine, position) = (engine(&[]), "7k/8/8/7P/7P/8/4B3/4K3 w - -".parse().unwrap());
    for nodes in [10_000, 100_000, 1_000_000] {
        let score = best_line(&mut engine, position, &Limits::nodes(nodes)).score;
        assert!(score.centipawns() < 100, "{score} at {nodes} nodes");
    }
}

#[test]
fn the_tactical_search_walls_its_own_king_in_for_a_stalemate() {
    let position: Position = "8/1p6/1P1p4/1K1p2B1/P2P4/6pp/1P6/5k2 w - -".parse().unwrap();
    let line = best_line(&mut engine(&[("Tactical", "true")]), position, &Limits::nodes(300_000));
    assert_eq!((position.san(line.pv[0]).as_str(), line.score), ("Bd2", Score::DRAW));
}

/// The pawn must become a knight, which stays beside its king on the edge.
#[test]
fn a_knight_that_holds_against_a_rook_is_not_shown_as_lost() {
    let mut engine = engine(&[]);
    for fen in
        ["8/8/2K5/8/4p3/8/1R1k4/8 b - -", "8/8/1R6/4K3/8/kp6/8/8 b - -", "8/8/8/8/8/2K5/1R6/3kn3 b - -"]
    {
        let score = best_line(&mut engine, fen.parse().unwrap(), &Limits::depth(12)).score;
        assert!(score.centipawns() > -100, "{score} in {fen}");
    }
}
