//! Fits the weights to the engine's own games, and prints a new `src/pattern/weights.rs`.
//!
//! Both models are choices by softmax: the evaluation chooses between winning and losing, and the move order
//! among the candidates.

mod common;

use std::collections::BTreeMap;

use bratec_gomoku::board::Board;
use bratec_gomoku::engine::{Choice, Engine};
use bratec_gomoku::eval::{SCORE_PER_LOGIT, THREAT_TERMS, VALUE_PER_SCORE, candidates, nearness};
use bratec_gomoku::limit::Limit;
use bratec_gomoku::pattern::{Profile, Shape, Threat, weights};
use bratec_gomoku::rules::{Colour, Point, Position};
use bratec_gomoku::search::DECISIVE;
use clap::Parser;

/// Longer games are called draws.
const MAX_STONES: usize = 80;
/// How much of a position's label is the game's result; the rest is the search's score.
const RESULT_SHARE: f32 = 0.3;
const BATCH: usize = 128;

#[derive(Parser)]
struct Arguments {
    #[arg(long, default_value_t = 1200)]
    games: u32,
    /// For each move
    #[arg(long, default_value_t = 3500)]
    nodes: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// Where each table starts in the one vector that is fitted.
mod at {
    use super::weights;

    pub const VALUE_MOVING: usize = 0;
    pub const VALUE_WAITING: usize = VALUE_MOVING + weights::VALUE_MOVING.len();
    pub const TEMPO: usize = VALUE_WAITING + weights::VALUE_WAITING.len();
    pub const THREAT_MOVING: usize = TEMPO + weights::TEMPO.len();
    pub const THREAT_WAITING: usize = THREAT_MOVING + weights::THREAT_MOVING.len();
    pub const ATTACK: usize = THREAT_WAITING + weights::THREAT_WAITING.len();
    pub const DEFENCE: usize = ATTACK + weights::ATTACK.len();
    pub const NEAR_LAST: usize = DEFENCE + weights::DEFENCE.len();
    pub const NEAR_PREVIOUS: usize = NEAR_LAST + weights::NEAR_LAST.len();
    pub const END: usize = NEAR_PREVIOUS + weights::NEAR_PREVIOUS.len();
}

const TABLES: [(&str, &[i16], &str); 9] = [
    ("VALUE_MOVING", &weights::VALUE_MOVING, "The value of a point to the side to move."),
    ("VALUE_WAITING", &weights::VALUE_WAITING, "The value of a point to the side that waits."),
    ("TEMPO", &weights::TEMPO, "The value of being to move."),
    ("THREAT_MOVING", &weights::THREAT_MOVING, "The value of having a kind of threat at hand, when to move."),
    ("THREAT_WAITING", &weights::THREAT_WAITING, "The same for the side that waits."),
    ("ATTACK", &weights::ATTACK, "The policy score of a move, by the shapes that it makes."),
    ("DEFENCE", &weights::DEFENCE, "The policy score of a move, by the shapes that it denies the opponent."),
    ("NEAR_LAST", &weights::NEAR_LAST, "The policy score of a move, by its distance from the last stone."),
    ("NEAR_PREVIOUS", &weights::NEAR_PREVIOUS, "The same for the stone before that."),
];

/// One of the things to choose from: how often each weight counts in it, and how often it should be chosen.
struct Alternative {
    terms: Vec<(u16, i16)>,
    target: f32,
}

type Sample = Vec<Alternative>;

fn outcome_sample(board: &Board, mover: Colour, target: f32) -> Sample {
    let mut counts = BTreeMap::from([(at::TEMPO as u16, 1)]);
    for (colour, sign, value, threat_terms) in
        [(mover, 1, at::VALUE_MOVING, at::THREAT_MOVING), (!mover, -1, at::VALUE_WAITING, at::THREAT_WAITING)]
    {
        let mut count = |term: usize| *counts.entry(term as u16).or_default() += sign;
        for point in board.at_least(colour, Threat::Slight) {
            board.profile(colour, point).for_each_term(|term| count(value + term));
        }
        let held = THREAT_TERMS.into_iter().enumerate().filter(|&(_, threat)| board.can_make(colour, threat));
        held.for_each(|(term, _)| count(threat_terms + term));
    }
    let losing = Alternative { terms: Vec::new(), target: 1.0 - target };
    vec![Alternative { terms: counts.into_iter().collect(), target }, losing]
}

fn move_sample(board: &Board, mover: Colour, played: Point) -> Sample {
    let alternative = |point| {
        let mut terms = Vec::new();
        let mut count = |term: usize| terms.push((term as u16, 1));
        board.profile(mover, point).for_each_term(|term| count(at::ATTACK + term));
        board.profile(!mover, point).for_each_term(|term| count(at::DEFENCE + term));
        for (stone, table) in board.latest_moves().zip([at::NEAR_LAST, at::NEAR_PREVIOUS]) {
            count(table + nearness(point, stone));
        }
        Alternative { terms, target: f32::from(point == played) }
    };
    let mut moves = candidates(board, mover);
    moves.insert(played);
    moves.map(alternative).collect()
}

/// Plays on until one side sees a win, and returns each position with the choice made, and the winner.
fn self_play(mut position: Position, nodes: u64) -> (Vec<(Position, Choice)>, Option<Colour>) {
    let mut engine = Engine::new(1 << 20);
    let mut record = Vec::new();
    while position.stones().len() < MAX_STONES {
        let mover = position.next_in_turn();
        let choice = engine.analyse(&position, mover, &mut Limit::nodes(nodes)).expect("the board has room");
        record.push((position.clone(), choice));
        if choice.score > DECISIVE {
            return (record, Some(mover));
        }
        position.place(mover, choice.point).expect("the engine plays on vacant points");
    }
    (record, None)
}

fn used_terms(samples: &[Sample]) -> [bool; at::END] {
    let mut is_used = [false; at::END];
    samples
        .iter()
        .flatten()
        .flat_map(|option| &option.terms)
        .for_each(|term| is_used[usize::from(term.0)] = true);
    is_used
}

/// Adam on the cross-entropy, with a step that falls to zero and a pull on rare weights towards zero.
fn fit(weights: &mut [f32], samples: &mut [Sample], epochs: usize, step: f32, random: &mut fastrand::Rng) {
    let pull = 3.0 * BATCH as f32 / samples.len() as f32;
    let is_used = used_terms(samples);
    let mut moments = vec![(0.0f32, 1.0f32); weights.len()];
    for epoch in 0..epochs {
        random.shuffle(samples);
        let step = step * (1.0 - epoch as f32 / epochs as f32);
        let mut loss = 0.0;
        for batch in samples.chunks(BATCH) {
            let mut slopes: Vec<_> = weights.iter().map(|weight| pull * weight).collect();
            loss += batch.iter().map(|sample| add_slopes(sample, weights, &mut slopes)).sum::<f32>();
            for (index, (mean, square)) in moments.iter_mut().enumerate().filter(|(index, _)| is_used[*index])
            {
                *mean += 0.1 * (slopes[index] - *mean);
                *square += 0.01 * (slopes[index].powi(2) - *square);
                weights[index] -= step * *mean / (square.sqrt() + 1e-3);
            }
        }
        if epoch == 0 || epoch == epochs - 1 {
            eprintln!("{} samples, epoch {epoch}: loss {:.4}", samples.len(), loss / samples.len() as f32);
        }
    }
}

/// Returns the sample's loss.
fn add_slopes(sample: &Sample, weights: &[f32], slopes: &mut [f32]) -> f32 {
    let logit = |option: &Alternative| -> f32 {
        option.terms.iter().map(|&(term, count)| weights[usize::from(term)] * f32::from(count)).sum()
    };
    let odds: Vec<_> = sample.iter().map(|option| logit(option).clamp(-30.0, 30.0).exp()).collect();
    let total: f32 = odds.iter().sum();
    let mut loss = 0.0;
    for (option, odds) in sample.iter().zip(odds) {
        for &(term, count) in &option.terms {
            slopes[usize::from(term)] += (odds / total - option.target) * f32::from(count);
        }
        loss -= option.target * (odds / total).ln();
    }
    loss
}

fn units_per_logit(term: usize) -> f32 {
    (if term < at::ATTACK { SCORE_PER_LOGIT * VALUE_PER_SCORE } else { SCORE_PER_LOGIT }) as f32
}

fn print_source(fitted: &[f32]) {
    println!("//! Fitted to the engine's own games, and written, by `examples/tune.rs`.\n//!");
    println!(
        "//! A row of shapes gives one shape alone, then with each shape from a closed one up to itself."
    );
    let mut values =
        fitted.iter().enumerate().map(|(term, weight)| (weight * units_per_logit(term)).round() as i16);
    for (name, old, purpose) in TABLES {
        let table: Vec<_> = values.by_ref().take(old.len()).collect();
        println!("\n/// {purpose}");
        if table.len() != weights::ATTACK.len() {
            println!("pub const {name}: [i16; {}] = {table:?};", table.len());
            continue;
        }
        println!("#[rustfmt::skip]\npub const {name}: [i16; {}] = [", table.len());
        for shape in Shape::ALL.into_iter().filter(|&shape| shape >= Shape::ClosedTwo) {
            let row: String =
                table[Profile::row_of_terms(shape)].iter().map(|value| format!("{value:5},")).collect();
            println!("    {row} // {shape:?}");
        }
        println!("];");
    }
}

fn main() {
    let arguments = Arguments::parse();
    let mut random = fastrand::Rng::with_seed(arguments.seed);
    let (mut outcomes, mut moves) = (Vec::new(), Vec::new());
    for _ in 0..arguments.games {
        let opening = common::balanced_opening(&mut random, arguments.nodes, 2 * SCORE_PER_LOGIT);
        let (record, winner) = self_play(opening, arguments.nodes);
        for (position, choice) in record {
            let (board, mover) = (Board::new(&position), position.next_in_turn());
            let can_make = |threat| Colour::BOTH.into_iter().any(|colour| board.can_make(colour, threat));
            if !can_make(Threat::Five) && choice.score.abs() < DECISIVE {
                moves.push(move_sample(&board, mover, choice.point));
            }
            // Search evaluates only positions with no four or three on the board.
            if !can_make(Threat::Five) && !can_make(Threat::OpenFour) {
                let result = winner.map_or(0.5, |winner| f32::from(winner == mover));
                let expected = 1.0 / (1.0 + (-choice.score as f32 / SCORE_PER_LOGIT as f32).exp());
                outcomes.push(outcome_sample(&board, mover, expected + RESULT_SHARE * (result - expected)));
            }
        }
    }
    let current = TABLES.iter().flat_map(|table| table.1).enumerate();
    let mut fitted: Vec<_> =
        current.map(|(term, &weight)| f32::from(weight) / units_per_logit(term)).collect();
    assert_eq!(fitted.len(), at::END);
    fit(&mut fitted, &mut outcomes, 150, 0.002, &mut random);
    fit(&mut fitted, &mut moves, 12, 0.02, &mut random);
    let used = [used_terms(&outcomes), used_terms(&moves)];
    (0..at::END).filter(|&term| !used[0][term] && !used[1][term]).for_each(|term| fitted[term] = 0.0);
    print_source(&fitted);
}
