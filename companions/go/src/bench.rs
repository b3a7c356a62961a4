//! The `bench` command: the speed of the whole search on one thread.

use std::io::{self, Write};
use std::ops::ControlFlow;

use cpu_time::ProcessTime;

use crate::rules::{Game, Move, Rules, Size};
use crate::search::{Limits, Search};

/// Playouts are longest, and so slowest, in the first moves of a game.
const MOVES: usize = 4;
const MEMORY_BYTES: usize = 1 << 29;

#[derive(clap::Args)]
pub struct Arguments {
    /// The side of the board
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = clap::value_parser!(u8).range(5..=19))]
    size: u8,
    /// The most playouts for each of the four moves
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    playouts: u64,
}

pub fn run(arguments: &Arguments, output: &mut impl Write) -> io::Result<()> {
    let size = Size::new(arguments.size.into(), arguments.size.into()).expect("the parser checks the side");
    let mut game = Game::new(size, Rules::Chinese, 7.5);
    let mut search = Search::new(1, MEMORY_BYTES, 0);
    let limits = Limits { playouts: Some(arguments.playouts), deadline: None };
    let started = ProcessTime::try_now()?;
    let mut playouts = 0;
    for _ in 0..MOVES {
        let color = game.to_move();
        let moves: Vec<Move> = game.legal_points(color).map(Move::Play).collect();
        playouts += search.run(&game, color, &moves, limits, &mut |_| ControlFlow::Continue(()));
        game.play(color, search.root().ranked_children()[0].mv()).expect("only legal moves are searched");
    }
    let seconds = started.try_elapsed()?.as_secs_f64();
    writeln!(
        output,
        "{playouts} playouts in {seconds:.2} s of CPU: {:.0} a second",
        playouts as f64 / seconds
    )
}
