//! Geometry. Every board lies in the bottom left of one padded array, so neighbours are fixed offsets.

use std::fmt;
use std::ops::{Index, IndexMut};

/// One column of padding serves as both the left and the right edge.
const STRIDE: u16 = Size::MAX_SIDE as u16 + 1;
/// A power of two, so that a mask can stand in for the bounds check.
const CELLS: usize = 512;
const COLUMN_LETTERS: &[u8; Size::MAX_SIDE] = b"ABCDEFGHJKLMNOPQRST";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

impl Point {
    /// A corner of the padding: never on a board.
    pub(super) const OUTSIDE: Self = Self(0);

    /// Columns count from the left and rows from the bottom, both from 0.
    fn new(column: usize, row: usize) -> Self {
        Self((row as u16 + 1) * STRIDE + column as u16 + 1)
    }

    pub(super) fn from_index(index: u32) -> Self {
        Self(index as u16)
    }

    pub(super) fn index(self) -> u32 {
        self.0.into()
    }

    pub fn column(self) -> usize {
        usize::from(self.0 % STRIDE) - 1
    }

    pub fn row(self) -> usize {
        usize::from(self.0 / STRIDE) - 1
    }

    pub fn column_letter(self) -> char {
        COLUMN_LETTERS[self.column()].into()
    }

    /// North, east, south and west.
    pub fn neighbours(self) -> [Self; 4] {
        [self.0 + STRIDE, self.0 + 1, self.0 - STRIDE, self.0 - 1].map(Self)
    }

    /// The eight points around, clockwise from the north.
    pub fn ring(self) -> [Self; 8] {
        let (north, south) = (self.0 + STRIDE, self.0 - STRIDE);
        [north, north + 1, self.0 + 1, south + 1, south, south - 1, self.0 - 1, north - 1].map(Self)
    }

    pub fn touches(self, other: Self) -> bool {
        matches!(self.0.abs_diff(other.0), 1 | STRIDE)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.column_letter(), self.row() + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Play(Point),
    Pass,
}

impl Move {
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Play(point) => Some(point),
            Self::Pass => None,
        }
    }

    /// Reads a GTP vertex, such as `D4` or `pass`.
    pub fn parse(text: &str, size: Size) -> Option<Self> {
        if text.eq_ignore_ascii_case("pass") {
            return Some(Self::Pass);
        }
        let letter = text.bytes().next()?.to_ascii_uppercase();
        let column = COLUMN_LETTERS.iter().position(|&known| known == letter)?;
        let digits = Some(&text[1..]).filter(|digits| !digits.starts_with('+'))?;
        size.point(column, digits.parse::<usize>().ok()?.checked_sub(1)?).map(Self::Play)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Play(point) => point.fmt(f),
            Self::Pass => f.write_str("pass"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: usize,
    height: usize,
}

impl Size {
    pub const MAX_SIDE: usize = 19;
    pub const MAX_AREA: usize = Self::MAX_SIDE * Self::MAX_SIDE;
    pub const FULL: Self = Self { width: Self::MAX_SIDE, height: Self::MAX_SIDE };

    pub fn new(width: usize, height: usize) -> Option<Self> {
        let sides = 2..=Self::MAX_SIDE;
        (sides.contains(&width) && sides.contains(&height)).then_some(Self { width, height })
    }

    pub fn width(self) -> usize {
        self.width
    }

    pub fn height(self) -> usize {
        self.height
    }

    pub fn area(self) -> usize {
        self.width * self.height
    }

    pub fn point(self, column: usize, row: usize) -> Option<Point> {
        (column < self.width && row < self.height).then(|| Point::new(column, row))
    }

    /// The points between two opposite corners.
    pub fn rectangle(self, from: Point, to: Point) -> impl Iterator<Item = Point> {
        let span = |one: usize, other: usize| one.min(other)..=one.max(other);
        span(from.row(), to.row()).flat_map(move |row| {
            span(from.column(), to.column()).filter_map(move |column| self.point(column, row))
        })
    }

    /// The rows in reading order, from the top.
    pub fn rows(self) -> impl Iterator<Item = impl Iterator<Item = Point>> {
        (0..self.height).rev().map(move |row| (0..self.width).map(move |column| Point::new(column, row)))
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        self.rows().flatten()
    }

    /// The line as players count it: 1 on the edge.
    pub fn line(self, point: Point) -> usize {
        let (column, row) = (point.column(), point.row());
        (column + 1).min(row + 1).min(self.width - column).min(self.height - row)
    }
}

/// A value for each point, padding included.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T>([T; CELLS]);

impl<T: Copy> Grid<T> {
    pub fn filled(value: T) -> Self {
        Self([value; CELLS])
    }
}

impl<T> Index<Point> for Grid<T> {
    type Output = T;

    fn index(&self, point: Point) -> &T {
        &self.0[usize::from(point.0) % CELLS]
    }
}

impl<T> IndexMut<Point> for Grid<T> {
    fn index_mut(&mut self, point: Point) -> &mut T {
        &mut self.0[usize::from(point.0) % CELLS]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vertex_reads_back() {
        for point in Size::FULL.points() {
            assert_eq!(Move::parse(&point.to_string().to_lowercase(), Size::FULL), Some(Move::Play(point)));
        }
    }

    #[test]
    fn vertices_off_the_board_are_refused() {
        for text in ["", "I5", "K1", "A0", "A10", "A+1", "A", "é1", "5"] {
            assert_eq!(Move::parse(text, Size::new(9, 9).unwrap()), None, "{text}");
        }
    }
}
