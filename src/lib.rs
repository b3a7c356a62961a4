//! Bratec, a multi-threaded UCI chess engine.

mod chess;
mod client;
mod cpu;
mod eval;
mod memory;
mod notation;
mod search;
mod storage;
mod tablebase;

pub use chess::{Color, Game, Move, Outcome, Piece, PieceKind, Position, SetupError, Square};
pub use notation::fen::FenError;
pub use notation::{CastlingStyle, MoveError};
pub use search::{Bound, Clock, Event, Limits, Line, Score};

/// What the binary, the trainer, the benchmarks and the tests need beyond the public API.
/// Nothing here is promised to stay.
#[doc(hidden)]
pub mod internals {
    pub mod chess {
        pub use crate::chess::*;
    }
    pub mod client {
        pub use crate::client::*;
    }
    pub mod cpu {
        pub use crate::cpu::*;
    }
    pub mod eval {
        pub use crate::eval::*;
    }
    pub mod memory {
        pub use crate::memory::*;
    }
    pub mod notation {
        pub use crate::notation::*;
    }
    pub mod search {
        pub use crate::search::*;
    }
    pub mod storage {
        pub use crate::storage::*;
    }
    pub mod tablebase {
        pub use crate::tablebase::*;
    }
}
