//! Local judgements that playouts, priors and the scorer share.

pub mod ladder;
pub mod nakade;
pub mod pattern;

use arrayvec::ArrayVec;

use crate::rules::{Board, Cell, Color, Point};

/// The liberties that a stone at `point` would have, counted no further than `CAP`.
/// Of the stones that it captures, only its neighbours are seen to become liberties.
pub fn liberties_after<const CAP: usize>(board: &Board, color: Color, point: Point) -> usize {
    if board.neighbourhood(point).sides(Cell::Empty) >= CAP {
        return CAP;
    }
    let is_friend = |near: &Point| board[*near] == color.into();
    if point.neighbours().iter().any(|near| is_friend(near) & (board.liberty_count(*near) > CAP)) {
        return CAP;
    }
    let mut found = ArrayVec::<Point, CAP>::new();
    let mut add = |liberty: Point| {
        if liberty != point && !found.is_full() && !found.contains(&liberty) {
            found.push(liberty);
        }
    };
    for near in point.neighbours() {
        match (board[near], board.liberty_count(near)) {
            (Cell::Empty, _) => add(near),
            (Cell::OffBoard, _) => {}
            (_, 1) if !is_friend(&near) => board.stones(near).take(2).for_each(&mut add),
            (_, 2) if is_friend(&near) => board.two_liberties(near).into_iter().for_each(&mut add),
            (_, 3..) if is_friend(&near) => board.border(near, Cell::Empty).for_each(&mut add),
            _ => {}
        }
    }
    found.len()
}

/// True of a suicide as well.
#[inline]
pub fn is_self_atari(board: &Board, color: Color, point: Point) -> bool {
    board.neighbourhood(point).sides(Cell::Empty) < 2 && liberties_after::<2>(board, color, point) < 2
}

/// Whether a move gives stones away for nothing. Refusing such moves is what keeps a seki standing,
/// while captures, throw-ins and killing sacrifices remain possible.
pub fn is_pointless_sacrifice(board: &Board, color: Color, point: Point) -> bool {
    if !is_self_atari(board, color, point) {
        return false;
    }
    let chains = board.chains_around(point);
    let friends = || chains.iter().copied().filter(|&chain| board[chain] == color.into());
    let enemies = || chains.iter().copied().filter(|&chain| board[chain] != color.into());
    let sacrificed = 1 + friends().map(|chain| board.chain_size(chain)).sum::<usize>();
    match (sacrificed, enemies().map(|chain| board.liberty_count(chain)).min()) {
        (_, Some(1)) | (1, Some(..=3)) => false,
        (..=nakade::LARGEST, Some(2)) => {
            let shape: nakade::Shape =
                friends().flat_map(|chain| board.stones(chain)).chain([point]).collect();
            // An enemy with a liberty elsewhere would get a second eye out of the capture.
            let has_no_other_liberty = |chain: Point| {
                let is_inside =
                    |liberty: Point| shape.iter().any(|&stone| stone == liberty || stone.touches(liberty));
                board.liberty_count(chain) == 2 && board.two_liberties(chain).into_iter().all(is_inside)
            };
            !(nakade::is_dead_shape(&shape) && (sacrificed == 2 || enemies().any(has_no_other_liberty)))
        }
        _ => true,
    }
}

/// Whether `point` is an eye that `color` has no reason to fill.
pub fn is_own_eye(board: &Board, color: Color, point: Point) -> bool {
    let neighbourhood = board.neighbourhood(point);
    if !neighbourhood.is_enclosed_by(color) {
        return false;
    }
    let chains = board.chains_around(point);
    let is_safe = |&chain: &Point| board.liberty_count(chain) > 1;
    chains.len() == 1 || (!neighbourhood.spoils_eye_of(color) && chains.iter().all(is_safe))
}

/// Whether a move fills a false eye unforced and leaves only two liberties. Some sekis rest on such an eye.
fn is_cramping_connection(board: &Board, color: Color, point: Point) -> bool {
    board.neighbourhood(point).is_enclosed_by(color)
        && board.chains_around(point).iter().all(|&chain| board.liberty_count(chain) > 1)
        && liberties_after::<3>(board, color, point) < 3
}

/// Whether a move on an empty point is playable and does no plain harm.
pub fn is_sensible(board: &Board, color: Color, point: Point) -> bool {
    board.neighbourhood(point).sides(Cell::Empty) >= 2
        || !is_own_eye(board, color, point)
            && board.is_playable(color, point)
            && !is_pointless_sacrifice(board, color, point)
            && !is_cramping_connection(board, color, point)
}

/// Calls `found` with each move that gets a chain of `color` out of atari, by capturing or by running.
pub fn rescues(board: &Board, color: Color, chain: Point, mut found: impl FnMut(Point)) {
    for enemy in board.border(chain, (!color).into()) {
        if board.liberty_count(enemy) == 1 && board.is_playable(color, board.last_liberty(enemy)) {
            found(board.last_liberty(enemy));
        }
    }
    if ladder::can_run(board, color, chain) {
        found(board.last_liberty(chain));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{at, diagram};

    #[test]
    fn neither_side_breaks_a_seki() {
        let board = diagram("........ OOOOOOO. XXXXXXO. .OOO.XO.");
        for color in Color::BOTH {
            assert!(!is_sensible(&board, color, at("A1")) && !is_sensible(&board, color, at("E1")));
        }
    }

    #[test]
    fn a_sacrifice_in_a_dead_shape_is_sensible() {
        let board = diagram("....... OOOOOO. XXXXXO. .OO.XO.");
        assert!(is_sensible(&board, Color::White, at("D1")));
    }

    #[test]
    fn only_false_eyes_are_filled() {
        let board = diagram("...... XXXO.. .X.X..");
        assert!(!is_sensible(&board, Color::Black, at("A1")));
        assert!(is_sensible(&board, Color::Black, at("C1")));
    }
}
