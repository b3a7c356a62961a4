//! Stones, chains, captures and the simple ko. History and rule sets belong to `Game`.

use std::iter;
use std::ops::Index;

use arrayvec::ArrayVec;

use super::chain::Chain;
use super::{Cell, Color, Grid, Move, Neighbourhood, Point, Size};

#[derive(Clone)]
pub struct Board {
    size: Size,
    cells: Grid<Cell>,
    neighbourhood: Grid<Neighbourhood>,
    /// The stone that stands for each stone's chain; `OUTSIDE` where there is no stone.
    heads: Grid<Point>,
    /// Links the stones of a chain in a circle.
    next_stone: Grid<Point>,
    /// Valid at heads only.
    chains: Grid<Chain>,
    empty: ArrayVec<Point, { Size::MAX_AREA }>,
    place_in_empty: Grid<u16>,
    prisoners: [u32; 2],
    /// The player who may not retake a ko, and where.
    ko: Option<(Color, Point)>,
    /// The last two moves, newest first.
    recent: [Option<Point>; 2],
}

impl Board {
    pub fn new(size: Size) -> Self {
        let mut board = Self {
            size,
            cells: Grid::filled(Cell::OffBoard),
            neighbourhood: Grid::filled(Neighbourhood::default()),
            heads: Grid::filled(Point::OUTSIDE),
            next_stone: Grid::filled(Point::OUTSIDE),
            chains: Grid::filled(Chain::default()),
            empty: ArrayVec::new(),
            place_in_empty: Grid::filled(0),
            prisoners: [0; 2],
            ko: None,
            recent: [None; 2],
        };
        size.points().for_each(|point| board.mark_empty(point));
        for point in size.points() {
            for (slot, near) in point.ring().into_iter().enumerate() {
                board.neighbourhood[point].toggle(slot, board.cells[near]);
            }
        }
        board
    }

