//! The rules of chess and Chess960.

pub mod attacks;
mod bitboard;
mod fill;
mod game;
mod index;
mod legality;
mod magic;
mod movegen;
mod moves;
mod perft;
mod piece;
mod play;
mod position;
mod reversible;
mod see;
mod setup;
mod square;
mod zobrist;

pub use bitboard::Bitboard;
pub use fill::attacks_by_piece;
pub use game::{Game, Outcome};
pub use movegen::{MAX_MOVES, MoveClass, MoveList, Sink};
pub use moves::{Move, MoveKind};
pub use perft::{MAX_PERFT_DEPTH, perft};
pub use piece::{Color, Piece, PieceKind};
pub use position::Position;
pub use see::see_value;
pub use setup::{Setup, SetupError};
pub use square::Square;
pub use zobrist::Keys;
