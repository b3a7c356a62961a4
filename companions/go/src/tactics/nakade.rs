//! Small eye spaces that one move turns into either one eye or two.

use arrayvec::ArrayVec;

use crate::rules::{Board, Cell, Point};

pub const LARGEST: usize = 6;

/// Connected points.
pub type Shape = ArrayVec<Point, LARGEST>;

/// Whether an eye space of this shape makes only one eye when the attacker moves first.
pub fn is_dead_shape(shape: &Shape) -> bool {
    shape.len() <= 2 || is_square(shape) || centre(shape).is_some()
}

/// The vital point of the eye space that the empty point `inside` belongs to.
pub fn vital_point(board: &Board, inside: Point) -> Option<Point> {
    let mut space = Shape::from_iter([inside]);
    let mut wall = None;
    let mut visited = 0;
    while let Some(&point) = space.get(visited) {
        visited += 1;
        for near in point.neighbours() {
            match board[near] {
                Cell::Empty if !space.contains(&near) => space.try_push(near).ok()?,
                Cell::Empty | Cell::OffBoard => {}
                stone if *wall.get_or_insert(stone) != stone => return None,
                _ => {}
            }
        }
    }
    centre(&space)
}

fn contacts(shape: &Shape, point: Point) -> usize {
    shape.iter().filter(|other| other.touches(point)).count()
}

fn is_square(shape: &Shape) -> bool {
    shape.len() == 4 && shape.iter().all(|&point| contacts(shape, point) == 2)
}

/// The point that touches all others, but for the far corner of the bulky five and the rabbity six.
fn centre(shape: &Shape) -> Option<Point> {
    let has_square = || shape.iter().map(|&point| contacts(shape, point)).sum::<usize>() == 2 * shape.len();
    let needed = match shape.len() {
        ..=2 => return None,
        size @ 5.. if has_square() => size - 2,
        size => size - 1,
    };
    shape.iter().copied().find(|&point| contacts(shape, point) == needed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{at, diagram};

    #[test]
    fn the_classical_shapes_have_their_vital_points() {
        for (shape, inside, vital) in [
            ("XXXXX ...XX", "A1", Some("B1")),
            (".XXXX ..XXX", "B1", Some("A1")),
            ("X.XXX ...XX", "A1", Some("B1")),
            ("..XXX ...XX", "A2", Some("B1")),
            ("X.XX ...X X.XX", "B1", Some("B2")),
            ("..XX ...X X.XX", "B1", Some("B2")),
            ("XXXXX ....X", "A1", None),
            ("...XX ...XX", "A1", None),
            ("X.XXX ....X", "A1", None),
            ("XXOXX ...XX", "A1", None),
        ] {
            assert_eq!(vital_point(&diagram(shape), at(inside)), vital.map(at), "{shape}");
        }
    }
}
