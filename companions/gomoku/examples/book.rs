//! Analyses the first moves of a game, and prints a new `src/book.txt`.

use std::collections::HashSet;

use bratec_gomoku::book::{SYMMETRIES, transform};
use bratec_gomoku::engine::Engine;
use bratec_gomoku::limit::Limit;
use bratec_gomoku::rules::{Point, Position, Rule, Size};
use clap::Parser;

const SIZE: Size = Size::STANDARD;

#[derive(Parser)]
struct Arguments {
    /// For each position
    #[arg(long, default_value_t = 1_500_000)]
    nodes: u64,
}

struct Builder {
    engine: Engine,
    nodes: u64,
    seen: HashSet<Vec<Option<Point>>>,
}

impl Builder {
    /// Prints the reply to `moves`, unless a mirror image has been done.
    fn add(&mut self, moves: &[Point]) {
        let images =
            SYMMETRIES.map(|symmetry| moves.iter().map(|&point| transform(point, symmetry, SIZE)).collect());
        if images.iter().any(|image| self.seen.contains(image)) {
            return;
        }
        self.seen.extend(images);
        let mut position = Position::new(SIZE, Rule::Freestyle);
        for &point in moves {
            position.place(position.next_in_turn(), point).expect("the moves differ");
        }
        let choice = self.engine.analyse(&position, position.next_in_turn(), &mut Limit::nodes(self.nodes));
        moves.iter().for_each(|point| print!("{point} "));
        println!("{}", choice.expect("the board has room").point);
    }
}

fn main() {
    let nodes = Arguments::parse().nodes;
    let mut builder = Builder { engine: Engine::new(64 << 20), nodes, seen: HashSet::new() };
    let centre = SIZE.centre();
    let around = |reach| SIZE.points().filter(move |point| (1..=reach).contains(&point.distance(centre)));
    println!(
        "# Written by examples/book.rs at {nodes} nodes a position. The last move of a line is the reply."
    );
    builder.add(&[]);
    builder.add(&[centre]);
    around(2).for_each(|second| builder.add(&[centre, second]));
    // The 26 classical openings.
    for second in around(1) {
        around(2).filter(|&third| third != second).for_each(|third| builder.add(&[centre, second, third]));
    }
}
