//! Picks the quiet positions out of a game's variations.

use std::collections::HashSet;

use bratec::{Bound, Color, Line, Position};

use super::one_ply::is_quiet;
use crate::data::{MAX_LABEL, Record, Sample};

#[derive(Default)]
pub struct QuietFilter {
    played: Vec<Sample>,
    beside: Vec<Sample>,
    seen: HashSet<u64>,
}

impl QuietFilter {
    /// Keeps the first position along the line in which the best move is quiet. Only the best of all
    /// moves says anything about the root, so any other line counts from its second position.
    pub fn take(&mut self, root: Position, line: &Line, is_best: bool) {
        let (mut position, mut score) = (root, line.score.centipawns());
        for (ply, &mv) in line.pv.iter().enumerate() {
            if (ply > 0 || is_best) && !position.in_check() && !position.is_noisy(mv) {
                break;
            }
            position.play(mv);
            score = -score;
        }
        // Engines cut variations short, so the end of one may still hold a winning capture.
        let usable = line.bound == Bound::Exact && score.abs() <= MAX_LABEL && is_quiet(&position);
        if usable && self.seen.len() < Record::MAX_SAMPLES && self.seen.insert(position.key()) {
            let samples = if position == root { &mut self.played } else { &mut self.beside };
            samples.push(Sample::new(&position, score as i16));
        }
    }

    pub fn finish(mut self, winner: Option<Color>) -> Vec<Sample> {
        self.played.iter_mut().for_each(|sample| sample.set_winner(winner));
        [self.played, self.beside].concat()
    }
}
