//! Opening books in the Polyglot format.
//!
//! ```
//! use bratec::Position;
//! use bratec::book::Book;
//!
//! let (book, position) = (Book::open("books/bratec.bin")?, Position::default());
//! let moves: Vec<_> = book.moves(&position)?.iter().map(|known| position.san(known.mv)).collect();
//! assert!(moves.iter().any(|san| san == "e4" || san == "d4"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To let an [`Engine`](crate::Engine) play from a book, set its options `OwnBook` and `BookFile`.

mod builder;
mod entry;
mod key;
mod merge;
mod reader;
mod repertoire;
mod tree;
mod writer;

use std::io;

#[doc(hidden)]
pub use builder::{Builder, Filter, Weighting};
#[doc(hidden)]
pub use entry::Entry;
pub use key::key;
#[doc(hidden)]
pub use merge::{MergeError, Overlap, merge};
#[doc(hidden)]
pub use reader::Choice;
pub use reader::{Book, BookMove};
#[doc(hidden)]
pub use repertoire::{Repertoire, for_each_move, is_condemned};
#[doc(hidden)]
pub use tree::{Edge, Extent, Node, Tree, Unlisted};
#[doc(hidden)]
pub use writer::{Selection, WeightedMove};

/// Why a file cannot serve as a book.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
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
