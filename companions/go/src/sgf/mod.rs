//! Game records in the Smart Game Format.

mod encoding;
mod record;
mod syntax;
mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use record::Options;
pub use write::write;

use crate::rules::{Game, IllegalMove, Point, Size};

const MAX_FILE_MIB: u64 = 16;
/// Some servers nest every move in a variation of its own.
const MAX_NESTING: usize = 10_000;
const MAX_MAIN_LINE: usize = 10_000;
const MAX_VALUES: usize = 200_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is larger than the limit of {MAX_FILE_MIB} MiB")]
    TooLarge,
    #[error("no SGF game found: one begins with \"(;\"")]
    NoGame,
    #[error("line {line}: {problem}")]
    Syntax { line: usize, problem: String },
    #[error("GM[{0}] is not a game of Go")]
    NotGo(String),
    #[error("SZ[{0}] is not a board from 2x2 to {side}x{side}", side = Size::MAX_SIDE)]
    Size(String),
    #[error("HA[{0}] is not a number of handicap stones")]
    Handicap(String),
    #[error("{0}")]
    Komi(String),
    #[error("{0}")]
    Rules(String),
    #[error("{name}[{value}] is not a point of this board")]
    Point { name: String, value: String },
    #[error("the set-up leaves the stone at {0} without a liberty")]
    Smothered(Point),
    #[error("move {number} at {point} is illegal: {cause}")]
    Illegal { number: usize, point: String, cause: IllegalMove },
}

/// The text of a file, whatever its encoding.
pub fn load(path: &Path) -> Result<String, Error> {
    let limit = MAX_FILE_MIB << 20;
    let mut bytes = vec![];
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(Error::TooLarge) } else { Ok(encoding::decode(&bytes)) }
}

/// The main line of each game of a collection. There is always at least one item.
pub fn games(text: &str, options: Options) -> impl Iterator<Item = Result<Game, Error>> {
    let mut main_lines = syntax::MainLines::new(text);
    let first = main_lines.next().unwrap_or(Err(Error::NoGame));
    [first].into_iter().chain(main_lines).map(move |nodes| record::replay(&nodes?, options))
}

#[cfg(test)]
mod tests;
