//! The board that search plays on. It keeps every vacant point's patterns up to date, stone by stone.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::pattern::{PatternInfo, Profile, Shape, Shapes, Threat, Window};
use crate::rules::{Colour, Direction, Point, PointSet, Position};

/// The patterns of one point. They are frozen while a stone stands on it, and right again once it is undone.
#[derive(Clone, Copy, Default)]
struct Cell {
    vacant: bool,
    windows: [[Window; 4]; 2],
    profiles: [Profile; 2],
}

/// One player's totals over the vacant points.
#[derive(Clone, Default)]
struct Side {
    points: [PointSet; Threat::COUNT],
    counts: [u16; Threat::COUNT],
    value_moving: i32,
    value_waiting: i32,
    key: u64,
}

impl Side {
    fn add(&mut self, point: Point, info: &PatternInfo) {
        self.points[info.threat as usize].insert(point);
        self.counts[info.threat as usize] += 1;
        self.value_moving += i32::from(info.value_moving);
        self.value_waiting += i32::from(info.value_waiting);
    }

    fn subtract(&mut self, point: Point, info: &PatternInfo) {
        self.points[info.threat as usize].remove(point);
        self.counts[info.threat as usize] -= 1;
        self.value_moving -= i32::from(info.value_moving);
        self.value_waiting -= i32::from(info.value_waiting);
    }
}

/// A move, and what it takes to undo it.
struct Step {
    point: Point,
    sides: [Side; 2],
    journal_length: usize,
}

pub struct Board {
    shapes: &'static Shapes,
    assessments: &'static [PatternInfo],
    cells: Box<[Cell; Point::COUNT]>,
    sides: [Side; 2],
    steps: Vec<Step>,
    /// Cells as they were before a move changed them.
    journal: Vec<(Point, Cell)>,
}

impl Board {
    pub fn new(position: &Position) -> Self {
        let mut board = Self {
            shapes: Shapes::of(position.rule),
            assessments: PatternInfo::table(),
            cells: Box::new([Cell::default(); Point::COUNT]),
            sides: Default::default(),
            steps: Vec::new(),
            journal: Vec::new(),
        };
        for point in position.size().points() {
            let mut windows = [Window::default(); 4];
            let mut profile = Profile::default();
            for (direction, window) in Direction::ALL.into_iter().zip(&mut windows) {
                for &neighbour in board.shapes.neighbours {
                    if !position.size().contains(point.step(direction, neighbour.steps)) {
                        *window = window.with_blocked(neighbour);
                    }
                }
                profile = profile.replace(direction, Shape::Dead, board.shapes.get(*window));
            }
            board.cells[point.index()] = Cell { vacant: true, windows: [windows; 2], profiles: [profile; 2] };
            board.sides.iter_mut().for_each(|side| side.add(point, &board.assessments[profile]));
        }
        position.stones().iter().for_each(|&(colour, point)| board.place(colour, point));
        board
    }

    pub fn place(&mut self, colour: Colour, point: Point) {
        self.steps.push(Step { point, sides: self.sides.clone(), journal_length: self.journal.len() });
        let cell = &mut self.cells[point.index()];
        debug_assert!(cell.vacant, "{point} is not vacant");
        self.journal.push((point, *cell));
        cell.vacant = false;
        for (side, profile) in self.sides.iter_mut().zip(cell.profiles) {
            side.subtract(point, &self.assessments[profile]);
        }
        self.sides[colour].key ^= stone_key(colour, point);

        for direction in Direction::ALL {
            for &neighbour in self.shapes.neighbours {
                let watcher = point.step(direction, -neighbour.steps);
                let cell = self.cells[watcher.index()];
                if cell.vacant {
                    self.journal.push((watcher, cell));
                    self.update(colour, watcher, direction, |window| window.with_own(neighbour));
                    self.update(!colour, watcher, direction, |window| window.with_blocked(neighbour));
                }
            }
        }
    }

    #[inline(always)]
    fn update(
        &mut self,
        colour: Colour,
        point: Point,
        direction: Direction,
        change: impl Fn(Window) -> Window,
    ) {
        let cell = &mut self.cells[point.index()];
        let window = &mut cell.windows[colour][direction as usize];
        let old = self.shapes.get(*window);
        *window = change(*window);
        let new = self.shapes.get(*window);
        if new != old {
            let profile = &mut cell.profiles[colour];
            self.sides[colour].subtract(point, &self.assessments[*profile]);
            *profile = profile.replace(direction, old, new);
            self.sides[colour].add(point, &self.assessments[*profile]);
        }
    }

