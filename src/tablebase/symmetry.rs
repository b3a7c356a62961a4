//! The reflections and the counting with which both formats turn a position into a number.

use std::cmp::Ordering;

use crate::chess::Square;

/// How many ways there are to place two kings, up to reflection.
pub const KING_PAIRS: u64 = 462;

/// The binomial coefficient, for up to five like men on up to 64 squares.
#[inline]
pub fn choose(squares: usize, men: usize) -> u64 {
    static PASCAL: [[u32; 65]; 6] = {
        let mut table = [[0; 65]; 6];
        table[0] = [1; 65];
        let mut cell = 0;
        while cell < 5 * 64 {
            let (men, squares) = (1 + cell / 64, 1 + cell % 64);
            table[men][squares] = table[men][squares - 1] + table[men - 1][squares - 1];
            cell += 1;
        }
        table
    };
    PASCAL[men][squares].into()
}

/// Numbers a set of distinct values, given in rising order, so that sets of smaller values come first.
#[inline]
pub fn rank_of_set(rising: impl IntoIterator<Item = usize>) -> u64 {
    rising.into_iter().zip(1..).map(|(value, place)| choose(value, place)).sum()
}

/// `Less` below the diagonal from a1 to h8, `Greater` above it.
#[inline]
pub fn side_of_diagonal(square: Square) -> Ordering {
    square.rank().cmp(&square.file())
}

#[inline]
pub fn is_on_kingside(square: Square) -> bool {
    square.file() > 3
}

#[inline]
pub fn reflect(squares: &mut [Square], reflection: impl Fn(Square) -> Square) {
    for square in squares {
        *square = reflection(*square);
    }
}

/// Reflects a pawnless position so that the first man is in the triangle a1-d1-d4, and the first of the
/// `leaders` men that is off the long diagonal is below it.
#[inline]
pub fn reflect_into_triangle(squares: &mut [Square], leaders: usize) {
    if is_on_kingside(squares[0]) {
        reflect(squares, Square::flip_file);
    }
    if squares[0].rank() > 3 {
        reflect(squares, Square::flip_rank);
    }
    let mut sides = squares[..leaders].iter().map(|&square| side_of_diagonal(square));
    if sides.find(|side| side.is_ne()) == Some(Ordering::Greater) {
        reflect(squares, |square| Square::new(square.rank(), square.file()));
    }
}

/// Numbers the legal places of two kings after [`reflect_into_triangle`], in the order of `sort_key`.
pub fn number_king_pairs<K: Ord>(sort_key: impl Fn(Square, Square) -> K) -> Box<[[u16; 64]; 64]> {
    let all = Square::ALL.into_iter().flat_map(|first| Square::ALL.map(|second| [first, second]));
    let mut pairs: Vec<_> = all.filter(|[first, second]| first.distance(*second) > 1).collect();
    pairs.iter_mut().for_each(|pair| reflect_into_triangle(pair, 2));
    pairs.sort_by_key(|&[first, second]| sort_key(first, second));
    pairs.dedup();
    debug_assert_eq!(pairs.len() as u64, KING_PAIRS);

    let mut numbers = Box::new([[0; 64]; 64]);
    for ([first, second], number) in pairs.into_iter().zip(0..) {
        numbers[first][second] = number;
    }
    numbers
}
