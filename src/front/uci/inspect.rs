//! The commands for people at the prompt: `d` and `eval`.

use std::sync::Arc;

use crate::chess::{Color, Piece, PieceKind, Position};
use crate::cpu::Level;
use crate::eval::nnue::Network;
use crate::eval::{Evaluator, classical, endgames};
use crate::notation::{CastlingStyle, diagram};
use crate::search::Score;

pub fn diagram(position: &Position, style: CastlingStyle) -> String {
    let board = diagram::grid(3, |square| position.piece_on(square).map(Piece::letter).into_iter().collect());
    let checkers: String = position.checkers().into_iter().map(|square| format!(" {square}")).collect();
    format!("{board}\n\nFen: {}\nKey: {:016x}\nCheckers:{checkers}", position.fen(style), position.key())
}

/// The classical terms, what each piece is worth to the network, and the evaluation that a search uses.
pub fn evaluation(position: &Position, network: Option<Arc<Network>>) -> String {
    let mut text = format!("{}\n", classical::Breakdown::of(position).to_string().trim_end());
    if let Some(network) = &network {
        text += "\nWhat each piece is worth to the network, in pawns for White:\n";
        text += &piece_values(position, network);
        text += "\n";
    }
    let source = match (endgames::evaluate(position), &network) {
        (Some(_), _) => "known endgame",
        (None, Some(_)) => "network",
        (None, None) => "classical",
    };
    let score = for_white(position, Evaluator::new(network).evaluate(position));
    format!("{text}\nFinal evaluation: {score} for White ({source})")
}

/// A piece is worth what the evaluation loses without it.
fn piece_values(position: &Position, network: &Network) -> String {
    let without = |square| network.evaluate_afresh(Level::best(), position, square);
    let whole = without(None);
    diagram::grid(9, |square| match position.piece_on(square) {
        None => String::new(),
        Some(piece) if piece.kind() == PieceKind::King => piece.letter().into(),
        Some(piece) => format!("{} {}", piece.letter(), for_white(position, whole - without(Some(square)))),
    })
}

fn for_white(position: &Position, centipawns: i32) -> Score {
    Score::estimate(if position.side_to_move() == Color::White { centipawns } else { -centipawns })
}
