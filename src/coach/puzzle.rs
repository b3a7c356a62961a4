//! Puzzles from a player's own mistakes.

use super::criticism::Criticism;
use super::review::{Comment, Judgement, Review};
use super::tags;
use crate::chess::{Color, Move};
use crate::engine::Engine;
use crate::notation::CastlingStyle;
use crate::notation::pgn::PgnGame;

/// The position before an error, where one move was clearly best.
pub struct Puzzle<'a> {
    pub ply: usize,
    /// It starts and ends with a move of the solver.
    pub solution: &'a [Move],
    judgement: &'a Judgement,
    criticism: &'a Criticism,
}

impl Review {
    /// Those of one side, or of both.
    pub fn puzzles(&self, side: Option<Color>) -> Vec<Puzzle<'_>> {
        let at = |ply: usize| {
            let judgement = &self.judgements[ply];
            let Some(Comment::Criticism(criticism, alternatives)) = &judgement.comment else { return None };
            let solution = &alternatives.solution[..];
            (!solution.is_empty()).then_some(Puzzle { ply, solution, judgement, criticism })
        };
        // A chance that is missed move after move is one puzzle.
        let is_new = |puzzle: &Puzzle| {
            puzzle.ply.checked_sub(2).and_then(at).is_none_or(|last| last.solution[0] != puzzle.solution[0])
        };
        let is_wanted = |puzzle: &Puzzle| side.is_none_or(|side| side == puzzle.judgement.side());
        (0..self.judgements.len()).filter_map(at).filter(is_new).filter(is_wanted).collect()
    }
}

impl Puzzle<'_> {
    /// With the solution as the main line. Nothing before its last move gives it away.
    pub fn to_pgn(&self, source: &PgnGame) -> PgnGame {
        let Self { judgement, criticism, .. } = self;
        let mut game = PgnGame::new(judgement.position);
        for name in ["Event", "Site", "Date", "Round", "White", "Black"] {
            tags::known(source, name).into_iter().for_each(|value| game.tags.set(name, value));
        }
        game.tags.set("SetUp", "1");
        game.tags.set("FEN", judgement.position.fen(CastlingStyle::Standard));
        game.tags.set("Annotator", Engine::NAME);
        game.main_line = self.solution.iter().copied().collect();
        game.main_line.comments.push(format!("{} to move.", judgement.side()));
        if let Some(last) = game.main_line.plies.last_mut() {
            last.comments.push(format!("In the game: {judgement} {criticism}"));
        }
        game
    }
}
