//! The course of a game: whose turn it is, what the player asks for, and how it ends.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use super::advice;
use super::board::{self, Style};
use super::clock;
use super::console::{Answer, Console, say};
use super::input::{self, Input};
use super::opponent::Opponent;
use super::save_file::SaveFile;
use super::scoresheet::Scoresheet;
use crate::chess::{Color, Move};
use crate::front::messages::warn;
use crate::notation::move_number;
use crate::notation::pgn::{GameResult, TimeControl};
use crate::search::Clock;

/// A program that plays through a pipe may expect the command to end with the game.
const SCRIPT_PATIENCE: Duration = Duration::from_secs(2);

pub struct Session {
    pub sheet: Scoresheet,
    pub file: SaveFile,
    /// Whether the last attempt to save has failed.
    pub is_unsaved: bool,
    pub opponent: Opponent,
    pub console: Console,
    pub player: Color,
    pub time_control: Option<TimeControl>,
    /// The side at the bottom of the board.
    pub viewpoint: Color,
}

/// Whether Bratec has offered a draw with its move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum DrawOffer {
    Made,
    NotMade,
}

/// How the player's turn ends.
enum TurnEnd {
    /// A move is made or taken back.
    BoardChanged,
    /// By agreement, resignation or the clock.
    GameEnded,
    PlayerLeft,
}

/// What follows a finished game.
enum Sequel {
    TryAgain,
    Leave,
}

impl Session {
    /// Plays until the game is over or the player leaves.
    pub fn play(&mut self) -> anyhow::Result<()> {
        loop {
            let is_bratecs_turn =
                !self.sheet.is_over() && self.sheet.game.position().side_to_move() != self.player;
            let offer = if is_bratecs_turn { self.let_bratec_move()? } else { DrawOffer::NotMade };
            self.show_board()?;
            match self.sheet.game.outcome() {
                Some(outcome) => say(format_args!("{outcome}: {}", self.sheet.pgn.result))?,
                None => match self.take_turn(offer)? {
                    TurnEnd::BoardChanged => continue,
                    TurnEnd::GameEnded => {}
                    TurnEnd::PlayerLeft => return Ok(()),
                },
            }
            if let Sequel::Leave = self.look_back()? {
                return Ok(());
            }
        }
    }

    fn let_bratec_move(&mut self) -> anyhow::Result<DrawOffer> {
        let (position, started) = (*self.sheet.game.position(), Instant::now());
        let clock = self
            .time_left(!self.player)
            .zip(self.time_control)
            .map(|(left, it)| Clock::new(left, it.increment));
        if clock.is_some() {
            say("Bratec's clock is running.")?;
        }
        let (mv, is_from_book) = self.opponent.choose(&self.sheet.game, clock)?;
        let source = if is_from_book { " (book)" } else { "" };
        say(format_args!("Bratec plays {} {}{source}", move_number(&position), position.san(mv)))?;
        self.make(mv, started.elapsed());
        let offers_draw = !self.sheet.is_over() && self.opponent.offers_draw(&self.sheet.game)?;
        Ok(if offers_draw { DrawOffer::Made } else { DrawOffer::NotMade })
    }

