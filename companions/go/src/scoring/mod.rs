//! Counts a game whose dead stones are still on the board.

mod life;
mod ownership;
mod region;

use ownership::OwnershipMap;
use region::regions;

use crate::rules::{Board, Cell, Color, Counting, Game, Grid, Point, Score};

const PLAYOUTS: usize = 1000;
/// A point is settled if its ownership, from -1 (always the enemy's) to 1, is above this for its owner.
const SETTLED_ABOVE: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Alive,
    Dead,
    Seki,
}

pub struct Count {
    pub score: Score,
    /// The status of each stone.
    pub status: Grid<Option<Status>>,
    /// Who has each point: by a living stone on it, or as points that count.
    pub owner: Grid<Option<Color>>,
    /// Points that are counted for a player who often loses them in the playouts.
    pub doubtful: usize,
    /// Points that are nobody's because the borders around them are not closed.
    pub open: usize,
    /// Neutral points that could still be filled.
    pub dame: usize,
    /// Black's mean lead in area when the game is played out, before komi.
    pub expected_area_lead: f32,
}

impl Count {
    /// The count under the game's rules. The same game always gives the same count.
    pub fn new(game: &Game) -> Self {
        Self::judged(game, PLAYOUTS, game.rules.removes_dead_stones())
    }

    /// A quicker count, with dead stones taken off even where the rules want them captured first.
    pub fn without_dead_stones(game: &Game, playouts: usize) -> Self {
        Self::judged(game, playouts, true)
    }

    fn judged(game: &Game, playouts: usize, removes_dead_stones: bool) -> Self {
        let board = game.board();
        let map = OwnershipMap::new(board, playouts);
        let mut status = Grid::filled(None);
        let cleared = if removes_dead_stones { life::survivors(board, &map) } else { board.clone() };
        for stone in board.chains().flat_map(|chain| board.stones(chain)) {
            status[stone] = Some(if cleared[stone] == Cell::Empty { Status::Dead } else { Status::Alive });
        }

        let mut count = Self {
            score: Score(0.0),
            status,
            owner: Grid::filled(None),
            doubtful: 0,
            open: 0,
            dame: 0,
            expected_area_lead: board.size().points().map(|point| map.ownership(point)).sum(),
        };
        count.mark_seki(&cleared, &map);
        count.assign_points(&cleared, game.rules.counting());
        count.measure_doubt(&cleared, &map);
        count.score = count.add_up(game);
        count
    }

    /// The points still to be played for: none in a properly finished game.
    pub fn unsettled(&self) -> usize {
        self.doubtful + self.open
    }

    pub fn has_dead_stones(&self, board: &Board, color: Color) -> bool {
        board.stones_of(color).any(|stone| self.status[stone] == Some(Status::Dead))
    }

    /// Chains are in seki if they have a liberty that neither side ever dares to fill,
    /// or share an eye with such a chain.
    fn mark_seki(&mut self, cleared: &Board, map: &OwnershipMap) {
        let mut contested: Vec<Point> =
            cleared.empty_points().iter().copied().filter(|&point| map.stays_neutral(point)).collect();
        while let Some(point) = contested.pop() {
            for chain in cleared.chains_around(point) {
                if self.status[chain] == Some(Status::Alive) && map.ends_in_seki(cleared, chain) {
                    cleared.stones(chain).for_each(|stone| self.status[stone] = Some(Status::Seki));
                    contested.extend(cleared.border(chain, Cell::Empty));
                }
            }
        }
    }

    fn assign_points(&mut self, cleared: &Board, counting: Counting) {
        cleared.size().points().for_each(|point| self.owner[point] = cleared[point].stone());
        for region in regions(cleared) {
            let is_in_seki = region.walls.iter().any(|&stone| self.status[stone] == Some(Status::Seki));
            if counting == Counting::Area || !is_in_seki {
                let owner = region.enclosed_by(cleared);
                region.points.iter().for_each(|&point| self.owner[point] = owner);
            }
        }
    }

    fn measure_doubt(&mut self, cleared: &Board, map: &OwnershipMap) {
        for point in cleared.size().points() {
            let is_by_seki = point.neighbours().iter().any(|&near| self.status[near] == Some(Status::Seki));
            let neighbourhood = cleared.neighbourhood(point);
            let is_near =
                |color: Color| neighbourhood.sides(color.into()) + neighbourhood.corners(color.into()) > 0;
            match self.owner[point] {
                Some(owner) if map.ownership(point) * owner.sign() < SETTLED_ABOVE => self.doubtful += 1,
                Some(_) => {}
                None if is_by_seki => {}
                None if Color::BOTH.into_iter().all(is_near) => self.dame += 1,
                None => self.open += 1,
            }
        }
    }

    fn add_up(&self, game: &Game) -> Score {
        let board = game.board();
        let points_of = |color: Color| {
            let owned = board.size().points().filter(|&point| self.owner[point] == Some(color));
            match game.rules.counting() {
                Counting::Area => owned.count(),
                Counting::Territory => {
                    let territory = owned.filter(|&point| board[point] != color.into()).count();
                    let dead =
                        board.stones_of(!color).filter(|&stone| self.status[stone] == Some(Status::Dead));
                    territory + dead.count() + board.prisoners(color) as usize
                }
            }
        };
        Score(points_of(Color::Black) as f32 - points_of(Color::White) as f32 - game.white_bonus())
    }
}
