//! `bratec play`: a game against the engine in the terminal.

mod board;
mod input;
mod record;

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use anyhow::{Context, bail};
use board::Style;
use input::Input;
use record::Record;

use crate::chess::{Color, Game, Move, Position};
use crate::client::Searcher;
use crate::engine::Engine;
use crate::notation::move_number;
use crate::notation::pgn::{GameResult, PgnGame};
use crate::search::{ELO_RANGE, Limits};

/// A hint comes from the engine at full strength, after so many nodes.
const HINT_NODES: u64 = 200_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The opponent's strength, from 600 to 2800
    #[arg(long, default_value_t = 1200, value_parser = elo_parser())]
    elo: u32,
    /// The side that you play [default: the side to move]
    #[arg(long, alias = "colour", ignore_case = true)]
    color: Option<Side>,
    /// The position to start from
    #[arg(long, default_value_t, hide_default_value = true)]
    fen: Position,
    /// The file that the game is added to [default: a new bratec-game-N.pgn]
    #[arg(long, alias = "output", value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Makes the opponent answer the same moves in the same way
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..))]
    seed: Option<i32>,
}

fn elo_parser() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*ELO_RANGE.start())..=i64::from(*ELO_RANGE.end()))
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    #[value(alias = "w")]
    White,
    #[value(alias = "b")]
    Black,
    Random,
}

pub fn run(arguments: &Arguments) -> super::Outcome {
    let game = Game::new(arguments.fen);
    if let Some(outcome) = game.outcome() {
        bail!("the game is already over: {outcome}");
    }
    let seed = arguments.seed.unwrap_or_else(|| fastrand::i32(1..));
    let player = match arguments.color {
        None => arguments.fen.side_to_move(),
        Some(Side::White) => Color::White,
        Some(Side::Black) => Color::Black,
        Some(Side::Random) => Color::ALL[fastrand::Rng::with_seed(seed as u64).usize(..2)],
    };
    let mut engine = Engine::new()?;
    engine.set_option("UCI_Elo", &arguments.elo.to_string())?;
    engine.set_option("Seed", &seed.to_string())?;

    let mut table = Table {
        engine,
        game,
        player,
        viewpoint: player,
        style: Style::of_terminal(),
        elo: arguments.elo,
        started: SystemTime::now(),
        has_resigned: false,
        record: Record::open(arguments.pgn.as_deref())?,
    };
    say(format_args!("You play {player} against Bratec at {} Elo.\n{}", arguments.elo, input::SUMMARY))?;
    table.play()?;
    table.finish()
}

