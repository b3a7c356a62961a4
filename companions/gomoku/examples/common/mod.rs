//! Openings for the tools that play games.

use bratec_gomoku::engine::Engine;
use bratec_gomoku::limit::Limit;
use bratec_gomoku::rules::{Position, Rule, Size};

/// Three to six stones close together, away from the edge, that a search of `nodes` scores within `margin`.
pub fn balanced_opening(random: &mut fastrand::Rng, nodes: u64, margin: i32) -> Position {
    loop {
        let mut position = Position::new(Size::STANDARD, Rule::Freestyle);
        let (stones, left, top) = (random.usize(3..=6), random.i32(2..=7), random.i32(2..=7));
        while position.stones().len() < stones {
            let point = Size::STANDARD.point(left + random.i32(0..6), top + random.i32(0..6));
            if let Some(point) = point.filter(|&point| position.is_vacant(point)) {
                position.place(position.next_in_turn(), point).expect("the point is vacant");
            }
        }
        // A glance rules out most openings before the full search is spent on them.
        let mut engine = Engine::new(1 << 18);
        let is_even = |(nodes, margin): (u64, i32)| {
            let choice = engine.analyse(&position, position.next_in_turn(), &mut Limit::nodes(nodes));
            choice.is_some_and(|choice| choice.score != 0 && choice.score.abs() <= margin)
        };
        if [(nodes / 16, 2 * margin), (nodes, margin)].into_iter().all(is_even) {
            return position;
        }
    }
}
