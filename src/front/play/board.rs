//! The board as a player sees it.

use std::env;
use std::io::{self, IsTerminal};

use crate::chess::{Color, Move, Piece, Position, Square};

// Numbers in the terminal's palette of 256. The squares are middling, so that both armies stand out.
const LIGHT_AND_DARK: [u8; 2] = [180, 137];
const LAST_MOVE_LIGHT_AND_DARK: [u8; 2] = [143, 100];
const CHECKED_KING: u8 = 167;
const WHITE_AND_BLACK: [u8; 2] = [231, 16];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Figurines on coloured squares.
    Colour,
    /// Letters and dots in ASCII, with the last move in brackets.
    Plain,
}

impl Style {
    pub fn of_terminal() -> Self {
        let is_unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let is_unable = !io::stdout().is_terminal() || env::var_os("TERM").is_some_and(|name| name == "dumb");
        if is_unwanted || is_unable { Self::Plain } else { Self::Colour }
    }
}

pub fn draw(position: &Position, last_move: Option<Move>, bottom: Color, style: Style) -> String {
    let seen = |index: u8| if bottom == Color::White { index } else { 7 - index };
    let marked = last_move
        .map(|mv| [mv.from(), if mv.is_castling() { mv.castling_destinations().0 } else { mv.to() }]);
    let mut text = String::new();
    for rank in (0..8).rev().map(seen) {
        let mut row = format!(" {} ", rank + 1);
        for square in (0..8).map(|file| Square::new(seen(file), rank)) {
            let is_marked = marked.is_some_and(|squares| squares.contains(&square));
            row += &match style {
                Style::Colour => coloured(position, square, is_marked),
                Style::Plain => plain(position.piece_on(square), is_marked),
            };
        }
        text += row.trim_end();
        text += "\n";
    }
    let files = (0..8).map(|file| format!("  {}", Square::new(seen(file), 0).file_letter()));
    format!("{text}  {}\n", files.collect::<String>())
}

fn plain(piece: Option<Piece>, is_marked: bool) -> String {
    let letter = piece.map_or('.', Piece::letter);
    if is_marked { format!("[{letter}]") } else { format!(" {letter} ") }
}

fn coloured(position: &Position, square: Square, is_marked: bool) -> String {
    let shade = usize::from(square.file() % 2 == square.rank() % 2);
    let background = match is_marked {
        _ if position.in_check() && square == position.king(position.side_to_move()) => CHECKED_KING,
        true => LAST_MOVE_LIGHT_AND_DARK[shade],
        false => LIGHT_AND_DARK[shade],
    };
    // The selector keeps the pawn from turning into an emoji, which would ignore the colour.
    let figurine = |piece: Piece| {
        let shape = ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"][piece.kind()];
        format!("\x1b[38;5;{}m{shape}", WHITE_AND_BLACK[piece.color()])
    };
    format!("\x1b[48;5;{background}m {} \x1b[0m", position.piece_on(square).map_or(" ".into(), figurine))
}
