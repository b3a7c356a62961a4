//! Lines that go on for long without a capture or pawn move. If best play finds no progress in so many plies,
//! the evaluation has probably mistaken a fortress for a win.

use crate::chess::{Color, Position};
use crate::search::parameters as p;

/// By how many plies a line has gone on too long, after so many without progress.
#[inline(always)]
pub fn shuffling_plies(position: &Position, idle_plies: usize) -> i32 {
    let plies = idle_plies as i32 - p::shuffling_start();
    // Endings against a bare king are known, and their long mates need every transposition.
    let both_have_men = || Color::ALL.into_iter().all(|color| position.by_color(color).several());
    if plies > 0 && both_have_men() { plies } else { 0 }
}

/// What is left of an evaluation. A large advantage is believed all the same, and of a small one a remnant
/// still shows the way. The plies before the root do not count, so that a slow win keeps its score.
#[inline(always)]
pub fn after_shuffling(centipawns: i32, position: &Position, ply: usize) -> i32 {
    let doubted = centipawns.clamp(-p::shuffling_advantage(), p::shuffling_advantage());
    let idle_plies = usize::from(position.halfmove_clock()).min(ply);
    let percent = shuffling_plies(position, idle_plies) * p::shuffling_percent_per_ply();
    centipawns - doubted * percent.min(p::shuffling_most_percent()) / 100
}
