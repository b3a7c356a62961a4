//! The verdicts in the tree and the ranks at the root.

use std::fs;

use bratec::internals::chess::Setup;
use bratec::internals::tablebase::{Dtm, ProbeResult, RankedMove, Ranking, Tablebases, Wdl};
use bratec::{Game, Outcome, Position};
use fastrand::Rng;

use crate::endings::{sample, up_to_four_men};
use crate::{common, solved};

/// White mates in 3 plies, by Kb6 or Kc7 and then a rook move.
const MATE_IN_TWO: &str = "k7/8/2K5/8/8/8/8/7R w - - 0 1";

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(fen.parse().unwrap());
    for text in moves.split_whitespace() {
        game.play(game.position().parse_move(text).unwrap());
    }
    game
}

fn with_clock(position: &Position, halfmove_clock: u16) -> Position {
    Setup { halfmove_clock, ..Setup::from(position) }.into_position().unwrap()
}

fn rank(tablebases: &Tablebases, game: &Game) -> Ranking {
    tablebases.rank_root_moves(game, &game.position().legal_moves()).unwrap()
}

fn best_moves(tablebases: &Tablebases, game: &Game) -> Vec<RankedMove> {
    let mut moves = rank(tablebases, game).moves;
    let best = moves.iter().map(|ranked| ranked.rank).max();
    moves.retain(|ranked| Some(ranked.rank) == best);
    moves
}

fn best_san(tablebases: &Tablebases, game: &Game) -> Vec<String> {
    let mut moves: Vec<_> =
        best_moves(tablebases, game).iter().map(|ranked| game.position().san(ranked.mv)).collect();
    moves.sort();
    moves
}

fn result(tablebases: &Tablebases, game: &Game, mv: &str) -> Option<ProbeResult> {
    let mv = game.position().parse_move(mv).unwrap();
    rank(tablebases, game).moves.iter().find(|ranked| ranked.mv == mv).unwrap().result
}

#[test]
fn the_tree_gets_mates_for_either_colour_but_only_on_a_fresh_clock_without_castling() {
    let mut tablebases = solved::tablebases();
    let probe = |tablebases: &Tablebases, fen: &str, depth| tablebases.probe(&fen.parse().unwrap(), depth);
    assert_eq!(probe(&tablebases, MATE_IN_TWO, 1), Some(ProbeResult::MateIn(3)));
    assert_eq!(probe(&tablebases, "7r/8/8/8/8/1k6/8/K7 w - - 0 1", 1), Some(ProbeResult::MatedIn(2)));
    assert_eq!(probe(&tablebases, "k7/8/2K5/8/8/8/8/7R w - - 1 1", 1), None);
    assert_eq!(probe(&tablebases, "k7/8/8/8/8/8/8/4K2R w K - 0 1", 1), None);
    assert_eq!(probe(&tablebases, "k7/8/2K5/8/8/8/8/6Q1 w - - 0 1", 1), None);
    assert_eq!(probe(&Tablebases::default(), MATE_IN_TWO, 1), None);
    tablebases.set_syzygy_probe_depth(5);
    assert_eq!([4, 5].map(|depth| probe(&tablebases, MATE_IN_TWO, depth).is_some()), [false, true]);
}

#[test]
fn the_quickest_mates_rank_highest() {
    let (tablebases, game) = (solved::tablebases(), game(MATE_IN_TWO, ""));
    assert_eq!(best_san(&tablebases, &game), ["Kb6", "Kc7"]);
    assert_eq!(result(&tablebases, &game, "Kb6"), Some(ProbeResult::MateIn(3)));
    assert!(rank(&tablebases, &game).guarantees_progress);
    let line: Vec<_> = tablebases.mating_line(game.position()).collect();
    assert_eq!(line.len(), 3);
    assert!(line.into_iter().fold(*game.position(), |position, mv| position.after(mv)).is_checkmate());
}

#[test]
fn a_mate_counts_up_to_the_hundredth_ply() {
    let mut tablebases = solved::tablebases();
    let at = |clock| Game::new(with_clock(&MATE_IN_TWO.parse().unwrap(), clock));
    let verdicts = [97, 98, 99].map(|clock| result(&tablebases, &at(clock), "Kb6").unwrap());
    assert_eq!(verdicts, [ProbeResult::MateIn(3), ProbeResult::CursedWin, ProbeResult::Draw]);
    tablebases.set_fifty_move_rule(false);
    assert_eq!(result(&tablebases, &at(99), "Kb6"), Some(ProbeResult::MateIn(3)));
}

