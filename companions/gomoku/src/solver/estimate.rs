//! Proof numbers, and first guesses at them for moves that have not been searched.

use crate::board::Board;
use crate::eval::{SCORE_PER_LOGIT, evaluate};
use crate::pattern::Threat;
use crate::rules::{Colour, Point};

pub const INFINITE: u32 = u32::MAX;

/// The guess for a plain step of a proof, in an even position at the root.
const STEP: f32 = 16.0;
/// Each move of the attack adds this much of a step, which keeps the search out of long, idle lines.
const COST_OF_DEPTH: f32 = 0.25;
/// The advantage that makes a proof e times cheaper, and the most that is believed.
const TELLING_ADVANTAGE: i32 = SCORE_PER_LOGIT * 3 / 2;
const MAX_ADVANTAGE: i32 = 6 * SCORE_PER_LOGIT;
/// The guess for refuting an attack after a reply that is not yet searched.
const UNTRIED_REPLY: u32 = 8;

/// Estimates of the work left to show that the side to move gets its way, and that it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProofNumbers {
    pub success: u32,
    pub failure: u32,
}

impl ProofNumbers {
    pub const SUCCESS: Self = Self { success: 0, failure: INFINITE };
    pub const FAILURE: Self = Self { success: INFINITE, failure: 0 };
    pub const UNBOUNDED: Self = Self { success: INFINITE, failure: INFINITE };
    pub const LEAST: Self = Self { success: 1, failure: 1 };

    /// A node succeeds if one child fails, and fails if all succeed.
    pub fn of_parent(children: impl Iterator<Item = Self> + Clone) -> Self {
        let success = children.clone().map(|child| child.failure).min().unwrap_or(INFINITE);
        if success == 0 {
            return Self::SUCCESS;
        }
        let sum: u64 = children.map(|child| u64::from(child.success)).sum();
        Self { success, failure: sum.min(u64::from(INFINITE - 1)) as u32 }
    }
}

/// Guesses for the moves of one position, reached after `attacks` moves of the attacker.
pub struct Estimator<'a> {
    board: &'a Board,
    attacker: Colour,
    attacks: usize,
    step: u32,
}

impl<'a> Estimator<'a> {
    pub fn new(board: &'a Board, attacker: Colour, attacks: usize) -> Self {
        let advantage = evaluate(board, attacker).clamp(-MAX_ADVANTAGE, MAX_ADVANTAGE);
        let ease = (advantage as f32 / TELLING_ADVANTAGE as f32).exp();
        let step = STEP * (1.0 + COST_OF_DEPTH * attacks as f32) / ease;
        Self { board, attacker, attacks, step: step.ceil() as u32 }
    }

    pub fn after_reply(&self) -> ProofNumbers {
        ProofNumbers { success: self.step, failure: UNTRIED_REPLY }
    }

    pub fn after_attack(&self, point: Point) -> ProofNumbers {
        if self.board.can_make(!self.attacker, Threat::Five) {
            return ProofNumbers { success: UNTRIED_REPLY, failure: self.step };
        }
        let steps = match self.board.threat(self.attacker, point) {
            Threat::Five | Threat::OpenFour | Threat::FourThree | Threat::DoubleThree => 1,
            Threat::BuildingFour => 2,
            Threat::Three => 3,
            Threat::Four => 4,
            Threat::Building | Threat::Slight | Threat::None => 6,
        };
        // Most winning threats depend on one of the two before them.
        let mut recent = self.board.latest_moves().skip(1).step_by(2).take(self.attacks.min(2));
        let depends = self.attacks == 0 || recent.any(|stone| stone.shares_a_row_with(point));
        ProofNumbers { success: 1, failure: self.step * if depends { steps } else { 2 * steps } }
    }
}
