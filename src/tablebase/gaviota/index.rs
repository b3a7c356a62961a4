//! Turns a position into its number within a Gaviota table.
//!
//! The digits of the number, from the highest: the pawns (or without pawns, the pair of kings); the two
//! kings if there are pawns; a pair or trio of like pieces among the rest; and the single pieces.

use std::cmp::Reverse;
use std::collections::HashMap;

use arrayvec::ArrayVec;
use once_cell::sync::Lazy;

use super::MAX_MEN;
use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Color, Piece, Position, Square};
use crate::tablebase::Material;
use crate::tablebase::symmetry::{
    KING_PAIRS, choose, is_on_kingside, number_king_pairs, rank_of_set, reflect, reflect_into_triangle,
};

const PAWN_SQUARES: usize = 48;
/// The squares of a pawn on the queenside.
const HALF_BOARD: usize = PAWN_SQUARES / 2;
const PAWN_PAIRS: u64 = 576;
const PAWN_TRIOS: u64 = 8648;

/// One digit of a number, or a whole number, with how many values it can take.
#[derive(Clone, Copy)]
struct Digit {
    value: u64,
    range: u64,
}

impl Digit {
    fn new(value: usize, range: usize) -> Self {
        Self { value: value as u64, range: range as u64 }
    }

    fn square(square: Square) -> Self {
        Self::new(square as usize, 64)
    }

    fn then(self, lower: Self) -> Self {
        Self { value: self.value * lower.range + lower.value, range: self.range * lower.range }
    }
}

/// How one table numbers its positions.
pub struct Indexer {
    /// Like men together: Black's king, White's king, the pawns, and the pieces in the order of their digits.
    groups: ArrayVec<(Piece, usize), MAX_MEN>,
    pawns: [usize; 2],
}

impl Indexer {
    pub fn new(material: Material) -> Self {
        let pieces: Vec<_> = material.pieces().collect();
        let mut groups: ArrayVec<_, MAX_MEN> =
            pieces.chunk_by(Piece::eq).map(|like| (like[0], like.len())).collect();
        groups.sort_by_key(|&(piece, len)| {
            (piece != Piece::BlackKing, piece.kind() != King, piece.kind() != Pawn, Reverse(len))
        });
        Self { groups, pawns: Color::ALL.map(|color| material.count(color, Pawn)) }
    }

    /// How many numbers there are for each side to move.
    pub fn positions(&self) -> u64 {
        use Square::*;
        // Any placement has the same ranges.
        self.number(&mut [A1, H8, A2, B2, C2]).range
    }

    /// The position must have the table's material. `white` is the side that has White's men of the table.
    pub fn index(&self, position: &Position, white: Color) -> u64 {
        let owner = |piece: Piece| if piece.color() == Color::White { white } else { !white };
        let squares = self.groups.iter().flat_map(|&(piece, _)| position.pieces(owner(piece), piece.kind()));
        let mut squares: ArrayVec<_, MAX_MEN> = squares.map(|square| square.relative_to(white)).collect();
        self.number(&mut squares).value
    }

    fn number(&self, squares: &mut [Square]) -> Digit {
        let mut number = if self.pawns == [0, 0] {
            reflect_into_triangle(squares, 2);
            Digit { value: KING_NUMBERS[squares[0]][squares[1]].into(), range: KING_PAIRS }
        } else {
            number_pawns(self.pawns, squares).then(Digit::square(squares[1])).then(Digit::square(squares[0]))
        };
        let mut pieces = &mut squares[2 + self.pawns[0] + self.pawns[1]..];
        for &(_, len) in self.groups.iter().filter(|(piece, _)| !matches!(piece.kind(), King | Pawn)) {
            let (like, rest) = pieces.split_at_mut(len);
            like.sort_unstable();
            number = number.then(match *like {
                [low, high] => number_pair([low as usize, high as usize], 64),
                _ => {
                    Digit { value: rank_of_set(like.iter().map(|&man| man as usize)), range: choose(64, len) }
                }
            });
            pieces = rest;
        }
        number
    }
}

/// Numbers two distinct values below `range` by the lower, and then by the higher.
fn number_pair([one, other]: [usize; 2], range: usize) -> Digit {
    let (low, high) = (one.min(other), one.max(other));
    let pairs = choose(range, 2);
    Digit { value: pairs - choose(range - low, 2) + (high - low - 1) as u64, range: pairs }
}

