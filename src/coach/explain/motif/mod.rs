//! Tactical motifs. One is named only if it stands on the board, and as the way to a gain only if the line
//! goes on to win by it.
//!
//! Each finder looks at the first of the steps that it is given. The rest are what follows, as far as
//! the comment shows it.

mod attack;
mod defender;
mod recurrence;
mod xray;

use std::fmt;

use super::wording::list;
use crate::chess::{PieceKind, Square, attacks};
use crate::coach::board::{self, Placed};
use crate::coach::line::Step;
use crate::coach::reason::{Fact, ReasonKind};

pub use attack::{Weakness, hanging};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Motif {
    Hanging(Placed, Weakness),
    Fork(Vec<Placed>),
    /// An attack on a piece, with a threat of mate on a square.
    DoubleThreat(Placed, Square),
    MateThreat(Square),
    Trap(Placed),
    Pin {
        front: Placed,
        behind: Placed,
    },
    AttackOnPinned {
        front: Placed,
        behind: Placed,
    },
    /// The piece in front cannot do its duty.
    PinnedDefender {
        front: Placed,
        behind: Placed,
    },
    Skewer {
        front: Placed,
        behind: Placed,
    },
    DiscoveredAttack {
        by: Placed,
        target: Placed,
    },
    DiscoveredCheck {
        by: Placed,
    },
    DoubleCheck,
    RemovedDefender {
        defender: Placed,
        guarded: Duty,
    },
    Overload {
        defender: Placed,
        guarded: Duty,
    },
    Deflection {
        defender: Placed,
        guarded: Duty,
    },
    Promotion,
}

/// What a defender guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    Piece(Placed),
    MatingSquare(Square),
}

impl Motif {
    /// Those of a move that leads to a gain of material, the most telling first.
    pub fn winning(steps: &[Step]) -> Vec<Self> {
        let pin = |steps: &[Step]| xray::pin(steps).or_else(|| xray::pinned_defender(steps));
        let finders = [xray::discovery, attack::fork, xray::skewer, pin];
        let mut found: Vec<_> = finders.iter().filter_map(|find| find(steps)).collect();
        // These are often true beside one of the above, and then add nothing.
        if found.is_empty() {
            let finders = [attack::trap, defender::removal, defender::deflection, attack::mate_threat];
            found.extend(finders.iter().find_map(|find| find(steps)));
        }
        found
    }

    /// The one of a move that leads to mate, where attacks on other pieces are beside the point.
    pub fn mating(steps: &[Step]) -> Option<Self> {
        let finders = [xray::discovery, xray::pinned_defender, defender::removal, defender::deflection];
        finders.iter().find_map(|find| find(steps).filter(|motif| !motif.wins_only_pawn()))
    }

    /// One that a move sets up, whatever follows.
    pub fn standing(step: &Step) -> Option<Self> {
        let trap = || attack::trapped(step).next().map(Self::Trap);
        attack::standing_fork(step).or_else(trap).or_else(|| xray::pressure(step))
    }

