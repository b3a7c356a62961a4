//! 3x3 shapes in which a local answer is usually urgent: hane, cuts and blocks on the edge.
//! The idea and the families are those of MoGo (Gelly, Wang, Munos and Teytaud, 2006).

use std::sync::LazyLock;

use crate::rules::{Board, Cell, Color, Neighbourhood, Point};

/// Three rows each, with the move at `*`. `X` is a stone of the mover and `O` one of the opponent;
/// `x` and `o` are points without such a stone; `.` is empty, `?` anything and `#` off the board.
const GOOD_FOR_BOTH: &[&str] = &[
    "XOX .*. ???", // hane that encloses
    "XO. .*. ?.?", // hane that leaves no cut
    "XO? X*. ?.?", // turn
    ".O. X*. ...", // attachment from a diagonal
    "XO? O*X ???", // cuts that the opponent has not protected
    "XO? O*. ?o?",
    "XO? O*O ?O?",
    "?X? O*O ooo", // push between two stones
    "X.? O*? ###", // chase along the edge
    "?X? x*O ###", // block a crawl
];
const GOOD_FOR_MOVER: &[&str] = &[
    "XOO .*. ?.?", // hane at the shoulder of two stones
    "?XO ?*? ###", // descend beside an enemy stone
    "?OX ?*o ###", // hane under an enemy stone
    "?OX X*O ###", // cut on the edge
];

/// Where each point of the ring, clockwise from the north, stands in a pattern's text.
const RING_IN_TEXT: [usize; 8] = [1, 2, 6, 10, 9, 8, 4, 0];

/// For each neighbourhood, a bit for each colour that has a good move there.
static TABLE: LazyLock<Box<[u8]>> = LazyLock::new(|| {
    let mut table = vec![0; Neighbourhood::COUNT].into_boxed_slice();
    for mover in Color::BOTH {
        for (patterns, bits) in [(GOOD_FOR_BOTH, bit(mover) | bit(!mover)), (GOOD_FOR_MOVER, bit(mover))] {
            for ring in patterns.iter().flat_map(|pattern| symmetries(pattern)) {
                instances(ring, mover).into_iter().for_each(|instance| table[instance.index()] |= bits);
            }
        }
    }
    table
});

pub fn matches(board: &Board, color: Color, point: Point) -> bool {
    TABLE[board.neighbourhood(point).index()] & bit(color) != 0
}

/// The empty points among the eight around `centre` that match.
pub fn around(board: &Board, color: Color, centre: Point) -> impl Iterator<Item = Point> {
    let (table, ring) = (&**TABLE, centre.ring());
    // Gathered as bits, since a branch for each point would be mispredicted too often.
    let mut hits = 0u8;
    for (slot, &point) in ring.iter().enumerate() {
        let is_good = table[board.neighbourhood(point).index()] & bit(color) != 0;
        hits |= u8::from(is_good & (board[point] == Cell::Empty)) << slot;
    }
    std::iter::from_fn(move || {
        let point = *ring.get(hits.trailing_zeros() as usize)?;
        hits &= hits - 1;
        Some(point)
    })
}

fn bit(color: Color) -> u8 {
    1 << color as u8
}

fn symmetries(pattern: &str) -> impl Iterator<Item = [u8; 8]> {
    let symbol = |slot: usize| pattern.as_bytes()[RING_IN_TEXT[slot % 8]];
    [0, 2, 4, 6].into_iter().flat_map(move |turn| {
        [std::array::from_fn(|slot| symbol(turn + slot)), std::array::from_fn(|slot| symbol(turn + 8 - slot))]
    })
}

fn instances(ring: [u8; 8], mover: Color) -> Vec<Neighbourhood> {
    let (own, enemy) = (Cell::from(mover), Cell::from(!mover));
    let mut instances = vec![Neighbourhood::default()];
    for (slot, symbol) in ring.into_iter().enumerate() {
        let cells: &[Cell] = match symbol {
            b'X' => &[own],
            b'O' => &[enemy],
            b'x' => &[Cell::Empty, enemy],
            b'o' => &[Cell::Empty, own],
            b'.' => &[Cell::Empty],
            b'#' => &[Cell::OffBoard],
            _ => &[Cell::Empty, own, enemy],
        };
        let with = |mut instance: Neighbourhood, cell| {
            instance.toggle(slot, cell);
            instance
        };
        instances =
            instances.iter().flat_map(|&so_far| cells.iter().map(move |&cell| with(so_far, cell))).collect();
    }
    instances
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{at, diagram};

    #[test]
    fn a_cut_matches_in_any_orientation_unless_it_is_protected() {
        for cut in [".... XO.. O... ....", ".... .XO. ..X. ....", ".... .... ..O. .OX."] {
            assert!(Color::BOTH.iter().all(|&color| matches(&diagram(cut), color, at("B2"))), "{cut}");
        }
        assert!(!matches(&diagram(".... XO.. O.O. ...."), Color::Black, at("B2")));
    }
}
