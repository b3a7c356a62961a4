//! A motif that the other line has too is not what sets two moves apart.

use super::{Duty, Motif, attack, xray};
use crate::chess::PieceKind::King;
use crate::chess::attacks;
use crate::coach::board::{self, Placed};
use crate::coach::line::Step;

impl Motif {
    /// Whether a step of another line brings about the same, whatever comes of it there.
    pub fn recurs(&self, other: &Step) -> bool {
        let position = &other.after;
        // The king is the same target wherever it stands.
        let here = |piece: &Placed| match piece.kind {
            King => Placed { kind: King, square: position.king(!other.side()) },
            _ => *piece,
        };
        let stands = |piece: &Placed| Placed::on(position, here(piece).square) == Some(here(piece));
        let is_hit = |piece: &Placed| {
            stands(piece) && board::attacks_from(position, other.to()).contains(here(piece).square)
        };
        match self {
            Self::Hanging(piece, _) => {
                other.captures_on(piece.square)
                    && other.victim() == Some(piece.kind)
                    && board::see(&other.before, other.mv) > 0
            }
            Self::Fork(targets) => targets.iter().all(is_hit),
            Self::DoubleThreat(piece, square) => {
                is_hit(piece) && board::mate_threat(position) == Some(*square)
            }
            Self::MateThreat(square) => board::mate_threat(position) == Some(*square),
            Self::Trap(piece) => stands(piece) && attack::is_trapped(position, *piece),
            Self::Pin { front, behind }
            | Self::AttackOnPinned { front, behind }
            | Self::Skewer { front, behind } => {
                is_hit(front) && xray::is_aimed_through(other, here(front), here(behind))
            }
            Self::PinnedDefender { front, behind } => {
                let parries = attacks::between(other.to(), position.king(!other.side())) | other.to();
                (board::attacks_from(position, front.square) & parries).any()
                    && xray::is_aimed_through(other, here(front), here(behind))
            }
            Self::DiscoveredAttack { by, target } => xray::unmasked(other).any(|it| it == (*by, *target)),
            Self::DiscoveredCheck { by } => {
                position.checkers().contains(by.square) && other.to() != by.square
            }
            Self::DoubleCheck => position.checkers().several(),
            Self::RemovedDefender { defender, guarded }
            | Self::Overload { defender, guarded }
            | Self::Deflection { defender, guarded } => {
                let is_taken = other.victim() == Some(defender.kind);
                let square = if is_taken { other.to() } else { here(defender).square };
                let reach = board::attacks_from(&other.before, square);
                let is_disturbed =
                    other.is_check() || is_hit(defender) || is_taken || reach.contains(other.to());
                let has_duty = match guarded {
                    Duty::Piece(piece) => Placed::on(&other.before, piece.square) == Some(*piece),
                    Duty::MatingSquare(_) => true,
                };
                is_disturbed && has_duty && other.to() != guarded.square() && reach.contains(guarded.square())
            }
            Self::Promotion => other.mv.promotion().is_some(),
        }
    }
}
