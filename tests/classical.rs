//! The classical evaluation: its symmetries, and each term by example.

mod common;

use bratec::internals::chess::{Bitboard, Setup};
use bratec::internals::eval::classical::{Breakdown, Taper, WEIGHTS, Weight, coefficients, evaluate};
use bratec::internals::eval::endgames;
use bratec::{Color, Piece, Position, Square};
use common::{positions, random_game};

fn random_positions() -> impl Iterator<Item = Position> {
    (0..40).flat_map(|seed| positions(&random_game(seed, 400)))
}

fn with_colours_swapped(position: &Position) -> Position {
    let setup = Setup::from(position);
    let swap = |piece: Piece| Piece::new(!piece.color(), piece.kind());
    let swapped = Setup {
        board: Square::ALL.map(|square| setup.board[square.flip_rank()].map(swap)),
        side_to_move: !setup.side_to_move,
        castling_rooks: setup.castling_rooks.into_iter().map(Square::flip_rank).collect(),
        en_passant: setup.en_passant.map(Square::flip_rank),
        ..setup
    };
    swapped.into_position().unwrap()
}

#[test]
fn both_colours_are_judged_alike() {
    for position in random_positions() {
        let swapped = with_colours_swapped(&position);
        assert_eq!(evaluate(&position), evaluate(&swapped), "{position}");
        assert_eq!(endgames::evaluate(&position), endgames::evaluate(&swapped), "{position}");
    }
}

#[test]
fn both_wings_are_judged_alike() {
    for position in random_positions() {
        let setup = Setup { castling_rooks: Bitboard::EMPTY, en_passant: None, ..Setup::from(&position) };
        let mirrored = Setup { board: Square::ALL.map(|square| setup.board[square.flip_file()]), ..setup };
        let [position, mirrored] = [setup, mirrored].map(|setup| setup.into_position().unwrap());
        assert_eq!(evaluate(&position), evaluate(&mirrored), "{position}");
        assert_eq!(endgames::evaluate(&position), endgames::evaluate(&mirrored), "{position}");
    }
}

#[test]
fn the_terms_add_up_to_the_score() {
    for position in random_positions() {
        let breakdown = Breakdown::of(&position);
        let sign = if position.side_to_move() == Color::White { 1 } else { -1 };
        assert_eq!(breakdown.total(), sign * evaluate(&position), "{position}");
        let sum: i32 = breakdown.terms().map(|(_, centipawns)| centipawns).sum();
        assert!(sum.abs_diff(breakdown.total()) as usize <= breakdown.terms().count(), "{position}");
    }
}

/// The weights of `$field` that apply, as (index, times for White less times for Black).
macro_rules! applied {
    ($field:ident, $fen:expr) => {{
        let weights: &[Weight] = bytemuck::cast_slice(std::slice::from_ref(&WEIGHTS.$field));
        let start = WEIGHTS.as_slice().element_offset(&weights[0]).unwrap();
        let all = coefficients(&$fen.parse().unwrap());
        let times = all[start..start + weights.len()].iter().copied();
        times.enumerate().filter(|&(_, times)| times != 0).collect::<Vec<_>>()
    }};
}

#[test]
fn pawn_structure_is_recognised() {
    assert_eq!(applied!(doubled_pawn, "4k3/8/8/2P5/2P5/8/2P5/4K3 w - -"), [(0, 2)]);
    assert_eq!(applied!(isolated_pawn, "4k3/pp6/8/8/3P4/8/P7/4K3 w - -"), [(0, 1), (1, 1)]);
    assert_eq!(applied!(backward_pawn, "4k3/8/3p4/4p3/4P3/5P2/8/4K3 w - -"), []);
    assert_eq!(applied!(backward_pawn, "4k3/8/3p4/4p3/2P1P3/8/8/4K3 w - -"), [(1, -1)]);
    assert_eq!(applied!(defended_pawn, "4k3/8/8/4P3/3P4/2P5/8/4K3 w - -"), [(3, 1), (4, 1)]);
    assert_eq!(applied!(phalanx_pawn, "4k3/8/8/8/3PP3/8/8/4K3 w - -"), [(3, 1)]);
    assert_eq!(applied!(candidate_pawn, "4k3/p7/8/8/PP6/8/8/4K3 w - -"), [(3, 1)]);
    assert_eq!(applied!(candidate_pawn, "4k3/p1p5/8/8/PP6/8/8/4K3 b - -"), []);
    assert_eq!(applied!(passed_pawn, "4k3/p7/7P/1P5P/8/8/8/4K3 w - -"), [(5, 1)]);
}

