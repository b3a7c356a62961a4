//! Scores for won endings against a bare king: the material, less the work that remains.

use super::shade_of;
use crate::chess::PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Color, Position, Square};

/// The least that a known win scores.
pub const MIN_WIN: i32 = 3_000;
/// The most that a known win scores.
pub const MAX_WIN: i32 = 9_000;

/// More than any hunt still needs, so that gaining the force to mate always pays.
const BEFORE_THE_HUNT: i32 = 600;

// What each step that remains costs.
const KING_TO_KING: i32 = 20;
const BARE_KING_TO_EDGE: i32 = 40;
const BARE_KING_TO_BISHOPS_CORNER: i32 = 160;
const KNIGHT_TO_BARE_KING: i32 = 10;
const KING_TO_PAWN: i32 = 5;

/// The score while a pawn has yet to promote.
pub(super) fn escorting(position: &Position, strong: Color) -> i32 {
    let king = position.king(strong);
    let to_pawn = position.by_kind(Pawn).into_iter().map(|pawn| king.distance(pawn)).min().unwrap_or(0);
    score(position, strong, BEFORE_THE_HUNT + KING_TO_PAWN * i32::from(to_pawn))
}

/// The score with enough pieces to mate.
pub(super) fn hunting(position: &Position, strong: Color) -> i32 {
    let (king, prey) = (position.king(strong), position.king(!strong));
    let mut work = KING_TO_KING * rook_steps(king, prey);
    work += match bishop_and_knight(position, strong) {
        Some((bishop, knight)) => {
            BARE_KING_TO_BISHOPS_CORNER * steps_to_mating_corner(prey, bishop)
                + KNIGHT_TO_BARE_KING * i32::from(knight.distance(prey))
        }
        None => BARE_KING_TO_EDGE * steps_to_corner(prey),
    };
    score(position, strong, work)
}

fn score(position: &Position, strong: Color, work: i32) -> i32 {
    MIN_WIN + BEFORE_THE_HUNT + material(position, strong) - work
}

/// Each man is worth far more than in play, since giving one up must never look like progress.
fn material(position: &Position, strong: Color) -> i32 {
    const PIECES: [(PieceKind, i32); 4] = [(Knight, 800), (Bishop, 850), (Rook, 1_400), (Queen, 2_000)];
    const PAWN: i32 = 200;
    const PAWN_PER_RANK: i32 = 50;
    /// Beyond this, material counts only a little, to leave room for fifteen queens.
    const PLENTY: i32 = 4_100;
    const SURPLUS_DIVISOR: i32 = 20;

    let pieces = PIECES.map(|(kind, value)| value * position.by_kind(kind).count() as i32);
    let pawns = position.by_kind(Pawn).into_iter();
    let pawns = pawns.map(|pawn| PAWN + PAWN_PER_RANK * i32::from(pawn.relative_to(strong).rank()));
    let total: i32 = pawns.chain(pieces).sum();
    total.min(PLENTY) + (total - PLENTY).max(0) / SURPLUS_DIVISOR
}

/// The two pieces, if they are all that there is.
fn bishop_and_knight(position: &Position, strong: Color) -> Option<(Square, Square)> {
    let (bishop, knight) = (position.by_kind(Bishop).first()?, position.by_kind(Knight).first()?);
    (position.by_color(strong).count() == 3).then_some((bishop, knight))
}

fn rook_steps(a: Square, b: Square) -> i32 {
    (a.file().abs_diff(b.file()) + a.rank().abs_diff(b.rank())).into()
}

fn steps_to_corner(king: Square) -> i32 {
    (king.file().min(7 - king.file()) + king.rank().min(7 - king.rank())).into()
}

/// Only the two corners of the bishop's colour allow mate.
fn steps_to_mating_corner(king: Square, bishop: Square) -> i32 {
    let king = if shade_of(bishop).contains(Square::A1) { king } else { king.flip_file() };
    rook_steps(king, Square::A1).min(rook_steps(king, Square::H8))
}
