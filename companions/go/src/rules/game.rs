//! A board with its history and the terms that it is played on.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::ruleset::Superko;
use super::{Board, Cell, Color, Move, Point, Rules, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    #[error("the point is occupied")]
    Occupied,
    #[error("it is suicide")]
    Suicide,
    #[error("it retakes a ko")]
    Ko,
    #[error("it repeats an earlier position")]
    Superko,
}

#[derive(Clone)]
pub struct Game {
    pub rules: Rules,
    pub komi: f32,
    pub handicap: usize,
    /// The player named to move, and after how many moves; without one the players alternate.
    named_turn: Option<(usize, Color)>,
    start: Board,
    board: Board,
    moves: Vec<(Color, Move)>,
    /// The hash of the stones before each move.
    positions: Vec<u64>,
}

impl Game {
    pub fn new(size: Size, rules: Rules, komi: f32) -> Self {
        let board = Board::new(size);
        Self {
            rules,
            komi,
            handicap: 0,
            named_turn: None,
            start: board.clone(),
            board,
            moves: vec![],
            positions: vec![],
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn size(&self) -> Size {
        self.board.size()
    }

    /// The position before the first of [`Self::moves`].
    pub fn start(&self) -> &Board {
        &self.start
    }

    pub fn moves(&self) -> &[(Color, Move)] {
        &self.moves
    }

    /// Says whose turn it is in the present position.
    pub fn give_turn_to(&mut self, color: Color) {
        self.named_turn = Some((self.moves.len(), color));
    }

    pub fn to_move(&self) -> Color {
        if let Some((_, color)) = self.named_turn.filter(|&(moves, _)| moves == self.moves.len()) {
            return color;
        }
        let first = if self.handicap >= 2 { Color::White } else { Color::Black };
        self.moves.last().map_or(first, |&(color, _)| !color)
    }

    /// All that White is given: komi, and compensation for the handicap.
    pub fn white_bonus(&self) -> f32 {
        self.komi + self.rules.compensation(self.handicap) as f32
    }

    /// Goes on from `board`, with no history before it.
    pub fn restart_from(&mut self, board: Board) {
        self.start = board.clone();
        self.board = board;
        self.named_turn = None;
        self.moves.clear();
        self.positions.clear();
    }

    /// Puts down Black's handicap; fails with a stone that would have no liberty.
    pub fn place_handicap(&mut self, stones: &[Point]) -> Result<(), Point> {
        self.restart_from(self.board.edited(stones.iter().map(|&point| (point, Some(Color::Black))))?);
        self.handicap = stones.len();
        Ok(())
    }

    pub fn check(&self, color: Color, mv: Move) -> Result<(), IllegalMove> {
        let Move::Play(point) = mv else { return Ok(()) };
        if self.board[point] != Cell::Empty {
            Err(IllegalMove::Occupied)
        } else if self.board.is_ko(color, point) {
            Err(IllegalMove::Ko)
        } else if self.board.is_suicide(color, point) && !self.allows_suicide_at(color, point) {
            Err(IllegalMove::Suicide)
        } else if self.repeats(color, mv) {
            Err(IllegalMove::Superko)
        } else {
            Ok(())
        }
    }

    pub fn legal_points(&self, color: Color) -> impl Iterator<Item = Point> {
        self.size().points().filter(move |&point| self.check(color, Move::Play(point)).is_ok())
    }

    pub fn play(&mut self, color: Color, mv: Move) -> Result<(), IllegalMove> {
        self.check(color, mv)?;
        self.replay(color, mv)
    }

    /// Makes a move from a record, whose players may have had other ideas of ko and suicide.
    pub fn replay(&mut self, color: Color, mv: Move) -> Result<(), IllegalMove> {
        if mv.point().is_some_and(|point| self.board[point] != Cell::Empty) {
            return Err(IllegalMove::Occupied);
        }
        self.positions.push(hash(&self.board));
        self.moves.push((color, mv));
        self.board.play(color, mv);
        Ok(())
    }

    /// Takes back `count` moves, or none if there are fewer.
    pub fn undo(&mut self, count: usize) -> bool {
        let Some(kept) = self.moves.len().checked_sub(count) else { return false };
        self.named_turn.take_if(|&mut (moves, _)| moves > kept);
        self.moves.truncate(kept);
        self.positions.truncate(kept);
        self.board = self.start.clone();
        self.moves.iter().for_each(|&(color, mv)| self.board.play(color, mv));
        true
    }

    /// The moves that lead here from `earlier`, if this is the same game on the same terms.
    pub fn moves_since(&self, earlier: &Self) -> Option<&[(Color, Move)]> {
        let terms = |game: &Self| (game.size(), game.rules, game.white_bonus(), hash(&game.start));
        self.moves.strip_prefix(&earlier.moves[..]).filter(|_| terms(self) == terms(earlier))
    }

    /// The suicide of a lone stone changes nothing, so no rule set allows it.
    fn allows_suicide_at(&self, color: Color, point: Point) -> bool {
        self.rules.allows_suicide() && self.board.neighbourhood(point).sides(color.into()) > 0
    }

    fn repeats(&self, color: Color, mv: Move) -> bool {
        let Some(superko) = self.rules.superko() else { return false };
        let mut next = self.board.clone();
        next.play(color, mv);
        let next = hash(&next);
        let mut history = self.positions.iter().zip(&self.moves);
        history.any(|(&seen, &(mover, _))| seen == next && (superko == Superko::Positional || mover != color))
    }
}

fn hash(board: &Board) -> u64 {
    let mut hasher = DefaultHasher::new();
    for row in board.size().rows() {
        row.fold(0, |bits, point| bits << 2 | board[point] as u64).hash(&mut hasher);
    }
    hasher.finish()
}

#[cfg(test)]
impl Game {
    pub fn from_diagram(text: &str, rules: Rules, komi: f32) -> Self {
        let board = super::diagram(text);
        let mut game = Self::new(board.size(), rules, komi);
        game.restart_from(board);
        game
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::at;

    #[test]
    fn sending_two_and_returning_one_breaks_positional_superko_only() {
        for (rules, expected) in
            [(Rules::Chinese, Err(IllegalMove::Superko)), (Rules::Aga, Ok(())), (Rules::Japanese, Ok(()))]
        {
            let mut game = Game::from_diagram("..... OOXX. .X.X.", rules, 0.0);
            game.play(Color::Black, Move::Play(at("A1"))).unwrap();
            game.play(Color::White, Move::Play(at("C1"))).unwrap();
            assert_eq!(game.board().prisoners(Color::White), 2);
            assert_eq!(game.check(Color::Black, Move::Play(at("B1"))), expected, "{rules}");
        }
    }

    #[test]
    fn suicide_of_several_stones_depends_on_the_rules() {
        let suicide = Move::Play(at("A1"));
        let mut game = Game::from_diagram("OO.. .XO.", Rules::Chinese, 0.0);
        assert_eq!(game.play(Color::Black, suicide), Err(IllegalMove::Suicide));
        game.rules = Rules::NewZealand;
        assert_eq!(game.play(Color::Black, suicide), Ok(()));
        assert_eq!(game.board().prisoners(Color::White), 2);
        assert!(game.undo(1));
        assert_eq!((game.board().prisoners(Color::White), game.board()[at("B1")]), (0, Cell::Black));
    }
}
