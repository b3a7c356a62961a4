//! The parts that a search spends its time in. Move generation runs beside shakmaty's, as a yardstick.

use std::hint::black_box;

use bratec::Position;
use bratec::internals::chess::perft;
use bratec::internals::cpu::Level;
use bratec::internals::eval::classical;
use bratec::internals::eval::nnue::{Accumulators, Network};
use criterion::{Criterion, criterion_group, criterion_main};

fn positions() -> Vec<Position> {
    include_str!("../tables/bench.fen").lines().map(|fen| fen.parse().unwrap()).collect()
}

fn rules(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("perft 4");
    group.bench_function("bratec", |bencher| bencher.iter(|| perft(black_box(&Position::default()), 4)));
    group.bench_function("shakmaty", |bencher| {
        bencher.iter(|| shakmaty::perft(black_box(&shakmaty::Chess::new()), 4))
    });
    group.finish();

    let moves: Vec<_> = positions().into_iter().map(|position| (position, position.legal_moves())).collect();
    criterion.bench_function("exchange of every move", |bencher| {
        bencher.iter(|| {
            for (position, moves) in &moves {
                black_box(moves.iter().filter(|&&mv| position.see_ge(mv, 0)).count());
            }
        });
    });
}

fn evaluation(criterion: &mut Criterion) {
    let positions = positions();
    let mut group = criterion.benchmark_group("evaluation after every move");
    group.bench_function("classical", |bencher| {
        bencher.iter(|| {
            for position in &positions {
                for mv in position.legal_moves() {
                    black_box(classical::evaluate(&position.after(mv)));
                }
            }
        });
    });
    for level in Level::available() {
        let mut accumulators = Accumulators::with_level(Network::shipped(), level);
        group.bench_function(format!("network, {level}"), |bencher| {
            bencher.iter(|| {
                for position in &positions {
                    accumulators.restart();
                    accumulators.evaluate(position);
                    for mv in position.legal_moves() {
                        accumulators.push(position);
                        black_box(accumulators.evaluate(&position.after(mv)));
                        accumulators.pop();
                    }
                }
            });
        });
    }
}

criterion_group!(benches, rules, evaluation);
criterion_main!(benches);