    /// This board with stones added or removed, or else a stone that would have no liberty.
    pub fn edited(&self, edits: impl IntoIterator<Item = (Point, Option<Color>)>) -> Result<Self, Point> {
        let mut stones = Grid::filled(None);
        let present = self.size.points().map(|point| (point, self[point].stone()));
        present.chain(edits).for_each(|(point, stone)| stones[point] = stone);

        let mut board = Self { prisoners: self.prisoners, ..Self::new(self.size) };
        for point in self.size.points() {
            if let Some(color) = stones[point] {
                board.place(color, point);
            }
        }
        let smothered = board.chains().find(|&chain| board.liberty_count(chain) == 0);
        smothered.map_or(Ok(board), Err)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn empty_points(&self) -> &[Point] {
        &self.empty
    }

    pub fn stone_count(&self) -> usize {
        self.size.area() - self.empty.len()
    }

    pub fn stones_of(&self, color: Color) -> impl Iterator<Item = Point> {
        self.size.points().filter(move |&point| self[point] == color.into())
    }

    pub fn neighbourhood(&self, point: Point) -> Neighbourhood {
        self.neighbourhood[point]
    }

    /// How many enemy stones `color` has taken.
    pub fn prisoners(&self, color: Color) -> u32 {
        self.prisoners[color as usize]
    }

    pub fn last_move(&self) -> Option<Point> {
        self.recent[0]
    }

    pub fn move_before_last(&self) -> Option<Point> {
        self.recent[1]
    }

    /// One stone of every chain.
    pub fn chains(&self) -> impl Iterator<Item = Point> {
        self.size.points().filter(|&point| self.heads[point] == point)
    }

    /// One stone of each chain next to `point`, the same stone whichever side the chain is met from.
    pub fn chains_around(&self, point: Point) -> ArrayVec<Point, 4> {
        let [north, east, south, west] = point.neighbours().map(|near| self.heads[near]);
        let mut heads = ArrayVec::new();
        let mut add = |head, is_new: bool| {
            if is_new & (head != Point::OUTSIDE) {
                heads.push(head);
            }
        };
        add(north, true);
        add(east, east != north);
        add(south, (south != north) & (south != east));
        add(west, (west != north) & (west != east) & (west != south));
        heads
    }

    pub fn stones(&self, chain: Point) -> impl Iterator<Item = Point> {
        iter::successors(Some(chain), move |&stone| {
            Some(self.next_stone[stone]).filter(|&next| next != chain)
        })
    }

    /// The points next to a chain that hold `cell`, once for each stone that they touch.
    pub fn border(&self, chain: Point, cell: Cell) -> impl Iterator<Item = Point> {
        self.stones(chain).flat_map(Point::neighbours).filter(move |&near| self[near] == cell)
    }

    pub fn chain_size(&self, chain: Point) -> usize {
        self.chain(chain).stones.into()
    }

    pub fn liberty_count(&self, chain: Point) -> usize {
        self.chain(chain).liberties.into()
    }

    /// The liberty of a chain in atari.
    pub fn last_liberty(&self, chain: Point) -> Point {
        self.chain(chain).last_liberty()
    }

    /// The liberties of a chain that has exactly two.
    pub fn two_liberties(&self, chain: Point) -> [Point; 2] {
        self.chain(chain).two_liberties()
    }

    pub fn is_ko(&self, color: Color, point: Point) -> bool {
        self.ko == Some((color, point))
    }

    pub fn is_suicide(&self, color: Color, point: Point) -> bool {
        let gives_liberty = |found: bool, near: Point| {
            let helper = if self.liberty_count(near) > 1 { color } else { !color };
            found | (self[near] == helper.into())
        };
        self.neighbourhood[point].sides(Cell::Empty) == 0
            && !point.neighbours().into_iter().fold(false, gives_liberty)
    }

    /// Legality as the search sees it: no suicide, and the simple ko.
    pub fn is_playable(&self, color: Color, point: Point) -> bool {
        self[point] == Cell::Empty && !self.is_ko(color, point) && !self.is_suicide(color, point)
    }

    /// Makes a move, which must be a pass or on an empty point. A suicide removes its own chain.
    pub fn play(&mut self, color: Color, mv: Move) {
        self.recent = [mv.point(), self.recent[0]];
        self.ko = None;
        let Move::Play(point) = mv else { return };

        let before = self.empty.len();
        self.place(color, point);
        for near in point.neighbours() {
            if self[near] == (!color).into() && self.liberty_count(near) == 0 {
                self.capture(near, color);
            }
        }
        let took_one_stone = self.empty.len() == before;
        match self.liberty_count(point) {
            0 => self.capture(point, !color),
            1 if took_one_stone && self.chain_size(point) == 1 => {
                self.ko = Some((!color, self.last_liberty(point)));
            }
            _ => {}
        }
    }

    fn chain(&self, stone: Point) -> &Chain {
        &self.chains[self.heads[stone]]
    }

    fn place(&mut self, color: Color, point: Point) {
        debug_assert_eq!(self[point], Cell::Empty);
        let place = self.place_in_empty[point];
        self.place_in_empty[self.empty[self.empty.len() - 1]] = place;
        self.empty.swap_remove(place.into());
        self.cells[point] = color.into();
        self.toggle_in_ring(point, color.into());

        let mut chain = Chain::single_stone();
        for near in point.neighbours() {
            if self[near] == Cell::Empty {
                chain.gain(near);
            }
        }
        self.chains[point] = chain;
        self.heads[point] = point;
        self.next_stone[point] = point;
        for &head in &self.chains_around(point) {
            self.chains[head].lose(point);
            if self[head] == color.into() {
                self.merge(head, self.heads[point]);
            }
        }
    }

    fn merge(&mut self, one: Point, other: Point) {
        let is_larger = self.chains[one].stones >= self.chains[other].stones;
        let (large, small) = if is_larger { (one, other) } else { (other, one) };
        let mut stone = small;
        for _ in 0..self.chains[small].stones {
            for near in stone.neighbours() {
                if self[near] == Cell::Empty && near.neighbours().iter().all(|&by| self.heads[by] != large) {
                    self.chains[large].gain(near);
                }
            }
            self.heads[stone] = large;
            stone = self.next_stone[stone];
        }
        self.chains[large].stones += self.chains[small].stones;
        (self.next_stone[large], self.next_stone[small]) = (self.next_stone[small], self.next_stone[large]);
    }

    fn capture(&mut self, chain: Point, captor: Color) {
        let count = self.chain(chain).stones;
        self.prisoners[captor as usize] += u32::from(count);
        let mut stone = chain;
        for _ in 0..count {
            self.mark_empty(stone);
            self.toggle_in_ring(stone, (!captor).into());
            self.heads[stone] = Point::OUTSIDE;
            for &head in &self.chains_around(stone) {
                if self[head] == captor.into() {
                    self.chains[head].gain(stone);
                }
            }
            stone = self.next_stone[stone];
        }
    }

    fn mark_empty(&mut self, point: Point) {
        self.cells[point] = Cell::Empty;
        self.place_in_empty[point] = self.empty.len() as u16;
        self.empty.push(point);
    }

    fn toggle_in_ring(&mut self, point: Point, cell: Cell) {
        for (slot, near) in point.ring().into_iter().enumerate() {
            // Seen from there, this point lies in the opposite direction.
            self.neighbourhood[near].toggle((slot + 4) % 8, cell);
        }
    }
}

impl Index<Point> for Board {
    type Output = Cell;

