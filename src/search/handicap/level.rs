//! What a rating means: how far a player looks, how well it judges, and how much it overlooks.

use std::ops::RangeInclusive;

pub const ELO_RANGE: RangeInclusive<u32> = 600..=2800;
const ELO_PER_RUNG: u32 = 200;
/// From here up a player takes what is there to be taken, and knows how to mate a bare king.
const SCHOOLED_ELO: u32 = 1200;

/// Nodes, misjudgement and blindness at every 200 Elo. `scripts/ladder.sh` measures them.
const RUNGS: [[f64; 3]; 12] = [
    [40.0, 300.0, 0.50],
    [70.0, 230.0, 0.34],
    [130.0, 180.0, 0.23],
    [250.0, 140.0, 0.15],
    [500.0, 105.0, 0.10],
    [1_100.0, 75.0, 0.06],
    [2_500.0, 55.0, 0.035],
    [6_000.0, 38.0, 0.018],
    [15_000.0, 26.0, 0.008],
    [40_000.0, 18.0, 0.003],
    [110_000.0, 12.0, 0.001],
    [330_000.0, 8.0, 0.0],
];

#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// The positions looked at for one move, beyond the first glance at every move.
    pub nodes: u64,
    /// The most centipawns by which a position is misjudged.
    pub misjudgement: i32,
    /// The chance of overlooking an ordinary quiet reply.
    pub blindness: f64,
    pub is_schooled: bool,
}

impl Level {
    pub fn of(elo: u32) -> Self {
        let height = elo.clamp(*ELO_RANGE.start(), *ELO_RANGE.end()) - ELO_RANGE.start();
        let (below, above) = (height / ELO_PER_RUNG, height.div_ceil(ELO_PER_RUNG));
        let share = f64::from(height % ELO_PER_RUNG) / f64::from(ELO_PER_RUNG);
        let [nodes, misjudgement, blindness] = std::array::from_fn(|column| {
            RUNGS[below as usize][column] * (1.0 - share) + RUNGS[above as usize][column] * share
        });
        let is_schooled = elo >= SCHOOLED_ELO;
        Self { nodes: nodes as u64, misjudgement: misjudgement as i32, blindness, is_schooled }
    }

    /// The level against a bare king, where mating is a drill and no longer a matter of judgement.
    pub fn at_the_finish(self) -> Self {
        const DRILL_NODES: u64 = 8_000;
        if self.is_schooled {
            Self { nodes: self.nodes.max(DRILL_NODES), misjudgement: 0, blindness: 0.0, ..self }
        } else {
            Self { nodes: self.nodes * 4, misjudgement: self.misjudgement / 8, ..self }
        }
    }
}
