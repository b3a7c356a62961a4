//! What the coach says: hints during the game, and a review after it.

use crate::chess::{Color, Game};
use crate::coach::{Analyst, Effort};
use crate::notation::pgn::PgnGame;

const HINT: Effort = Effort::Nodes(200_000);
const REVIEW: Effort = Effort::Nodes(60_000);

pub fn hint(game: &Game) -> anyhow::Result<String> {
    let hint = Analyst::new(HINT, &[])?.hint(game)?;
    Ok(hint
        .map_or("There is no move.".into(), |hint| format!("Try {}. {hint}", game.position().san(hint.mv))))
}

/// The player's moves that deserve a word, and their accuracy.
pub fn review(game: &PgnGame, player: Color) -> anyhow::Result<String> {
    let review = Analyst::new(REVIEW, &[])?.review(game)?;
    let opening = review.opening.iter().map(|it| format!("Opening: {} ({})", it.name, it.eco));
    let comments =
        review.moves_of(player).filter_map(|(_, it)| Some(format!("{it}  {}", it.comment.as_ref()?)));
    let accuracy = review.accuracy(player).map(|accuracy| format!("Your play: {accuracy}."));
    Ok(opening.chain(comments).chain(accuracy).collect::<Vec<_>>().join("\n"))
}
