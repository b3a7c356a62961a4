//! Reads whether a chain can be captured by an unbroken run of ataris.

use super::liberties_after;
use crate::rules::{Board, Cell, Color, Move, Point};

/// The most ataris tried for one question; a ladder across the largest board needs about 35.
const READING_LIMIT: u32 = 48;

/// Whether a chain of `color` in atari gets away by extending.
pub fn can_run(board: &Board, color: Color, chain: Point) -> bool {
    let exit = board.last_liberty(chain);
    match liberties_after::<3>(board, color, exit) {
        0 | 1 => false,
        2 => Chase::new(color, chain).runs_away(&mut board.clone()),
        _ => true,
    }
}

/// The atari that captures a chain of `color` with two liberties, if there is one.
pub fn capturing_atari(board: &Board, color: Color, chain: Point) -> Option<Point> {
    Chase::new(color, chain).winning_atari(board)
}

struct Chase {
    defender: Color,
    prey: Point,
    tries_left: u32,
}

impl Chase {
    fn new(defender: Color, prey: Point) -> Self {
        Self { defender, prey, tries_left: READING_LIMIT }
    }

    fn winning_atari(&mut self, board: &Board) -> Option<Point> {
        let [first, second] = board.two_liberties(self.prey);
        let attacker = !self.defender;
        for (atari, exit) in [(first, second), (second, first)] {
            let room = board.neighbourhood(exit).sides(Cell::Empty) - usize::from(exit.touches(atari));
            if room >= 3 || self.tries_left == 0 || !board.is_playable(attacker, atari) {
                continue;
            }
            self.tries_left -= 1;
            let mut next = board.clone();
            next.play(attacker, Move::Play(atari));
            let can_capture = next.border(self.prey, attacker.into()).any(|by| next.liberty_count(by) == 1);
            if !can_capture && !self.runs_away(&mut next) {
                return Some(atari);
            }
        }
        None
    }

    fn runs_away(&mut self, board: &mut Board) -> bool {
        let exit = board.last_liberty(self.prey);
        if !board.is_playable(self.defender, exit) {
            return false;
        }
        board.play(self.defender, Move::Play(exit));
        match board.liberty_count(self.prey) {
            1 => false,
            2 => self.winning_atari(board).is_none(),
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Size, at};

    #[test]
    fn a_ladder_crosses_the_board_unless_it_meets_a_breaker() {
        let hunters = ["B3", "C2", "D2", "C4"].map(|vertex| (at(vertex), Some(Color::Black)));
        let board = Board::new(Size::FULL).edited(hunters).unwrap();
        let board = board.edited([(at("C3"), Some(Color::White))]).unwrap();
        assert!(!can_run(&board, Color::White, at("C3")));
        let broken = board.edited([(at("Q16"), Some(Color::White))]).unwrap();
        assert!(can_run(&broken, Color::White, at("C3")));
    }
}
