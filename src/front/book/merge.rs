//! `bratec book merge`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::book::{self, MergeError, Overlap};
use crate::front::{Outcome, files, games};

#[derive(clap::Args)]
pub struct Arguments {
    /// Polyglot books
    #[arg(required = true, value_name = "BOOK")]
    files: Vec<PathBuf>,
    /// The book to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Take each position from the first book that has it, instead of adding the weights
    #[arg(long)]
    prefer_first: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    files::check_outputs([(&arguments.output, files::Content::Book)], &arguments.files)?;
    let books = arguments.files.iter().map(|path| games::open_book(path)).collect::<Result<Vec<_>, _>>()?;
    let overlap = if arguments.prefer_first { Overlap::PreferFirst } else { Overlap::AddWeights };
    let (output, mut moves) = (arguments.output.display(), 0);
    files::save(&arguments.output, files::Content::Book, |file| {
        moves = book::merge(&books, overlap, file).map_err(|error| match error {
            MergeError::Input(index, cause) => {
                io::Error::other(format!("cannot use {}: {cause}", arguments.files[index].display()))
            }
            MergeError::Output(cause) => cause,
        })?;
        Ok(())
    })?;
    super::sum_up(&arguments.output, format_args!("{output}: {moves} moves from {} books", books.len()))?;
    Ok(ExitCode::SUCCESS)
}
