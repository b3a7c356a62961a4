//! Connected empty points, and the stones around them.

use crate::rules::{Board, Cell, Color, Grid, Point};

pub struct Region {
    pub points: Vec<Point>,
    /// The stones next to the region, once for each point that they touch.
    pub walls: Vec<Point>,
}

impl Region {
    /// The colour of the walls, if they have only one.
    pub fn enclosed_by(&self, board: &Board) -> Option<Color> {
        let first = board[*self.walls.first()?];
        first.stone().filter(|_| self.walls.iter().all(|&stone| board[stone] == first))
    }
}

pub fn regions(board: &Board) -> Vec<Region> {
    let mut seen = Grid::filled(false);
    let mut regions = vec![];
    for &start in board.empty_points() {
        let mut region = Region { points: vec![], walls: vec![] };
        let mut frontier = vec![start];
        while let Some(point) = frontier.pop() {
            match board[point] {
                Cell::Empty if !seen[point] => {
                    seen[point] = true;
                    region.points.push(point);
                    frontier.extend(point.neighbours());
                }
                Cell::Black | Cell::White => region.walls.push(point),
                Cell::Empty | Cell::OffBoard => {}
            }
        }
        if !region.points.is_empty() {
            regions.push(region);
        }
    }
    regions
}
