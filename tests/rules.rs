//! The rules and their notation, against shakmaty and published perft counts.

mod common;

use std::collections::{BTreeSet, HashSet};

use bratec::internals::chess::{MoveClass, Setup, perft};
use bratec::{CastlingStyle, Game, Move, Outcome, Position};
use common::{positions, random_game, test_data};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

#[test]
fn random_games_agree_with_shakmaty() {
    for seed in 0..150 {
        let game = random_game(seed, 250);
        let (style, mode) = match seed % 2 {
            0 => (CastlingStyle::Standard, CastlingMode::Standard),
            _ => (CastlingStyle::Chess960, CastlingMode::Chess960),
        };
        let mut oracle: Chess = game.start().to_string().parse::<Fen>().unwrap().into_position(mode).unwrap();
        for (position, played) in positions(&game).iter().zip(game.moves().iter().map(Some).chain([None])) {
            assert_eq!(position.to_string(), Fen::from_position(&oracle, EnPassantMode::Legal).to_string());
            assert_eq!(position.is_checkmate(), oracle.is_checkmate());
            assert_eq!(position.has_insufficient_material(), oracle.is_insufficient_material());

            let spell = |mv: Move| (mv.uci(style), position.san(mv));
            let ours: BTreeSet<_> = position.legal_moves().into_iter().map(spell).collect();
            let theirs = oracle
                .legal_moves()
                .into_iter()
                .map(|mv| (mv.to_uci(mode).to_string(), SanPlus::from_move(oracle.clone(), mv).to_string()));
            assert_eq!(ours, theirs.collect(), "{position}");

            if let Some(mv) = played {
                let mv = mv.uci(style).parse::<shakmaty::uci::UciMove>().unwrap().to_move(&oracle).unwrap();
                oracle.play_unchecked(mv);
            }
        }
    }
}

#[test]
fn notation_reads_back_and_incremental_keys_equal_fresh_ones() {
    for position in (0..40).flat_map(|seed| positions(&random_game(seed, 200))) {
        assert_eq!(Setup::from(&position).into_position(), Ok(position));
        for style in [CastlingStyle::Standard, CastlingStyle::Chess960] {
            assert_eq!(position.fen(style).parse::<Position>().unwrap().keys(), position.keys());
            for mv in position.legal_moves() {
                assert_eq!(position.parse_uci_move(&mv.uci(style)), Ok(mv));
                assert_eq!(position.parse_move(&mv.uci(style)), Ok(mv));
                assert_eq!(position.parse_move(&position.san(mv)), Ok(mv));
            }
        }
    }
}

#[test]
fn of_all_sixteen_bit_patterns_only_the_generated_moves_are_legal() {
    for position in (0..12).flat_map(|seed| positions(&random_game(seed, 160))) {
        let legal: HashSet<_> =
            (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv)).collect();
        assert_eq!(legal, position.legal_moves().into_iter().collect(), "{position}");
    }
}

#[test]
fn noisy_and_quiet_moves_partition_the_legal_ones() {
    for position in (0..40).flat_map(|seed| positions(&random_game(seed, 200))) {
        let (noisy, quiet): (HashSet<_>, HashSet<_>) =
            position.legal_moves().into_iter().partition(|&mv| position.is_noisy(mv));
        assert_eq!(noisy, position.moves(MoveClass::Noisy).into_iter().collect());
        assert_eq!(quiet, position.moves(MoveClass::Quiet).into_iter().collect());
    }
}

#[test]
fn chess960_has_960_starts_and_the_standard_one_is_among_them() {
    let starts: HashSet<_> = (0..960).map(|n| Setup::chess960(n).into_position().unwrap().key()).collect();
    assert_eq!(starts.len(), 960);
    assert_eq!(Position::default().to_string(), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
}

#[test]
fn games_end_by_the_rules() {
    for (fen, moves, outcome) in [
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 90", "Ra8", Outcome::Checkmate(bratec::Color::White)),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 90", "Ra7", Outcome::FiftyMoves),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", Outcome::Stalemate),
        ("7k/8/8/8/8/8/r7/KB6 w - - 0 1", "Bxa2", Outcome::InsufficientMaterial),
        ("7k/8/8/8/8/8/P7/K7 w - - 0 1", "a4 Kg8 Kb1 Kh8 Ka1 Kg8 Kb1 Kh8 Ka1", Outcome::Repetition),
    ] {
        let mut game = Game::new(fen.parse().unwrap());
        for text in moves.split(' ') {
            assert_eq!(game.outcome(), None);
            game.play(game.position().parse_move(text).unwrap());
        }
        assert_eq!(game.outcome(), Some(outcome));
        game.undo();
        assert_eq!(game.outcome(), None);
    }
}

/// Checks every count up to `BRATEC_PERFT_LEAVES`, which is 3 million unless set.
#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn perft_files_agree() {
    use rayon::prelude::*;
    let most_leaves = std::env::var("BRATEC_PERFT_LEAVES").map_or(3_000_000, |text| text.parse().unwrap());
    for (file, expected_lines) in [("perft/standard.epd", 128), ("perft/chess960.epd", 960)] {
        let text = std::fs::read_to_string(test_data(file)).unwrap();
        assert_eq!(text.lines().count(), expected_lines);
        text.par_lines().for_each(|line| {
            let mut fields = line.split(';');
            let position: Position = fields.next().unwrap().parse().unwrap();
            for field in fields {
                let (depth, leaves) = field.trim().trim_start_matches('D').split_once(' ').unwrap();
                let leaves: u64 = leaves.parse().unwrap();
                if leaves <= most_leaves {
                    assert_eq!(perft(&position, depth.parse().unwrap()), leaves, "{line}");
                }
            }
        });
    }
}
