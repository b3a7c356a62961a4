//! What becomes of each point when the position is played out many times.

use fastrand::Rng;

use crate::playout::{self, Policy};
use crate::rules::{Board, Cell, Color, Grid, Point};

/// Low, since a seki may have several neutral points of which the playouts fill one.
const NEUTRAL_SHARE: f32 = 0.2;
const SEKI_SHARE: f32 = 0.5;

pub struct OwnershipMap {
    /// From 1, always Black's, to -1, always White's.
    ownership: Grid<f32>,
    /// The share of playouts that end with the point empty between both colours.
    neutral: Grid<f32>,
    /// The share that end with a stone here in seki: next to such a point, or sharing an eye with one that is.
    seki: Grid<f32>,
}

impl OwnershipMap {
    pub fn new(board: &Board, playouts: usize) -> Self {
        let mut map =
            Self { ownership: Grid::filled(0.0), neutral: Grid::filled(0.0), seki: Grid::filled(0.0) };
        // Rebuilding the board forgets the ko and the last move, so only the stones matter.
        let start = board.edited([]).expect("every chain on a board has a liberty");
        let mut rng = Rng::with_seed(0);
        for first in Color::BOTH.into_iter().cycle().take(playouts) {
            let mut end = start.clone();
            playout::run(&mut end, first, &Policy::SCORING, &mut rng, |_| {});
            map.record(&end, 1.0 / playouts as f32);
        }
        map
    }

    fn record(&mut self, end: &Board, share: f32) {
        let mut contested = vec![];
        for point in end.size().points() {
            match playout::owner(end, point) {
                Some(owner) => self.ownership[point] += share * owner.sign(),
                None => {
                    self.neutral[point] += share;
                    contested.push(point);
                }
            }
        }
        let mut chains = vec![];
        while let Some(point) = contested.pop() {
            for chain in end.chains_around(point) {
                if !chains.contains(&chain) {
                    chains.push(chain);
                    end.stones(chain).for_each(|stone| self.seki[stone] += share);
                    contested.extend(end.border(chain, Cell::Empty));
                }
            }
        }
    }

    pub fn ownership(&self, point: Point) -> f32 {
        self.ownership[point]
    }

    /// The mean ownership of a chain's points, from its own side.
    pub fn survival(&self, board: &Board, chain: Point) -> f32 {
        let sign = board[chain].stone().map_or(0.0, Color::sign);
        sign * mean(&self.ownership, board, chain)
    }

    pub fn stays_neutral(&self, point: Point) -> bool {
        self.neutral[point] > NEUTRAL_SHARE
    }

    pub fn ends_in_seki(&self, board: &Board, chain: Point) -> bool {
        mean(&self.seki, board, chain) > SEKI_SHARE
    }
}

fn mean(values: &Grid<f32>, board: &Board, chain: Point) -> f32 {
    board.stones(chain).map(|stone| values[stone]).sum::<f32>() / board.chain_size(chain) as f32
}