/// The pawns follow the two kings in `squares`, all of which are reflected as the pawns demand.
fn number_pawns(counts: [usize; 2], squares: &mut [Square]) -> Digit {
    let pawns = &mut squares[2..2 + counts[0] + counts[1]];
    if counts == [2, 0] {
        pawns.sort_by_key(|&pawn| anchor_order(pawn));
    }
    let is_reflected = match counts {
        [3, 0] => pawns.iter().filter(|&&pawn| is_on_kingside(pawn)).count() > 1,
        [2, 1] => is_on_kingside(pawns[2]),
        _ => is_on_kingside(pawns[0]),
    };
    if is_reflected {
        reflect(squares, Square::flip_file);
    }

    let pawns = &squares[2..];
    match counts {
        [1, 0] => number_queenside_pawn(pawns[0], Color::White),
        [0, 1] => number_queenside_pawn(pawns[0], Color::Black),
        [1, 1] => number_queenside_pawn(pawns[0], Color::White)
            .then(Digit::new(pawns[1] as usize - 8, PAWN_SQUARES)),
        [2, 0] => Digit { value: PAWN_PAIR_NUMBERS[&[pawns[0], pawns[1]]], range: PAWN_PAIRS },
        [2, 1] => {
            let from_h7 = [pawns[0], pawns[1]].map(|pawn| Square::H7 as usize - pawn as usize);
            number_queenside_pawn(pawns[2], Color::Black).then(number_pair(from_h7, PAWN_SQUARES))
        }
        _ => number_pawn_trio([pawns[0], pawns[1], pawns[2]]),
    }
}

/// From the rank before promotion backwards.
fn number_queenside_pawn(pawn: Square, color: Color) -> Digit {
    Digit::new((4 * (6 - pawn.relative_to(color).rank()) + pawn.file()).into(), HALF_BOARD)
}

/// Of two pawns, the one that sorts first goes to the queenside: the more advanced, or else the outer.
fn anchor_order(pawn: Square) -> impl Ord {
    (Reverse(pawn.rank()), pawn.file().min(7 - pawn.file()), pawn.file())
}

/// Pairs of pawns, the anchor first, in the order in which they first occur when one pawn walks down
/// the kingside from h7 and the other walks all squares before it.
static PAWN_PAIR_NUMBERS: Lazy<HashMap<[Square; 2], u64>> = Lazy::new(|| {
    let descending = |below: usize| Square::ALL[8..below].iter().rev().copied();
    let mut numbers = HashMap::new();
    for first in descending(8 + PAWN_SQUARES).filter(|&pawn| is_on_kingside(pawn)) {
        for second in descending(first as usize) {
            let mut pair = [first, second];
            pair.sort_by_key(|&pawn| anchor_order(pawn));
            if is_on_kingside(pair[0]) {
                reflect(&mut pair, Square::flip_file);
            }
            let next = numbers.len() as u64;
            numbers.entry(pair).or_insert(next);
        }
    }
    numbers
});

/// At least two of the pawns are on the queenside. Squares count from h7 down the kingside, and then
/// from d7 down the queenside.
fn number_pawn_trio(pawns: [Square; 3]) -> Digit {
    let mut places = pawns.map(|pawn| {
        let wing = if is_on_kingside(pawn) { 0 } else { HALF_BOARD };
        wing + usize::from(4 * (6 - pawn.rank()) + 3 - pawn.file() % 4)
    });
    places.sort_unstable();
    let [first, others @ ..] = places;
    let start_of_others = |first: usize| HALF_BOARD.max(first + 1);
    let earlier: u64 = (0..first).map(|first| choose(PAWN_SQUARES - start_of_others(first), 2)).sum();
    let start = start_of_others(first);
    let pair = number_pair(others.map(|place| place - start), PAWN_SQUARES - start);
    Digit { value: earlier + pair.value, range: PAWN_TRIOS }
}

/// By Black's king, and then by White's.
static KING_NUMBERS: Lazy<Box<[[u16; 64]; 64]>> =
    Lazy::new(|| number_king_pairs(|black, white| (black, white)));
