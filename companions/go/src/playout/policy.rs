//! Chooses a playout's next move: the first kind of local answer that applies, or else a random move.

use fastrand::Rng;

use crate::rules::{Board, Cell, Color, Move, Point};
use crate::tactics::{self, nakade, pattern};

/// How often, in percent, each kind of answer is considered. Below 100 they leave room for the
/// moves that the heuristics get wrong.
pub struct Policy {
    atari: u8,
    nakade: u8,
    two_liberties: u8,
    race: u8,
    pattern: u8,
    follow_up: u8,
}

impl Policy {
    /// For the search, which needs variety.
    pub const SEARCH: Self =
        Self { atari: 95, nakade: 85, two_liberties: 70, race: 30, pattern: 95, follow_up: 70 };
    /// For finished games, in which every threat should get its answer.
    pub const SCORING: Self =
        Self { atari: 100, nakade: 100, two_liberties: 100, race: 100, pattern: 100, follow_up: 100 };

    pub fn choose(&self, board: &Board, color: Color, rng: &mut Rng) -> Move {
        let mut turn = Turn { board, color, rng, choice: None, offers: 0 };
        if let Some(last) = board.last_move().filter(|&last| board[last] == (!color).into()) {
            turn.consider(self.atari, last, Turn::answer_atari);
            turn.consider(self.nakade, last, Turn::take_vital_point);
            turn.consider(self.two_liberties, last, Turn::fight_over_two_liberties);
            turn.consider(self.race, last, Turn::race);
            turn.consider(self.pattern, last, Turn::make_shape);
        }
        if let Some(own) = board.move_before_last() {
            turn.consider(self.follow_up, own, Turn::carry_out_threat);
        }
        turn.choice.or_else(|| turn.random_point()).map_or(Move::Pass, Move::Play)
    }
}

/// The most liberties at which a chain is taken to be in a capturing race.
const RACE_LIBERTIES: usize = 3;

struct Turn<'a> {
    board: &'a Board,
    color: Color,
    rng: &'a mut Rng,
    choice: Option<Point>,
    offers: u32,
}

impl Turn<'_> {
    fn consider(&mut self, percent: u8, near: Point, heuristic: impl FnOnce(&mut Self, Point)) {
        if self.choice.is_none() && self.rng.u8(..100) < percent {
            heuristic(self, near);
        }
    }

    /// Keeps each offer with equal chance, without storing the others.
    fn offer(&mut self, point: Point) {
        self.offers += 1;
        if self.offers == 1 || self.rng.u32(..self.offers) == 0 {
            self.choice = Some(point);
        }
    }

    fn offer_if_safe(&mut self, point: Point) {
        if !self.board.is_ko(self.color, point) && !tactics::is_self_atari(self.board, self.color, point) {
            self.offer(point);
        }
    }

    fn offer_capture(&mut self, chain: Point) {
        let liberty = self.board.last_liberty(chain);
        if !self.board.is_ko(self.color, liberty) {
            self.offer(liberty);
        }
    }

    fn is_chain(&self, point: Point, owner: Color, liberties: usize) -> bool {
        (self.board[point] == owner.into()) & (self.board.liberty_count(point) == liberties)
    }

    fn answer_atari(&mut self, last: Point) {
        if self.board.liberty_count(last) == 1 {
            self.offer_capture(last);
        }
        for near in last.neighbours() {
            if self.is_chain(near, self.color, 1) {
                tactics::rescues(self.board, self.color, near, |point| self.offer(point));
            }
        }
    }

    fn take_vital_point(&mut self, last: Point) {
        for near in last.neighbours() {
            // Rules out open ground cheaply, before the space is explored.
            let around = self.board.neighbourhood(near);
            let is_walled_in = (around.sides(self.color.into()) == 0)
                & (around.sides(Cell::Empty) > 0)
                & (around.sides(Cell::Empty) + around.corners(Cell::Empty) <= 3);
            if is_walled_in & (self.board[near] == Cell::Empty)
                && let Some(vital) = nakade::vital_point(self.board, near)
            {
                self.offer(vital);
            }
        }
    }

    /// Both sides want the liberty at which a chain with two would gain more.
    fn fight_over_two_liberties(&mut self, last: Point) {
        self.contest_liberties(last, !self.color);
        for near in last.neighbours() {
            self.contest_liberties(near, self.color);
        }
    }

    fn contest_liberties(&mut self, chain: Point, owner: Color) {
        if !self.is_chain(chain, owner, 2) {
            return;
        }
        for liberty in self.board.two_liberties(chain) {
            if tactics::liberties_after::<3>(self.board, owner, liberty) == 3
                && !tactics::is_own_eye(self.board, self.color, liberty)
            {
                self.offer_if_safe(liberty);
            }
        }
    }

    /// When a chain has lost one of its few liberties, takes one from a neighbour that has no more.
    fn race(&mut self, last: Point) {
        let board = self.board;
        for chain in last.neighbours() {
            let liberties = board.liberty_count(chain);
            if board[chain] != self.color.into() || !(2..=RACE_LIBERTIES).contains(&liberties) {
                continue;
            }
            let rivals = board.border(chain, (!self.color).into());
            if let Some(rival) = rivals
                .filter(|&rival| board.liberty_count(rival) <= liberties)
                .max_by_key(|&rival| board.chain_size(rival))
                .filter(|&rival| board.chain_size(rival) + board.chain_size(chain) > 3)
            {
                board.border(rival, Cell::Empty).for_each(|liberty| self.offer_if_safe(liberty));
            }
        }
    }

    fn make_shape(&mut self, last: Point) {
        pattern::around(self.board, self.color, last).for_each(|point| self.offer_if_safe(point));
    }

    /// Captures stones that the player's previous move left in atari.
    fn carry_out_threat(&mut self, own: Point) {
        for near in own.neighbours() {
            if self.is_chain(near, !self.color, 1) {
                self.offer_capture(near);
            }
        }
    }

    fn random_point(&mut self) -> Option<Point> {
        let empty = self.board.empty_points();
        let (before, after) = empty.split_at(self.rng.usize(..empty.len()));
        let is_sensible = |point: &Point| tactics::is_sensible(self.board, self.color, *point);
        let point = after.iter().chain(before).copied().find(is_sensible)?;
        Some(self.eye_making_instead(point).filter(is_sensible).unwrap_or(point))
    }

    /// A stone at the end of the player's own corridor wastes an eye that one step out would make.
    fn eye_making_instead(&self, point: Point) -> Option<Point> {
        let neighbourhood = self.board.neighbourhood(point);
        let is_dead_end = neighbourhood.sides(Cell::Empty) == 1
            && neighbourhood.sides((!self.color).into()) == 0
            && !neighbourhood.spoils_eye_of(self.color);
        is_dead_end.then(|| point.neighbours().into_iter().find(|&near| self.board[near] == Cell::Empty))?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{at, diagram};

    fn assert_answer(position: &str, white_move: &str, black_answer: &str) {
        let mut board = diagram(position);
        board.play(Color::White, Move::Play(at(white_move)));
        for seed in 0..20 {
            let answer = Policy::SCORING.choose(&board, Color::Black, &mut Rng::with_seed(seed));
            assert_eq!(answer, Move::Play(at(black_answer)));
        }
    }

    #[test]
    fn a_chain_in_atari_runs() {
        assert_answer("..... ..... .OXO. ..... .....", "C2", "C4");
    }

    #[test]
    fn the_capture_of_three_stones_is_answered_at_the_vital_point() {
        assert_answer("...... OOOO.. XXX...", "D1", "B1");
    }
}
