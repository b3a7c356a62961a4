//! The engine plays won endings out to mate, with no tables.

use std::time::Duration;

use bratec::internals::client::Searcher;
use bratec::{Color, Engine, Game, Limits, Outcome};

/// As many as a bullet game allows for a move.
const NODES: u64 = 40_000;
const DEFENDERS_NODES: u64 = 3_000;

/// White must mate before any draw rule strikes. The defender has a search of its own.
fn assert_white_mates(fen: &str, evaluation: &str) {
    let mut players = [NODES, DEFENDERS_NODES].map(|nodes| {
        let mut engine = Engine::new().unwrap();
        engine.set_option("Evaluation", evaluation).unwrap();
        (engine, Limits::nodes(nodes))
    });
    let mut game = Game::new(fen.parse().unwrap());
    while game.outcome().is_none() {
        let (engine, limits) = &mut players[game.position().side_to_move()];
        let analysis = engine.analyse(&game, limits, Duration::from_secs(600)).unwrap();
        game.play(analysis.best.unwrap());
    }
    assert_eq!(game.outcome(), Some(Outcome::Checkmate(Color::White)), "{fen} with {evaluation}");
}

fn assert_white_mates_with_both_evaluations(fens: &[&str]) {
    for fen in fens {
        assert_white_mates(fen, "Classical");
        assert_white_mates(fen, "NNUE");
    }
}

#[test]
fn bishop_and_knight_mate() {
    assert_white_mates_with_both_evaluations(&[
        "8/8/8/4k3/8/8/8/KBN5 w - -",
        // The king already hides in the corner where it cannot be mated.
        "7k/8/8/8/8/8/8/KB5N w - -",
        "N6B/8/8/8/8/2k5/8/7K b - -",
    ]);
}

#[test]
fn heavy_pieces_and_two_bishops_mate() {
    assert_white_mates_with_both_evaluations(&[
        "8/8/8/8/3k4/8/1R6/K7 w - -",
        "8/8/8/5k2/8/8/1Q6/K7 w - -",
        "8/8/8/3k4/8/8/8/KBB5 w - -",
    ]);
}

#[test]
fn a_queen_beats_a_rook_that_defends_perfectly() {
    for fen in ["8/8/8/3kr3/8/8/8/KQ6 w - -", "3k4/8/2r5/8/3K4/8/8/5Q2 w - -"] {
        assert_white_mates(fen, "NNUE");
    }
}

#[test]
fn a_pawn_promotes_and_mates() {
    assert_white_mates_with_both_evaluations(&["4k3/8/8/8/8/8/4P3/4K3 w - -", "5k2/8/8/8/8/2P5/8/3K4 w - -"]);
}

#[test]
fn with_queen_against_rook_only_the_defender_repeats_a_third_time() {
    for (fen, moves, repeats) in [
        ("8/6r1/2k4Q/5K2/8/8/8/8 b - -", "c6d7 h6h2 d7c6 h2h6 c6d7 h6h2 d7c6", false),
        ("8/8/2r1k3/8/8/8/8/K2Q4 w - -", "d1d8 c6c4 d8d1 c4c6 d1d8 c6c4 d8d1", true),
    ] {
        let mut game = Game::new(fen.parse().unwrap());
        moves.split(' ').for_each(|text| game.play(game.position().parse_move(text).unwrap()));
        let analysis = Engine::new().unwrap().analyse(&game, &Limits::depth(6), Duration::MAX).unwrap();
        game.play(analysis.best.unwrap());
        assert_eq!(game.outcome().is_some(), repeats, "{fen}");
    }
}
