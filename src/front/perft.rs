//! `bratec perft`: counts move sequences on all cores.

use std::io::{self, Write};
use std::process::ExitCode;

use rayon::prelude::*;

use crate::chess::{MAX_PERFT_DEPTH, Position, perft};

#[derive(clap::Args)]
pub struct Arguments {
    /// The length of the sequences, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u32,
    /// The position to count from
    #[arg(long, default_value_t)]
    fen: Position,
}

pub fn run(&Arguments { depth, fen: position }: &Arguments) -> super::Outcome {
    let moves = position.legal_moves();
    let counts: Vec<u64> = moves.par_iter().map(|&mv| count(&position.after(mv), depth - 1)).collect();
    let mut out = io::stdout().lock();
    for (mv, count) in moves.iter().zip(&counts) {
        writeln!(out, "{}: {count}", mv.uci(position.castling_style()))?;
    }
    writeln!(out, "\nNodes searched: {}", counts.iter().sum::<u64>())?;
    Ok(ExitCode::SUCCESS)
}

fn count(position: &Position, depth: u32) -> u64 {
    // Smaller subtrees are not worth a task each.
    const SERIAL_DEPTH: u32 = 4;
    if depth <= SERIAL_DEPTH {
        return perft(position, depth);
    }
    position.legal_moves().par_iter().map(|&mv| count(&position.after(mv), depth - 1)).sum()
}
