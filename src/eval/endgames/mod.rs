//! Endings whose result is known, which overrule both the network and the classical evaluation.

mod kpk;
mod mating;

use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, Square, attacks};

pub use kpk::prepare;
pub use mating::{MAX_WIN, MIN_WIN};

const DRAW: i32 = 0;

/// Centipawns for the side to move, if the ending is known: 0 for a draw, and from [`MIN_WIN`] to
/// [`MAX_WIN`] for a win. Like any static value, it leaves tactics to the search.
#[inline(always)]
pub fn evaluate(position: &Position) -> Option<i32> {
    let [white, black] = Color::ALL.map(|color| position.by_color(color) & !position.by_kind(King));
    if white.any() && black.any() && (white.several() || black.several()) {
        return None;
    }
    recognise(position, white, black)
}

#[inline(never)]
fn recognise(position: &Position, white: Bitboard, black: Bitboard) -> Option<i32> {
    if white.any() && black.any() {
        return is_even_duel(position).then_some(DRAW);
    }
    let strong = if white.any() { Color::White } else { Color::Black };
    let score = against_bare_king(position, strong)?;
    Some(if position.side_to_move() == strong { score } else { -score })
}

/// What counts of the network's `estimate`. It sees a win for a rook against a lone minor piece wherever the
/// weaker king is on the edge, but most of those are drawn, and the search finds the rest.
#[inline(always)]
pub fn discount(position: &Position, estimate: i32) -> i32 {
    const ROOK_AGAINST_MINOR_DIVISOR: i32 = 3;
    let (rooks, minors) = (position.by_kind(Rook), position.by_kind(Knight) | position.by_kind(Bishop));
    let has_one_man = |color| position.by_color(color).count() == 2;
    let is_duel = position.by_kind(Pawn).is_empty() && Color::ALL.into_iter().all(has_one_man);
    if is_duel && rooks.any() && minors.any() { estimate / ROOK_AGAINST_MINOR_DIVISOR } else { estimate }
}

/// With one man each: minor against minor, rook against rook, or queen against queen.
fn is_even_duel(position: &Position) -> bool {
    let minors = position.by_kind(Knight) | position.by_kind(Bishop);
    minors.several() || position.by_kind(Rook).several() || position.by_kind(Queen).several()
}

/// The score for `strong`.
fn against_bare_king(position: &Position, strong: Color) -> Option<i32> {
    let (pawns, can_mate) = (position.by_kind(Pawn), has_mating_force(position));
    if !can_mate && (pawns.is_empty() || is_rook_pawn_fortress(position, strong)) {
        return Some(DRAW);
    }
    if !pawns.several() && position.non_pawn_pieces(strong).is_empty() {
        let wins = pawns.into_iter().any(|pawn| kpk::wins(position, strong, pawn));
        return Some(if wins { mating::escorting(position, strong) } else { DRAW });
    }
    if position.side_to_move() != strong {
        let flights = attacks::king(position.king(!strong)) & !position.threats();
        if flights.is_empty() && !position.in_check() {
            return Some(DRAW);
        }
        // What is left after the capture may not win.
        if (flights & position.non_pawn_pieces(strong)).any() {
            return None;
        }
    }
    if can_mate {
        return Some(mating::hunting(position, strong));
    }
    // A pawn that would win alone also wins in company.
    let wins = pawns.into_iter().any(|pawn| kpk::wins(position, strong, pawn));
    wins.then(|| mating::escorting(position, strong))
}

/// Whether the pieces on the board force mate against a bare king without a promotion.
fn has_mating_force(position: &Position) -> bool {
    let (knights, bishops) = (position.by_kind(Knight), position.by_kind(Bishop));
    position.orthogonal_sliders().any()
        || (bishops.any() && knights.any())
        || ((bishops & Bitboard::DARK_SQUARES).any() && (bishops & !Bitboard::DARK_SQUARES).any())
        || knights.count() > 2
}

/// All pawns are on one rook's file, and no piece can drive the bare king from their queening square.
fn is_rook_pawn_fortress(position: &Position, strong: Color) -> bool {
    [Square::A8, Square::H8].into_iter().any(|corner| {
        let corner = corner.relative_to(strong);
        let wrong_bishops = position.by_kind(Bishop) & !shade_of(corner);
        (position.by_kind(Pawn) & !Bitboard::file(corner.file())).is_empty()
            && position.non_pawn_pieces(strong) == wrong_bishops
            && position.king(!strong).distance(corner) <= 1
    })
}

/// The squares of the same colour as `square`.
fn shade_of(square: Square) -> Bitboard {
    if Bitboard::DARK_SQUARES.contains(square) { Bitboard::DARK_SQUARES } else { !Bitboard::DARK_SQUARES }
}

/// Every square a king's move away from one of `squares`.
fn neighbours(squares: Bitboard) -> Bitboard {
    let beside = squares.east() | squares.west();
    beside | (beside | squares).forward(Color::White) | (beside | squares).forward(Color::Black)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rook_is_discounted_only_against_a_lone_minor_piece() {
        for (fen, expected) in [
            ("4k3/4n3/8/8/8/8/8/R3K3 w - -", 100),
            ("4k3/4b3/8/8/8/8/8/R3K3 b - -", 100),
            ("4k3/4N3/8/8/8/8/8/R3K3 b - -", 300),
            ("4k3/4n3/8/8/8/8/P7/R3K3 w - -", 300),
            ("4k3/4q3/8/8/8/8/8/R2K4 w - -", 300),
        ] {
            assert_eq!(discount(&fen.parse().unwrap(), 300), expected, "{fen}");
        }
    }
}
