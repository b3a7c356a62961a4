//! The passes against the network in plain floating point.

use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::{Board, CENTIPAWNS_PER_UNIT, Delta, Network, Shape};
use bratec::{Color, Position};
use bytemuck::cast_slice;

use super::arguments::KingBuckets;
use super::gradient::transpose;
use super::model::{Model, NEURONS, shared_row, sharers};
use super::pass::{Loss, Pass};
use crate::data::Sample;

fn positions() -> Vec<Position> {
    include_str!("../../../tables/bench.fen").lines().map(|fen| fen.parse().unwrap()).collect()
}

/// Weights that rounding leaves as they are, different in every bucket, and with which some sums saturate.
fn lively_model() -> Model {
    let shape = Shape {
        width: 32,
        king_buckets: KingBuckets::Four.map(),
        output_buckets: 2,
        has_threats: true,
        has_pawn_pairs: true,
    };
    let (mut model, mut rng) = (Model::zeroed(shape), fastrand::Rng::with_seed(1));
    model.lists_mut().flatten().for_each(|weight| *weight = (rng.f32() - 0.5) * 0.5);
    model.rows.iter_mut().chain(&mut model.shared).for_each(|weight| *weight *= 0.25);
    model.biases.fill(0.5);
    Model::of(&model.rounded().unwrap())
}

fn logit(model: &Model, position: &Position) -> f64 {
    let (mut board, mut features) = (Board::of(position), Delta::default());
    board.find_threats();
    board.pair_pawns();
    features.set(Level::best(), &Board::EMPTY, &board);
    let (shape, width, us) = (model.shape, model.shape.width, position.side_to_move());
    let products = |color: Color| {
        let perspective = shape.perspective(color, position.king(color));
        let pieces = features.added.pieces.iter().map(|&it| perspective.piece_row(it));
        let threats =
            features.added.threats.iter().map(|&it| shape.piece_rows() + perspective.threat_row(it));
        let first_pair = shape.piece_rows() + shape.threat_rows();
        let pairs = features.added.pawn_pairs.iter().map(|&it| first_pair + perspective.pawn_pair_row(it));
        let rows: Vec<_> = pieces.chain(threats).chain(pairs).collect();
        let sum = move |at: usize| {
            let weights = rows.iter().map(|row| model.rows[row * 2 * width + at]).chain([model.biases[at]]);
            weights.map(f64::from).sum::<f64>().clamp(0.0, 1.0)
        };
        // The engine rounds products down, by half a unit on average.
        (0..width).map(move |at| (sum(at) * sum(width + at) - 0.5 / 127.0).max(0.0))
    };
    let inputs: Vec<_> = products(us).chain(products(!us)).collect();
    let head = &model.heads[shape.output_bucket(position.occupied().count())];
    let (dense, list) =
        (&head.dense, |vectors| cast_slice::<_, f32>(vectors).iter().map(|&it| f64::from(it)));
    let dot = |weights: &mut dyn Iterator<Item = f64>, values: &[f64]| -> f64 {
        weights.zip(values).map(|(weight, value)| weight * value).sum()
    };
    let first_sum = |neuron: usize| {
        let mut weights = head.first.iter().flat_map(|block| block[neuron].0).map(f64::from);
        dot(&mut weights, &inputs) + f64::from(dense.first_biases.0[neuron])
    };
    let sums: Vec<_> = (0..NEURONS).map(first_sum).collect();
    let first: Vec<_> =
        sums.iter().copied().chain(sums.iter().map(|it| it * it)).map(|it| it.clamp(0.0, 1.0)).collect();
    let second = list(&dense.second_biases[..]).enumerate().map(|(neuron, bias)| {
        (dot(&mut list(dense.second.as_flattened()).skip(neuron).step_by(32), &first) + bias).max(0.0)
    });
    dot(&mut list(&dense.output), &second.collect::<Vec<_>>())
        + dot(&mut dense.skip.0.into_iter().map(f64::from), &sums)
        + f64::from(dense.output_biases.sum())
}

fn centipawns(network: &Network, position: &Position) -> i32 {
    network.evaluate_afresh(Level::best(), position, None)
}

