//! `bratec review`: the coach's view of recorded games.
//!
//! A review is a stream. `input` reads the games, a `pool` of analysts searches them, and each is added to
//! a journal as an `entry`. All the `outputs` are made from that journal, so a review that is resumed, or
//! merged from shards, is the same as one that ran through.

mod arguments;
mod date;
mod entry;
mod finished;
mod input;
mod merge;
mod outputs;
mod pool;
mod report;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
pub use arguments::Arguments;
use finished::Finished;
use indicatif::{ProgressBar, ProgressStyle};
use input::Input;
use merge::Shards;
use outputs::Outputs;
use pool::{Interrupted, Pool};
use settings::Settings;

use super::Outcome;
use super::arguments::Shard;
use super::files::{Content, check_outputs, input_name};
use super::journal::{Existing, Journal, Reader};
use super::messages::warn;
use crate::chess::Color;
use crate::coach::{Effort, Review, tags};
use crate::notation::excerpt;
use crate::process;

pub fn run(arguments: &Arguments) -> Outcome {
    let path = arguments.journal_path();
    ensure!(
        path.is_some() || !arguments.resume,
        "--resume needs the --output or --journal of the stopped review"
    );
    let inputs = if arguments.merge { merge::journals(&arguments.files) } else { arguments.files.clone() };
    let journal = path.iter().map(|path| (path, Content::Journal));
    check_outputs(arguments.outputs().chain(journal), &[&inputs[..], &arguments.files].concat())?;

    let filled = if arguments.merge { merge(arguments, &inputs) } else { search(arguments) };
    let (settings, finished) = match filled {
        Err(error) if error.is::<Interrupted>() => {
            if let Some(path) = &path {
                warn(format_args!(
                    "Stopped. The finished games are in {}: go on with --resume.",
                    input_name(path)
                ));
            }
            return Ok(ExitCode::from(process::INTERRUPTED_STATUS));
        }
        filled => filled?,
    };
    let mut outputs = Outputs::new(arguments, &settings)?;
    let missing = if arguments.merge { settings.selection.games - finished.numbers().len() } else { 0 };
    if arguments.merge {
        outputs.lack(missing);
        outputs.print_before(usize::MAX, &finished)?;
    }
    outputs.finish(&finished)?;

    // A shard's journal is still to be merged.
    if let Some(path) = path.filter(|_| arguments.journal.is_none() && arguments.shard == Shard::WHOLE) {
        drop(finished);
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", input_name(&path)))?;
    }
    let selection = settings.selection;
    if selection.skipped > 0 {
        warn(format_args!("Games reviewed: {}, skipped: {}", selection.games, selection.skipped));
    }
    Ok(ExitCode::from(u8::from(selection.skipped > 0 || missing > 0)))
}

fn search(arguments: &Arguments) -> Result<(Settings, Finished)> {
    let effort = effort(arguments);
    let pool = Pool::new(arguments.jobs(), effort, &arguments.coach.options)?;
    let mut input = Input::read(arguments)?;
    let settings = Settings::new(arguments, effort, input.selection.clone());
    let mut outputs = Outputs::new(arguments, &settings)?;

    // The plies and the checksum of each game that is still to be searched, by its number.
    let checksum = |pgn: &str| crc32fast::hash(pgn.as_bytes());
    let games = arguments.shard.select(input.games()?);
    let games = games.map(|game| game.map(|game| (game.number, (game.plies as u64, checksum(&game.pgn)))));
    let mut open = games.collect::<Result<BTreeMap<_, _>, _>>()?;
    let mut finished = Finished::new(open_journal(arguments, &settings)?, |entry| {
        open.get(&entry.number).is_some_and(|&(_, expected)| expected == checksum(&entry.pgn))
    })?;
    let done: BTreeSet<_> = finished.numbers().collect();
    open.retain(|number, _| !done.contains(number));
    let first_open_after = |number: usize| open.range(number + 1..).next().map_or(usize::MAX, |(&it, _)| it);
    outputs.print_before(first_open_after(0), &finished)?;

    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} moves, {eta} left")?;
    let progress = ProgressBar::new(open.values().map(|(plies, _)| plies).sum()).with_style(style);
    process::catch_interrupts(1)?;
    let games = input.games()?.filter(|game| game.as_ref().map_or(true, |it| open.contains_key(&it.number)));
    let reviewed = pool.review(games, &progress, |entry| {
        let review = entry.review().context("the search has played an illegal move")?;
        finished.add(&entry)?;
        progress.suspend(|| {
            let (number, games) = (entry.number, settings.selection.games);
            warn(format_args!("Game {number} of {games}: {}", headline(&review)));
            outputs.print_before(first_open_after(number), &finished)
        })
    });
    process::catch_interrupts(0)?;
    progress.finish_and_clear();
    reviewed.map(|()| (settings, finished))
}

/// A review that is resumed goes on as it began, unless the flags say otherwise.
fn effort(arguments: &Arguments) -> Effort {
    let asked = arguments.coach.effort();
    let resumed = arguments.journal_path().filter(|_| arguments.resume && asked == Effort::Auto);
    let journal = resumed.and_then(|path| Reader::<Settings>::to_merge(&path).ok());
    journal.map_or(asked, |journal| journal.settings.effort)
}

fn merge(arguments: &Arguments, journals: &[impl AsRef<Path>]) -> Result<(Settings, Finished)> {
    let shards = Shards::open(journals)?;
    let settings = shards.settings.clone();
    Outputs::new(arguments, &settings)?;
    let mut finished = Finished::new(open_journal(arguments, &settings)?, |_| true)?;
    shards.add_to(&mut finished)?;
    ensure!(finished.numbers().len() > 0, "no game is finished in these journals");
    Ok((settings, finished))
}

fn open_journal(arguments: &Arguments, settings: &Settings) -> Result<Journal> {
    let Some(path) = arguments.journal_path() else { return Journal::temporary(settings) };
    // A script that knows nothing of journals must not be stopped by one that its last run left.
    let unasked = if arguments.journal.is_some() { Existing::Refuse } else { Existing::BackUp };
    let was_there = path.exists();
    Journal::open(&path, settings, if arguments.resume { Existing::Resume } else { unasked }).inspect_err(
        |_| {
            if !was_there && fs::metadata(&path).is_ok_and(|file| file.len() == 0) {
                let _ = fs::remove_file(&path);
            }
        },
    )
}

/// The players, each with their accuracy.
fn headline(review: &Review) -> String {
    let players = Color::ALL.map(|side| {
        let name = excerpt(&tags::player(&review.game, side));
        match review.accuracy(side).and_then(|accuracy| accuracy.percent()) {
            Some(percent) => format!("{name} ({percent}%)"),
            None => name,
        }
    });
    players.join(" - ")
}
