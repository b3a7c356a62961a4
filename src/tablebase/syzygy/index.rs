//! Turns a position into its number within one subtable of a Syzygy table.

use arrayvec::ArrayVec;
use once_cell::sync::Lazy;

use super::MAX_MEN;
use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Bitboard, Color, Piece, Position, Square};
use crate::tablebase::symmetry::{
    KING_PAIRS, choose, is_on_kingside, number_king_pairs, rank_of_set, reflect, reflect_into_triangle,
    side_of_diagonal,
};
use crate::tablebase::{Material, TableError};

pub type Pieces = ArrayVec<Piece, MAX_MEN>;

const PAWN_SQUARES: usize = 48;

/// The first group of men, whose places decide how the board is reflected.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Leaders {
    /// The pawns of one side.
    Pawns,
    /// Three men that have no twin.
    Trio,
    /// The kings, when all other men have twins.
    Kings,
}

/// Men that are numbered together: one digit of the index.
struct Group {
    len: usize,
    /// Squares at the start of the board on which these men cannot stand.
    barred: usize,
    weight: u64,
}

/// How one subtable of a table numbers its positions.
pub struct Indexer {
    pieces: Pieces,
    leaders: Leaders,
    groups: ArrayVec<Group, MAX_MEN>,
    positions: u64,
}

impl Indexer {
    /// `digits` tells which digit of the index, from the lowest, belongs to the leaders, and which to the
    /// other side's pawns if both sides have some. `file` is that of the leading pawn.
    pub fn new(pieces: Pieces, digits: &[usize], file: u8) -> Result<Self, TableError> {
        let (leaders, leading) = find_leaders(&pieces)?;
        let mut groups = ArrayVec::<_, MAX_MEN>::new();
        let mut placed = 0;
        let mut ways = ArrayVec::<_, MAX_MEN>::new();
        for like in [&pieces[..leading]].into_iter().chain(pieces[leading..].chunk_by(Piece::eq)) {
            let (len, are_pawns) = (like.len(), like[0].kind() == Pawn);
            ways.push(match leaders {
                _ if placed > 0 => choose(if are_pawns { PAWN_SQUARES } else { 64 } - placed, len),
                Leaders::Pawns => pawn_sets_before(file, 7, len),
                Leaders::Trio => TRIOS,
                Leaders::Kings => KING_PAIRS,
            });
            groups.push(Group { len, barred: if are_pawns { 8 } else { 0 }, weight: 0 });
            placed += len;
        }

        let mut others = digits.len()..groups.len();
        let mut positions = 1;
        for digit in 0..groups.len() {
            let group = digits.iter().position(|&fixed| fixed == digit).or_else(|| others.next());
            let group = group.ok_or(TableError::Header)?;
            groups[group].weight = positions;
            positions *= ways[group];
        }
        Ok(Self { pieces, leaders, groups, positions })
    }

    /// One more than the highest index.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The file, from a to d, that selects the subtable of the table; 0 without pawns. `white` is the side
    /// that has White's men of the table.
    #[inline]
    pub fn leading_file(&self, position: &Position, white: Color) -> usize {
        let pawns = position.pieces(owner(self.pieces[0], white), Pawn);
        pawns.into_iter().map(|pawn| distance_from_edge(pawn).into()).min().unwrap_or(0)
    }

    /// The position must have the table's material.
    #[inline]
    pub fn index(&self, position: &Position, white: Color) -> u64 {
        let mut squares = [Square::A1; MAX_MEN];
        let squares = &mut squares[..self.pieces.len()];
        let mut unlisted = Bitboard::ALL;
        for (square, &piece) in squares.iter_mut().zip(&self.pieces) {
            let found = (position.pieces(owner(piece, white), piece.kind()) & unlisted).first();
            let found = found.expect("the table was chosen by the material");
            unlisted ^= found;
            *square = found.relative_to(white);
        }

        let mut placed = self.groups[0].len;
        let mut index = self.groups[0].weight * self.number_leaders(squares);
        for group in &self.groups[1..] {
            let (earlier, later) = squares.split_at(placed);
            let free_squares_before = |square: Square| {
                square as usize - earlier.iter().filter(|&&taken| taken < square).count() - group.barred
            };
            let members: Bitboard = later[..group.len].iter().copied().collect();
            index += group.weight * rank_of_set(members.into_iter().map(free_squares_before));
            placed += group.len;
        }
        index
    }

    /// Also reflects all squares as the leaders demand.
    #[inline]
    fn number_leaders(&self, squares: &mut [Square]) -> u64 {
        let leading = self.groups[0].len;
        if self.leaders == Leaders::Pawns {
            return number_leading_pawns(squares, leading);
        }
        reflect_into_triangle(squares, leading);
        match self.leaders {
            Leaders::Trio => number_trio(squares[0], squares[1], squares[2]),
            _ => KING_NUMBERS[squares[0]][squares[1]].into(),
        }
    }
}

