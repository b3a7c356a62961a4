//! Bratec's side of the board: its moves, its book and its view of a draw.

use std::time::Duration;

use anyhow::Context;

use super::console::INTERRUPT_POLL;
use crate::book::Repertoire;
use crate::chess::{Game, Move, Position};
use crate::client::Searcher;
use crate::engine::Engine;
use crate::process;
use crate::search::{Clock, Event, Limits};

/// A draw is judged at full strength, after so many nodes.
const DRAW_NODES: u64 = 30_000;
/// Within so many centipawns a position is level.
const LEVEL: i32 = 40;
/// From this move on, a level game may be drawn.
const FIRST_DRAWN_MOVE: u32 = 30;
/// Bratec offers a draw after so many plies without a capture or pawn move, and as seldom.
const IDLE_PLIES: u16 = 20;

pub struct Opponent {
    engine: Engine,
    book: Option<Repertoire>,
    rng: fastrand::Rng,
}

impl Opponent {
    pub fn new(elo: u32, seed: i32, takes_time: bool, book: Option<Repertoire>) -> anyhow::Result<Self> {
        let mut engine = Engine::new()?;
        engine.set_option("UCI_Elo", &elo.to_string())?;
        engine.set_option("Seed", &seed.to_string())?;
        engine.set_option("Human Pace", &takes_time.to_string())?;
        Ok(Self { engine, book, rng: fastrand::Rng::with_seed(seed as u64) })
    }

    /// The book's good moves.
    pub fn book_moves(&self, position: &Position) -> anyhow::Result<Vec<Move>> {
        let known = self
            .book
            .as_ref()
            .map(|book| book.moves(position))
            .transpose()
            .context("cannot read the book")?;
        Ok(known.into_iter().flatten().filter(|it| it.weight > 0).map(|it| it.mv).collect())
    }

    /// The move, and whether it is the book's.
    pub fn choose(&mut self, game: &Game, clock: Option<Clock>) -> anyhow::Result<(Move, bool)> {
        if let Some(book) = &self.book
            && let Some(mv) = book.pick(game.position(), &mut self.rng).context("cannot read the book")?
        {
            return Ok((mv, true));
        }
        self.engine.set_option("UCI_LimitStrength", "true")?;
        self.engine.go(game, &clock.map_or(Limits::nodes(u64::MAX), Limits::clock));
        loop {
            match self.engine.events().recv_timeout(INTERRUPT_POLL) {
                Ok(Event::BestMove { best, .. }) => {
                    return Ok((best.context("the engine found no move")?, false));
                }
                _ if process::interrupts() > 0 => self.engine.stop(),
                _ => {}
            }
        }
    }

    /// With the player to move: yes if Bratec stands worse, or level in a long game.
    pub fn accepts_draw(&mut self, game: &Game) -> anyhow::Result<bool> {
        let is_long = game.position().fullmove_number() >= FIRST_DRAWN_MOVE;
        Ok(self.players_lead(game)? > if is_long { -LEVEL } else { 2 * LEVEL })
    }

    /// After its own move: yes if the game is level and going nowhere.
    pub fn offers_draw(&mut self, game: &Game) -> anyhow::Result<bool> {
        let (number, idle) = (game.position().fullmove_number(), game.position().halfmove_clock());
        let is_time = number >= FIRST_DRAWN_MOVE && idle >= IDLE_PLIES && idle % IDLE_PLIES < 2;
        Ok(is_time && self.players_lead(game)?.abs() < LEVEL)
    }

    fn players_lead(&mut self, game: &Game) -> anyhow::Result<i32> {
        self.engine.set_option("UCI_LimitStrength", "false")?;
        let analysis = self.engine.analyse(game, &Limits::nodes(DRAW_NODES), Duration::MAX)?;
        Ok(analysis.lines.first().context("the engine found no move")?.score.centipawns())
    }
}
