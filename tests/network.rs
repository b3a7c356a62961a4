//! The network's arithmetic and its file.

mod common;

use std::sync::Arc;

use bratec::Position;
use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::{Accumulators, MAX_OUTPUT_WEIGHT, Network, Shape, Weights};
use common::{positions, random_game};

/// Has more king buckets than any shipped network, and weights that use their whole range.
fn random_weights() -> Weights {
    let mut rng = fastrand::Rng::with_seed(3);
    let shape = Shape {
        width: 96,
        king_buckets: std::array::from_fn(|square| (square % 5) as u8),
        output_buckets: 3,
    };
    let mut list = |length, most: i16| (0..length).map(|_| rng.i16(-most..=most)).collect();
    Weights {
        shape,
        input: list(shape.features() * shape.width, 90),
        hidden_biases: list(shape.width, 200),
        output: list(shape.output_buckets * 2 * shape.width, MAX_OUTPUT_WEIGHT),
        output_biases: vec![-900, 0, 4_000],
    }
}

#[test]
fn incremental_evaluation_at_every_vector_level_equals_scalar_evaluation_from_nothing() {
    let scalar = Level::available()[0];
    let (mut castlings, mut promotions, mut en_passants) = (0, 0, 0);
    for network in [Network::shipped(), Arc::new(Network::new(&random_weights()))] {
        for level in Level::available() {
            let mut accumulators = Accumulators::with_level(Arc::clone(&network), level);
            let mut rng = fastrand::Rng::with_seed(4);
            for game in (0..12).map(|seed| random_game(seed, 250)) {
                accumulators.restart();
                for (position, &played) in positions(&game).iter().zip(game.moves()) {
                    // Skipping evaluations and taking moves back is what a search does.
                    let is_special =
                        |mv: bratec::Move| mv.is_castling() || mv.is_en_passant() || mv.promotion().is_some();
                    for mv in
                        position.legal_moves().into_iter().filter(|&mv| is_special(mv) || rng.u32(..60) == 0)
                    {
                        let next = position.after(mv);
                        accumulators.push(position, mv);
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
                    accumulators.push(position, played);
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
    let weights = random_weights();
    let good = weights.to_bytes();
    assert_eq!(Weights::read(&good[..]).unwrap(), weights);

    let changed = |offset: usize, byte: u8| [&good[..offset], &[byte], &good[offset + 1..]].concat();
    let mut too_large = weights;
    too_large.output[0] = MAX_OUTPUT_WEIGHT + 1;
    for (bytes, cause) in [
        (Vec::new(), "it is cut short"),
        (good[..good.len() - 1].to_vec(), "it is cut short"),
        (b"\x20\x2f\xf3\x7a another engine's network".to_vec(), "it is not a Bratec network"),
        (changed(8, 2), "it has format version 2, and this Bratec reads version 1"),
        (changed(15, 0x7f), "it is damaged: its dimensions are impossible"),
        (changed(999, !good[999]), "it is damaged: the checksum does not match"),
        ([&good[..], b"\n"].concat(), "it is damaged: the checksum does not match"),
        (too_large.to_bytes(), "it is damaged: an output weight is too large"),
    ] {
        assert_eq!(Weights::read(&bytes[..]).unwrap_err().to_string(), cause);
    }
}
