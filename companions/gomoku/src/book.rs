//! The opening book: the engine's own analysis of the first moves around the centre, in any orientation.

use crate::rules::{Colour, Point, Position, Size};

/// A line holds the moves of a game on the standard board. The last is the reply to those before it.
const BOOK: &str = include_str!("book.txt");

type Symmetry = fn(i32, i32) -> (i32, i32);

/// The eight ways to turn and mirror an offset from the centre.
pub const SYMMETRIES: [Symmetry; 8] = [
    |x, y| (x, y),
    |x, y| (-x, y),
    |x, y| (x, -y),
    |x, y| (-x, -y),
    |x, y| (y, x),
    |x, y| (-y, x),
    |x, y| (y, -x),
    |x, y| (-y, -x),
];

/// Carries a point of the standard board over to a board of `size`, centre to centre.
pub fn transform(point: Point, symmetry: Symmetry, size: Size) -> Option<Point> {
    let (from, to) = (Size::STANDARD.centre(), size.centre());
    let (x, y) = symmetry(point.x() - from.x(), point.y() - from.y());
    size.point(to.x() + x, to.y() + y)
}

pub fn reply(position: &Position, mover: Colour) -> Option<Point> {
    // On a smaller board the edges change the play from the first move.
    if position.size().side() < Size::STANDARD.side() {
        return None;
    }
    lines().filter(|line| line.len() == position.stones().len() + 1).find_map(|line| {
        SYMMETRIES.into_iter().find_map(|symmetry| {
            let mut moves = line.iter().rev().map(|&point| transform(point, symmetry, position.size()));
            let reply = moves.next()??;
            let mut played = moves.zip([!mover, mover].into_iter().cycle());
            played
                .all(|(point, colour)| point.and_then(|point| position.stone(point)) == Some(colour))
                .then_some(reply)
        })
    })
}

fn lines() -> impl Iterator<Item = Vec<Point>> {
    let point = |text| Size::STANDARD.parse_point(text).expect("the book holds points");
    BOOK.lines().filter(|line| !line.starts_with('#')).map(move |line| line.split(' ').map(point).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Rule;

    #[test]
    fn every_line_is_found_in_every_orientation_on_both_usual_boards() {
        assert!(lines().count() > 26);
        for line in lines() {
            for (symmetry, size) in SYMMETRIES.into_iter().zip([15, 20].into_iter().cycle()) {
                let mut position = Position::new(Size::new(size).unwrap(), Rule::Freestyle);
                for &point in &line[..line.len() - 1] {
                    let point = transform(point, symmetry, position.size()).unwrap();
                    position.place(position.next_in_turn(), point).unwrap();
                }
                let found = reply(&position, position.next_in_turn());
                assert!(found.is_some_and(|point| position.is_vacant(point)), "{line:?}");
            }
        }
    }

    #[test]
    fn the_colours_must_match() {
        let mut position = Position::new(Size::STANDARD, Rule::Freestyle);
        position.place_all(Colour::Black, "7,7").unwrap();
        assert!(reply(&position, Colour::White).is_some());
        assert_eq!(reply(&position, Colour::Black), None);
    }
}
