//! Bratec, a multi-threaded UCI chess engine. Start at [`Engine`].

mod audit;
mod book;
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
mod search;
mod tablebase;

use bratec_io::{process, storage, terminal};
pub use chess::{Color, Game, Move, Outcome, Piece, PieceKind, Position, SetupError, Square};
pub use engine::{Engine, EngineOption, OptionError, OptionKind};
pub use notation::fen::FenError;
pub use notation::{CastlingStyle, MoveError};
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
        process,
        search,
        storage,
        tablebase,
        terminal,
    }
    #[cfg(feature = "cli")]
    expose! { front, }
}
