//! Keeps games worth labelling: varies their moves, and ends them early.

use bratec::{Color, Game, Move, Score};
use fastrand::Rng;

/// Centipawns within which a move is as good as the best; choosing among such moves varies the games.
const CHOICE_MARGIN: i32 = 8;
/// A game is won once its score has stayed this high for so many plies.
const WINNING: (i32, usize) = (650, 6);
/// A game is drawn once its score has stayed this low for so many plies, late in the game.
const DRAWING: (i32, usize) = (12, 10);
const LATE_GAME: usize = 60;
/// Plies without a capture or pawn move after which more of the same is not worth labelling.
const MAX_IDLE_PLIES: u16 = 30;

/// One of the moves that are about as good as the first of `ranked`, and repeat nothing.
pub fn choose(game: &Game, ranked: &[(Move, Score)], rng: &mut Rng) -> Option<Move> {
    let repeats = |mv: Move| game.repeatable_keys().contains(&game.position().after(mv).key());
    let is_good = |&&(mv, score): &&(Move, Score)| ranked[0].1 - score <= CHOICE_MARGIN && !repeats(mv);
    rng.choice(ranked.iter().filter(is_good).collect::<Vec<_>>()).map(|&(mv, _)| mv)
}

/// Ends games that have nothing more to teach.
#[derive(Default)]
pub struct Referee {
    /// The plies at which the score last came to be winning, and drawish.
    winning_since: Option<usize>,
    drawish_since: Option<usize>,
}

impl Referee {
    /// `Some(winner)` if the game is to end here.
    pub fn judge(&mut self, game: &Game, score: Score) -> Option<Option<Color>> {
        let (position, score, ply) = (game.position(), score.centipawns(), game.moves().len());
        let has_lasted = |since: &mut Option<usize>, holds: bool, plies: usize| {
            *since = holds.then(|| since.unwrap_or(ply));
            since.is_some_and(|since| ply - since + 1 >= plies)
        };
        let is_won = has_lasted(&mut self.winning_since, score.abs() >= WINNING.0, WINNING.1);
        let is_drawn =
            has_lasted(&mut self.drawish_since, score.abs() <= DRAWING.0 && ply >= LATE_GAME, DRAWING.1);
        if is_won {
            Some(Some(if score > 0 { position.side_to_move() } else { !position.side_to_move() }))
        } else {
            (is_drawn || position.halfmove_clock() >= MAX_IDLE_PLIES).then_some(None)
        }
    }
}
