//! The known endgames, against the Syzygy tables and by example.

mod common;

use bratec::internals::chess::Setup;
use bratec::internals::eval::endgames::{MAX_WIN, MIN_WIN, evaluate};
use bratec::{Color, Piece, Position, Square};
use common::test_data;
use shakmaty::{CastlingMode, Chess, PositionError};
use shakmaty_syzygy::{Tablebase, Wdl};

fn score(fen: &str) -> Option<i32> {
    evaluate(&fen.parse().unwrap())
}

/// The men, given by their FEN letters, on these squares, if that is legal.
fn place(men: &str, squares: &[Square], side_to_move: Color) -> Option<Position> {
    let mut setup = Setup { side_to_move, ..Setup::default() };
    for (letter, &square) in men.chars().zip(squares) {
        if std::mem::replace(&mut setup.board[square], Piece::from_letter(letter)).is_some() {
            return None;
        }
    }
    setup.into_position().ok()
}

fn random_placements(men: &str, side_to_move: Color) -> impl Iterator<Item = Position> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut squares = Square::ALL;
    (0..1_000).filter_map(move |_| {
        rng.shuffle(&mut squares);
        place(men, &squares, side_to_move)
    })
}

fn every_kpk_position(side_to_move: Color) -> impl Iterator<Item = Position> {
    let squares = |index: u32| [index, index / 64, index / 4096].map(Square::from_index);
    (0..64 * 64 * 64).filter_map(move |index| place("KPk", &squares(index), side_to_move))
}

#[test]
fn drawn_endings_score_nothing() {
    for men in ["Kk", "KNk", "KBk", "KNNk", "KNkn", "KBkb", "KBkn", "KRkr", "KQkq", "Kknn"] {
        assert!(random_placements(men, Color::White).all(|position| evaluate(&position) == Some(0)), "{men}");
    }
    assert_eq!(score("7k/8/8/8/8/8/8/K1B1B3 w - -"), Some(0), "bishops of one colour");
    assert_eq!(score("7k/8/7P/7P/8/8/8/KB6 w - -"), Some(0), "the wrong bishop");
    assert_eq!(score("7k/5Q2/8/8/8/8/8/K7 b - -"), Some(0), "stalemate");
}

#[test]
fn mating_material_scores_as_a_win() {
    for men in ["KRk", "KQk", "KBNk", "KRRk", "KQQk", "KQRk", "KRPk", "KNNNk", "KkQQQQQQQQQQQQQQQ"] {
        for position in random_placements(men, Color::White) {
            assert!((MIN_WIN..=MAX_WIN).contains(&evaluate(&position).unwrap()), "{position}");
        }
    }
    assert!(score("7k/8/8/8/8/8/8/K1BB4 b - -").unwrap() <= -MIN_WIN);
    assert!(score("6k1/QQQQQ3/QQQQQ1K1/QQQQQ3/8/8/8/8 b - -").unwrap() >= -MAX_WIN);
}

#[test]
fn other_endings_are_left_to_the_evaluation() {
    assert_eq!(evaluate(&Position::default()), None);
    for men in ["KQkr", "KRkb", "KPkp", "KNkp", "KRPkr", "KBNkn"] {
        assert!(random_placements(men, Color::White).all(|position| evaluate(&position).is_none()), "{men}");
    }
}

#[test]
fn promoting_and_keeping_men_always_pay() {
    let pairs = [("KkQ", "KkP"), ("KkQ", "KkR"), ("KkRN", "KkR"), ("KkBNP", "KkBN"), ("KkQQ", "KkQP")];
    let more = [("KkRP", "KkR"), ("KkPP", "KkP"), ("KkQQQ", "KkQQ"), ("KkQQR", "KkQQ"), ("KkBNQ", "KkBNP")];
    for (richer, poorer) in pairs.into_iter().chain(more) {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut squares = Square::ALL;
        for _ in 0..1_000 {
            rng.shuffle(&mut squares);
            let score = |men| evaluate(&place(men, &squares, Color::White)?);
            if let (Some(high), Some(low @ MIN_WIN..)) = (score(richer), score(poorer)) {
                assert!(high > low, "{richer} {high}, {poorer} {low} on {:?}", &squares[..richer.len()]);
            }
        }
    }
}

/// The totals are those of the Syzygy tables.
#[test]
fn king_and_pawn_win_as_often_as_they_should() {
    let wins = |side| every_kpk_position(side).filter(|position| evaluate(position) != Some(0)).count();
    assert_eq!(Color::ALL.map(wins), [124_960, 97_604]);
}

fn syzygy() -> impl Fn(&Position) -> Wdl {
    let mut tables = Tablebase::<Chess>::new();
    tables.add_directory(test_data("syzygy")).unwrap();
    move |position| {
        let fen: shakmaty::fen::Fen = position.to_string().parse().unwrap();
        let position = fen
            .into_position(CastlingMode::Standard)
            .or_else(PositionError::ignore_impossible_check)
            .unwrap();
        tables.probe_wdl_after_zeroing(&position).unwrap()
    }
}

#[test]
#[ignore = "needs the Syzygy tables of the test data"]
fn king_and_pawn_agree_with_syzygy_everywhere() {
    let truth = syzygy();
    for position in Color::ALL.into_iter().flat_map(every_kpk_position) {
        assert_eq!(evaluate(&position).unwrap().signum(), truth(&position).signum(), "{position}");
    }
}

#[test]
#[ignore = "needs the Syzygy tables of the test data"]
fn verdicts_against_a_bare_king_seldom_differ_from_syzygy() {
    let truth = syzygy();
    for men in ["KRk", "KQk", "KBBk", "KBNk", "KNNk", "KPPk", "KBPk", "KNPk", "KRPk", "KQRk"] {
        let positions = Color::ALL.into_iter().flat_map(|side| random_placements(men, side));
        let verdicts: Vec<bool> = positions
            .filter_map(|position| Some(evaluate(&position)?.signum() == truth(&position).signum()))
            .collect();
        // What remains are forks and trapped pieces, which the search sees.
        let wrong = verdicts.iter().filter(|&&right| !right).count();
        assert!(wrong * 50 < verdicts.len(), "{men}: {wrong} of {} are wrong", verdicts.len());
    }
}
