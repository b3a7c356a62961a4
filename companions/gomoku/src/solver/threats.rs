//! The threat space: the moves that keep an attack going, and every reply that might stop it.
//!
//! Leaving out an attack can only lose a win. Leaving out a reply would invent one, so each list of
//! replies comes with the reason why all others fail.

use super::vcf;
use crate::board::Board;
use crate::limit::Limit;
use crate::pattern::Threat;
use crate::rules::{Colour, Point, PointSet};

/// Which moves the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Fours and threes (VCT).
    Threats,
    /// Quiet moves too: any number that threaten a win by fours, and `slow` that threaten only a win by threes.
    Quiet { slow: u8 },
}

impl Scope {
    /// What is left of the scope after a move with this menace, if the scope allows the move at all.
    pub fn after(self, menace: &Menace) -> Option<Self> {
        match (menace, self) {
            (Menace::Slow, Self::Threats) => None,
            (Menace::Slow, Self::Quiet { slow }) => Some(Self::Quiet { slow: slow.checked_sub(1)? }),
            _ => Some(self),
        }
    }
}

pub fn attacks(board: &Board, attacker: Colour, scope: Scope) -> PointSet {
    if board.can_make(!attacker, Threat::Five) {
        return board.at_least(!attacker, Threat::Five);
    }
    let mut attacks = match scope {
        Scope::Threats => board.at_least(attacker, Threat::Three),
        Scope::Quiet { .. } => board.at_least(attacker, Threat::Building),
    };
    if board.can_make(!attacker, Threat::OpenFour) {
        let answers = board.answers_to_three(!attacker);
        match scope {
            Scope::Threats => attacks &= &answers,
            Scope::Quiet { .. } => attacks = answers,
        }
    }
    attacks
}

/// What the attacker would do if the defender passed.
pub enum Menace {
    /// Make five here.
    Five(Point),
    /// Make an open four.
    OpenFour,
    /// Win by this line of fours.
    Fours(Vec<Point>),
    /// Nothing so quick.
    Slow,
}

impl Menace {
    pub fn of(board: &mut Board, attacker: Colour, limit: &mut Limit) -> Self {
        if let Some(five) = board.find(attacker, Threat::Five) {
            Self::Five(five)
        } else if board.can_make(attacker, Threat::OpenFour) {
            Self::OpenFour
        } else {
            vcf::quick_win(board, attacker, limit).map_or(Self::Slow, Self::Fours)
        }
    }

    /// The replies after which the menace cannot simply be carried out. Counter-fours are always among them.
    pub fn replies(&self, board: &mut Board, attacker: Colour) -> PointSet {
        match self {
            Self::Five(point) => PointSet::from_iter([*point]),
            Self::OpenFour => {
                let mut replies = board.answers_to_three(attacker);
                // Even a hopeless defender moves, so that every line can be shown to its end.
                if replies == PointSet::default() {
                    replies.extend(board.find(attacker, Threat::OpenFour));
                }
                replies
            }
            Self::Fours(line) => vcf::answers_to(line, board, attacker),
            Self::Slow => board.vacant_points(),
        }
    }
}