    /// Talks to the player until the board changes or the game ends.
    fn take_turn(&mut self, offer: DrawOffer) -> anyhow::Result<TurnEnd> {
        if offer == DrawOffer::Made {
            say("Bratec offers a draw. Type draw to accept, or play on.")?;
        }
        // The player's clock runs only while Bratec waits.
        let (position, mut spent) = (*self.sheet.game.position(), Duration::ZERO);
        loop {
            let (left, asked) =
                (self.time_left(self.player).map(|it| it.saturating_sub(spent)), Instant::now());
            let text = match self.console.ask(&self.prompt(left), left.map(|left| asked + left))? {
                Answer::Line(text) => text,
                Answer::TimeIsUp => return self.lose_on_time(),
                Answer::Gone => return Ok(TurnEnd::PlayerLeft),
            };
            spent += asked.elapsed();
            match Input::read(&text, &position) {
                Ok(Input::Move(mv)) => {
                    self.compare_with_book(mv)?;
                    self.make(mv, spent);
                    return Ok(TurnEnd::BoardChanged);
                }
                Ok(Input::Undo) if self.undo() => return Ok(TurnEnd::BoardChanged),
                Ok(Input::Undo) => say("There is no move of yours to take back.")?,
                Ok(Input::Draw)
                    if offer == DrawOffer::Made || self.opponent.accepts_draw(&self.sheet.game)? =>
                {
                    return self.end("Draw by agreement", GameResult::Draw);
                }
                Ok(Input::Draw) => say("Bratec declines the draw.")?,
                Ok(Input::Hint) => say(advice::hint(&self.sheet.game)?)?,
                Ok(Input::Why(mv)) => say(advice::why(&self.sheet.game, mv)?)?,
                Ok(Input::Threat) => say(advice::threat(&self.sheet.game)?)?,
                Ok(Input::Review) => say("A review comes after the game; hint helps with this move.")?,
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
                    return self.end(&format!("{} resigns", self.player), GameResult::Win(!self.player));
                }
                Ok(Input::Quit) => return Ok(TurnEnd::PlayerLeft),
                Err(advice) => say(advice)?,
            }
        }
    }

    /// Offers a review of the finished game, and to undo a mate.
    fn look_back(&mut self) -> anyhow::Result<Sequel> {
        // A person may still take the last move back; a script's next line is not meant so.
        let is_mated = self.sheet.game.outcome().and_then(|it| it.winner()) == Some(!self.player);
        let may_undo = is_mated && io::stdin().is_terminal();
        let deadline = (!io::stdin().is_terminal()).then(|| Instant::now() + SCRIPT_PATIENCE);
        let undo = if may_undo { ", undo to try again," } else { "," };
        let prompt = format!("Type review to go through the game{undo} or press Enter to end. ");
        while !self.sheet.game.moves().is_empty()
            && let Answer::Line(text) = self.console.ask(&prompt, deadline)?
        {
            match Input::read(&text, self.sheet.game.position()) {
                Ok(Input::Review) => {
                    say(advice::review(&self.sheet.pgn, self.player)?)?;
                    break;
                }
                Ok(Input::Undo) if may_undo && self.undo() => return Ok(Sequel::TryAgain),
                // It was typed as the flag fell.
                Ok(Input::Move(_)) => say("The game is over.")?,
                _ => break,
            }
        }
        Ok(Sequel::Leave)
    }

    fn compare_with_book(&self, mv: Move) -> anyhow::Result<()> {
        let position = self.sheet.game.position();
        let known = self.opponent.book_moves(position)?;
        if !known.is_empty() && !known.contains(&mv) {
            say(format_args!("That leaves the book, which has {}.", input::list(position, known)))?;
        }
        Ok(())
    }

    fn lose_on_time(&mut self) -> anyhow::Result<TurnEnd> {
        self.sheet.pgn.tags.set("Termination", "time forfeit");
        if self.sheet.game.position().by_color(!self.player).several() {
            self.end(&format!("{} loses on time", self.player), GameResult::Win(!self.player))
        } else {
            self.end("Your flag has fallen, but a bare king cannot win", GameResult::Draw)
        }
    }

    fn end(&mut self, cause: &str, result: GameResult) -> anyhow::Result<TurnEnd> {
        self.sheet.pgn.result = result;
        self.save();
        say(format_args!("{cause}: {result}"))?;
        Ok(TurnEnd::GameEnded)
    }

    fn make(&mut self, mv: Move, spent: Duration) {
        let left = self.time_left(self.sheet.game.position().side_to_move());
        self.sheet.play(
            mv,
            left.zip(self.time_control).map(|(left, it)| left.saturating_sub(spent) + it.increment),
        );
        self.save();
    }

    fn undo(&mut self) -> bool {
        let is_undone = self.sheet.undo(self.player);
        if is_undone {
            self.save();
        }
        is_undone
    }

    /// Saving after every move lets the game survive a kill.
    fn save(&mut self) {
        let failure = self.file.write(&self.sheet.pgn).err();
        match (&failure, self.is_unsaved) {
            (Some(error), false) => warn(format_args!(
                "The game is not saved: {error:#}. Bratec tries again after each move, and prints the game \
                 if it is still unsaved when you leave."
            )),
            (None, true) => warn("The game is saved again."),
            _ => {}
        }
        self.is_unsaved = failure.is_some();
    }

    fn time_left(&self, side: Color) -> Option<Duration> {
        self.time_control.map(|it| clock::remaining(it, &self.sheet.pgn, side))
    }

    fn prompt(&self, left: Option<Duration>) -> String {
        let times = left.zip(self.time_left(!self.player));
        let clocks = times
            .map(|(own, other)| format!("[you {}, Bratec {}] ", clock::reading(own), clock::reading(other)));
        format!("{}{} ", clocks.unwrap_or_default(), move_number(self.sheet.game.position()))
    }

    fn show_board(&self) -> io::Result<()> {
        let (position, last_move) = (self.sheet.game.position(), self.sheet.game.moves().last().copied());
        say(format_args!("\n{}", board::draw(position, last_move, self.viewpoint, Style::of_terminal())))?;
        if position.in_check() && !position.is_checkmate() { say("Check.") } else { Ok(()) }
    }
}
