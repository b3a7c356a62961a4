//! Reads tables of puzzles, as editors and spreadsheets save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bratec_io::encoding::{self, Encoding};
use bratec_io::terminal::printable;

use crate::rules::{self, Colour, Position, quoted};

const MAX_FILE_BYTES: u64 = 16 << 20;
/// How far down the header may stand, below titles and comments.
const MAX_HEADER_LINE: usize = 100;
const MAX_CELL_LINES: usize = 100;
const COLUMNS: [&str; 4] = ["id", "to_move", "black", "white"];
const DELIMITERS: [u8; 4] = *b"\t;,|";

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is larger than {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("the header must name the columns id, to_move, black and white; missing: {0}")]
    MissingColumns(String),
    #[error("the header names the column {0} twice")]
    RepeatedColumn(&'static str),
}

#[derive(Debug, thiserror::Error)]
pub enum RowError {
    #[error("the row ends before the column {0}")]
    Short(&'static str),
    #[error("to_move must be b or w, not {0}")]
    BadMover(String),
    #[error("{0}: {1}")]
    BadStone(&'static str, rules::Error),
    #[error("{0:?} has five in a row already")]
    Over(Colour),
}

pub struct Puzzle {
    pub id: String,
    pub mover: Colour,
    pub position: Position,
}

/// The text of a file, and where its columns are.
pub struct PuzzleFile {
    text: String,
    header_line: usize,
    delimiter: u8,
    columns: [usize; 4],
    pub encoding_doubt: Option<String>,
}

impl PuzzleFile {
    pub fn open(path: &Path, given: Option<&'static Encoding>) -> Result<Self, FileError> {
        let mut bytes = Vec::new();
        if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
            return Err(FileError::TooLarge);
        }
        let (text, encoding_doubt) = encoding::decode(&bytes, given);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut fewest_missing = COLUMNS.to_vec();
        for (header_line, line) in text.lines().enumerate().take(MAX_HEADER_LINE) {
            for delimiter in DELIMITERS {
                let names: Vec<_> = cells(line, delimiter).iter().map(|cell| column_name(cell)).collect();
                let count = |column: &str| names.iter().filter(|name| *name == column).count();
                let missing: Vec<_> = COLUMNS.into_iter().filter(|column| count(column) == 0).collect();
                if missing.is_empty() {
                    if let Some(column) = COLUMNS.into_iter().find(|column| count(column) > 1) {
                        return Err(FileError::RepeatedColumn(column));
                    }
                    let columns =
                        COLUMNS.map(|column| names.iter().take_while(|name| *name != column).count());
                    return Ok(Self { text, header_line, delimiter, columns, encoding_doubt });
                }
                fewest_missing = std::cmp::min_by_key(fewest_missing, missing, Vec::len);
            }
        }
        Err(FileError::MissingColumns(fewest_missing.join(", ")))
    }

    /// Each row's line number, counted from 1, and its stones set out on a copy of `empty`.
    pub fn rows(&self, empty: &Position) -> impl Iterator<Item = (usize, Result<Puzzle, RowError>)> {
        let mut lines = self.text.lines().zip(1..).skip(self.header_line + 1);
        std::iter::from_fn(move || {
            loop {
                let (line, number) = lines.find(|(line, _)| !line.trim().is_empty())?;
                let mut row = line.to_owned();
                let more = continuation(line, lines.clone().map(|(line, _)| line), self.delimiter);
                lines.by_ref().take(more).for_each(|(line, _)| row.extend([" ", line]));
                let cells = cells(&row, self.delimiter);
                let is_comment = line.starts_with('#') && cells.len() < COLUMNS.len();
                if !is_comment && !cells.iter().all(String::is_empty) {
                    return Some((number, self.puzzle(&cells, empty.clone())));
                }
            }
        })
    }

    fn puzzle(&self, cells: &[String], mut position: Position) -> Result<Puzzle, RowError> {
        let [id, mover, black, white] = [0, 1, 2, 3]
            .map(|column| cells.get(self.columns[column]).ok_or(RowError::Short(COLUMNS[column])));
        let (id, mover) = (printable(id?.replace(char::is_control, " ")), mover?);
        let mover = match mover.to_lowercase().as_str() {
            "b" | "black" => Colour::Black,
            "w" | "white" => Colour::White,
            _ => return Err(RowError::BadMover(quoted(mover))),
        };
        for (colour, column, stones) in [(Colour::Black, "black", black?), (Colour::White, "white", white?)] {
            position.place_all(colour, stones).map_err(|error| RowError::BadStone(column, error))?;
        }
        match position.winner() {
            Some((winner, _)) => Err(RowError::Over(winner)),
            None => Ok(Puzzle { id, mover, position }),
        }
    }
}

/// How many of the `following` lines belong to a quoted cell that `line` leaves open. A quote that is never
/// properly closed takes none, so that it cannot swallow the rows after it.
fn continuation<'a>(line: &str, following: impl Iterator<Item = &'a str>, delimiter: u8) -> usize {
    let is_odd = |text: &str| text.matches('"').count() % 2 == 1;
    let odd_cell =
        |line: &str| line.split(char::from(delimiter)).find(|cell| is_odd(cell)).map(str::to_owned);
    if !is_odd(line) || !odd_cell(line).is_some_and(|cell| cell.starts_with('"')) {
        return 0;
    }
    let closing = following.take(MAX_CELL_LINES).zip(1..).find(|(line, _)| is_odd(line));
    closing
        .filter(|(line, _)| odd_cell(line).is_some_and(|cell| cell.ends_with('"')))
        .map_or(0, |(_, count)| count)
}

fn cells(line: &str, delimiter: u8) -> Vec<String> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(line.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|cell| cell.trim().to_owned()).collect()
}

fn column_name(cell: &str) -> String {
    cell.trim_start_matches(['#', ' ']).to_lowercase().replace([' ', '-'], "_")
}
