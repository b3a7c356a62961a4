//! People's games as examples of their choices, some for the fit and some held out from it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::ensure;
use bratec::internals::coach::tags;
use bratec::internals::front::files::{self, Decoding};
use bratec::internals::front::games::read_each;
use bratec::internals::notation::pgn::PgnGame;
use bratec::internals::policy::Situation;
use bratec::{Color, Game, Move, Position};

/// One game in so many is held out.
const HELD_OUT: usize = 16;
/// Moves before this one are a matter of habit, and the figures leave them out.
const FIRST_FREE_MOVE: u32 = 6;
/// The openings of so many games of each player are learned, so that nobody's repertoire prevails.
const OPENINGS_PER_PLAYER: u32 = 30;

struct Moves {
    start: Position,
    moves: Vec<Move>,
}

/// One move of a rated player.
#[derive(Clone)]
pub struct Example {
    whole: Arc<Moves>,
    ply: usize,
    pub elo: u32,
}

impl Example {
    pub fn situation(&self) -> Situation {
        Situation::new(self.whole.start, &self.whole.moves[..self.ply])
    }

    /// The game up to the move.
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.whole.start);
        self.whole.moves[..self.ply].iter().for_each(|&mv| game.play(mv));
        game
    }

    pub fn played(&self) -> Move {
        self.whole.moves[self.ply]
    }
}

#[derive(Default)]
pub struct Examples {
    pub training: Vec<Example>,
    pub held_out: Vec<Example>,
}

impl Examples {
    /// Bad games are reported and skipped.
    pub fn read(path: &Path, decoding: Decoding) -> anyhow::Result<Self> {
        let (mut examples, mut games_by_player, mut number) = (Self::default(), HashMap::new(), 0);
        read_each(path, decoding, |game| {
            number += 1;
            examples.add(&game, number % HELD_OUT == 0, &mut games_by_player);
        })?;
        ensure!(
            !examples.held_out.is_empty() && !examples.training.is_empty(),
            "{} has too few games with WhiteElo or BlackElo: every {HELD_OUT}th is held out for the figures",
            files::input_name(path)
        );
        Ok(examples)
    }

    fn add(&mut self, game: &PgnGame, is_held_out: bool, games_by_player: &mut HashMap<String, u32>) {
        let moves = game.main_line.plies.iter().map_while(|ply| ply.mv).collect();
        let whole = Arc::new(Moves { start: game.start, moves });
        for side in Color::ALL {
            let Some(elo) = tags::rating(game, side) else { continue };
            let name = tags::known(game, &side.to_string());
            let games = name
                .map_or(1, |name| *games_by_player.entry(name.into()).and_modify(|it| *it += 1).or_insert(1));
            let takes_opening = !is_held_out && games <= OPENINGS_PER_PLAYER;
            let is_wanted = |position: &Position| {
                position.side_to_move() == side
                    && (takes_opening || position.fullmove_number() >= FIRST_FREE_MOVE)
            };
            let plies = game.walk().take(whole.moves.len()).enumerate().filter(|(_, (it, _))| is_wanted(it));
            let set = if is_held_out { &mut self.held_out } else { &mut self.training };
            set.extend(plies.map(|(ply, _)| Example { whole: whole.clone(), ply, elo }));
        }
    }
}
