//! Boards drawn in plain text.

use crate::rules::{Board, Color, Point};
use crate::scoring::{Count, Status};

/// `X` and `O` are Black's and White's stones.
pub fn stones(board: &Board) -> String {
    draw(board, |point| stone_symbol(board, point))
}

/// `x` and `o` are Black's and White's points; `#` and `@` their dead stones.
pub fn territory(board: &Board, count: &Count) -> String {
    draw(board, |point| match (board[point].stone(), count.status[point], count.owner[point]) {
        (Some(Color::Black), Some(Status::Dead), _) => '#',
        (Some(Color::White), Some(Status::Dead), _) => '@',
        (None, _, Some(Color::Black)) => 'x',
        (None, _, Some(Color::White)) => 'o',
        _ => stone_symbol(board, point),
    })
}

fn stone_symbol(board: &Board, point: Point) -> char {
    match board[point].stone() {
        Some(Color::Black) => 'X',
        Some(Color::White) => 'O',
        None => '.',
    }
}

fn draw(board: &Board, symbol: impl Fn(Point) -> char) -> String {
    let size = board.size();
    let top_row = size.points().take(size.width());
    let mut text: String =
        "  ".chars().chain(top_row.flat_map(|point| [' ', point.column_letter()])).collect();
    for (row, number) in size.rows().zip((1..=size.height()).rev()) {
        text += &format!("\n{number:2}");
        text.extend(row.flat_map(|point| [' ', symbol(point)]));
    }
    text
}
