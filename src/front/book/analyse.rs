//! `bratec book analyse`: grows a book from the starting position, the likeliest positions first.
//!
//! Every search is on one thread and from a clean slate, so the same engine always makes the same book.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::ProgressIterator;

use crate::book::{self, Entry, Selection, WeightedMove};
use crate::chess::{Game, Move};
use crate::client::Searcher;
use crate::engine::start_searcher;
use crate::front::{Outcome, files};
use crate::search::Limits;

/// The moves that are looked at in a position.
const LINES: usize = 4;
/// A move is played if it is less than so many centipawns behind the best.
const PLAYED_MARGIN: i32 = 20;
/// Opponents play worse moves too, so the book also has answers to those within this margin.
const EXPECTED_MARGIN: i32 = 50;
/// These need an answer whatever the engine thinks of them.
const COMMON_FIRST_MOVES: [&str; 4] = ["e4", "d4", "c4", "Nf3"];

#[derive(clap::Args)]
pub struct Arguments {
    /// The book to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Positions to analyse
    #[arg(long, value_name = "N", default_value_t = 150, value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    /// Nodes a position
    #[arg(long, value_name = "N", default_value_t = 150_000, value_parser = clap::value_parser!(u64).range(1000..))]
    nodes: u64,
}

pub fn run(arguments: &Arguments) -> Outcome {
    files::check_outputs([(&arguments.output, files::Content::Book)], &[])?;
    let mut engine = start_searcher(None)?;
    engine.set_option("MultiPV", &LINES.to_string())?;
    // The games not yet looked at, each with its likelihood.
    let mut frontier = vec![(1.0, Game::default())];
    for text in COMMON_FIRST_MOVES {
        let mut game = Game::default();
        game.play(game.position().parse_move(text)?);
        frontier.push((1.0 / COMMON_FIRST_MOVES.len() as f64, game));
    }
    let (mut seen, mut moves) = (HashSet::new(), Vec::new());
    for _ in (0..arguments.positions).progress() {
        frontier.retain(|(_, game)| !seen.contains(&book::key(game.position())) && game.outcome().is_none());
        frontier.sort_by(|a, b| f64::total_cmp(&a.0, &b.0));
        let Some((likelihood, game)) = frontier.pop() else { break };
        let key = book::key(game.position());
        seen.insert(key);

        let losses = losses(&mut *engine, &game, arguments.nodes)?;
        let expectation = |loss: i32| f64::from((EXPECTED_MARGIN - loss).max(0)).powi(2);
        let total: f64 = losses.iter().map(|&(_, loss)| expectation(loss)).sum();
        for (mv, loss) in losses {
            if let Ok(weight @ 1..) = u64::try_from(PLAYED_MARGIN - loss) {
                moves.push((key, WeightedMove { code: Entry::code_of(mv), weight, learn: 0 }));
            }
            let mut next = game.clone();
            next.play(mv);
            frontier.push((likelihood * expectation(loss) / total, next));
        }
    }
    let selection = Selection::from_iter(moves);
    super::save(&selection, &arguments.output)?;
    let output = arguments.output.display();
    super::sum_up(
        &arguments.output,
        format_args!("{output}: {} moves in {} positions", selection.move_count(), seen.len()),
    )?;
    Ok(ExitCode::SUCCESS)
}

/// The best moves, each with the centipawns that it gives away.
fn losses(engine: &mut dyn Searcher, game: &Game, nodes: u64) -> anyhow::Result<Vec<(Move, i32)>> {
    engine.new_game()?;
    let lines = engine.analyse(game, &Limits::nodes(nodes), Duration::MAX)?.lines;
    let best = lines.iter().map(|line| line.score.centipawns()).max().unwrap_or_default();
    let mut seen = HashSet::new();
    let losses = lines.iter().filter_map(|line| Some((*line.pv.first()?, best - line.score.centipawns())));
    Ok(losses.filter(|&(mv, _)| seen.insert(mv)).collect())
}
