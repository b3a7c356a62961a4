//! What the board keeps for each chain of connected stones.

use super::Point;

/// Liberties are held as their count, sum and sum of squares. That is cheap to update, and names
/// them whenever there are at most two, which is when tactics ask.
#[derive(Clone, Copy, Default)]
pub(super) struct Chain {
    pub stones: u16,
    pub liberties: u16,
    sum: u32,
    squares: u32,
}

impl Chain {
    pub fn single_stone() -> Self {
        Self { stones: 1, ..Self::default() }
    }

    pub fn gain(&mut self, liberty: Point) {
        self.liberties += 1;
        self.sum += liberty.index();
        self.squares += liberty.index().pow(2);
    }

    pub fn lose(&mut self, liberty: Point) {
        self.liberties -= 1;
        self.sum -= liberty.index();
        self.squares -= liberty.index().pow(2);
    }

    pub fn last_liberty(&self) -> Point {
        debug_assert_eq!(self.liberties, 1);
        Point::from_index(self.sum)
    }

    pub fn two_liberties(&self) -> [Point; 2] {
        debug_assert_eq!(self.liberties, 2);
        // (a - b)² = 2(a² + b²) - (a + b)², and is small enough for an exact root.
        let gap = ((2 * self.squares - self.sum.pow(2)) as f32).sqrt() as u32;
        [(self.sum - gap) / 2, (self.sum + gap) / 2].map(Point::from_index)
    }
}
