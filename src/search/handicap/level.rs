//! What a rating means: how many moves a player considers, how far they are searched, and how the player errs.

use std::ops::RangeInclusive;

use crate::chess::{Color, Position};
use crate::policy::Situation;
use crate::search::Score;

pub const ELO_RANGE: RangeInclusive<u32> = 600..=2800;
const ELO_PER_LEVEL: u32 = 200;
/// Below this a player repeats moves unawares, and has no plan against a bare king.
const NOVICE_ELO: u32 = 900;
/// From here up a player sees a mate in one, and knows how to mate a bare king.
const SCHOOLED_ELO: u32 = 1200;
/// Over these ratings a player learns to bring a won game or an ending home without a lapse.
const TECHNIQUE: RangeInclusive<u32> = 1000..=1600;
/// Over these the network takes over from the classical evaluation.
const NETWORK: RangeInclusive<u32> = 1800..=2400;

/// The fields of [`SkillLevel`] from `nodes` to `greatest_gift`, at every 200 Elo. `docs/playing.md` says how they
/// are measured.
#[rustfmt::skip]
const LEVELS: [[f64; 8]; 12] = [
    [   10.0,    20.0, 1.00, 300.0, 1.00, 1.00, 1.400, 3_000.0], // 600
    [   20.0,    25.0, 0.10, 200.0, 1.00, 0.10, 0.410, 3_000.0], // 800
    [   30.0,    30.0, 0.07, 100.0, 1.00, 0.05, 0.280, 3_000.0], // 1000
    [   55.0,    30.0, 0.07, 100.0, 1.00, 0.28, 0.220, 3_000.0], // 1200
    [  110.0,    30.0, 0.07, 100.0, 1.00, 0.55, 0.150, 3_000.0], // 1400
    [  190.0,    30.0, 0.07, 100.0, 1.00, 0.45, 0.085, 3_000.0], // 1600
    [  300.0,    30.0, 0.07, 100.0, 0.80, 0.50, 0.050,   450.0], // 1800
    [  600.0,    55.0, 0.07,  95.0, 0.30, 1.00, 0.100,   350.0], // 2000
    [  950.0,   100.0, 0.07,  75.0, 0.10, 1.00, 0.100,   350.0], // 2200
    [1_450.0,   170.0, 0.07,  56.0, 0.00, 1.00, 0.100,   350.0], // 2400
    [3_200.0,   350.0, 0.07,  35.0, 0.00, 1.00, 0.100,   350.0], // 2600
    [7_500.0, 1_000.0, 0.07,  21.0, 0.00, 1.00, 0.100,   350.0], // 2800
];

#[derive(Clone, Copy, Debug)]
pub struct SkillLevel {
    /// The rating whose habits the policy follows.
    pub elo: u32,
    /// The positions searched for one move, beyond the first iteration.
    pub nodes: u64,
    /// The samples of the policy from which the moves that are noticed come.
    pub samples: f64,
    /// 0 always prefers the likeliest move, and 1 varies as people do.
    pub temperature: f64,
    /// The centipawns given up for a move that is e times as likely.
    pub tolerance: f64,
    /// The share of moves at which an error may tempt.
    pub lapses: f64,
    /// What it adds to a move's probability in a lapse that it misses a gain, and that it gives something away.
    pub lure_of_omission: f64,
    pub lure_of_gift: f64,
    /// The most centipawns that a lapse gives away.
    pub greatest_gift: i32,
}

impl SkillLevel {
    pub fn of(elo: u32) -> Self {
        let height = elo.clamp(*ELO_RANGE.start(), *ELO_RANGE.end()) - ELO_RANGE.start();
        let (below, above) = (height / ELO_PER_LEVEL, height.div_ceil(ELO_PER_LEVEL));
        let share = f64::from(height % ELO_PER_LEVEL) / f64::from(ELO_PER_LEVEL);
        let row = std::array::from_fn(|column| {
            LEVELS[below as usize][column] * (1.0 - share) + LEVELS[above as usize][column] * share
        });
        let [nodes, samples, temperature, tolerance, lapses, lure_of_omission, lure_of_gift, greatest_gift] =
            row;
        let (nodes, greatest_gift) = (nodes as u64, greatest_gift as i32);
        Self {
            elo,
            nodes,
            samples,
            temperature,
            tolerance,
            lapses,
            lure_of_omission,
            lure_of_gift,
            greatest_gift,
        }
    }

    /// The first moves are a matter of taste, and mating a bare king is a drill.
    pub fn in_situation(self, situation: &Situation) -> Self {
        let position = &situation.position;
        if situation.is_early() {
            let lapses = self.lapses * (1.0 - self.progress(TECHNIQUE));
            Self { temperature: 1.0, tolerance: 1.5 * self.tolerance, lapses, ..self }
        } else if position.by_color(!position.side_to_move()).several() || self.is_novice() {
            self
        } else if self.is_schooled() {
            Self { nodes: self.nodes.max(8_000), samples: f64::INFINITY, tolerance: 0.0, lapses: 0.0, ..self }
        } else {
            let (nodes, tolerance) = (30 * self.nodes, self.tolerance / 8.0);
            Self { nodes, samples: f64::INFINITY, tolerance, lapses: 0.0, ..self }
        }
    }

    pub fn chance_of_lapse(&self, position: &Position, score: Score) -> f64 {
        const WON: i32 = 700;
        let pieces: u32 = Color::ALL.into_iter().map(|side| position.non_pawn_pieces(side).count()).sum();
        if self.is_schooled() && score.mate_in_moves() == Some(1) {
            0.0
        } else if pieces <= 4 || score.centipawns() > WON {
            self.lapses * (1.0 - self.progress(TECHNIQUE))
        } else {
            self.lapses
        }
    }

    pub fn is_novice(&self) -> bool {
        self.elo < NOVICE_ELO
    }

    pub fn is_schooled(&self) -> bool {
        self.elo >= SCHOOLED_ELO
    }

    pub fn network_share(&self) -> f64 {
        self.progress(NETWORK)
    }

    /// From 0 at the start of these ratings to 1 at their end.
    fn progress(&self, ratings: RangeInclusive<u32>) -> f64 {
        (f64::from(self.elo.saturating_sub(*ratings.start())) / f64::from(ratings.end() - ratings.start()))
            .min(1.0)
    }
}
