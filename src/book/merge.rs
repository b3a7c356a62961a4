//! Joining books, in one pass and little memory.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::writer::write_position;
use super::{Book, BookError, Entry, WeightedMove};

/// What becomes of a position that several books have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    AddWeights,
    PreferFirst,
}

#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    /// The book with this index is at fault.
    #[error("{1}")]
    Input(usize, BookError),
    #[error(transparent)]
    Output(#[from] io::Error),
}

/// Writes the union of some books, and returns its number of entries.
pub fn merge(books: &[Book], overlap: Overlap, out: &mut impl Write) -> Result<usize, MergeError> {
    let cursors = books.iter().enumerate().map(|(index, book)| Cursor::new(index, book.entries()));
    let mut cursors = cursors.collect::<Result<Vec<_>, _>>()?;
    let mut written = 0;
    while let Some(key) = cursors.iter().filter_map(|cursor| cursor.head).map(|entry| entry.key).min() {
        let mut moves = BTreeMap::new();
        for cursor in &mut cursors {
            // Under key 0, PolyGlot keeps a header that describes only the book that it is in.
            let is_wanted = key != 0 && (overlap == Overlap::AddWeights || moves.is_empty());
            while let Some(Entry { code, weight, learn, .. }) = cursor.next_with(key)? {
                if is_wanted {
                    moves.entry(code).or_insert(WeightedMove { code, weight: 0, learn }).weight +=
                        u64::from(weight);
                }
            }
        }
        written += moves.len();
        write_position(out, key, &mut moves.into_values().collect::<Vec<_>>())?;
    }
    Ok(written)
}

struct Cursor<I> {
    book: usize,
    head: Option<Entry>,
    rest: I,
}

impl<I: Iterator<Item = io::Result<Entry>>> Cursor<I> {
    fn new(book: usize, entries: I) -> Result<Self, MergeError> {
        let mut cursor = Self { book, head: None, rest: entries };
        cursor.advance()?;
        Ok(cursor)
    }

    fn next_with(&mut self, key: u64) -> Result<Option<Entry>, MergeError> {
        if self.head.is_some_and(|entry| entry.key == key) { self.advance() } else { Ok(None) }
    }

    /// Returns the old head.
    fn advance(&mut self) -> Result<Option<Entry>, MergeError> {
        let next =
            self.rest.next().transpose().map_err(|error| MergeError::Input(self.book, error.into()))?;
        if self.head.zip(next).is_some_and(|(head, next)| next.key < head.key) {
            return Err(MergeError::Input(self.book, BookError::Unsorted));
        }
        Ok(std::mem::replace(&mut self.head, next))
    }
}
