//! The plies of a recorded game, each with as much of the past as the draw rules need.

use super::chances::Evaluation;
use super::line::{Line, Step};
use crate::chess::{Game, Move, Outcome, Position};
use crate::notation::pgn::PgnGame;
use crate::search::Score;

/// The longest game that is reviewed. Under the 75-move rule none can be longer than 17,697 plies.
pub const MAX_PLIES: usize = 20_000;

/// Older moves cannot matter, and to carry them along would make a long game cost its length squared.
const REMEMBERED: usize = Position::FIFTY_MOVES as usize;

/// A move to be judged, with the game that led to it.
#[derive(Clone, Debug)]
pub struct Turn {
    /// Up to the move.
    pub game: Game,
    /// None for a null move.
    pub played: Option<Move>,
    /// Whether the game is not known to go on.
    pub(super) is_last: bool,
    /// The author's lines in place of the move, each up to its first null move.
    pub(super) variations: Vec<Vec<Move>>,
}

impl Turn {
    /// A legal move at the end of a game.
    pub fn new(game: &Game, mv: Move) -> Self {
        Self { game: game.clone(), played: Some(mv), is_last: true, variations: Vec::new() }
    }

    /// Those of the main line.
    pub fn all(record: &PgnGame) -> impl Iterator<Item = Self> {
        let plies = &record.main_line.plies;
        plies.iter().enumerate().scan(Game::new(record.start), |game, (index, ply)| {
            let variations =
                ply.variations.iter().map(|it| it.plies.iter().map_while(|ply| ply.mv).collect());
            let (is_last, variations) = (index + 1 == plies.len(), variations.collect());
            let turn = Self { game: game.clone(), played: ply.mv, is_last, variations };
            // Players who pass over a repetition are not held to it again with each move.
            let after = turn.game_after();
            *game = if turn.draw() == Some(Outcome::Repetition) {
                Game::new(*after.position())
            } else {
                recent(after)
            };
            Some(turn)
        })
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn game_after(&self) -> Game {
        // The rules know no passing, so a new game starts there.
        let Some(mv) = self.played else { return Game::new(self.position().after_null_move()) };
        let mut game = self.game.clone();
        game.play(mv);
        game
    }

    /// The move, unless it is a pass or forced, and so says nothing about the player.
    pub fn choice(&self) -> Option<Move> {
        self.played.filter(|_| self.position().count_legal_moves() > 1)
    }

    /// Whether a line that gains some centipawns only takes back on the square of the game's last capture.
    pub(super) fn is_recapture(&self, line: &Line, gain: i32) -> bool {
        let mut earlier = self.game.clone();
        let last = earlier.undo().map(|mv| Step::new(earlier.position(), mv));
        let (Some(last), [capture]) = (last, line.moves()) else { return false };
        capture.to() == last.to() && (1..=last.gain()).contains(&gain)
    }

    /// The rule by which the move draws, or lets either player claim a draw.
    pub(super) fn draw(&self) -> Option<Outcome> {
        self.game_after().outcome().filter(|outcome| outcome.winner().is_none())
    }

    /// The same, if the move is the first to bring it about and the players go on regardless.
    pub(super) fn unclaimed_draw(&self) -> Option<Outcome> {
        let is_claimable = |rule: &Outcome| matches!(rule, Outcome::Repetition | Outcome::FiftyMoves);
        self.draw().filter(is_claimable).filter(|_| !self.is_last && self.game.outcome().is_none())
    }

    /// The evaluation after the move. A draw that can be claimed stands, since one player would claim it.
    pub(super) fn with_draw_rules(&self, after: Evaluation) -> Evaluation {
        Evaluation { score: if self.draw().is_some() { Score::DRAW } else { after.score }, ..after }
    }
}

fn recent(game: Game) -> Game {
    if game.moves().len() < 2 * REMEMBERED {
        return game;
    }
    let (forgotten, kept) = game.moves().split_at(REMEMBERED);
    let mut recent = Game::new(forgotten.iter().fold(*game.start(), |position, &mv| position.after(mv)));
    kept.iter().for_each(|&mv| recent.play(mv));
    recent
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_game_is_cut_short_without_a_change_to_its_positions_or_draws() {
        let (mut whole, rng) = (Game::default(), &mut fastrand::Rng::with_seed(1));
        while whole.moves().len() < 1_000 {
            let quiet =
                whole.position().legal_moves().into_iter().filter(|&mv| !whole.position().is_noisy(mv));
            let fresh =
                quiet.filter(|&mv| !whole.repeatable_keys().contains(&whole.position().after(mv).key()));
            let safe = fresh.filter(|&mv| !whole.position().after(mv).in_check());
            whole.play(rng.choice(Vec::from_iter(safe)).unwrap());
        }
        let last = Turn::all(&PgnGame::from(&whole)).last().unwrap();
        let cut = last.game_after();
        assert!(last.is_last && cut.moves().len() <= 2 * REMEMBERED);
        assert_eq!((cut.position(), cut.outcome()), (whole.position(), whole.outcome()));
    }
}