fn say(text: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// The two players, and what lies between them.
struct Table {
    engine: Engine,
    game: Game,
    player: Color,
    /// The side at the bottom of the board.
    viewpoint: Color,
    style: Style,
    elo: u32,
    started: SystemTime,
    has_resigned: bool,
    record: Record,
}

impl Table {
    /// Plays until the game is over or the player leaves.
    fn play(&mut self) -> anyhow::Result<()> {
        loop {
            if self.game.outcome().is_none() && self.game.position().side_to_move() != self.player {
                let mv = self.think(true)?;
                say(format_args!(
                    "Bratec plays {} {}",
                    move_number(self.game.position()),
                    self.game.position().san(mv)
                ))?;
                self.make(mv);
            }
            self.show_board()?;
            // A person may still take the last move back; a script has nothing more to say.
            if let Some(outcome) = self.game.outcome() {
                say(format_args!("{outcome}: {}", GameResult::from(outcome)))?;
                let is_lost = outcome.winner() == Some(!self.player);
                if !is_lost || !io::stdin().is_terminal() || !self.offer_undo()? {
                    return Ok(());
                }
            } else if !self.take_turn()? {
                return Ok(());
            }
        }
    }

    /// Talks to the player until the board changes. Says whether the game goes on.
    fn take_turn(&mut self) -> anyhow::Result<bool> {
        while let Some(text) = ask(&format!("{} ", move_number(self.game.position())))? {
            let position = *self.game.position();
            match Input::read(&text, &position) {
                Ok(Input::Move(mv)) => {
                    self.make(mv);
                    return Ok(true);
                }
                Ok(Input::Undo) if self.undo() => return Ok(true),
                Ok(Input::Undo) => say("There is no move of yours to take back.")?,
                Ok(Input::Hint) => say(format_args!("Try {}.", position.san(self.think(false)?)))?,
                Ok(Input::Moves) => say(input::list(&position, position.legal_moves()))?,
                Ok(Input::Board) => self.show_board()?,
                Ok(Input::Flip) => {
                    self.viewpoint = !self.viewpoint;
                    self.show_board()?;
                }
                Ok(Input::Fen) => say(position)?,
                Ok(Input::Help) => say(input::help())?,
                Ok(Input::Nothing) => {}
                Ok(Input::Resign) => {
                    self.has_resigned = true;
                    say(format_args!("{} resigns: {}", self.player, GameResult::Win(!self.player)))?;
                    break;
                }
                Ok(Input::Quit) => break,
                Err(advice) => say(advice)?,
            }
        }
        Ok(false)
    }

    fn offer_undo(&mut self) -> io::Result<bool> {
        let answer = ask("Type undo to try again, or press Enter to end. ")?.unwrap_or_default();
        Ok(Input::read(&answer, self.game.position()) == Ok(Input::Undo) && self.undo())
    }

    fn think(&mut self, is_limited: bool) -> anyhow::Result<Move> {
        self.engine.set_option("UCI_LimitStrength", &is_limited.to_string())?;
        let limits = Limits::nodes(if is_limited { u64::MAX } else { HINT_NODES });
        self.engine.analyse(&self.game, &limits, Duration::MAX)?.best.context("the engine found no move")
    }

    fn make(&mut self, mv: Move) {
        self.game.play(mv);
        self.save_quietly();
    }

    /// Takes back the player's last move and the answer to it, if there is such a move.
    fn undo(&mut self) -> bool {
        let is_possible = self.game.moves().len() >= 2;
        if is_possible {
            self.game.undo();
            self.game.undo();
            self.save_quietly();
        }
        is_possible
    }

    /// Saving after every move lets the game survive Ctrl-C. A failure that lasts is told at the end.
    fn save_quietly(&mut self) {
        let _ = self.record.write(&self.pgn());
    }

    fn finish(&mut self) -> super::Outcome {
        if self.game.moves().is_empty() && !self.has_resigned && !self.record.is_begun() {
            return Ok(ExitCode::SUCCESS);
        }
        let pgn = self.pgn();
        match self.record.write(&pgn) {
            Ok(path) => say(format_args!("The game is saved in {}", path.display()))?,
            Err(error) => {
                say(format_args!("\n{}", pgn.to_string().trim_end()))?;
                return Err(error.context("the game is printed above, but not saved"));
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn pgn(&self) -> PgnGame {
        let mut pgn = PgnGame::from(&self.game);
        pgn.tags.set("Event", "Casual game");
        pgn.tags.set_date(self.started);
        pgn.tags.set(&self.player.to_string(), "Player");
        pgn.tags.set(&(!self.player).to_string(), Engine::NAME);
        pgn.tags.set(&format!("{}Elo", !self.player), self.elo);
        if self.has_resigned {
            pgn.result = GameResult::Win(!self.player);
        }
        pgn
    }

    fn show_board(&self) -> io::Result<()> {
        let (position, last_move) = (self.game.position(), self.game.moves().last().copied());
        say(format_args!("\n{}", board::draw(position, last_move, self.viewpoint, self.style)))?;
        if position.in_check() && !position.is_checkmate() { say("Check.") } else { Ok(()) }
    }
}

/// The player's next line; none at the end of the input.
fn ask(prompt: &str) -> io::Result<Option<String>> {
    write!(io::stdout(), "{prompt}")?;
    io::stdout().flush()?;
    let line = io::stdin().lock().split(b'\n').next().transpose()?;
    // A terminal has echoed the end of the line, and nothing else has.
    if line.is_none() || !io::stdin().is_terminal() {
        say("")?;
    }
    Ok(line.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
}
