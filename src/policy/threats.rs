//! What can be taken at a profit: the first thing that a player looks for.

use super::inputs::UpTo;
use crate::chess::{Bitboard, Move, MoveClass, PieceKind, Position, attacks};

/// Centipawns that stand for a pawn, the exchange, a piece and more.
const GAINS: [i32; 4] = [50, 150, 300, 600];
const LOSSES: [i32; 4] = [-50, -150, -300, -600];

/// Material in five sizes, from none to a queen's.
pub type Stake = UpTo<4>;

/// What a move wins in the exchange on its square.
pub fn gain(position: &Position, mv: Move) -> Stake {
    UpTo(GAINS.into_iter().take_while(|&gain| position.see_ge(mv, gain)).count() as u32)
}

/// What a move loses in that exchange.
pub fn loss(position: &Position, mv: Move) -> Stake {
    UpTo(LOSSES.into_iter().take_while(|&loss| !position.see_ge(mv, loss)).count() as u32)
}

/// The captures and promotions with which one side wins material.
pub struct Threats {
    pub squares: Bitboard,
    pub greatest: Option<Move>,
    pub stake: Stake,
}

impl Threats {
    const NONE: Self = Self { squares: Bitboard::EMPTY, greatest: None, stake: UpTo(0) };

    pub fn of_mover(position: &Position) -> Self {
        let mut threats = Self::NONE;
        for mv in position.moves(MoveClass::Noisy) {
            let stake = gain(position, mv);
            if stake > UpTo(0) {
                threats.squares |= Bitboard::of(mv.to());
            }
            if stake > threats.stake {
                (threats.greatest, threats.stake) = (Some(mv), stake);
            }
        }
        threats
    }

    /// Those of the side that has just moved. A check is threat enough.
    pub fn of_opponent(position: &Position) -> Self {
        if position.in_check() { Self::NONE } else { Self::of_mover(&position.after_null_move()) }
    }
}

/// Whether the side that has just moved threatens the plainest of mates, by the queen beside the king.
pub fn is_mate_threatened(position: &Position) -> bool {
    let ring = attacks::king(position.king(position.side_to_move()));
    let queens = position.pieces(!position.side_to_move(), PieceKind::Queen);
    let is_near = queens.into_iter().any(|queen| (attacks::queen(queen, position.occupied()) & ring).any());
    is_near && !position.in_check() && {
        let passed = position.after_null_move();
        passed.moves_to(ring).iter().any(|&mv| queens.contains(mv.from()) && passed.after(mv).is_checkmate())
    }
}
