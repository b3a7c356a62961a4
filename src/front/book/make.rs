//! `bratec book make`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::book::{Builder, Filter, Weighting};
use crate::chess::Color;
use crate::front::files::{self, Content, Decoding};
use crate::front::{Outcome, messages};

#[derive(clap::Args)]
pub struct Arguments {
    /// PGN files; - is standard input
    #[arg(required = true, value_name = "PGN")]
    files: Vec<PathBuf>,
    /// The book to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Take so many plies of each game
    #[arg(long, alias = "max-ply", value_name = "N", default_value_t = 30)]
    plies: usize,
    /// Take only moves that so many games have
    #[arg(long, alias = "min-game", value_name = "N", default_value_t = 1)]
    min_games: u32,
    /// Take only the moves of players with this rating or more
    #[arg(long, value_name = "ELO", default_value_t = 0)]
    min_rating: u32,
    /// Take only the moves of this side
    #[arg(long, value_enum, ignore_case = true, default_value_t = Side::Both)]
    side: Side,
    /// Take variations too, as for a repertoire
    #[arg(long)]
    variations: bool,
    /// Check the moves after the last ply too, and skip games that go wrong there
    #[arg(long)]
    check_whole_games: bool,
    /// What gives a move its weight
    #[arg(long, value_enum, default_value_t = Weighting::Results)]
    weights: Weighting,
    #[command(flatten)]
    decoding: Decoding,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Both,
}

pub fn run(arguments: &Arguments) -> Outcome {
    files::check_outputs([(&arguments.output, Content::Book)], &arguments.files)?;
    let mut builder = Builder::new(Filter {
        max_plies: arguments.plies,
        min_games: arguments.min_games,
        min_rating: arguments.min_rating,
        side: [Some(Color::White), Some(Color::Black), None][arguments.side as usize],
        with_variations: arguments.variations,
        checks_whole_games: arguments.check_whole_games,
    });
    let progress = ProgressBar::no_length().with_style(ProgressStyle::with_template("{bytes} read")?);
    let mut skipped = 0;
    for path in &arguments.files {
        let (name, mut fatal) = (files::input_name(path), None);
        let mut source = arguments.decoding.open(path)?;
        source.bytes = Box::new(progress.wrap_read(source.bytes));
        builder.add_pgn(source, |error| {
            if error.is_fatal() {
                fatal = Some(error.cause);
            } else {
                progress.suspend(|| messages::warn(format_args!("{name}:{error}")));
                skipped += 1;
            }
        });
        if let Some(cause) = fatal {
            bail!("cannot read {name}: {cause}");
        }
    }
    progress.finish_and_clear();

    let (games, output) = (builder.games(), arguments.output.display());
    ensure!(games > 0, "no game was read, so {output} is not written");
    match builder.variations_left_out() {
        0 => {}
        1 => messages::warn("1 variation is left out; --variations takes it too"),
        count => messages::warn(format_args!("{count} variations are left out; --variations takes them too")),
    }
    let selection = builder.finish(arguments.weights);
    ensure!(selection.move_count() > 0, "no move passes the filters, so {output} is not written");
    super::save(&selection, &arguments.output)?;
    super::sum_up(
        &arguments.output,
        format_args!("{output}: {} moves from {games} games; {skipped} skipped", selection.move_count()),
    )?;
    Ok(ExitCode::from(u8::from(skipped > 0)))
}
