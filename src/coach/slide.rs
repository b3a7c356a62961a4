//! A game that goes from level to lost by small steps.

use std::fmt;
use std::ops::RangeInclusive;

use super::chances::Curve;
use super::line::Line;
use super::verdict::Verdict;
use crate::chess::{Color, Game};

/// In centipawns.
const LEVEL: i32 = -60;
const LOST: i32 = -250;

/// The moves over which a side went from level to lost without a mistake.
#[derive(Clone, Debug)]
pub struct Slide {
    pub side: Color,
    /// From the side's last move in a level position to the one after which it was lost.
    pub plies: RangeInclusive<usize>,
    /// The ply that cost most.
    pub worst: usize,
    move_numbers: [u32; 2],
    chances: [f64; 2],
    better: Option<Line>,
}

impl Slide {
    /// None if the side was not lost in the end, or if a mistake shows where that happened.
    pub(super) fn of(verdicts: &[Verdict], side: Color, curve: Curve) -> Option<Self> {
        let own = || verdicts.iter().enumerate().filter(|(_, verdict)| verdict.side() == side);
        let (first, from) = own().rfind(|(_, it)| it.before.centipawns(side) >= LEVEL)?;
        let (last, to) = own().find(|&(ply, it)| ply >= first && it.after.centipawns(side) <= LOST)?;
        let losses = own().filter(|(ply, _)| (first..=last).contains(ply));
        let losses = losses.filter_map(|(ply, verdict)| Some((ply, verdict.loss?)));
        let (worst, loss) = losses.max_by(|a, b| a.1.chances.total_cmp(&b.1.chances))?;
        let Verdict { position, best, played, .. } = &verdicts[worst];
        let better = best.filter(|_| best != played).map(|best| Line::new(&Game::new(*position), &[best]));
        (!loss.is_serious() && first < last && verdicts.last()?.after.centipawns(side) <= LOST).then(|| {
            Self {
                side,
                plies: first..=last,
                worst,
                move_numbers: [from, to].map(|verdict| verdict.position.fullmove_number()),
                chances: [from.before, to.after].map(|evaluation| curve.chances(evaluation, side)),
                better: better.filter(|_| verdicts[worst].text.is_empty()),
            }
        })
    }
}

impl fmt::Display for Slide {
    /// To be read at the move that cost most.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { side, move_numbers: [first, last], chances: [from, to], .. } = self;
        write!(
            f,
            "From move {first} to move {last}, {side}'s winning chances slide from {from:.0}% to {to:.0}% "
        )?;
        f.write_str("without one big error.")?;
        self.better.iter().try_for_each(|better| write!(f, " This move costs most. Better is {better}."))
    }
}
