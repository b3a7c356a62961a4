//! The game so far, as the rules see it and as it is saved.

use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, ensure};

use crate::chess::{Color, Game, Move, Position};
use crate::engine::Engine;
use crate::front::files::{Decoding, input_name};
use crate::front::games;
use crate::notation::pgn::{GameResult, PgnGame, Ply, TimeControl};

pub struct Scoresheet {
    pub game: Game,
    /// The same moves, with whatever tags and comments a resumed game had.
    pub pgn: PgnGame,
}

impl Scoresheet {
    pub fn new(start: Position) -> Self {
        let mut pgn = PgnGame::new(start);
        pgn.tags.set("Event", "Casual game");
        pgn.tags.set_date(SystemTime::now());
        Self { game: Game::new(start), pgn }
    }

    /// The last unfinished game of a file.
    pub fn resume(path: &Path, decoding: Decoding) -> anyhow::Result<Self> {
        let (name, mut last) = (input_name(path), None);
        games::read_each(path, decoding, |pgn| {
            if pgn.result == GameResult::Unknown {
                last = Some(pgn);
            }
        })?;
        let pgn = last.with_context(|| format!("{name} has no unfinished game"))?;
        let mut game = Game::new(pgn.start);
        for ply in &pgn.main_line.plies {
            ensure!(ply.mv.inspect(|&mv| game.play(mv)).is_some(), "the game in {name} has a null move");
        }
        Ok(Self { game, pgn })
    }

    /// The side that Bratec has played, if it has. Its name is also a surname, but no person has a version.
    pub fn side_of_bratec(&self) -> Option<Color> {
        let version = |side: Color| self.pgn.tags.get(&side.to_string())?.strip_prefix("Bratec ");
        let is_version = |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.contains('.');
        Color::ALL.into_iter().find(|&side| version(side).is_some_and(is_version))
    }

    pub fn seat(&mut self, player: Color, elo: u32, time_control: Option<TimeControl>) {
        let is_nameless = self.pgn.tags.get(&player.to_string()).is_none_or(|name| name == "?");
        let was_bratec = self.side_of_bratec() == Some(player);
        if is_nameless || was_bratec {
            self.pgn.tags.set(&player.to_string(), "Player");
        }
        if was_bratec {
            self.pgn.tags.remove(&format!("{player}Elo"));
        }
        self.pgn.tags.set(&(!player).to_string(), Engine::NAME);
        self.pgn.tags.set(&format!("{}Elo", !player), elo);
        time_control.inspect(|it| self.pgn.tags.set("TimeControl", it));
    }

    /// With the time that the mover has left after it.
    pub fn play(&mut self, mv: Move, time_left: Option<Duration>) {
        self.game.play(mv);
        let mut ply = Ply::from(mv);
        time_left.inspect(|&left| ply.set_clock(left));
        self.pgn.main_line.plies.push(ply);
        self.pgn.result = self.game.outcome().map_or(GameResult::Unknown, GameResult::from);
    }

    /// Takes back the player's last move and any answer to it, if there is such a move.
    pub fn undo(&mut self, player: Color) -> bool {
        let plies = if self.game.position().side_to_move() == player { 2 } else { 1 };
        let Some(kept) = self.game.moves().len().checked_sub(plies) else { return false };
        for _ in 0..plies {
            self.game.undo();
        }
        self.pgn.main_line.plies.truncate(kept);
        self.pgn.result = GameResult::Unknown;
        true
    }

    pub fn is_over(&self) -> bool {
        self.pgn.result != GameResult::Unknown
    }
}