    /// `a fork`. None for those that have no short name.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Self::Fork(_) => Some("a fork"),
            Self::Pin { .. } | Self::AttackOnPinned { .. } | Self::PinnedDefender { .. } => Some("a pin"),
            Self::Skewer { .. } => Some("a skewer"),
            Self::DiscoveredAttack { .. } | Self::DiscoveredCheck { .. } | Self::DoubleCheck => {
                Some("a discovered attack")
            }
            Self::Trap(_) => Some("a trap"),
            _ => None,
        }
    }

    pub fn pins_to_king(&self) -> bool {
        use Motif::{AttackOnPinned, Pin, PinnedDefender};
        matches!(self, Pin { behind, .. } | AttackOnPinned { behind, .. } | PinnedDefender { behind, .. }
            if behind.kind == PieceKind::King)
    }

    pub fn wins_only_pawn(&self) -> bool {
        let prize = match self {
            Self::Fork(targets) => targets.get(1),
            Self::Skewer { behind: piece, .. } | Self::DiscoveredAttack { target: piece, .. } => Some(piece),
            Self::RemovedDefender { guarded: Duty::Piece(piece), .. }
            | Self::Overload { guarded: Duty::Piece(piece), .. }
            | Self::Deflection { guarded: Duty::Piece(piece), .. } => Some(piece),
            _ => None,
        };
        prize.is_some_and(|piece| piece.kind == PieceKind::Pawn)
    }

    /// With the squares and arrows that show it after the step that brings it about.
    pub fn fact(&self, step: &Step) -> Fact {
        use ReasonKind as Kind;
        let (fact, mover) = (|kind| Fact::new(kind, self), step.to());
        let king = step.after.king(!step.side());
        let pin = |front: &Placed, behind: &Placed| {
            let beyond = attacks::ray(behind.square, front.square)
                & board::attackers(&step.after, step.side(), front.square);
            fact(Kind::Pin).on([front.square]).aiming(beyond.first().unwrap_or(mover), [behind.square])
        };
        let duty = |kind, defender: &Placed, guarded: &Duty| {
            fact(kind).on([defender.square]).aiming(defender.square, [guarded.square()])
        };
        match self {
            Self::Hanging(piece, _) if piece.kind == PieceKind::Pawn => {
                fact(Kind::HangingPawn).on([piece.square])
            }
            Self::Hanging(piece, _) => fact(Kind::HangingPiece).on([piece.square]),
            Self::Fork(targets) => fact(Kind::Fork).aiming(mover, targets.iter().map(|it| it.square)),
            Self::DoubleThreat(piece, square) => fact(Kind::Fork).aiming(mover, [piece.square]).on([*square]),
            Self::MateThreat(square) => fact(Kind::MateThreat).on([*square]),
            Self::Trap(piece) => fact(Kind::TrappedPiece).on([piece.square]),
            Self::Pin { front, behind }
            | Self::AttackOnPinned { front, behind }
            | Self::PinnedDefender { front, behind } => pin(front, behind),
            Self::Skewer { front, behind } => {
                fact(Kind::Skewer).on([front.square]).aiming(mover, [behind.square])
            }
            Self::DiscoveredAttack { by, target } => {
                fact(Kind::DiscoveredAttack).aiming(by.square, [target.square])
            }
            Self::DiscoveredCheck { by } => fact(Kind::DiscoveredAttack).aiming(by.square, [king]),
            Self::DoubleCheck => {
                let arrows = step.after.checkers().into_iter().map(|checker| (checker, king)).collect();
                Fact { arrows, ..fact(Kind::DoubleCheck).on([king]) }
            }
            Self::RemovedDefender { defender, guarded } | Self::Deflection { defender, guarded } => {
                duty(Kind::RemovedDefender, defender, guarded)
            }
            Self::Overload { defender, guarded } => duty(Kind::OverloadedDefender, defender, guarded),
            Self::Promotion => fact(Kind::Promotion).on([mover]),
        }
    }
}

impl fmt::Display for Motif {
    /// What the move does: `forks the king and the rook on a8`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hanging(Placed { kind, square }, Weakness::Undefended) => {
                write!(f, "takes the hanging {kind} on {square}")
            }
            Self::Hanging(piece, _) => write!(f, "takes {piece}"),
            Self::Fork(targets) => write!(f, "forks {}", list(targets)),
            Self::DoubleThreat(piece, square) => write!(f, "threatens both {piece} and mate on {square}"),
            Self::MateThreat(square) => write!(f, "threatens mate on {square}"),
            Self::Trap(piece) => write!(f, "traps {piece}"),
            Self::Pin { front, behind } => write!(f, "pins {front} to {behind}"),
            Self::AttackOnPinned { front, behind } => write!(f, "attacks {front}, pinned to {behind}"),
            Self::PinnedDefender { front, behind } => write!(f, "uses the pin of {front} to {behind}"),
            Self::Skewer { front, behind } => write!(f, "skewers {front} and {behind}"),
            Self::DiscoveredAttack { by, target } => {
                write!(f, "opens a discovered attack by {by} on {target}")
            }
            Self::DiscoveredCheck { by } => write!(f, "gives discovered check from {by}"),
            Self::DoubleCheck => f.write_str("gives a discovered double check"),
            Self::RemovedDefender { defender, guarded } => {
                write!(f, "removes the {}, the defender of {guarded}", defender.kind)
            }
            Self::Overload { defender, guarded } => {
                write!(f, "overloads {defender}, as it must also guard {guarded}")
            }
            Self::Deflection { defender, guarded } => {
                write!(f, "deflects {defender} from guarding {guarded}")
            }
            Self::Promotion => f.write_str("promotes the pawn"),
        }
    }
}

impl Duty {
    fn square(self) -> Square {
        let (Self::Piece(Placed { square, .. }) | Self::MatingSquare(square)) = self;
        square
    }
}

impl fmt::Display for Duty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Piece(piece) => piece.fmt(f),
            Self::MatingSquare(square) => square.fmt(f),
        }
    }
}
