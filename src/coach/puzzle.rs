//! Puzzles from a player's own errors.

use super::review::Review;
use super::tags;
use super::theme::Fault;
use super::verdict::Verdict;
use crate::chess::{Color, Move};
use crate::engine::Engine;
use crate::notation::CastlingStyle;
use crate::notation::pgn::PgnGame;

/// The position before an error that has a reason. Each of the verdict's good moves is a right answer.
#[derive(Clone, Copy, Debug)]
pub struct Puzzle<'a> {
    pub ply: usize,
    pub verdict: &'a Verdict,
    /// The best move, and more of its line if that is clearly the only way. It ends with a move of the solver.
    pub solution: &'a [Move],
}

impl Review {
    /// Those of one side, or of both.
    pub fn puzzles(&self, side: Option<Color>) -> Vec<Puzzle<'_>> {
        let at = |ply: usize| {
            let verdict = &self.verdicts[ply];
            let has_reason = verdict.reasons.iter().any(|reason| reason.role.fault().is_some());
            let best = verdict.good_moves.get(..1).filter(|_| verdict.is_error() && has_reason)?;
            let solution = if verdict.solution.is_empty() { best } else { &verdict.solution };
            Some(Puzzle { ply, verdict, solution })
        };
        // A chance that is missed move after move is one puzzle.
        let is_new = |puzzle: &Puzzle| {
            let last = puzzle.ply.checked_sub(2).and_then(at);
            last.is_none_or(|last| last.solution[0] != puzzle.solution[0])
                || puzzle.verdict.reasons.iter().any(|reason| reason.role.fault() == Some(Fault::Allowed))
        };
        let is_wanted = |puzzle: &Puzzle| side.is_none_or(|side| side == puzzle.verdict.side());
        (0..self.verdicts.len()).filter_map(at).filter(is_new).filter(is_wanted).collect()
    }
}

impl Puzzle<'_> {
    /// With the solution as the main line, and the other right answers as its variations. Nothing before
    /// the first move gives it away.
    pub fn to_pgn(&self, source: &PgnGame) -> PgnGame {
        let verdict = self.verdict;
        let mut game = PgnGame::new(verdict.position);
        for name in ["Event", "Site", "Date", "Round", "White", "Black"] {
            tags::known(source, name).into_iter().for_each(|value| game.tags.set(name, value));
        }
        game.tags.set("SetUp", "1");
        game.tags.set("FEN", verdict.position.fen(CastlingStyle::Standard));
        game.tags.set("Annotator", Engine::NAME);
        game.main_line = self.solution.iter().copied().collect();

        let others = &verdict.good_moves[1..];
        let choice = if others.is_empty() { "" } else { " More than one move is good." };
        game.main_line.comments.push(format!("{} to move.{choice}", verdict.side()));
        let plies = &mut game.main_line.plies;
        plies[0].variations = others.iter().map(|&mv| [mv].into_iter().collect()).collect();
        plies[self.solution.len() - 1].comments.push(format!("In the game: {verdict} {}", verdict.text));
        game
    }
}
