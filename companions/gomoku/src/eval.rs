//! The pattern evaluation, and the order in which moves are worth trying.

use crate::board::Board;
use crate::pattern::{Threat, weights};
use crate::rules::{Colour, Point, PointSet};

/// The score, or the difference in policy, that multiplies the odds by e.
pub const SCORE_PER_LOGIT: i32 = 256;
/// Pattern values are finer than scores, since hundreds of them add up.
pub const VALUE_PER_SCORE: i32 = 8;
const MAX_EVALUATION: i32 = 20 * SCORE_PER_LOGIT;

/// The threats that count once for being at hand, however many points offer them.
pub const THREAT_TERMS: [Threat; 6] = [
    Threat::Building,
    Threat::Three,
    Threat::DoubleThree,
    Threat::Four,
    Threat::BuildingFour,
    Threat::FourThree,
];

pub fn evaluate(board: &Board, mover: Colour) -> i32 {
    let threats = |colour, weights: [i16; THREAT_TERMS.len()]| -> i32 {
        let held =
            THREAT_TERMS.into_iter().zip(weights).filter(|&(threat, _)| board.can_make(colour, threat));
        held.map(|(_, weight)| i32::from(weight)).sum()
    };
    let value = board.value(mover) + i32::from(weights::TEMPO[0]) + threats(mover, weights::THREAT_MOVING)
        - threats(!mover, weights::THREAT_WAITING);
    (value / VALUE_PER_SCORE).clamp(-MAX_EVALUATION, MAX_EVALUATION)
}

/// The moves worth a thought: the answers to a four or a three, or else all that touch either side's lines.
pub fn candidates(board: &Board, mover: Colour) -> PointSet {
    if board.can_make(!mover, Threat::Five) {
        board.at_least(!mover, Threat::Five)
    } else if board.can_make(!mover, Threat::OpenFour) {
        board.answers_to_three(!mover)
    } else {
        let mut points = board.at_least(mover, Threat::Slight);
        points |= &board.at_least(!mover, Threat::Building);
        points
    }
}

/// Where the tables of nearness keep the distance between two points.
pub fn nearness(point: Point, other: Point) -> usize {
    (point.distance(other) as usize).clamp(1, weights::NEAR_LAST.len()) - 1
}

/// How likely a move is to be the best, as a logarithm.
pub fn policy(board: &Board, mover: Colour, point: Point) -> i32 {
    let latest = board.latest_moves().zip([&weights::NEAR_LAST, &weights::NEAR_PREVIOUS]);
    let near: i32 = latest.map(|(stone, weights)| i32::from(weights[nearness(point, stone)])).sum();
    near + i32::from(board.pattern(mover, point).attack) + i32::from(board.pattern(!mover, point).defence)
}
