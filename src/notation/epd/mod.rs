//! Extended Position Description: test positions, one a line, in the many spellings that circulate.
//!
//! ```
//! use bratec::epd;
//!
//! for (_line, record) in epd::read("7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id \"back rank\";".as_bytes()) {
//!     let record = record?;
//!     assert_eq!(record.id.as_deref(), Some("back rank"));
//!     assert_eq!(record.position.san(record.goal.best[0]), "Ra8#");
//! }
//! # Ok::<(), epd::EpdError>(())
//! ```

mod goal;
mod operations;
mod position;

pub use goal::Goal;
use operations::Token;

use super::fen::FenError;
use super::text::{Lines, Source, TextError};
use super::{MoveError, pasted};
use crate::chess::Position;

/// A longer line is an error.
pub const MAX_LINE_BYTES: usize = 64 << 10;

/// A test position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub position: Position,
    /// Its name, from `id`.
    pub id: Option<String>,
    pub goal: Goal,
    /// The line as the file has it.
    pub text: String,
}

/// Why a line was skipped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EpdError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("the line does not start with a position")]
    NoPosition,
    #[error("the line holds a second position; a line break is missing")]
    TwoPositions,
    #[error("the side to move has no legal move")]
    GameOver,
    #[error("{0}: {1}")]
    Move(&'static str, MoveError),
    #[error("{0} names no move")]
    NoMove(&'static str),
    #[error("the move '{0}' has no opcode such as bm before it")]
    NoOpcode(String),
    #[error("'{0}' is not a number of moves to mate")]
    MateDistance(String),
    #[error("{0} is both a best move and a move to avoid")]
    Contradiction(String),
}

impl EpdError {
    /// Whether the rest of the file is lost too.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Text(TextError::Unreadable(_)))
    }
}

/// The records of a text with their line numbers. Blank, comment and title lines are passed over.
pub fn read<'a>(source: impl Into<Source<'a>>) -> impl Iterator<Item = (u64, Result<Record, EpdError>)> + 'a {
    Lines::new(source, MAX_LINE_BYTES).filter_map(|(number, line)| {
        let record = line.map_err(EpdError::from).and_then(|line| parse_line(&line));
        Some((number, record.transpose()?))
    })
}

/// The record on a line, if the line is meant to have one.
pub fn parse_line(line: &str) -> Result<Option<Record>, EpdError> {
    let line = without_cell_quotes(line.trim());
    if line.starts_with(['#', ';', '%']) || line.starts_with("//") {
        return Ok(None);
    }
    let plain = pasted::with_plain_fen(&line);
    let tokens = operations::tokenize(plain.as_deref().unwrap_or(&line));
    let Some((fields, rest)) = position::split_fields(&tokens)? else { return Ok(None) };
    let operations = operations::group(rest);
    if operations.iter().any(|it| matches!(it.head, Token::Word(word) if position::is_meant_as_board(word))) {
        return Err(EpdError::TwoPositions);
    }
    let position = position::assemble(fields, &operations)?;
    let goal = Goal::from_operations(&position, &operations)?;
    Ok(Some(Record { position, id: operations::name(&operations), goal, text: line.clone() }))
}

/// A spreadsheet puts a line in quotes, and doubles those inside.
fn without_cell_quotes(line: &str) -> String {
    let cell = line.strip_prefix('"').and_then(|line| line.trim_end_matches([',', ';']).strip_suffix('"'));
    cell.map_or_else(|| line.to_owned(), |cell| cell.replace("\"\"", "\""))
}