#[test]
fn a_pawn_is_unstoppable_by_the_rule_of_the_square() {
    assert_eq!(applied!(unstoppable_pawn, "8/8/5k2/8/P7/8/8/K7 w - -"), [(0, 1)]);
    assert_eq!(applied!(unstoppable_pawn, "8/8/5k2/8/P7/8/8/K7 b - -"), []);
    assert_eq!(applied!(unstoppable_pawn, "8/8/6k1/8/8/8/P7/K7 w - -"), [(0, 1)]);
    assert_eq!(applied!(unstoppable_pawn, "7n/8/5k2/8/P7/8/8/K7 w - -"), []);
    assert_eq!(applied!(unstoppable_pawn, "8/1K1k4/P7/8/8/8/8/8 b - -"), [(0, 1)]);
}

#[test]
fn trapped_and_blocked_pieces_are_recognised() {
    assert_eq!(applied!(trapped_bishop, "4k3/B1p5/1p6/8/8/8/8/4K3 w - -"), [(0, 1)]);
    assert_eq!(applied!(trapped_bishop, "4k3/Bpp5/8/8/8/8/8/4K3 w - -"), []);
    assert_eq!(applied!(trapped_knight, "N2k4/p7/8/8/8/8/8/4K3 w - -"), [(0, 1)]);
    assert_eq!(applied!(trapped_knight, "N2k4/8/8/8/8/8/8/4K3 w - -"), []);
    assert_eq!(applied!(trapped_rook, "4k2r/5ppp/8/8/8/8/5PPP/5K1R w k -"), [(0, 1)]);
    assert_eq!(applied!(cornered_bishop, "4k3/8/8/8/8/8/1P6/B3K3 w - -"), [(0, 1)]);
    assert_eq!(applied!(blocked_centre_pawn, "4k3/8/8/8/8/3B4/3PP3/4K3 w - -"), [(0, 1)]);
}

#[test]
fn piece_activity_is_recognised() {
    assert_eq!(applied!(knight_mobility, "4k2n/8/2p5/8/8/2N5/8/6K1 w - -"), [(2, -1), (6, 1)]);
    assert_eq!(applied!(outpost, "4k3/8/3p4/3N4/4P3/8/8/4K3 w - -"), [(0, 1)]);
    assert_eq!(applied!(outpost, "4k3/2p5/8/3N4/4P3/8/8/4K3 w - -"), []);
    assert_eq!(applied!(rook_on_open_file, "r3k3/p7/8/8/8/8/8/RR2K3 w - -"), [(0, 1)]);
    assert_eq!(applied!(threat_by_pawn, "4k3/8/8/2n1r3/3P4/8/8/7K b - -"), [(1, 1), (3, 1)]);
    assert_eq!(applied!(hanging, "4k3/8/8/n7/8/8/8/R6K w - -"), [(1, 1)]);
}

#[test]
fn king_safety_is_recognised() {
    // Seven ranks to a file, and the g-file is the second from the edge.
    assert_eq!(applied!(shelter, "6k1/5p1p/8/8/8/8/5PPP/6K1 w - -"), [(7, -1), (7 + 1, 1)]);
    assert_eq!(applied!(storm, "6k1/5ppp/8/7P/8/8/5PP1/6K1 w - -"), [(3, -1), (6, 1)]);
    assert_eq!(applied!(safe_check, "6k1/5ppp/8/8/8/8/8/R3K3 w - -"), [(2, 1)]);
    assert_eq!(applied!(king_attackers, "6k1/5ppp/8/6NQ/8/8/8/4K3 w - -"), [(5 + 1, 1)]);
}

#[test]
fn advantages_that_seldom_win_are_scaled_down() {
    let whites_scale = |fen: &str| Taper::of(&fen.parse().unwrap()).scales[Color::White];
    assert_eq!(
        Taper::of(&Position::default()),
        Taper { phase: Taper::OPENING, scales: [Taper::FULL_SCALE; 2] }
    );
    assert_eq!(whites_scale("4k2r/8/8/8/8/8/8/Q3K3 w - -"), Taper::FULL_SCALE);
    assert!(whites_scale("4k2b/8/8/8/8/8/8/1R2K3 w - -") < Taper::FULL_SCALE / 4);
    assert!(whites_scale("4k3/7p/8/8/8/8/8/NN2K3 w - -") < Taper::FULL_SCALE / 16);
    assert!(
        whites_scale("2b1k3/8/8/8/8/8/PP6/2B1K3 w - -") < whites_scale("1b2k3/8/8/8/8/8/PP6/2B1K3 w - -")
    );
}

#[test]
fn the_table_has_a_row_for_each_term() {
    let breakdown = Breakdown::of(&Position::default());
    let table = breakdown.to_string();
    for (name, centipawns) in breakdown.terms() {
        let row = table.lines().find(|line| line.starts_with(name)).unwrap();
        assert!(row.ends_with(&format!("{:+.2}", f64::from(centipawns) / 100.0)), "{row}");
        assert!(centipawns == 0 || name == "Tempo", "{row}");
    }
}

#[test]
fn the_weights_write_the_file_that_they_came_from() {
    assert_eq!(WEIGHTS.source(), include_str!("../tables/classical.rs").replace('\r', ""));
}