#[inline]
fn owner(piece: Piece, white: Color) -> Color {
    if piece.color() == Color::White { white } else { !white }
}

/// What the leaders are and how many, provided that the list starts with them.
fn find_leaders(pieces: &[Piece]) -> Result<(Leaders, usize), TableError> {
    let material: Material = pieces.iter().copied().collect();
    let has_no_twin =
        |piece: &Piece| piece.kind() != King && material.count(piece.color(), piece.kind()) == 1;
    if pieces.iter().all(|piece| piece.kind() != Pawn) {
        return Ok(if pieces.iter().any(has_no_twin) { (Leaders::Trio, 3) } else { (Leaders::Kings, 2) });
    }
    let color = pieces[0].color();
    let (leading, opposing) = (material.count(color, Pawn), material.count(!color, Pawn));
    let are_pawns = |men: &[Piece], color| men.iter().all(|&piece| piece == Piece::new(color, Pawn));
    let pawns_come_first = leading > 0
        && are_pawns(&pieces[..leading], color)
        && are_pawns(&pieces[leading..][..opposing], !color);
    if pawns_come_first { Ok((Leaders::Pawns, leading)) } else { Err(TableError::Header) }
}

#[inline]
fn distance_from_edge(square: Square) -> u8 {
    square.file().min(7 - square.file())
}

/// From 47 down to 0: a2, h2, a3, h3 and so on to h7, then b2, g2 and on inwards. The highest pawn leads.
#[inline]
fn precedence(pawn: Square) -> usize {
    let before = 12 * distance_from_edge(pawn) + 2 * (pawn.rank() - 1) + u8::from(is_on_kingside(pawn));
    PAWN_SQUARES - 1 - usize::from(before)
}

/// How many sets of pawns are led from this file, but from a lower rank.
#[inline]
fn pawn_sets_before(file: u8, rank: u8, pawns: usize) -> u64 {
    (1..rank).map(|lower| choose(precedence(Square::new(file, lower)), pawns - 1)).sum()
}

#[inline]
fn number_leading_pawns(squares: &mut [Square], pawns: usize) -> u64 {
    squares[..pawns].sort_unstable_by_key(|&pawn| precedence(pawn));
    if is_on_kingside(squares[pawns - 1]) {
        reflect(squares, Square::flip_file);
    }
    let (followers, leader) = squares.split_at_mut(pawns - 1);
    // The reflection changes the order of pawns that mirror each other.
    followers.sort_unstable_by_key(|&pawn| precedence(pawn));
    pawn_sets_before(leader[0].file(), leader[0].rank(), pawns)
        + rank_of_set(followers.iter().map(|&pawn| precedence(pawn)))
}

/// Trios come in four runs, by how many of the men, from the first on, stand on the long diagonal.
const TRIO_RUNS: [u64; 4] = [6 * 63 * 62, 4 * 28 * 62, 4 * 7 * 28, 4 * 7 * 6];
const TRIOS: u64 = TRIO_RUNS[0] + TRIO_RUNS[1] + TRIO_RUNS[2] + TRIO_RUNS[3];

#[inline]
fn number_trio(first: Square, second: Square, third: Square) -> u64 {
    // Each man's count passes over the squares of the men before it.
    let second_passes = u64::from(second > first);
    let third_passes = u64::from(third > first) + u64::from(third > second);
    let rank = |square: Square| u64::from(square.rank());
    let two_on_diagonal = || rank(first) * 7 + rank(second) - second_passes;

    let (run, number) = if side_of_diagonal(first).is_ne() {
        let pair = number_below_diagonal(first, 4) * 63 + second as u64 - second_passes;
        (0, pair * 62 + third as u64 - third_passes)
    } else if side_of_diagonal(second).is_ne() {
        (1, (rank(first) * 28 + number_below_diagonal(second, 8)) * 62 + third as u64 - third_passes)
    } else if side_of_diagonal(third).is_ne() {
        (2, two_on_diagonal() * 28 + number_below_diagonal(third, 8))
    } else {
        (3, two_on_diagonal() * 6 + rank(third) - third_passes)
    };
    TRIO_RUNS[..run].iter().sum::<u64>() + number
}

/// Counts, rank by rank, the squares below the diagonal of a board with so many files.
#[inline]
fn number_below_diagonal(square: Square, files: u8) -> u64 {
    let (file, rank) = (square.file(), square.rank());
    (rank * (2 * files - 1 - rank) / 2 + file - rank - 1).into()
}

/// Pairs with the first king on the diagonal come late, and those with both on it last.
static KING_NUMBERS: Lazy<Box<[[u16; 64]; 64]>> = Lazy::new(|| {
    number_king_pairs(|first, second| {
        let on_diagonal = [first, second].into_iter().take_while(|&king| side_of_diagonal(king).is_eq());
        (on_diagonal.count(), first, second)
    })
});
