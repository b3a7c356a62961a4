//! What is thought of a move before any playout, expressed as imagined wins and losses.

use super::node::{Estimate, Node};
use crate::rules::{Board, Cell, Color, Grid, Move, Point};
use crate::tactics::{self, ladder, pattern};

const NEUTRAL: Estimate = Estimate { mean: 0.5, weight: 12.0 };
const PASS: Estimate = Estimate { mean: 0.1, weight: 12.0 };

// Positive numbers are wins and negative ones losses.
const CAPTURE: f32 = 14.0;
const RESCUE: f32 = 14.0;
const EACH_FURTHER_STONE: f32 = 5.0;
const MOST_FURTHER_STONES: usize = 4;
const LADDER_ATTACK: f32 = 10.0;
const LADDER_DEFENCE: f32 = 6.0;
const HOPELESS_RUN: f32 = -14.0;
const SELF_ATARI: f32 = -8.0;
const POINTLESS_SACRIFICE: f32 = -25.0;
const GOOD_SHAPE: f32 = 9.0;
/// By the number of steps from the last move, where a whole chain is one step.
const NEAR_LAST_MOVE: [f32; 3] = [12.0, 10.0, 4.0];
/// By line, for a move with no stone near.
const LONE_MOVE: [f32; 4] = [-25.0, -12.0, 6.0, 6.0];

/// A node for passing and for every playable point that is not the player's own eye.
pub fn children(board: &Board, color: Color) -> Vec<Node> {
    let mut priors = Priors(Grid::filled(NEUTRAL));
    priors.judge_weak_chains(board, color);
    priors.favour_nearby(board);

    let mut children = Vec::with_capacity(board.empty_points().len() + 1);
    for &point in board.empty_points() {
        if board.is_playable(color, point) && !tactics::is_own_eye(board, color, point) {
            priors.judge_shape(board, color, point);
            children.push(Node::new(Move::Play(point), priors.0[point]));
        }
    }
    children.push(Node::new(Move::Pass, PASS));
    children
}

struct Priors(Grid<Estimate>);

impl Priors {
    fn add(&mut self, point: Point, games: f32) {
        self.0[point].add(if games > 0.0 { 1.0 } else { 0.0 }, games.abs());
    }

    fn judge_weak_chains(&mut self, board: &Board, color: Color) {
        for chain in board.chains() {
            let owner = if board[chain] == color.into() { color } else { !color };
            let stakes = EACH_FURTHER_STONE * (board.chain_size(chain) - 1).min(MOST_FURTHER_STONES) as f32;
            match board.liberty_count(chain) {
                1 if owner == color => {
                    let mut rescues = vec![];
                    tactics::rescues(board, color, chain, |point| rescues.push(point));
                    rescues.sort_unstable();
                    rescues.dedup();
                    rescues.iter().for_each(|&point| self.add(point, RESCUE + stakes));
                    if !rescues.contains(&board.last_liberty(chain)) {
                        self.add(board.last_liberty(chain), HOPELESS_RUN);
                    }
                }
                1 => {
                    // Stones that cannot get away can be taken at leisure.
                    let mut is_urgent = false;
                    tactics::rescues(board, owner, chain, |_| is_urgent = true);
                    self.add(
                        board.last_liberty(chain),
                        if is_urgent { CAPTURE + stakes } else { CAPTURE / 3.0 },
                    );
                }
                2 => match ladder::capturing_atari(board, owner, chain) {
                    Some(atari) if owner == color => self.add(atari, LADDER_DEFENCE),
                    Some(atari) => self.add(atari, LADDER_ATTACK),
                    None => {}
                },
                _ => {}
            }
        }
    }

    fn favour_nearby(&mut self, board: &Board) {
        let Some(last) = board.last_move().filter(|&last| board[last] != Cell::Empty) else { return };
        let mut seen = Grid::filled(false);
        let mut reached: Vec<Point> = board.stones(last).collect();
        reached.iter().for_each(|&stone| seen[stone] = true);
        let mut done = 0;
        for games in NEAR_LAST_MOVE {
            for index in std::mem::replace(&mut done, reached.len())..done {
                for near in reached[index].neighbours() {
                    if seen[near] {
                        continue;
                    }
                    let known = reached.len();
                    match board[near] {
                        Cell::OffBoard => {}
                        Cell::Empty => {
                            self.add(near, games);
                            reached.push(near);
                        }
                        _ => reached.extend(board.stones(near)),
                    }
                    reached[known..].iter().for_each(|&point| seen[point] = true);
                }
            }
        }
    }

    fn judge_shape(&mut self, board: &Board, color: Color, point: Point) {
        if tactics::is_self_atari(board, color, point) {
            let is_pointless = tactics::is_pointless_sacrifice(board, color, point);
            self.add(point, if is_pointless { POINTLESS_SACRIFICE } else { SELF_ATARI });
        } else if pattern::matches(board, color, point) {
            self.add(point, GOOD_SHAPE);
        } else if let Some(&games) = LONE_MOVE.get(board.size().line(point) - 1)
            && is_lone(board, point)
        {
            self.add(point, games);
        }
    }
}

/// Whether the 5x5 square around a point, less its corners, is free of stones.
fn is_lone(board: &Board, point: Point) -> bool {
    let is_clear = |near: Point| {
        let neighbourhood = board.neighbourhood(near);
        let stones = |color: Color| neighbourhood.sides(color.into()) + neighbourhood.corners(color.into());
        board[near] == Cell::OffBoard || stones(Color::Black) + stones(Color::White) == 0
    };
    is_clear(point) && point.neighbours().into_iter().all(is_clear)
}
