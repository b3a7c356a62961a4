//! The squares that each piece attacks, and the lines between squares.

use super::magic::Slider;
use super::{Bitboard, Color, Piece, PieceKind, Square};

static PAWN: [[Bitboard; 64]; 2] = [leaper(&[(-1, 1), (1, 1)]), leaper(&[(-1, -1), (1, -1)])];
static KNIGHT: [Bitboard; 64] =
    leaper(&[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]);
static KING: [Bitboard; 64] = leaper(&KING_STEPS);
static DIAGONALS: [Bitboard; 64] = rider(Slider::Bishop.directions());
static ORTHOGONALS: [Bitboard; 64] = rider(Slider::Rook.directions());
static BETWEEN: [[Bitboard; 64]; 64] = lines().0;
static RAY: [[Bitboard; 64]; 64] = lines().1;

const KING_STEPS: [(i8, i8); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

#[inline(always)]
pub fn pawn(color: Color, from: Square) -> Bitboard {
    PAWN[color][from]
}

/// What a whole set of pawns attacks.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    pawns.forward(color).east() | pawns.forward(color).west()
}

#[inline(always)]
pub fn knight(from: Square) -> Bitboard {
    KNIGHT[from]
}

/// What a whole set of knights attacks.
#[inline(always)]
pub fn knights(knights: Bitboard) -> Bitboard {
    let one_file = (knights.east() | knights.west()).0;
    let two_files = (knights.east().east() | knights.west().west()).0;
    Bitboard(one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8)
}

#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    Slider::Bishop.attacks(from, occupied)
}

#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    Slider::Rook.attacks(from, occupied)
}

#[inline(always)]
pub fn queen(from: Square, occupied: Bitboard) -> Bitboard {
    bishop(from, occupied) | rook(from, occupied)
}

#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    KING[from]
}

#[inline(always)]
pub fn of(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    match piece.kind() {
        PieceKind::Pawn => pawn(piece.color(), from),
        PieceKind::Knight => knight(from),
        PieceKind::Bishop => bishop(from, occupied),
        PieceKind::Rook => rook(from, occupied),
        PieceKind::Queen => queen(from, occupied),
        PieceKind::King => king(from),
    }
}

/// What a bishop attacks on an empty board.
#[inline(always)]
pub fn diagonals(from: Square) -> Bitboard {
    DIAGONALS[from]
}

/// What a rook attacks on an empty board.
#[inline(always)]
pub fn orthogonals(from: Square) -> Bitboard {
    ORTHOGONALS[from]
}

/// The squares strictly between two squares; empty unless they share a line.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    BETWEEN[a][b]
}

/// The squares beyond `from`, by way of `through`, to the edge; empty unless the two share a line.
#[inline(always)]
pub fn ray(from: Square, through: Square) -> Bitboard {
    RAY[from][through]
}

const fn leaper(steps: &[(i8, i8)]) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut index = 0;
    while index < 64 * steps.len() {
        let (from, (files, ranks)) = (Square::ALL[index % 64], steps[index / 64]);
        if let Some(to) = from.step(files, ranks) {
            table[from as usize].0 |= Bitboard::of(to).0;
        }
        index += 1;
    }
    table
}

const fn rider(directions: [(i8, i8); 4]) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut index = 0;
    while index < 64 * directions.len() {
        table[index % 64].0 |= to_the_edge(Square::ALL[index % 64], directions[index / 64]).0;
        index += 1;
    }
    table
}

const fn to_the_edge(mut square: Square, (files, ranks): (i8, i8)) -> Bitboard {
    let mut squares = Bitboard::EMPTY;
    while let Some(next) = square.step(files, ranks) {
        squares.0 |= Bitboard::of(next).0;
        square = next;
    }
    squares
}

/// The tables behind [`between`] and [`ray`].
const fn lines() -> ([[Bitboard; 64]; 64], [[Bitboard; 64]; 64]) {
    let (mut between, mut ray) = ([[Bitboard::EMPTY; 64]; 64], [[Bitboard::EMPTY; 64]; 64]);
    let mut index = 0;
    while index < 64 * KING_STEPS.len() {
        let (from, direction) = (Square::ALL[index % 64], KING_STEPS[index / 64]);
        let whole = to_the_edge(from, direction);
        let (mut square, mut passed) = (from, Bitboard::EMPTY);
        while let Some(to) = square.step(direction.0, direction.1) {
            between[from as usize][to as usize] = passed;
            ray[from as usize][to as usize] = whole;
            passed.0 |= Bitboard::of(to).0;
            square = to;
        }
        index += 1;
    }
    (between, ray)
}