#[test]
fn the_gradient_matches_finite_differences() {
    const PARDON: f64 = 0.5;
    const GAIN: f32 = 20_000.0;
    // The moves include captures, and castling, which changes a perspective.
    let parent: Position =
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -".parse().unwrap();
    let children =
        ["O-O", "O-O-O", "Bxa6", "a3", "Nd3"].map(|mv| parent.after(parent.parse_move(mv).unwrap()));
    let family: Vec<_> = [parent].into_iter().chain(children).zip([600, -500, 300, 0, -900, 100]).collect();
    let loss = |model: &Model| {
        let sigmoid = |logit: f64| (1.0 + (-logit).exp()).recip();
        let error = |(position, score): &(Position, i16)| {
            let error = sigmoid(logit(model, position)) - sigmoid(f64::from(*score) / 160.0);
            if position.side_to_move() == Color::White { error } else { -error }
        };
        let errors: Vec<_> = family.iter().map(error).collect();
        let mean = errors.iter().sum::<f64>() / 6.0;
        // With equal correlations, the mean has so many times the variance of the other directions.
        let ratio = (1.0 + 5.0 * PARDON) / (1.0 - PARDON);
        errors.iter().map(|it| (it - mean).powi(2) + mean.powi(2) / ratio).sum::<f64>()
    };

    let model = lively_model();
    let samples: Vec<_> = family.iter().map(|(position, score)| Sample::new(position, *score)).collect();
    let (mut pass, rule) =
        (Pass::new(model.shape).unwrap(), Loss { result_weight: 0.0, pardon: PARDON as f32 });
    pass.forward(&model.rounded().unwrap(), rule, &samples);
    let transposed: Vec<_> = model.heads.iter().map(|head| transpose(&head.dense)).collect();
    pass.backward(&model, &transposed, rule, samples.len(), GAIN);
    let gradient = Model {
        rows: cast_slice::<_, i16>(&pass.gradient.rows).iter().map(|&it| f32::from(it) / GAIN).collect(),
        biases: pass.gradient.biases.iter().map(|it| it / GAIN).collect(),
        heads: pass.gradient.heads.clone(),
        ..Model::zeroed(model.shape)
    };

    let (mut moved, mut lists_checked) = (model.clone(), 0);
    for (list, slopes) in gradient.lists().enumerate() {
        let used: Vec<_> = (0..slopes.len()).filter(|&index| slopes[index] != 0.0).collect();
        let (mut squares, mut misses) = (0.0, 0.0);
        for &index in used.iter().step_by(used.len() / 60 + 1) {
            let [above, below] = [0.002, -0.002].map(|step| {
                let original = model.lists().nth(list).unwrap()[index];
                moved.lists_mut().nth(list).unwrap()[index] = original + step;
                let loss = loss(&moved);
                moved.lists_mut().nth(list).unwrap()[index] = original;
                loss
            });
            let expected = (above - below) / 0.004;
            (squares, misses) =
                (squares + expected.powi(2), misses + (expected - f64::from(slopes[index])).powi(2));
        }
        assert!(misses <= 0.03 * squares, "list {list}: {misses} of {squares}");
        lists_checked += usize::from(squares > 0.0);
    }
    assert_eq!(lists_checked, 4, "the rows, the biases and both parts of one head");
}

#[test]
fn the_rounded_network_agrees_with_the_float_one() {
    let model = lively_model();
    let network = model.rounded().unwrap();
    let scores: Vec<_> =
        positions().iter().map(|it| logit(&model, it) * f64::from(CENTIPAWNS_PER_UNIT)).collect();
    assert!(scores.iter().any(|score| (score - scores[0]).abs() > 40.0));
    for (position, float) in positions().iter().zip(scores) {
        assert!((f64::from(centipawns(&network, position)) - float).abs() < 3.0, "{position}");
    }
}

#[test]
fn a_warm_start_into_a_larger_shape_keeps_every_evaluation() {
    let old = lively_model();
    let larger = Shape { width: 96, king_buckets: KingBuckets::Eight.map(), output_buckets: 8, ..old.shape };
    let mut rng = fastrand::Rng::with_seed(2);
    let mut model = Model::random(larger, &mut rng);
    model.inherit(&old, &mut rng);
    let [before, after] = [old, model].map(|model| model.rounded().unwrap());
    for position in positions() {
        assert_eq!(centipawns(&after, &position), centipawns(&before, &position));
    }
}

#[test]
fn pawn_pairs_that_are_added_to_a_network_start_without_effect() {
    let mut rng = fastrand::Rng::with_seed(4);
    let with_pairs = lively_model().shape;
    let before = Model::random(Shape { has_pawn_pairs: false, ..with_pairs }, &mut rng).rounded().unwrap();
    let mut model = Model::random(with_pairs, &mut rng);
    model.inherit(&Model::of(&before), &mut rng);
    let after = model.rounded().unwrap();
    for position in positions() {
        assert_eq!(centipawns(&after, &position), centipawns(&before, &position));
    }
}

#[test]
fn a_shared_row_learns_from_just_the_rows_that_add_it() {
    for flags in 0..4 {
        let shape = lively_model().shape.with_input_flags(flags);
        let shared_rows = Model::zeroed(shape).shared.len() / (2 * shape.width);
        let mut pairs: Vec<_> = (0..shared_rows)
            .flat_map(|shared| sharers(&shape, shared).map(move |row| (row, shared)))
            .collect();
        pairs.sort_unstable();
        assert!(pairs.into_iter().eq((0..shape.rows()).map(|row| (row, shared_row(&shape, row)))));
    }
}

#[test]
fn a_wider_model_splits_the_product_that_matters_most() {
    let (shape, mut rng) = (Shape { width: 64, ..lively_model().shape }, fastrand::Rng::with_seed(3));
    let mut old = Model::of(&Model::random(shape, &mut rng).rounded().unwrap());
    let (original, copy) = (50, 64);
    *old.heads[1].weight(shape.width + original, 7) = 3.0;
    let mut model = Model::random(Shape { width: 96, ..shape }, &mut rng);
    model.inherit(&old, &mut rng);
    assert!(model.rows.chunks(96).all(|half| half[copy].to_bits() == half[original].to_bits()));
    for product in [original, copy] {
        assert!((0..NEURONS).any(|neuron| *model.heads[0].weight(product, neuron) != 0.0), "{product}");
    }
}

#[test]
fn a_network_and_a_checkpoint_of_format_1_evaluate_as_before() {
    let old = Network::load("tests/formats/v1.nnue".as_ref()).unwrap();
    let checkpoint = super::Checkpoint::load("tests/formats/v1.nnue.checkpoint".as_ref()).unwrap();
    assert!(checkpoint.positions() > 0);
    let scores: Vec<_> = positions().iter().map(|position| centipawns(&old, position)).collect();
    assert!(scores.iter().any(|score| (score - scores[0]).abs() > 10));
    for model in [Model::of(&old), checkpoint.model] {
        let migrated = model.rounded().unwrap();
        for (position, score) in positions().iter().zip(&scores) {
            assert!((centipawns(&migrated, position) - score).abs() <= 3, "{position}");
        }
    }
}
