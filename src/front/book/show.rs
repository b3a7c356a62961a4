//! `bratec book show`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use crate::book::BookMove;
use crate::chess::Position;
use crate::front::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Polyglot book
    file: PathBuf,
    /// Start from this position
    #[arg(long)]
    fen: Option<Position>,
    /// Play these moves first, in SAN or UCI notation, with or without numbers
    #[arg(long, num_args = 1.., value_name = "MOVE")]
    moves: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let book = super::open(&arguments.file)?;
    let mut position = arguments.fen.unwrap_or_default();
    let words = arguments.moves.iter().flat_map(|text| text.split([' ', ',', '.']));
    for word in words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit())) {
        position.play(position.parse_move(word).context("bad --moves")?);
    }
    let moves = book.moves(&position).with_context(|| format!("cannot read {}", arguments.file.display()))?;

    let mut out = io::stdout().lock();
    if moves.is_empty() {
        writeln!(out, "The book has no move for {position}")?;
        return Ok(ExitCode::SUCCESS);
    }
    let total: u32 = moves.iter().map(|known| known.weight).sum();
    writeln!(out, "move     uci    weight   share")?;
    for BookMove { mv, weight } in moves {
        let share = 100.0 * f64::from(weight) / f64::from(total.max(1));
        writeln!(
            out,
            "{:8} {:5} {weight:7} {share:6.1}%",
            position.san(mv),
            mv.uci(position.castling_style())
        )?;
    }
    Ok(ExitCode::SUCCESS)
}
