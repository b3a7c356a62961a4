//! Geometry: board sizes, points, the four lines through a point, and sets of points.

use std::fmt;
use std::ops::{BitAndAssign, BitOrAssign};

use super::{Error, quoted};

/// Cells around the largest board, so that looking five steps along a line never leaves the grid.
const MARGIN: usize = 5;
const STRIDE: usize = 32;

/// The side of a square board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(u8);

impl Size {
    pub const STANDARD: Self = Self(15);

    pub fn new(side: u8) -> Option<Self> {
        (5..=20).contains(&side).then_some(Self(side))
    }

    pub fn side(self) -> i32 {
        self.0.into()
    }

    pub fn point(self, x: i32, y: i32) -> Option<Point> {
        let inside = |coordinate| (0..self.side()).contains(&coordinate);
        (inside(x) && inside(y)).then(|| Point::at(x, y))
    }

    pub fn centre(self) -> Point {
        Point::at(self.side() / 2, self.side() / 2)
    }

    pub fn contains(self, point: Point) -> bool {
        self.point(point.x(), point.y()).is_some()
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.side()).flat_map(move |y| (0..self.side()).map(move |x| Point::at(x, y)))
    }

    /// Reads `x,y`, counted from 0.
    pub fn parse_point(self, text: &str) -> Result<Point, Error> {
        let (x, y) = text
            .split_once(',')
            .and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()))
            .ok_or_else(|| Error::BadPoint(quoted(text)))?;
        self.point(x, y).ok_or_else(|| Error::OffBoard(format!("{x},{y}"), self))
    }
}

impl std::str::FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.trim().parse().ok().and_then(Self::new).ok_or_else(|| Error::BadSize(quoted(text)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Across,
    Down,
    Diagonal,
    Antidiagonal,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Across, Self::Down, Self::Diagonal, Self::Antidiagonal];

    fn stride(self) -> i16 {
        const ROW: i16 = STRIDE as i16;
        [1, ROW, ROW + 1, ROW - 1][self as usize]
    }
}

/// A cell of the grid: a point of the board, or of the margin around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

impl Point {
    /// The length of an array with room for every cell.
    pub const COUNT: usize = STRIDE * STRIDE;

    fn at(x: i32, y: i32) -> Self {
        Self(((y as usize + MARGIN) * STRIDE + x as usize + MARGIN) as u16)
    }

    pub fn index(self) -> usize {
        // The remainder changes nothing, but spares a bounds check at every use.
        usize::from(self.0) % Self::COUNT
    }

    pub fn x(self) -> i32 {
        (self.index() % STRIDE) as i32 - MARGIN as i32
    }

    pub fn y(self) -> i32 {
        (self.index() / STRIDE) as i32 - MARGIN as i32
    }

    pub fn step(self, direction: Direction, steps: i16) -> Self {
        Self(self.0.wrapping_add_signed(direction.stride() * steps))
    }

    /// The distance in king's moves.
    pub fn distance(self, other: Self) -> u32 {
        self.x().abs_diff(other.x()).max(self.y().abs_diff(other.y()))
    }

    /// Whether one row of five can hold both points.
    pub fn shares_a_row_with(self, other: Self) -> bool {
        let (across, down) = (self.x().abs_diff(other.x()), self.y().abs_diff(other.y()));
        across.max(down) < 5 && (across == 0 || down == 0 || across == down)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x(), self.y())
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of points of the board. As an iterator it gives them up in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PointSet([u64; 11]);

impl PointSet {
    /// The words that would hold nothing but the top margin are not stored.
    const FIRST_WORD: usize = MARGIN * STRIDE / 64;

    fn locate(point: Point) -> (usize, u64) {
        (point.index() / 64 - Self::FIRST_WORD, 1 << (point.index() % 64))
    }

    pub fn contains(&self, point: Point) -> bool {
        let (word, bit) = Self::locate(point);
        self.0[word] & bit != 0
    }

    pub fn insert(&mut self, point: Point) {
        let (word, bit) = Self::locate(point);
        self.0[word] |= bit;
    }

    pub fn remove(&mut self, point: Point) {
        let (word, bit) = Self::locate(point);
        self.0[word] &= !bit;
    }
}

impl Iterator for PointSet {
    type Item = Point;

    fn next(&mut self) -> Option<Point> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(Point(((index + Self::FIRST_WORD) * 64 + bit) as u16))
    }
}

impl Extend<Point> for PointSet {
    fn extend<I: IntoIterator<Item = Point>>(&mut self, points: I) {
        points.into_iter().for_each(|point| self.insert(point));
    }
}

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::default();
        set.extend(points);
        set
    }
}

impl BitOrAssign<&Self> for PointSet {
    fn bitor_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }
}

impl BitAndAssign<&Self> for PointSet {
    fn bitand_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word &= other);
    }
}
