//! Stones on a board. Whose turn it is stays with the caller, since puzzles need not alternate.

use super::{Colour, Direction, Error, Point, Rule, Size};

#[derive(Clone, Debug)]
pub struct Position {
    pub rule: Rule,
    size: Size,
    grid: Box<[Option<Colour>; Point::COUNT]>,
    stones: Vec<(Colour, Point)>,
}

impl Position {
    pub fn new(size: Size, rule: Rule) -> Self {
        Self { rule, size, grid: Box::new([None; Point::COUNT]), stones: Vec::new() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The stones in the order of their placing.
    pub fn stones(&self) -> &[(Colour, Point)] {
        &self.stones
    }

    pub fn stone(&self, point: Point) -> Option<Colour> {
        self.grid[point.index()]
    }

    pub fn is_vacant(&self, point: Point) -> bool {
        self.size.contains(point) && self.stone(point).is_none()
    }

    pub fn vacant_points(&self) -> impl Iterator<Item = Point> {
        self.size.points().filter(|&point| self.stone(point).is_none())
    }

    pub fn is_full(&self) -> bool {
        self.vacant_points().next().is_none()
    }

    /// Whose turn it is, if Black began and the players have alternated.
    pub fn next_in_turn(&self) -> Colour {
        Colour::BOTH[self.stones.len() % 2]
    }

    pub fn place(&mut self, colour: Colour, point: Point) -> Result<(), Error> {
        if !self.size.contains(point) {
            return Err(Error::OffBoard(point.to_string(), self.size));
        }
        if self.stone(point).is_some() {
            return Err(Error::Occupied(point));
        }
        self.grid[point.index()] = Some(colour);
        self.stones.push((colour, point));
        Ok(())
    }

    /// Places a stone on each point of a list such as `7,7 8,6`.
    pub fn place_all(&mut self, colour: Colour, points: &str) -> Result<(), Error> {
        points.split_whitespace().try_for_each(|point| self.place(colour, self.size.parse_point(point)?))
    }

    pub fn remove(&mut self, point: Point) -> Result<(), Error> {
        let index = self.stones.iter().rposition(|stone| stone.1 == point).ok_or(Error::NoStone(point))?;
        self.stones.remove(index);
        self.grid[point.index()] = None;
        Ok(())
    }

    /// Takes back the last stone, if there is one.
    pub fn undo(&mut self) {
        if let Some((_, point)) = self.stones.pop() {
            self.grid[point.index()] = None;
        }
    }

    /// How many stones of `colour` follow `point` without a gap, going forwards (1) or backwards (-1).
    pub fn run(&self, colour: Colour, point: Point, direction: Direction, way: i16) -> i16 {
        let mut length = 0;
        while self.stone(point.step(direction, way * (length + 1))) == Some(colour) {
            length += 1;
        }
        length
    }

    /// The winning row that a stone of `colour` on `point` makes, or would make.
    pub fn row_through(&self, colour: Colour, point: Point) -> Option<Vec<Point>> {
        Direction::ALL.into_iter().find_map(|direction| {
            let steps = -self.run(colour, point, direction, -1)..=self.run(colour, point, direction, 1);
            self.rule.wins(steps.len()).then(|| steps.map(|steps| point.step(direction, steps)).collect())
        })
    }

    /// The winner and the winning row, once there is one.
    pub fn winner(&self) -> Option<(Colour, Vec<Point>)> {
        self.stones.iter().find_map(|&(colour, point)| Some((colour, self.row_through(colour, point)?)))
    }
}
