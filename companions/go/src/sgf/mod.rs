//! Game records in the Smart Game Format.

mod record;
mod syntax;
mod terms;
mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bratec_io::encoding::{self, Encoding, UTF_8};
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

/// What was guessed in reading a game.
#[derive(Debug)]
pub struct Warning {
    pub line: usize,
    pub message: String,
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// The text of a file, and any doubt about its encoding.
pub fn load(path: &Path, given: Option<&'static Encoding>) -> Result<(String, Option<String>), Error> {
    let limit = MAX_FILE_MIB << 20;
    let mut bytes = vec![];
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(Error::TooLarge) } else { Ok(decode(&bytes, given)) }
}

/// This must come before parsing: in Shift JIS, GBK and Big5 the second byte of a character can be that of `]`.
fn decode(bytes: &[u8], given: Option<&'static Encoding>) -> (String, Option<String>) {
    // Editors convert a file to UTF-8 and leave its `CA` as it was, and servers cut names off inside a character.
    let mut values = bytes.split(|&byte| byte == b']').filter(|value| !value.is_ascii()).map(str::from_utf8);
    let is_utf_8 = values.clone().any(|value| value.is_ok())
        && values.all(|value| value.err().is_none_or(|cut| cut.error_len().is_none()));
    encoding::decode(bytes, given.or(is_utf_8.then_some(UTF_8)).or_else(|| declared_encoding(bytes)))
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    // A `CA` that could be found as bytes is not in UTF-16, and programs declare UTF-8 whatever they write.
    Encoding::for_label(label).filter(|declared| declared.output_encoding() != UTF_8)
}

/// The main line of each game of a collection. There is always at least one item.
pub fn games(text: &str, options: Options) -> impl Iterator<Item = Result<(Game, Vec<Warning>), Error>> {
    let mut main_lines = syntax::MainLines::new(text);
    let first = main_lines.next().unwrap_or(Err(Error::NoGame));
    [first].into_iter().chain(main_lines).map(move |main_line| {
        let (nodes, mut warnings) = main_line?;
        let game = terms::empty_game(&nodes, options, &mut warnings)?;
        Ok((record::replay(game, &nodes, options.max_moves)?, warnings))
    })
}

#[cfg(test)]
mod tests;
