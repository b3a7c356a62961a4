//! Text to and from the rules.

pub mod diagram;
pub mod epd;
pub mod fen;
mod pasted;
pub mod pgn;
mod san;
pub mod text;
mod uci;

use bratec_io::terminal::is_direction_control;
use once_cell::sync::Lazy;

use crate::chess::Position;

static STANDARD_START: Lazy<Position> = Lazy::new(Position::default);

/// How castling is written in FENs and UCI moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CastlingStyle {
    /// The king moves two squares (`e1g1`); rights are `KQkq`, as in X-FEN.
    #[default]
    Standard,
    /// The king takes its rook (`e1h1`); rights name the rooks' files, as in Shredder-FEN.
    Chess960,
}

/// Why a text is not a move in a position. Each variant holds the text, shortened if it is long.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text does not spell a move.
    #[error("'{0}' is not a move{code}", code = first_foreign_code(.0))]
    Malformed(String),
    /// The text looks like a move in another language.
    #[error("'{0}' does not start with an English piece letter (K, Q, R, B or N)")]
    ForeignPiece(String),
    /// No legal move fits.
    #[error("'{0}' is illegal here")]
    Illegal(String),
    /// Several legal moves fit; the second field lists them in SAN.
    #[error("'{0}' is ambiguous: it could be {1}")]
    Ambiguous(String, String),
}

/// Names a character that may look just like the right one.
fn first_foreign_code(text: &str) -> String {
    let foreign = text.chars().find(|&symbol| !symbol.is_ascii() && symbol != '…');
    foreign.map(|symbol| format!(" ({symbol} is U+{:04X})", u32::from(symbol))).unwrap_or_default()
}

/// `12.` before White's move and `12...` before Black's.
pub fn move_number(position: &Position) -> String {
    format!("{}{}", position.fullmove_number(), [".", "..."][position.side_to_move()])
}

/// The start of a user's text, safe to quote in a one-line message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 100;
    let is_unsafe = |symbol: char| symbol.is_control() || is_direction_control(symbol);
    let printable = text.chars().map(|c| if is_unsafe(c) { char::REPLACEMENT_CHARACTER } else { c });
    let ellipsis = text.chars().nth(MAX_CHARS).map(|_| '…');
    printable.take(MAX_CHARS).chain(ellipsis).collect()
}

/// Whether a word has the form of a move, legal or not.
fn spells_move(word: &str) -> bool {
    !matches!(STANDARD_START.parse_move(word), Err(MoveError::Malformed(_)))
}
