//! The command line of `bratec solve`.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::value_parser;

use crate::front::arguments::{Shard, parse_option_assignment, parse_seconds};
use crate::front::files::Decoding;

#[derive(clap::Args)]
pub struct Arguments {
    /// EPD files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) decoding: Decoding,

    /// Seconds a position [default: 1]
    #[arg(long, value_name = "SECONDS", group = "limit", value_parser = parse_seconds)]
    pub(super) time: Option<Duration>,
    /// Nodes a position
    #[arg(long, value_name = "N", group = "limit", value_parser = value_parser!(u64).range(1..))]
    pub(super) nodes: Option<u64>,
    /// Plies a position
    #[arg(long, value_name = "N", group = "limit", value_parser = value_parser!(u32).range(1..))]
    pub(super) depth: Option<u32>,
    /// End a position once a right move has stood for so many iterations [default: 4]
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "4")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub(super) stop_early: Option<u32>,

    /// Search threads in each engine
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub(super) threads: u16,
    /// Positions to solve side by side
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub(super) jobs: u16,
    /// Megabytes of hash in each engine
    #[arg(long, value_name = "MB", default_value_t = 16, value_parser = value_parser!(u32).range(1..))]
    pub(super) hash: u32,
    /// Run this UCI engine instead; repeat it to compare engines, with `self` for Bratec
    #[arg(long = "engine", value_name = "PATH")]
    pub(super) engines: Vec<PathBuf>,
    /// Set a UCI option in every engine that offers it, or only in the Nth --engine
    #[arg(long = "option", value_name = "[N:]NAME=VALUE")]
    pub(super) options: Vec<OptionArgument>,
    /// Under --nodes or --depth, take another engine to hang after so long without progress
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    pub(super) patience: Duration,

    /// Print JSON Lines
    #[arg(long)]
    pub(super) json: bool,
    /// Rate LCT II, BT2630 and BS2830 also under less than their official time
    #[arg(long, conflicts_with_all = ["nodes", "depth"])]
    pub(super) estimate_rating: bool,
    /// Write the unsolved lines to this EPD file
    #[arg(long, value_name = "FILE")]
    pub(super) failed: Option<PathBuf>,
    /// Append each result to this file as it comes
    #[arg(long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Go on with the run in the --output file
    #[arg(long, requires = "output")]
    pub(super) resume: bool,
    /// Solve only every Nth position, starting with the Ith (from 1)
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub(super) shard: Shard,
    /// Solve nothing: report on result files, such as those of shards, as one run
    #[arg(long, conflicts_with_all = ["limit", "stop_early", "engines", "options", "resume", "shard"])]
    pub(super) merge: bool,
}

/// One `--option`.
#[derive(Clone)]
pub(super) struct OptionArgument {
    /// The only engine to get it, counted from 1.
    pub engine: Option<usize>,
    pub name: String,
    pub value: String,
}

impl FromStr for OptionArgument {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbered =
            text.split_once(':').and_then(|(number, rest)| Some((number.trim().parse().ok()?, rest)));
        let (engine, assignment) = numbered.unzip();
        let (name, value) = parse_option_assignment(assignment.unwrap_or(text))?;
        Ok(Self { engine, name, value })
    }
}