    fn index(&self, point: Point) -> &Cell {
        &self.cells[point]
    }
}

#[cfg(test)]
pub mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// A board from rows of `X`, `O` and `.`, separated by white space.
    pub fn diagram(text: &str) -> Board {
        let rows: Vec<&str> = text.split_whitespace().collect();
        let size = Size::new(rows[0].len(), rows.len()).unwrap();
        let stones = rows.iter().flat_map(|row| row.chars()).map(|symbol| match symbol {
            'X' => Some(Color::Black),
            'O' => Some(Color::White),
            _ => None,
        });
        Board::new(size).edited(size.points().zip(stones)).unwrap()
    }

    pub fn at(vertex: &str) -> Point {
        Move::parse(vertex, Size::FULL).and_then(Move::point).unwrap()
    }

    fn assert_matches_recount(board: &Board) {
        let rebuilt = board.edited([]).unwrap();
        assert_eq!(board.stone_count(), rebuilt.stone_count());
        for point in board.size().points() {
            assert_eq!(board.neighbourhood(point), rebuilt.neighbourhood(point));
        }
        for chain in board.chains() {
            let liberties = Vec::from_iter(board.border(chain, Cell::Empty).collect::<BTreeSet<_>>());
            assert_eq!(board.liberty_count(chain), liberties.len());
            assert_eq!(board.stones(chain).count(), rebuilt.chain_size(chain));
            match liberties[..] {
                [only] => assert_eq!(board.last_liberty(chain), only),
                [first, second] => assert_eq!(board.two_liberties(chain), [first, second]),
                _ => {}
            }
        }
    }

    #[test]
    fn incremental_state_matches_a_recount_in_random_games() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (width, height) in [(2, 2), (5, 3), (9, 9), (19, 19)] {
            let mut board = Board::new(Size::new(width, height).unwrap());
            for turn in 0..900 {
                let point = *rng.choice(board.empty_points()).unwrap();
                board.play(Color::BOTH[turn % 2], Move::Play(point));
                assert_matches_recount(&board);
            }
        }
    }

    #[test]
    fn a_ko_binds_only_the_captured_side_for_one_move() {
        let mut board = diagram(".XO. XO.O .XO.");
        board.play(Color::Black, Move::Play(at("C2")));
        assert!(!board.is_playable(Color::White, at("B2")));
        assert!(board.is_playable(Color::Black, at("B2")));
        board.play(Color::White, Move::Pass);
        assert!(board.is_playable(Color::White, at("B2")));
    }
}
