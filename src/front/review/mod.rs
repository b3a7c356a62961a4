//! `bratec review`: the coach's view of recorded games.
//!
//! A review is a stream. `input` reads the games, a `pool` of analysts searches them, and each is added to
//! a journal as an `entry`. All the `outputs` are made from that journal, so a review that is resumed, or
//! merged from shards, is the same as one that ran through.

mod arguments;
mod entry;
mod input;
mod merge;
mod outputs;
mod page;
mod player;
mod pool;
mod report;
mod settings;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
pub use arguments::Arguments;
use indicatif::{ProgressBar, ProgressStyle};
use input::Input;
use merge::Shards;
use outputs::Outputs;
use pool::{Interrupted, Pool};
use settings::Settings;

use super::Outcome;
use super::arguments::Shard;
use super::files::{Content, check_outputs, input_name};
use super::journal::{Existing, Journal};
use super::messages::warn;
use crate::chess::Color;
use crate::coach::{Review, tags};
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
    let (settings, mut journal) = match filled {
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
    Outputs::new(arguments, &settings)?.finish(&mut journal)?;

    // A shard's journal is still to be merged.
    if let Some(path) = path.filter(|_| arguments.journal.is_none() && arguments.shard == Shard::WHOLE) {
        drop(journal);
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", input_name(&path)))?;
    }
    let selection = settings.selection;
    if selection.skipped > 0 {
        warn(format_args!("Games reviewed: {}, skipped: {}", selection.games, selection.skipped));
    }
    Ok(ExitCode::from(u8::from(selection.skipped > 0)))
}

fn search(arguments: &Arguments) -> Result<(Settings, Journal)> {
    let pool = Pool::new(arguments.jobs(), arguments.effort(), &arguments.options)?;
    let mut input = Input::read(arguments)?;
    let settings = Settings::new(arguments, input.selection.clone());
    let outputs = Outputs::new(arguments, &settings)?;
    let mut journal = open_journal(arguments, &settings)?;
    let mut done = 0;
    outputs::each_review(&mut journal, |_, review| {
        done += 1;
        outputs.print(review)
    })?;

    let plies =
        arguments.shard.select(input.games()?).skip(done).flatten().map(|game| game.plies as u64).sum();
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} moves, {eta} left")?;
    let progress = ProgressBar::new(plies).with_style(style);
    process::catch_interrupts(1)?;
    let reviewed = pool.review(arguments.shard.select(input.games()?).skip(done), &progress, |entry| {
        let review = entry.review().context("the search has played an illegal move")?;
        journal.append(&entry)?;
        progress.suspend(|| {
            warn(format_args!(
                "Game {} of {}: {}",
                entry.number,
                settings.selection.games,
                headline(&review)
            ));
            outputs.print(&review)
        })
    });
    process::catch_interrupts(0)?;
    progress.finish_and_clear();
    reviewed.map(|()| (settings, journal))
}

fn merge(arguments: &Arguments, journals: &[impl AsRef<Path>]) -> Result<(Settings, Journal)> {
    let mut shards = Shards::open(journals)?;
    let settings = shards.settings.clone();
    let outputs = Outputs::new(arguments, &settings)?;
    let mut journal = open_journal(arguments, &settings)?;
    let mut found = 0;
    while let Some((entry, review)) = shards.next()? {
        found += 1;
        journal.append(&entry)?;
        outputs.print(&review)?;
    }
    ensure!(found > 0, "no game is finished in these journals");
    if found < settings.selection.games {
        warn(format_args!("only {found} of {} games are in these journals", settings.selection.games));
    }
    Ok((settings, journal))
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
        match review.accuracy(side) {
            Some(accuracy) => format!("{name} ({}%)", accuracy.percent()),
            None => name,
        }
    });
    players.join(" - ")
}
