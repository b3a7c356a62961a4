//! Decides which stones are dead.

use super::ownership::OwnershipMap;
use super::region::regions;
use crate::rules::{Board, Color, Point};

/// A chain below this survival, from -1 (always captured) to 1, gets no benefit of the doubt in open ground.
const SHAKY_BELOW: f32 = 0.6;
/// Players do not end a game with a neutral region of more points than this.
const LARGEST_DAME: usize = 12;

/// The board without its dead stones.
pub fn survivors(board: &Board, map: &OwnershipMap) -> Board {
    let likely = without(board, board.chains().filter(|&chain| map.survival(board, chain) < 0.0));

    // Playouts defend a large territory badly, and can let a hopeless invasion live. If one side's
    // walls around a wide region are all shaky and the other's are all firm, the region is territory.
    let is_shaky = |stone: Point| map.survival(&likely, stone) < SHAKY_BELOW;
    let mut invaders = vec![];
    for region in regions(&likely) {
        if region.points.len() <= LARGEST_DAME || region.enclosed_by(&likely).is_some() {
            continue;
        }
        for color in Color::BOTH {
            let is_invader = |stone: &Point| likely[*stone] == color.into();
            if region.walls.iter().all(|stone| is_invader(stone) == is_shaky(*stone)) {
                invaders.extend(region.walls.iter().copied().filter(is_invader));
            }
        }
    }
    without(&likely, invaders)
}

fn without(board: &Board, chains: impl IntoIterator<Item = Point>) -> Board {
    let stones = chains.into_iter().flat_map(|chain| board.stones(chain));
    board.edited(stones.map(|stone| (stone, None))).expect("removing stones smothers none")
}
