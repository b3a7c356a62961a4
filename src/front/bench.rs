//! `bratec bench`: a fixed search whose node count is the signature of the engine's play.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;

use crate::chess::Game;
use crate::client::Searcher;
use crate::engine::Engine;
use crate::front::arguments::parse_option_assignment;
use crate::search::Limits;

const POSITIONS: &str = include_str!("../../tables/bench.fen");

#[derive(clap::Args)]
pub struct Arguments {
    /// The depth of each search
    #[arg(long, default_value_t = 12)]
    depth: u32,
    /// An engine option, such as Threads=2
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option_assignment)]
    options: Vec<(String, String)>,
}

pub fn run(arguments: &Arguments) -> super::Outcome {
    let mut engine = Engine::new()?;
    for (name, value) in &arguments.options {
        engine.set_option(name, value)?;
    }
    let mut out = io::stdout().lock();
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for fen in POSITIONS.lines() {
        Searcher::new_game(&mut engine)?;
        let started = Instant::now();
        let analysis =
            engine.analyse(&Game::new(fen.parse()?), &Limits::depth(arguments.depth), Duration::MAX)?;
        time += started.elapsed();
        let line = analysis.lines.first().context("the search reported nothing")?;
        nodes += line.nodes;
        writeln!(out, "{:>10} {:>7}  {fen}", line.nodes, line.score)?;
    }
    writeln!(out, "{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64())?;
    Ok(ExitCode::SUCCESS)
}
