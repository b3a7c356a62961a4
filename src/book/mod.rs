//! Opening books in the Polyglot format, and repertoires.

mod builder;
mod entry;
mod key;
mod merge;
mod reader;
mod repertoire;
mod tree;
mod writer;

use std::io;

pub use builder::{Builder, Filter, Weighting};
pub use entry::Entry;
pub use key::key;
pub use merge::{MergeError, Overlap, merge};
pub use reader::{Book, BookMove, Choice};
pub use repertoire::{Repertoire, is_condemned};
pub use tree::{Edge, Extent, Node, Tree, Unlisted};
pub use writer::{Selection, WeightedMove};

/// Why a file cannot serve as a book.
#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it has no entries")]
    Empty,
    #[error("it is cut short or no Polyglot book: its {0} bytes are not a multiple of {size}", size = Entry::BYTES)]
    Cut(u64),
    #[error("it is damaged or no Polyglot book: its entries are out of order")]
    Unsorted,
}
