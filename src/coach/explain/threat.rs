//! What a side would do if it could move twice.

use super::idea::Idea;
use crate::coach::board::PAWN;
use crate::coach::chances::Evaluation;
use crate::coach::evidence::Branch;
use crate::coach::reason::{Explanation, Role};

/// A threat must be worth so many centipawns more than the position is anyway.
const REAL: i32 = 70;
/// In plies. Nobody calls a longer plan a threat.
const LONGEST: usize = 5;

impl Idea {
    /// What the best line after a pass wins, if the pass is to blame. `otherwise` is the evaluation without it.
    pub fn threat(threat: &Branch, otherwise: Evaluation) -> Option<Self> {
        let side = threat.evaluation.turn;
        let is_real = threat.evaluation.centipawns(side) - otherwise.centipawns(side) >= REAL;
        let idea =
            Self::mate(threat).or_else(|| Self::material(None, &threat.line, PAWN).filter(|_| is_real));
        idea.filter(|idea| idea.line.moves().len() <= LONGEST)
    }
}

pub fn threat(threat: &Branch, otherwise: Evaluation) -> Option<Explanation> {
    Idea::threat(threat, otherwise).map(|idea| idea.explain(Role::Threat))
}
