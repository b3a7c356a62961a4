//! What a rating means: how far a player looks, how well it judges, and how much it overlooks.

use std::ops::RangeInclusive;

pub const ELO_RANGE: RangeInclusive<u32> = 600..=2800;
const ELO_PER_RUNG: u32 = 200;
/// From here up a player takes what is there to be taken, and knows how to mate a bare king.
const SCHOOLED_ELO: u32 = 1200;

/// Nodes, misjudgement, blindness and insight at every 200 Elo. `scripts/ladder.sh` measures them.
/// They follow Stockfish's scale, whose steps are widest between 1800 and 2200.
const RUNGS: [[f64; 4]; 12] = [
    [20.0, 560.0, 0.95, 0.0],
    [30.0, 370.0, 0.63, 0.0],
    [50.0, 280.0, 0.45, 0.0],
    [80.0, 215.0, 0.32, 0.0],
    [170.0, 165.0, 0.20, 0.0],
    [300.0, 130.0, 0.135, 0.0],
    [1_150.0, 76.0, 0.06, 0.0],
    [5_000.0, 40.0, 0.02, 0.4],
    [40_000.0, 12.0, 0.001, 1.0],
    [120_000.0, 8.0, 0.0, 1.0],
    [350_000.0, 5.0, 0.0, 1.0],
    [1_200_000.0, 2.0, 0.0, 1.0],
];

#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// The positions looked at for one move, beyond the first glance at every move.
    pub nodes: u64,
    /// The most centipawns by which a position is misjudged.
    pub misjudgement: i32,
    /// The chance of overlooking an ordinary quiet reply.
    pub blindness: f64,
    /// The share of the judgement that comes from the network; the rest is the classical evaluation's.
    pub insight: f64,
    pub is_schooled: bool,
}

impl Level {
    pub fn of(elo: u32) -> Self {
        let height = elo.clamp(*ELO_RANGE.start(), *ELO_RANGE.end()) - ELO_RANGE.start();
        let (below, above) = (height / ELO_PER_RUNG, height.div_ceil(ELO_PER_RUNG));
        let share = f64::from(height % ELO_PER_RUNG) / f64::from(ELO_PER_RUNG);
        let [nodes, misjudgement, blindness, insight] = std::array::from_fn(|column| {
            RUNGS[below as usize][column] * (1.0 - share) + RUNGS[above as usize][column] * share
        });
        let is_schooled = elo >= SCHOOLED_ELO;
        Self { nodes: nodes as u64, misjudgement: misjudgement as i32, blindness, insight, is_schooled }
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
