//! `bratec review`: marks the errors in recorded games, and says what was wrong with each.
//!
//! An `analyst` searches the positions, `verdict` measures each move, and `remark` finds the reason for
//! a bad one. `annotate` and `page` present the verdicts as PGN and as HTML.

mod analyst;
mod annotate;
mod chances;
mod files;
mod line;
mod page;
mod panel;
mod remark;
mod summary;
mod trade;
mod verdict;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use analyst::Effort;
use indicatif::{ProgressBar, ProgressStyle};
use page::Page;
use panel::Panel;
use summary::Summary;
use verdict::Verdict;

use crate::chess::Color;
use crate::front::arguments::{parse_option_assignment, parse_seconds};
use crate::front::files::{Content, Decoding, check_outputs};
use crate::front::messages::{print, warn};
use crate::notation::excerpt;
use crate::notation::pgn::PgnGame;

#[derive(clap::Args)]
pub struct Arguments {
    /// The games, or - for standard input
    #[arg(value_name = "GAMES.pgn")]
    games: PathBuf,
    /// Seconds of search for each position
    #[arg(long, value_name = "S", default_value = "0.25", value_parser = parse_seconds)]
    time: Duration,
    /// Nodes of search for each position, which gives the same review on every machine
    #[arg(long, value_name = "N", conflicts_with = "time")]
    nodes: Option<NonZero<u64>>,
    /// How many positions to search at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Where to write the annotated PGN [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the review as a web page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// An engine option, such as Hash=64
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option_assignment)]
    options: Vec<(String, String)>,
    #[command(flatten)]
    decoding: Decoding,
}

pub fn run(arguments: &Arguments) -> super::Outcome {
    let Arguments { games: input, output, html, .. } = arguments;
    let output = output.as_ref().filter(|path| *path != "-");
    let outputs = [output.zip(Some(Content::Games)), html.as_ref().zip(Some(Content::Page))];
    check_outputs(outputs.into_iter().flatten(), std::slice::from_ref(input))?;
    let effort = arguments.nodes.map_or(Effort::Time(arguments.time), |nodes| Effort::Nodes(nodes.get()));
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let panel = Panel::new(arguments.jobs.map_or_else(cores, usize::from), effort, &arguments.options)?;
    let (games, skipped) = files::read_games(input, arguments.decoding)?;

    let progress = progress_bar(&games);
    let (mut pgn, mut page) = (String::new(), Page::default());
    for (number, (game, verdicts)) in (1..).zip(panel.review(&games, &progress)) {
        let verdicts = verdicts?;
        let annotated = annotate::annotated(game, &verdicts, effort).to_string();
        match output {
            Some(_) => pgn += &annotated,
            None => progress.suspend(|| print(&annotated, html.is_some()))?,
        }
        if html.is_some() {
            page.add(game, &verdicts);
        }
        let news = format!("Game {number} of {}: {}", games.len(), headline(game, &verdicts));
        progress.suspend(|| warn(news));
    }
    progress.finish_and_clear();

    // Both are tried, so that trouble with one file does not cost the other.
    let saved_pgn = output.map_or(Ok(()), |path| files::save(path, Content::Games, &pgn));
    let saved_page =
        html.as_ref().map_or(Ok(()), |path| files::save(path, Content::Page, &page.to_html(effort)));
    saved_pgn.and(saved_page)?;
    if skipped > 0 {
        warn(format_args!("Games reviewed: {}, skipped: {skipped}", games.len()));
    }
    Ok(ExitCode::from(u8::from(skipped > 0)))
}

fn progress_bar(games: &[PgnGame]) -> ProgressBar {
    let plies = games.iter().map(|game| game.main_line.plies.len() as u64).sum();
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} moves, {eta} left");
    ProgressBar::new(plies).with_style(style.expect("the template is valid"))
}

/// The players, each with their accuracy.
fn headline(game: &PgnGame, verdicts: &[Verdict]) -> String {
    let players = Color::ALL.map(|side| {
        let name = excerpt(&summary::player_name(game, side));
        match Summary::of(verdicts, side) {
            Some(summary) => format!("{name} ({:.0}%)", summary.accuracy),
            None => name,
        }
    });
    players.join(" - ")
}
