//! The study without a browser.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use crossbeam::channel;
use indicatif::{ProgressBar, ProgressStyle};

use super::Settings;
use crate::front::Outcome;
use crate::front::files::{Decoding, input_name};
use crate::front::messages::{print, printable, warn};
use crate::front::player::Player;
use crate::notation::pgn;
use crate::study::{Import, Reviewer, Store};

/// A server on the same store may review the last games, and tells nobody.
const RECOUNT_AFTER: Duration = Duration::from_secs(1);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add those of some games that are new, and review them
    Add(Add),
    /// Print all games, boards and repertoires as annotated PGN
    Export {
        /// Print the exercises with their answers instead, as lines of JSON
        #[arg(long)]
        training: bool,
    },
}

#[derive(clap::Args)]
pub struct Add {
    /// PGN files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Your name in the games; it is remembered
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    #[command(flatten)]
    decoding: Decoding,
}

pub fn run(command: &Command, settings: &Settings, folder: &Path) -> Outcome {
    match command {
        Command::Add(arguments) => add(arguments, settings, Store::open(folder)?),
        Command::Export { training } => {
            ensure!(folder.join(Store::FILE).exists(), "there is no study in {}", folder.display());
            let (store, mut out) = (Store::open(folder)?, BufWriter::new(io::stdout().lock()));
            if *training { store.export_training(&mut out) } else { store.export(&mut out) }?;
            out.flush()?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn add(arguments: &Add, settings: &Settings, store: Store) -> Outcome {
    let Some(name) = arguments.player.clone().or(store.players()?.pop()) else {
        bail!("say with --player which name in the games is yours");
    };
    let (mut player, mut bad) = (Player::new(&name), 0);
    let mut import = Import::new(&store, arguments.player.as_deref())?;
    for path in &arguments.files {
        let file = input_name(path);
        for game in pgn::read(arguments.decoding.open(path)?) {
            match game {
                Ok(game) => {
                    player.pass_over(&game);
                    import.add(&game)?;
                }
                Err(error) => {
                    warn(format_args!("{file}:{error}"));
                    bad += 1;
                }
            }
        }
    }
    let added = import.finish()?;
    added.problems.iter().for_each(|problem| warn(format_args!("Skipped: {}", printable(problem))));
    if added.new + added.known == 0 {
        ensure!(added.others > 0, "there is no game to add");
        return Err(player.not_found());
    }
    if added.others > 0 {
        warn(format_args!("Games left out, since {} is not in them: {}", printable(&name), added.others));
    }
    print(&format!("Games added: {}, there already: {}\n", added.new, added.known), true)?;
    review_all(Arc::new(store), settings)?;
    Ok(ExitCode::from(u8::from(bad + added.bad > 0)))
}

fn review_all(store: Arc<Store>, settings: &Settings) -> Result<()> {
    let (sender, news) = channel::unbounded();
    let report = move |progress: &_| drop(sender.send(Clone::clone(progress)));
    let reviewer = Reviewer::start(store, (settings.effort(), &settings.options), settings.jobs(), report)?;
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    loop {
        let Ok(progress) = news.recv_timeout(RECOUNT_AFTER) else {
            reviewer.wake();
            continue;
        };
        bar.set_length((progress.done + progress.waiting) as u64);
        bar.set_position(progress.done as u64);
        if let Some(trouble) = progress.trouble {
            bail!(trouble);
        } else if progress.waiting == 0 {
            break;
        }
    }
    bar.finish_and_clear();
    Ok(())
}
