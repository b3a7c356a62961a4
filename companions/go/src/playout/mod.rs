//! Plays a position out to the end with quick, plausible moves.

mod policy;

use fastrand::Rng;
pub use policy::Policy;

use crate::rules::{Board, Cell, Color, Move, Point};

/// Playouts know only the simple ko, so a longer cycle is cut off after this many moves a point.
const MOVES_PER_POINT: usize = 3;

/// Plays until both sides pass, telling `record` of every move.
pub fn run(
    board: &mut Board,
    mut color: Color,
    policy: &Policy,
    rng: &mut Rng,
    mut record: impl FnMut(Move),
) {
    let mut passes = 0;
    for _ in 0..MOVES_PER_POINT * board.size().area() {
        let mv = policy.choose(board, color, rng);
        passes = if mv == Move::Pass { passes + 1 } else { 0 };
        if passes == 2 {
            break;
        }
        board.play(color, mv);
        record(mv);
        color = !color;
    }
}

/// Who has a point once a playout has left only eyes and the shared liberties of seki.
pub fn owner(board: &Board, point: Point) -> Option<Color> {
    board[point].stone().or_else(|| {
        let touches = |cell| board.neighbourhood(point).sides(cell) > 0;
        match (touches(Cell::Black), touches(Cell::White)) {
            (true, false) => Some(Color::Black),
            (false, true) => Some(Color::White),
            _ => None,
        }
    })
}

/// Black's lead in area at the end of a playout, before komi.
pub fn area_lead(board: &Board) -> f32 {
    let eyes: f32 =
        board.empty_points().iter().filter_map(|&point| owner(board, point)).map(Color::sign).sum();
    eyes + 2.0 * board.stones_of(Color::Black).count() as f32 - board.stone_count() as f32
}
