//! The network's arithmetic and its file.

mod common;

use std::collections::BTreeSet;
use std::sync::Arc;

use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::{Accumulators, Board, Delta, Network, Shape};
use bratec::{Color, Piece, Position, Square};
use bytemuck::cast_slice_mut;
use common::{positions, random_game};
use shakmaty::Position as _;

/// An odd shape, with weights that use their whole range.
fn random_network() -> Network {
    let mut rng = fastrand::Rng::with_seed(3);
    let king_buckets = std::array::from_fn(|square| (square % 5) as u8);
    let shape = Shape { width: 96, king_buckets, output_buckets: 3, has_threats: true, has_pawn_pairs: true };
    let mut network = Network::zeroed(shape).unwrap();
    cast_slice_mut(&mut network.pieces).fill_with(|| rng.i16(-90..=90));
    cast_slice_mut(&mut network.biases).fill_with(|| rng.i16(-200..=200));
    cast_slice_mut(&mut network.threats).fill_with(|| rng.i8(..));
    cast_slice_mut(&mut network.pawn_pairs).fill_with(|| rng.i8(..));
    for head in network.heads.pairwise_mut() {
        cast_slice_mut(&mut head.weights).fill_with(|| rng.i8(..));
        head.scales.0.fill(2e-5);
        cast_slice_mut::<_, f32>(std::slice::from_mut(&mut head.dense)).fill_with(|| rng.f32() - 0.5);
    }
    network
}

fn format_1() -> Vec<u8> {
    std::fs::read("trainer/tests/formats/v1.nnue").unwrap()
}

#[test]
fn the_threat_features_are_those_that_shakmaty_finds() {
    for position in (0..8).flat_map(|seed| positions(&random_game(seed, 200))) {
        let fen: shakmaty::fen::Fen = position.to_string().parse().unwrap();
        let oracle: shakmaty::Chess = fen.into_position(shakmaty::CastlingMode::Chess960).unwrap();
        let (board, mut expected) = (oracle.board(), BTreeSet::new());
        for (from, attacker) in board.iter() {
            let ring = shakmaty::attacks::king_attacks(board.king_of(!attacker.color).unwrap());
            for to in board.attacks_from(from) {
                let target = match board.piece_at(to) {
                    Some(man) if man.role == shakmaty::Role::King => continue,
                    Some(man) => 2 * (man.role as usize - 1) + usize::from(man.color != attacker.color),
                    None if ring.contains(to) => 10,
                    None => continue,
                };
                let attacker = 2 * (attacker.role as usize - 1) + usize::from(attacker.color.is_black());
                expected.insert(((target * 12 + attacker) * 64 + to as usize) as u16);
            }
        }
        let (mut board, mut delta) = (Board::of(&position), Delta::default());
        board.find_threats();
        delta.set(Level::best(), &Board::EMPTY, &board);
        delta.added.threats.sort_unstable();
        assert!(delta.added.threats.iter().eq(&expected), "{position}");
    }
}

#[test]
fn each_pair_of_pawns_on_near_files_has_a_row_of_its_own_that_turns_with_the_board() {
    let shape = random_network().shape;
    let rows = |pawns: [(u32, bool); 2], color, king| {
        let pawn = |is_black| if is_black { Piece::BlackPawn } else { Piece::WhitePawn };
        let men = pawns.map(|(square, is_black)| (Square::from_index(square), pawn(is_black)));
        let (mut board, mut delta) = (Board::from_men(men.into_iter()), Delta::default());
        board.pair_pawns();
        delta.set(Level::best(), &Board::EMPTY, &board);
        let perspective = shape.perspective(color, king);
        Vec::from_iter(delta.added.pawn_pairs.iter().map(|&it| perspective.pawn_pair_row(it)))
    };
    let (pawns, mut seen) =
        (|| (8..56).flat_map(|square| [(square, false), (square, true)]), BTreeSet::new());
    for pair in pawns().flat_map(|a| pawns().filter(move |b| b.0 > a.0).map(move |b| [a, b])) {
        let own = rows(pair, Color::White, Square::A1);
        assert_eq!(own.len(), usize::from((pair[0].0 % 8).abs_diff(pair[1].0 % 8) <= 1));
        assert_eq!(
            rows(pair.map(|(square, is_black)| (square ^ 7, is_black)), Color::White, Square::H1),
            own
        );
        assert_eq!(
            rows(pair.map(|(square, is_black)| (square ^ 56, !is_black)), Color::Black, Square::A8),
            own
        );
        assert!(own.into_iter().all(|row| row < shape.pawn_pair_rows() && seen.insert(row)), "{pair:?}");
    }
}

