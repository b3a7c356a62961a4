//! The `generate` command: plays games and appends their records to a file.

mod game;
pub mod label;
mod labeller;
mod one_ply;
mod opening;
mod quiet_filter;
mod referee;
mod self_play;
mod survey;

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, ensure};
use bratec::Limits;
use bratec::internals::client::Searcher;
use bratec::internals::engine::start_searcher;
use bratec::internals::front::arguments::{Shard, parse_option_assignment};
use bratec::internals::tablebase::Tablebases;
use game::{Interlude, Players};
use labeller::Labeller;
pub use opening::Openings;
pub use self_play::SelfPlay;
use survey::Survey;

use crate::data::{DataFile, GameId, Record, Sample};
use crate::progress;
use crate::teacher::Teacher;

#[derive(clap::Args)]
pub struct Arguments {
    /// The data file; if it exists, the run goes on where it stopped
    #[arg(long)]
    output: PathBuf,
    /// Stop when the file holds this many positions
    #[arg(long)]
    positions: u64,
    /// The UCI engine that plays and labels [default: Bratec itself]
    #[arg(long, conflicts_with = "teacher")]
    engine: Option<PathBuf>,
    /// An option for the labeller
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option_assignment, conflicts_with = "teacher")]
    options: Vec<(String, String)>,
    /// The depth of each search
    #[arg(long, default_value_t = 5, conflicts_with = "teacher")]
    depth: u32,
    /// Search so many nodes instead
    #[arg(long, conflicts_with_all = ["depth", "teacher"])]
    nodes: Option<u64>,
    /// Variations in each search; each can yield a position
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..), conflicts_with = "teacher")]
    lines: u8,
    /// Plies that Bratec plays unlabelled after each of the labeller's moves
    #[arg(long, value_name = "PLIES", default_value_t = 0, conflicts_with = "teacher")]
    interlude: u32,
    /// The depth of Bratec's searches for those plies
    #[arg(long, default_value_t = 3)]
    interlude_depth: u32,
    /// Let Bratec's network play the games, and label --lines moves in every N-th position
    #[arg(long, value_name = "N", conflicts_with_all = ["interlude", "interlude_depth", "teacher"])]
    survey: Option<NonZeroUsize>,
    #[command(flatten)]
    sources: Sources,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Play only the I-th of every N games, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Games played side by side [default: one for each core]
    #[arg(long)]
    jobs: Option<usize>,
}

/// Where games start, and the teacher that may play them.
#[derive(clap::Args)]
pub struct Sources {
    /// Stockfish 19's network file, which then plays and labels in this process
    #[arg(long, value_name = "FILE")]
    pub teacher: Option<PathBuf>,
    /// Where games start: one FEN or EPD a line, or any position of the games in a `.pgn` file; may be repeated
    #[arg(long)]
    pub book: Vec<PathBuf>,
    /// Folders of Syzygy tables that correct the teacher's labels
    #[arg(long, value_name = "FOLDERS", requires = "teacher")]
    syzygy: Option<String>,
}

impl Sources {
    pub fn teacher(&self) -> anyhow::Result<Option<SelfPlay>> {
        let Some(path) = &self.teacher else { return Ok(None) };
        let mut tablebases = Tablebases::default();
        for message in self.syzygy.iter().flat_map(|folders| tablebases.set_syzygy_path(folders)) {
            eprintln!("{message}");
        }
        Ok(Some(SelfPlay::new(Arc::new(Teacher::load(path)?), tablebases)))
    }
}

/// A way to play games and label their positions.
trait Source {
    fn play(&mut self, openings: &Openings, rng: &mut fastrand::Rng) -> anyhow::Result<Vec<Sample>>;
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let openings = Openings::load(&arguments.sources.book)?;
    let teacher = arguments.sources.teacher()?;
    let (file, played, stored) = open_output(arguments)?;
    let bar = progress::bar(stored, arguments.positions);
    let ids = arguments.shard.select(0..).map(|number| GameId { seed: arguments.seed, number });
    let unplayed = Mutex::new(ids.filter(|id| !played.contains(id)));
    let file = Mutex::new(file);

    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.jobs.unwrap_or(0)).build()?;
    let outcomes = pool.broadcast(|_| {
        let mut source = start_source(arguments, teacher.as_ref())?;
        while bar.position() < arguments.positions {
            let id = unplayed.lock().expect("no job panics").next().expect("the numbers never end");
            let mut rng = id.rng();
            let samples = source.play(&openings, &mut rng)?;
            let bytes = Record { id, samples: &samples }.to_bytes();
            let written = file.lock().expect("no job panics").write_all(&bytes);
            written.with_context(|| format!("cannot write {}", arguments.output.display()))?;
            bar.inc(samples.len() as u64);
        }
        anyhow::Ok(())
    });
    bar.abandon();
    println!("{} holds {} positions", arguments.output.display(), bar.position());
    outcomes.into_iter().collect()
}

/// The file to append to, the games in it, and its number of positions.
fn open_output(arguments: &Arguments) -> anyhow::Result<(File, HashSet<GameId>, u64)> {
    let path = &arguments.output;
    let file = OpenOptions::new().create(true).append(true).open(path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    let existing = DataFile::open(path)?;
    let records = existing.records();
    let is_ours = !records.is_empty() || existing.could_be_training_data();
    ensure!(is_ours, "{} is not Bratec training data, so nothing is added to it", path.display());
    let stored = records.iter().map(|record| record.samples.len() as u64).sum();
    Ok((file, records.iter().map(|record| record.id).collect(), stored))
}

fn start_source(arguments: &Arguments, teacher: Option<&SelfPlay>) -> anyhow::Result<Box<dyn Source>> {
    if let Some(teacher) = teacher {
        return Ok(Box::new(teacher.clone()));
    }
    let labeller = start_labeller(arguments)?;
    if let Some(stride) = arguments.survey {
        return Ok(Box::new(Survey::new(labeller, arguments.lines.into(), stride.get())));
    }
    let interlude = (arguments.interlude > 0).then(|| {
        let (limits, plies) = (Limits::depth(arguments.interlude_depth), arguments.interlude);
        start_small(None).map(|player| Interlude { player, limits, plies })
    });
    Ok(Box::new(Players { labeller, interlude: interlude.transpose()? }))
}

/// Searches are tiny, and a small table is quick to clear for each game.
fn start_small(engine: Option<&Path>) -> anyhow::Result<Box<dyn Searcher>> {
    let mut searcher = start_searcher(engine)?;
    // Not every engine offers so little, and any size will do.
    let _ = searcher.set_option("Hash", "1");
    Ok(searcher)
}

fn start_labeller(arguments: &Arguments) -> anyhow::Result<Labeller> {
    let mut labeller = start_small(arguments.engine.as_deref())?;
    if labeller.has_option("UCI_Chess960") {
        labeller.set_option("UCI_Chess960", "true")?;
    }
    if arguments.lines > 1 {
        labeller.set_option("MultiPV", &arguments.lines.to_string())?;
    }
    for (name, value) in &arguments.options {
        labeller.set_option(name, value)?;
    }
    let limits = arguments.nodes.map_or(Limits::depth(arguments.depth), Limits::nodes);
    Ok(Labeller::new(labeller, limits))
}
