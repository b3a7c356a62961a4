//! Games in Portable Game Notation, also as people and other programs really write it.
//!
//! [`read`] streams the games of a file or any other reader, and a [`PgnGame`] is written by its `Display`.
//! A bad game never harms the next. The encoding is detected; a [`Source`] can name it, and hears what is
//! guessed on the way.
//!
//! ```
//! use bratec::pgn;
//!
//! for game in pgn::read("[White \"Réti\"] 1. e4 e5 (1... c5 {sharp}) 2. Nf3 *".as_bytes()) {
//!     let mut game = game?;
//!     assert_eq!(game.tags.get("White"), Some("Réti"));
//!     let moves: Vec<_> = game.walk().filter_map(|(position, ply)| Some(position.san(ply.mv?))).collect();
//!     assert_eq!(moves, ["e4", "e5", "Nf3"]);
//!     assert_eq!(game.to_game().position().fullmove_number(), 2);
//!
//!     game.main_line.plies[0].set_eval(pgn::Eval::Centipawns(30), None);
//!     assert!(game.to_string().contains("1. e4 {[%eval 0.30]} 1... e5 (1... c5 {sharp}) 2. Nf3 *"));
//! }
//! # Ok::<(), pgn::PgnError>(())
//! ```

// Reading has two steps: a `Scanner` cuts the text into one `Transcript` a game, which is then parsed by
// itself. So games can be parsed in parallel.

mod clocks;
mod comments;
mod game;
mod movetext;
mod parser;
mod player;
mod scanner;
mod tags;
mod time_control;
mod transcript;
mod words;
mod writer;

pub use clocks::Clocks;
pub use comments::Eval;
pub use game::{GameResult, Nag, PgnGame, Ply, Variation};
pub use player::PlayerName;
#[doc(hidden)]
pub use scanner::Scanner;
pub use tags::Tags;
pub use time_control::TimeControl;
#[doc(hidden)]
pub use transcript::Transcript;

use super::MoveError;
use super::fen::FenError;
use super::text::{Source, TextError};

/// The most text in one game, and so in one line.
pub const MAX_GAME_BYTES: usize = 8 << 20;
/// The longest comment, tag or word.
pub const MAX_TOKEN_BYTES: usize = 1 << 20;
/// How deeply variations may nest.
pub const MAX_NESTING: usize = 256;

/// The games of a PGN text. After an error it goes on with the next game.
pub fn read<'a>(source: impl Into<Source<'a>>) -> impl Iterator<Item = Result<PgnGame, PgnError>> + 'a {
    Scanner::new(source).map(|transcript| transcript?.parse())
}

/// Why a game was skipped. It displays as `line: cause`, to follow the file's name and a colon.
#[derive(Debug, thiserror::Error)]
#[error("{line}: {cause}")]
#[non_exhaustive]
pub struct PgnError {
    /// Counted from 1.
    pub line: u64,
    pub cause: Cause,
}

impl PgnError {
    /// Whether the rest of the file is lost too.
    pub fn is_fatal(&self) -> bool {
        matches!(self.cause, Cause::Text(TextError::Unreadable(_)))
    }
}

/// What is wrong with a game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("bad FEN tag: {0}")]
    Fen(#[from] FenError),
    #[error("the variant '{0}' is not supported")]
    Variant(String),
    #[error("'{0}' is not a tag like [Name \"value\"]")]
    MalformedTag(String),
    #[error("the {0} that starts here is never closed")]
    Unclosed(&'static str),
    #[error("a variation must follow the move that it replaces")]
    VariationWithoutMove,
    #[error("a side in check cannot pass")]
    PassInCheck,
    #[error("variations are nested deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("a comment, tag or word is longer than the limit of {MAX_TOKEN_BYTES} bytes")]
    TokenTooLong,
    #[error("the game is longer than the limit of {MAX_GAME_BYTES} bytes")]
    GameTooLong,
}
