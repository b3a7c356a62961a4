//! What the coach says: hints during the game, and a review after it.

use crate::chess::{Color, Game};
use crate::coach::{Analyst, Effort};
use crate::notation::pgn::PgnGame;

const HINT: Effort = Effort::Nodes(200_000);
const REVIEW: Effort = Effort::Nodes(60_000);

pub fn hint(game: &Game) -> anyhow::Result<String> {
    let best = Analyst::new(HINT, &[])?.assess(game)?.best;
    let hint = best.and_then(|best| Some(format!("Try {}. {}", best.position.san(best.played?), best.text)));
    Ok(hint.unwrap_or_else(|| "There is no move.".into()))
}

/// The player's moves that deserve a word, and their accuracy.
pub fn review(game: &PgnGame, player: Color) -> anyhow::Result<String> {
    let review = Analyst::new(REVIEW, &[])?.review(game)?;
    let opening = review.opening.iter().map(|it| format!("Opening: {} ({})", it.name, it.eco));
    let comments = review
        .moves_of(player)
        .filter(|(_, it)| !it.text.is_empty())
        .map(|(_, it)| format!("{it}  {}", it.text));
    let accuracy = review.accuracy(player).map(|accuracy| format!("Your play: {accuracy}."));
    Ok(opening.chain(comments).chain(accuracy).collect::<Vec<_>>().join("\n"))
}