#[test]
fn incremental_evaluation_at_every_vector_level_equals_scalar_evaluation_from_nothing() {
    let scalar = Level::available()[0];
    let (mut castlings, mut promotions, mut en_passants) = (0, 0, 0);
    for network in
        [Network::shipped(), Arc::new(random_network()), Arc::new(Network::read(&format_1()[..]).unwrap())]
    {
        for level in Level::available() {
            let mut accumulators = Accumulators::with_level(Arc::clone(&network), level);
            let mut rng = fastrand::Rng::with_seed(4);
            for game in (0..6).map(|seed| random_game(seed, 250)) {
                accumulators.restart();
                for position in &positions(&game) {
                    // Skipping evaluations and taking moves back is what a search does.
                    let is_special =
                        |mv: bratec::Move| mv.is_castling() || mv.is_en_passant() || mv.promotion().is_some();
                    for mv in
                        position.legal_moves().into_iter().filter(|&mv| is_special(mv) || rng.u32(..60) == 0)
                    {
                        let next = position.after(mv);
                        accumulators.push(position);
                        assert_eq!(
                            accumulators.evaluate(&next),
                            network.evaluate_afresh(scalar, &next, None),
                            "{level}: {next}"
                        );
                        accumulators.pop();
                        castlings += u32::from(mv.is_castling());
                        promotions += u32::from(mv.promotion().is_some());
                        en_passants += u32::from(mv.is_en_passant());
                    }
                    if rng.bool() {
                        accumulators.evaluate(position);
                    }
                    accumulators.push(position);
                }
            }
        }
    }
    assert!(castlings > 0 && promotions > 0 && en_passants > 0);
}

#[test]
fn the_network_sees_colours_and_wings_alike() {
    let evaluate = |fen: &str| {
        Network::shipped().evaluate_afresh(Level::best(), &fen.parse::<Position>().unwrap(), None)
    };
    let score = evaluate("6k1/5pp1/2r4p/8/1P6/5N2/5PPP/3R2K1 w - - 0 1");
    assert!(score > 200);
    assert_eq!(evaluate("3r2k1/5ppp/5n2/1p6/8/2R4P/5PP1/6K1 b - - 0 1"), score);
    assert_eq!(evaluate("1k6/1pp5/p4r2/8/6P1/2N5/PPP5/1K2R3 w - - 0 1"), score);
}

#[test]
fn a_file_reads_back_and_a_bad_one_is_refused_by_its_cause() {
    let good = random_network().to_bytes();
    for bytes in [&good, &format_1()] {
        assert!(Network::read(&bytes[..]).unwrap().to_bytes() == *bytes);
    }

    let changed = |offset: usize, byte: u8| [&good[..offset], &[byte], &good[offset + 1..]].concat();
    let mut too_large = random_network();
    too_large.heads.pairwise_mut()[0].scales.0[0] = f32::INFINITY;
    for (bytes, cause) in [
        (Vec::new(), "it is cut short"),
        (good[..good.len() - 1].to_vec(), "it is cut short"),
        (b"\x20\x2f\xf3\x7a another engine's network".to_vec(), "it is not a Bratec network"),
        (changed(8, 4), "it has format version 4, and this Bratec reads versions 1 to 3"),
        (changed(15, 0x7f), "it is damaged: its dimensions are impossible"),
        (changed(999, !good[999]), "it is damaged: the checksum does not match"),
        ([&good[..], b"\n"].concat(), "it is damaged: the checksum does not match"),
        (too_large.to_bytes(), "it is damaged: an output weight is too large"),
    ] {
        assert_eq!(Network::read(&bytes[..]).err().unwrap().to_string(), cause);
    }
}
