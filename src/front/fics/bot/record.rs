//! The history of a game, pieced together from the server's boards.

use std::time::Duration;

use crate::chess::{Color, Game, Move, Position};
use crate::front::fics::protocol::Board;
use crate::notation::pgn::{Eval, PgnGame};
use crate::search::Score;

#[derive(Clone, Copy)]
pub struct EngineScore {
    /// For the side that moved.
    pub score: Score,
    pub depth: u32,
}

#[derive(Clone, Copy, Default)]
struct Note {
    clock: Option<Duration>,
    evaluation: Option<EngineScore>,
}

/// How a board relates to the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    None,
    Played(Move),
    TakenBack,
    /// It does not follow from the record, which is left as it was.
    Unrelated,
}

pub struct GameRecord {
    game: Game,
    /// One for each move.
    notes: Vec<Note>,
}

impl GameRecord {
    pub fn new(start: Position) -> Self {
        Self { game: Game::new(start), notes: Vec::new() }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Finds the move by its effect, since the dialects spell moves differently and not always fully.
    pub fn follow(&mut self, board: &Board, is_timed: bool) -> Change {
        let present = *self.game.position();
        if agree(&present, &board.position) {
            return Change::None;
        }
        if let Some(mv) =
            present.legal_moves().into_iter().find(|&mv| agree(&present.after(mv), &board.position))
        {
            self.game.play(mv);
            let clock = is_timed.then(|| board.remaining(present.side_to_move()));
            self.notes.push(Note { clock, evaluation: None });
            return Change::Played(mv);
        }
        let moves = self.game.moves().iter().map(|&mv| move |_: &Position| Some(mv));
        let Some(earlier) = replay_until(*self.game.start(), moves, &board.position) else {
            return Change::Unrelated;
        };
        self.notes.truncate(earlier.moves().len());
        self.game = earlier;
        Change::TakenBack
    }

    /// Puts the server's move list before a record that began in mid-game, if it leads there.
    pub fn prepend(&mut self, list: &[String]) -> bool {
        let moves = list.iter().map(|text| move |position: &Position| position.parse_move(text).ok());
        let Some(mut whole) = replay_until(Position::default(), moves, self.game.start()) else {
            return false;
        };
        let missed = whole.moves().len();
        for &mv in self.game.moves() {
            if !whole.position().legal_moves().contains(&mv) {
                return false;
            }
            whole.play(mv);
        }
        self.notes.splice(..0, vec![Note::default(); missed]);
        self.game = whole;
        missed > 0
    }

    pub fn annotate_last_move(&mut self, evaluation: Option<EngineScore>) {
        if let Some(note) = self.notes.last_mut() {
            note.evaluation = evaluation;
        }
    }

    /// Our scores, the latest first.
    pub fn scores(&self) -> impl Iterator<Item = Score> {
        self.notes.iter().rev().filter_map(|note| Some(note.evaluation?.score))
    }

    /// The moves with their clocks and evaluations.
    pub fn to_pgn(&self, our_color: Color) -> PgnGame {
        let mut pgn = PgnGame::from(&self.game);
        for (ply, note) in pgn.main_line.plies.iter_mut().zip(&self.notes) {
            if let Some(left) = note.clock {
                ply.set_clock(Duration::from_secs(left.as_secs()));
            }
            if let Some(EngineScore { score, depth }) = note.evaluation {
                let score = if our_color == Color::White { score } else { -score };
                let eval = score.mate_in_moves().map_or(Eval::Centipawns(score.centipawns()), Eval::Mate);
                ply.set_eval(eval, Some(depth));
            }
        }
        pgn
    }
}

/// Whether both are the same moment of a game. Rights and counters are left out: servers get them wrong.
fn agree(ours: &Position, theirs: &Position) -> bool {
    let turn = |position: &Position| (position.fullmove_number(), position.side_to_move());
    turn(ours) == turn(theirs) && ours.placement().eq(theirs.placement())
}

/// The game that the moves make, up to where it reaches `goal`.
fn replay_until(
    start: Position,
    mut moves: impl Iterator<Item = impl FnOnce(&Position) -> Option<Move>>,
    goal: &Position,
) -> Option<Game> {
    let mut game = Game::new(start);
    while !agree(game.position(), goal) {
        game.play(moves.next()?(game.position())?);
    }
    Some(game)
}