#[test]
fn a_third_repetition_is_a_draw_whoever_can_bring_it_about() {
    let tablebases = solved::tablebases();
    // The position after Kb6 has stood twice.
    let own = game(MATE_IN_TWO, "Kb6 Kb8 Kc6 Ka8 Kb6 Kb8 Rh2 Ka8 Kc6 Kb8 Rh3 Ka7 Rh1 Ka8");
    assert_eq!(result(&tablebases, &own, "Kb6"), Some(ProbeResult::Draw));
    assert_eq!(best_san(&tablebases, &own), ["Kc7"]);
    // After Rh1, Black would bring back the first position with Ka8.
    let opponents = game(MATE_IN_TWO, "Rh2 Kb8 Rh1 Ka8 Rh3 Ka7");
    assert_eq!(result(&tablebases, &opponents, "Rh1"), Some(ProbeResult::Draw));
    let defence = game(MATE_IN_TWO, "Rh2 Kb8 Rh1 Ka8 Rh3 Ka7 Rh1");
    assert_eq!(best_san(&tablebases, &defence), ["Ka8"]);
}

/// Both sides play at random among their best moves, the winner from the last moment that the clock allows.
#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn any_choice_among_the_best_ranks_wins() {
    let (tablebases, mut rng) = (crate::syzygy(), Rng::with_seed(5));
    let won = sample(&up_to_four_men(), 700, 6).into_iter().filter(|it| tablebases.wdl(it) == Some(Wdl::Win));
    for (position, is_late) in won.zip([false, true].into_iter().cycle()) {
        let clock = if is_late { 99 - tablebases.dtz(&position).unwrap() } else { 0 };
        let mut game = Game::new(with_clock(&position, clock));
        while game.outcome().is_none() {
            game.play(rng.choice(best_moves(&tablebases, &game)).unwrap().mv);
        }
        assert_eq!(game.outcome(), Some(Outcome::Checkmate(position.side_to_move())), "{:?}", game.start());
    }
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn a_pawn_move_saves_a_win_from_the_clock() {
    let late = game("8/8/8/8/8/k7/7P/K7 w - - 99 80", "");
    for tablebases in [crate::syzygy(), crate::gaviota()] {
        assert!(best_san(&tablebases, &late).iter().all(|mv| mv.starts_with('h')));
        assert_eq!(result(&tablebases, &late, "Kb1"), Some(ProbeResult::Draw));
    }
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn syzygy_tells_wins_that_the_clock_spoils() {
    let mut tablebases = crate::syzygy();
    let slow = game("8/8/8/4k3/8/8/8/KBN5 w - - 80 90", "");
    assert_eq!(best_moves(&tablebases, &slow)[0].result, Some(ProbeResult::CursedWin));
    tablebases.set_fifty_move_rule(false);
    assert_eq!(best_moves(&tablebases, &slow)[0].result, Some(ProbeResult::Win));
    tablebases.set_syzygy_probe_limit(3);
    assert!(tablebases.rank_root_moves(&slow, &slow.position().legal_moves()).is_none());
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn results_without_distances_still_tell_wins_from_draws() {
    let (tablebases, game) = (crate::syzygy(), game("k7/8/1K6/8/8/3B4/n7/N7 w - - 0 1", ""));
    assert_eq!(tablebases.dtz(game.position()), None);
    assert_eq!(best_moves(&tablebases, &game)[0].result, Some(ProbeResult::Win));
    assert!(!rank(&tablebases, &game).guarantees_progress);
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn a_promotion_into_a_missing_table_is_not_held_back() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["syzygy/KPvK.rtbw", "syzygy/KPvK.rtbz", "gaviota/kpk.gtb.cp4"] {
        let file = common::test_data(name);
        fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
    }
    let game = game("8/6P1/8/8/8/k7/8/K7 w - - 0 1", "");
    for set_path in [Tablebases::set_syzygy_path, Tablebases::set_gaviota_path] {
        let mut tablebases = Tablebases::default();
        set_path(&mut tablebases, folder.path().to_str().unwrap());
        assert_eq!(result(&tablebases, &game, "g8=Q"), None);
        assert_eq!(best_san(&tablebases, &game), ["Kb1", "g8=Q", "g8=R"]);
        assert!(!rank(&tablebases, &game).guarantees_progress);
    }
}

/// A small cache, so that the threads keep taking blocks from each other.
#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn threads_get_the_same_results_from_both_formats() {
    let (syzygy, mut gaviota) = (crate::syzygy(), crate::gaviota());
    gaviota.set_gaviota_cache(1);
    let positions = sample(&up_to_four_men(), 700, 7);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for position in &positions {
                    let expected = match gaviota.dtm(position).unwrap() {
                        Dtm::MateIn(_) => Wdl::Win,
                        Dtm::Draw => Wdl::Draw,
                        Dtm::MatedIn(_) => Wdl::Loss,
                    };
                    assert_eq!(syzygy.wdl(position), Some(expected), "{position:?}");
                }
            });
        }
    });
}

#[test]
fn the_best_move_mates_and_there_is_none_without_a_table() {
    let (tablebases, mut game) = (solved::tablebases(), game("8/8/8/8/8/4k3/8/R3K3 w - - 0 1", ""));
    while let Some(mv) = tablebases.best_move(&game) {
        game.play(mv);
    }
    assert_eq!(game.outcome(), Some(Outcome::Checkmate(bratec::Color::White)));
    assert_eq!(tablebases.best_move(&Game::default()), None);
}
