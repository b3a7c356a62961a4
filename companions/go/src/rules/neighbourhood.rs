//! The 3x3 neighbourhood of a point, packed so that it can index a table.

use super::{Cell, Color};

/// Two bits for each point of [`Point::ring`](super::Point::ring), the first lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Neighbourhood(u16);

/// The low bit of each orthogonal neighbour.
const SIDES: u16 = 0x1111;
/// The low bit of each diagonal neighbour.
const CORNERS: u16 = 0x4444;

impl Neighbourhood {
    pub const COUNT: usize = 1 << 16;

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Puts `cell` in an empty slot, or takes it out again.
    pub fn toggle(&mut self, slot: usize, cell: Cell) {
        self.0 ^= (cell as u16) << (2 * slot);
    }

    /// How many of the four orthogonal neighbours hold `cell`.
    pub fn sides(self, cell: Cell) -> usize {
        count_nibbles(self.slots_with(cell) & SIDES)
    }

    /// How many of the four diagonal neighbours hold `cell`.
    pub fn corners(self, cell: Cell) -> usize {
        count_nibbles((self.slots_with(cell) & CORNERS) >> 2)
    }

    /// Whether every neighbour on the board is a stone of `color`.
    pub fn is_enclosed_by(self, color: Color) -> bool {
        // The code for the edge has the bits of both colours.
        let wanted = SIDES * Cell::from(color) as u16;
        self.0 & wanted == wanted
    }

    /// Whether the enemy holds enough diagonals to make an eye of `color` here false.
    pub fn spoils_eye_of(self, color: Color) -> bool {
        self.corners((!color).into()) + usize::from(self.corners(Cell::OffBoard) > 0) >= 2
    }

    fn slots_with(self, cell: Cell) -> u16 {
        let difference = self.0 ^ ((SIDES | CORNERS) * cell as u16);
        !(difference | difference >> 1)
    }
}

/// Adds up four one-bit nibbles; quicker than `count_ones` where the build cannot assume POPCNT.
fn count_nibbles(bits: u16) -> usize {
    usize::from(bits.wrapping_mul(SIDES) >> 12)
}
