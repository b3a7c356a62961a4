//! What the coach says: hints and answers during the game, and a review after it.

use crate::chess::{Color, Game, Move};
use crate::coach::{Analyst, Effort};
use crate::notation::pgn::PgnGame;

/// A fresh one for each question, so that no answer depends on what was asked before.
fn analyst() -> anyhow::Result<Analyst> {
    Ok(Analyst::new(Effort::Auto, &[])?)
}

pub fn hint(game: &Game) -> anyhow::Result<String> {
    let best = analyst()?.assess(game)?.best;
    let hint = best.and_then(|best| Some(format!("Try {}. {}", best.position.san(best.played?), best.text)));
    Ok(hint.unwrap_or_else(|| "There is no move.".into()))
}

/// On a move that the player could make now, or else on their last.
pub fn why(game: &Game, mv: Option<Move>) -> anyhow::Result<String> {
    let mut game = game.clone();
    Ok(match mv.or_else(|| game.undo().and_then(|_| game.undo())) {
        Some(mv) => analyst()?.judge(&game, mv)?.in_full(),
        None => "You have not moved yet. Name a move, as in: why Nf3".into(),
    })
}

pub fn threat(game: &Game) -> anyhow::Result<String> {
    let none = if game.position().in_check() { "You are in check." } else { "There is no direct threat." };
    Ok(analyst()?.threat(game)?.map_or(none.into(), |threat| threat.text))
}

/// The player's moves that deserve a word, and their accuracy.
pub fn review(game: &PgnGame, player: Color) -> anyhow::Result<String> {
    let review = analyst()?.review(game)?;
    let opening = review.opening.iter().map(|it| format!("Opening: {} ({})", it.name, it.eco));
    let comments = review
        .moves_of(player)
        .filter(|(_, it)| !it.text.is_empty())
        .map(|(_, it)| format!("{it}  {}", it.text));
    let accuracy = review.accuracy(player).map(|accuracy| format!("Your play: {accuracy}."));
    Ok(opening.chain(comments).chain(accuracy).collect::<Vec<_>>().join("\n"))
}
