//! `bratec book`: makes, shows and merges Polyglot books, and audits repertoires.

mod analyse;
mod audit;
mod make;
mod merge;
mod show;

use std::path::Path;

use super::{Outcome, files, messages};
use crate::book::Selection;
use crate::storage::is_stream;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a book from games
    Make(make::Arguments),
    /// List a book's moves in a position, or as a tree or PGN
    Show(Box<show::Arguments>),
    /// Join books into one
    Merge(merge::Arguments),
    /// Make a book from Bratec's own analysis
    Analyse(analyse::Arguments),
    /// Find a repertoire's refuted moves, unanswered replies and contradictions
    Audit(audit::Arguments),
}

pub fn run(command: &Command) -> Outcome {
    match command {
        Command::Make(arguments) => make::run(arguments),
        Command::Show(arguments) => show::run(arguments),
        Command::Merge(arguments) => merge::run(arguments),
        Command::Analyse(arguments) => analyse::run(arguments),
        Command::Audit(arguments) => audit::run(arguments),
    }
}

fn save(selection: &Selection, path: &Path) -> anyhow::Result<()> {
    files::save(path, files::Content::Book, |file| selection.write(file))
}

/// The summary must not end up in a book that was itself written to standard output.
fn sum_up(output: &Path, summary: impl std::fmt::Display) -> std::io::Result<()> {
    if is_stream(output) {
        messages::warn(summary);
        return Ok(());
    }
    messages::print(&(messages::printable(summary) + "\n"), true)
}
