//! The command line of `bratec review`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::date::Date;
use crate::front::arguments::{CoachFlags, Shard};
use crate::front::files::{Content, Decoding};
use crate::storage;

#[derive(clap::Args)]
pub struct Arguments {
    /// The games; - is standard input
    #[arg(required = true, value_name = "GAMES.pgn")]
    pub(super) files: Vec<PathBuf>,
    /// Review only this player's games, and print a report on them
    #[arg(long, value_name = "NAME")]
    pub(super) player: Option<String>,
    /// Review only the N latest games
    #[arg(long, value_name = "N")]
    pub(super) last: Option<NonZero<usize>>,
    /// Review only the games of this day, month or year and after it, such as 2024-09-10
    #[arg(long, value_name = "DATE")]
    pub(super) since: Option<Date>,

    #[command(flatten)]
    pub(super) coach: CoachFlags,
    /// How many positions to search at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    pub(super) decoding: Decoding,

    /// Where to write the annotated PGN [default: standard output, unless a report goes there]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the review as a web page that works offline
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,
    /// Also write the errors that make puzzles, as PGN
    #[arg(long, value_name = "FILE")]
    pub(super) puzzles: Option<PathBuf>,
    /// Also write the verdict on every move, as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub(super) records: Option<PathBuf>,
    /// Leave every [%eval] out of the annotated PGN, for programs that print each one
    #[arg(long)]
    pub(super) no_evals: bool,
    /// Print the player's report as JSON
    #[arg(long)]
    pub(super) json: bool,

    /// Keep the analysis in this file [default: the first output's name with .journal added, while needed]
    #[arg(long, value_name = "FILE")]
    pub(super) journal: Option<PathBuf>,
    /// Go on with a review that was stopped
    #[arg(long)]
    pub(super) resume: bool,
    /// Review only every Nth game, starting with the Ith (from 1)
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub(super) shard: Shard,
    /// Search nothing: the files are journals, such as those of shards, and make one review
    #[arg(long, conflicts_with_all = ["time", "nodes", "options", "resume", "shard", "last", "since"])]
    pub(super) merge: bool,
}

impl Arguments {
    pub(super) fn jobs(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from)
    }

    pub(super) fn pgn_file(&self) -> Option<&PathBuf> {
        self.output.as_ref().filter(|path| *path != "-")
    }

    /// Whether the annotated games go to standard output.
    pub(super) fn prints_games(&self, has_report: bool) -> bool {
        self.output.as_ref().map_or(!has_report, |path| path == "-")
    }

    /// The files that are made from the journal.
    pub(super) fn outputs(&self) -> impl Iterator<Item = (&PathBuf, Content)> {
        let outputs = [
            (self.pgn_file(), Content::Games),
            (self.html.as_ref(), Content::Page),
            (self.puzzles.as_ref(), Content::Puzzles),
            (self.records.as_ref(), Content::Records),
        ];
        outputs.into_iter().filter_map(|(path, content)| Some((path?, content)))
    }

    /// None if the run leaves no file behind to resume or merge.
    pub(super) fn journal_path(&self) -> Option<PathBuf> {
        let first_file = self.outputs().find(|(path, _)| !self.merge && !storage::is_stream(path));
        self.journal.clone().or(first_file.map(|(path, _)| journal_beside(path)))
    }
}

pub(super) fn journal_beside(output: &Path) -> PathBuf {
    output.with_added_extension("journal")
}
