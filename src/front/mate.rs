//! `bratec mate`: solves a mate problem, and lists every key.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};

use super::arguments::parse_seconds;
use crate::chess::{Color, Game, Move, Position};
use crate::notation::epd;
use crate::notation::move_number;
use crate::search::mate::{MAX_MATE_MOVES, Mate, Progress, Solver};
use crate::search::{Control, Limits};

const DEFAULT_MOVES: u32 = 5;

#[derive(Clone, clap::Args)]
pub struct Arguments {
    /// The position, as FEN or a line of EPD; the side to move gives mate
    #[arg(required = true)]
    fen: Vec<String>,
    /// List every key that mates within so many moves [default: the keys of the shortest mate within 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_MATE_MOVES)))]
    moves: Option<u32>,
    /// Give up after so many seconds, and tell what is known by then
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Threads to search with [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub fn run(arguments: &Arguments) -> super::Outcome {
    let (position, asked) = read_problem(&arguments.fen.join(" "))?;
    let arguments = &Arguments { moves: arguments.moves.or(asked), ..arguments.clone() };
    let game = Game::new(position);
    if let Some(outcome) = game.outcome().filter(|_| position.count_legal_moves() == 0) {
        bail!("the game is already over: {outcome}");
    }
    let control = Control::new(&Limits::default());
    let threads =
        arguments.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let moves = arguments.moves.unwrap_or(DEFAULT_MOVES);
    let mut solver = Solver::new(&game, moves, threads, &control, arguments.time);
    while let Some(progress) = solver.advance() {
        if io::stderr().is_terminal() && !solver.is_settled() {
            match progress {
                Progress::Found(mate) => {
                    eprintln!("(found a mate in {}; is there a shorter one?)", mate.moves)
                }
                Progress::RuledOut(moves) => eprintln!("(none in {moves})"),
            }
        }
    }

    let out = &mut io::stdout().lock();
    let shortest = solver.shortest().cloned();
    if let Some(Mate { moves, line }) = &shortest {
        writeln!(out, "Mate in {moves}: {}", numbered(position, line))?;
    }
    let is_complete = match (shortest, solver.ruled_out()) {
        (_, ruled_out) if !solver.is_settled() => {
            writeln!(out, "Time is up. Only a mate within {ruled_out} is ruled out.")?;
            false
        }
        (Some(mate), _) => list_keys(out, position, &mut solver, arguments.moves.unwrap_or(mate.moves))?,
        (None, ruled_out) => {
            let advice = if arguments.moves.is_none() { " --moves looks further." } else { "" };
            writeln!(out, "No mate in {ruled_out}.{advice}")?;
            true
        }
    };
    Ok(if is_complete { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The position, and the moves to mate if it comes as EPD with `dm`.
fn read_problem(text: &str) -> anyhow::Result<(Position, Option<u32>)> {
    match (text.parse(), epd::parse_line(text)) {
        (Ok(position), _) => Ok((position, None)),
        (_, Ok(Some(record))) if record.id.is_some() || !record.goal.is_empty() => {
            let moves = record.goal.mate.and_then(|moves| u32::try_from(moves).ok());
            Ok((record.position, moves.map(|moves| moves.min(MAX_MATE_MOVES))))
        }
        (Err(error), _) => Err(error).context("invalid FEN"),
    }
}

/// Says whether there was time for all of them.
fn list_keys(out: &mut impl Write, position: Position, solver: &mut Solver, moves: u32) -> io::Result<bool> {
    let (keys, is_complete) = solver.keys(moves);
    match (keys.len(), is_complete) {
        (_, false) => writeln!(out, "Time is up. There may be more keys within {moves} than these:")?,
        (1, true) => writeln!(out, "1 key within {moves}:")?,
        (count, true) => writeln!(out, "{count} keys within {moves}:")?,
    }
    for Mate { moves, line } in keys {
        writeln!(out, "  {:<8} #{moves:<2}  {}", position.san(line[0]), numbered(position, &line))?;
    }
    Ok(is_complete)
}

fn numbered(mut position: Position, line: &[Move]) -> String {
    let mut words = Vec::new();
    for &mv in line {
        if words.is_empty() || position.side_to_move() == Color::White {
            words.push(move_number(&position));
        }
        words.push(position.san(mv));
        position.play(mv);
    }
    words.join(" ")
}
