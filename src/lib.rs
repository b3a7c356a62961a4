//! Bratec, a multi-threaded UCI chess engine, as a library.
//!
//! | To | Start at |
//! | --- | --- |
//! | Play moves by the rules | [`Position`] and [`Game`] |
//! | Search for the best move | [`Engine`] |
//! | Say why a move is bad | [`coach`] |
//! | Read and write games | [`pgn`] |
//! | Read test suites | [`epd`] |
//! | Look a position up in an opening book | [`book`] |
//! | Look an ending up in the tablebases | [`tablebase`] |
//!
//! The default features build the program `bratec`. A library needs none of them, so depend on this crate
//! with `default-features = false`.

mod audit;
pub mod book;
mod chess;
mod client;
pub mod coach;
mod cpu;
mod engine;
mod eval;
#[cfg(feature = "cli")]
mod front;
mod memory;
mod notation;
mod policy;
mod search;
#[cfg(feature = "study")]
mod study;
pub mod tablebase;

#[cfg(feature = "cli")]
use bratec_io::process;
use bratec_io::{storage, terminal};
pub use chess::{Color, Game, Move, Outcome, Piece, PieceKind, Position, SetupError, Square};
pub use engine::{Engine, EngineOption, OptionError, OptionKind};
pub use notation::fen::FenError;
pub use notation::{CastlingStyle, MoveError, epd, pgn, text};
pub use search::{Bound, Clock, Event, Limits, Line, Score};

/// What the binary, the trainer, the benchmarks and the tests need beyond the public API.
/// Nothing here is promised to stay.
#[doc(hidden)]
pub mod internals {
    macro_rules! expose {
        ($($name:ident,)*) => { $(pub mod $name { pub use crate::$name::*; })* };
    }

    expose! {
        audit,
        book,
        chess,
        client,
        coach,
        cpu,
        engine,
        eval,
        memory,
        notation,
        policy,
        search,
        storage,
        tablebase,
        terminal,
    }
    #[cfg(feature = "cli")]
    expose! { front, process, }
    #[cfg(feature = "study")]
    expose! { study, }
}