    pub fn undo(&mut self) {
        let step = self.steps.pop().expect("a move to undo");
        self.sides = step.sides;
        for (point, cell) in self.journal.drain(step.journal_length..) {
            self.cells[point.index()] = cell;
        }
    }

    /// The stones from the latest back.
    pub fn latest_moves(&self) -> impl Iterator<Item = Point> {
        self.steps.iter().rev().map(|step| step.point)
    }

    /// A hash of the stones and of whose turn it is.
    pub fn key(&self, mover: Colour) -> u64 {
        const TURN: [u64; 2] = [0, u64::MAX];
        self.sides[0].key ^ self.sides[1].key ^ TURN[mover]
    }

    /// The key that follows a move, without the cost of making it.
    pub fn key_after(&self, mover: Colour, point: Point) -> u64 {
        self.key(!mover) ^ stone_key(mover, point)
    }

    /// A hash of one player's stones.
    pub fn key_of_stones(&self, colour: Colour) -> u64 {
        self.sides[colour].key
    }

    pub fn profile(&self, colour: Colour, point: Point) -> Profile {
        self.cells[point.index()].profiles[colour]
    }

    pub fn pattern(&self, colour: Colour, point: Point) -> &PatternInfo {
        &self.assessments[self.profile(colour, point)]
    }

    /// What `colour` would make on a vacant point.
    pub fn threat(&self, colour: Colour, point: Point) -> Threat {
        self.pattern(colour, point).threat
    }

    /// On how many points `colour` can make `threat`.
    pub fn count(&self, colour: Colour, threat: Threat) -> u16 {
        self.sides[colour].counts[threat as usize]
    }

    pub fn can_make(&self, colour: Colour, threat: Threat) -> bool {
        self.count(colour, threat) > 0
    }

    /// A point on which `colour` makes `threat`.
    pub fn find(&self, colour: Colour, threat: Threat) -> Option<Point> {
        self.can_make(colour, threat).then(|| self.sides[colour].points[threat as usize].clone().next())?
    }

    /// The points on which `colour` makes one of `threats`.
    pub fn points(&self, colour: Colour, threats: RangeInclusive<Threat>) -> PointSet {
        let mut union = PointSet::default();
        for points in &self.sides[colour].points[*threats.start() as usize..=*threats.end() as usize] {
            union |= points;
        }
        union
    }

    /// The points on which `colour` makes `weakest` or better.
    pub fn at_least(&self, colour: Colour, weakest: Threat) -> PointSet {
        self.points(colour, weakest..=Threat::Five)
    }

    pub fn vacant_points(&self) -> PointSet {
        self.at_least(Colour::Black, Threat::None)
    }

    /// The summed value of the mover's points, less that of the opponent's.
    pub fn value(&self, mover: Colour) -> i32 {
        self.sides[mover].value_moving - self.sides[!mover].value_waiting
    }

    /// The answers to a three: the points on which one stone leaves `attacker` no open four to make, and the
    /// defender's own fours. Any other move loses at once.
    pub fn answers_to_three(&self, attacker: Colour) -> PointSet {
        let mut answers = self.vacant_points();
        for point in self.points(attacker, Threat::OpenFour..=Threat::OpenFour) {
            answers &= &self.spoilers_of_open_four(attacker, point);
        }
        answers |= &self.at_least(!attacker, Threat::Four);
        answers
    }

    fn spoilers_of_open_four(&self, attacker: Colour, point: Point) -> PointSet {
        let cell = &self.cells[point.index()];
        let mut spoilers = PointSet::from_iter([point]);
        for (direction, window) in Direction::ALL.into_iter().zip(cell.windows[attacker]) {
            let shape = self.shapes.get(window);
            if shape < Shape::Four {
                continue;
            }
            for &neighbour in self.shapes.neighbours {
                let block = point.step(direction, neighbour.steps);
                if self.cells[block.index()].vacant {
                    let left = self.shapes.get(window.with_blocked(neighbour));
                    let profile = cell.profiles[attacker].replace(direction, shape, left);
                    if self.assessments[profile].threat < Threat::OpenFour {
                        spoilers.insert(block);
                    }
                }
            }
        }
        spoilers
    }
}

pub fn stone_key(colour: Colour, point: Point) -> u64 {
    static KEYS: LazyLock<[[u64; 2]; Point::COUNT]> = LazyLock::new(|| {
        let mut random = fastrand::Rng::with_seed(5);
        std::array::from_fn(|_| [random.u64(..), random.u64(..)])
    });
    KEYS[point.index()][colour]
}
