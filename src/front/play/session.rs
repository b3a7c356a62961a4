//! The course of a game: whose turn it is, what the player asks for, and how it ends.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use super::advice;
use super::board::{self, Style};
use super::clock::{self, TimeControl};
use super::console::{Answer, Console, say};
use super::input::{self, Input};
use super::opponent::Opponent;
use super::record::Record;
use super::scoresheet::Scoresheet;
use crate::chess::{Color, Move};
use crate::notation::move_number;
use crate::notation::pgn::GameResult;
use crate::search::Clock;

/// A program that plays through a pipe may expect the command to end with the game.
const SCRIPT_PATIENCE: Duration = Duration::from_secs(2);

pub struct Session {
    pub sheet: Scoresheet,
    pub record: Record,
    pub opponent: Opponent,
    pub console: Console,
    pub player: Color,
    pub time_control: Option<TimeControl>,
    /// The side at the bottom of the board.
    pub viewpoint: Color,
}

impl Session {
    /// Plays until the game is over or the player leaves.
    pub fn play(&mut self) -> anyhow::Result<()> {
        loop {
            let mut is_draw_offered = false;
            if !self.sheet.is_over() && self.sheet.game.position().side_to_move() != self.player {
                is_draw_offered = self.let_bratec_move()?;
            }
            self.show_board()?;
            if let Some(outcome) = self.sheet.game.outcome() {
                say(format_args!("{outcome}: {}", self.sheet.pgn.result))?;
            } else if !self.take_turn(is_draw_offered)? {
                return Ok(());
            } else if self.sheet.game.outcome().is_some() || !self.sheet.is_over() {
                continue;
            }
            if !self.look_back()? {
                return Ok(());
            }
        }
    }

    /// Says whether Bratec offers a draw with its move.
    fn let_bratec_move(&mut self) -> anyhow::Result<bool> {
        let (position, started) = (*self.sheet.game.position(), Instant::now());
        let clock = self
            .time_left(!self.player)
            .zip(self.time_control)
            .map(|(left, it)| Clock::new(left, it.increment));
        let (mv, is_from_book) = self.opponent.choose(&self.sheet.game, clock)?;
        let source = if is_from_book { " (book)" } else { "" };
        say(format_args!("Bratec plays {} {}{source}", move_number(&position), position.san(mv)))?;
        self.make(mv, started.elapsed());
        Ok(!self.sheet.is_over() && self.opponent.offers_draw(&self.sheet.game)?)
    }

    /// Talks to the player until the board changes or the game ends. Says whether the player stays.
    fn take_turn(&mut self, is_draw_offered: bool) -> anyhow::Result<bool> {
        if is_draw_offered {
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
                Answer::EndOfInput => return Ok(false),
            };
            spent += asked.elapsed();
            match Input::read(&text, &position) {
                Ok(Input::Move(mv)) => {
                    self.compare_with_book(mv)?;
                    self.make(mv, spent);
                    return Ok(true);
                }
                Ok(Input::Undo) if self.undo() => return Ok(true),
                Ok(Input::Undo) => say("There is no move of yours to take back.")?,
                Ok(Input::Draw) if is_draw_offered || self.opponent.accepts_draw(&self.sheet.game)? => {
                    return self.end("Draw by agreement", GameResult::Draw);
                }
                Ok(Input::Draw) => say("Bratec declines the draw.")?,
                Ok(Input::Hint) => say(advice::hint(&self.sheet.game)?)?,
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
                Ok(Input::Quit) => return Ok(false),
                Err(advice) => say(advice)?,
            }
        }
    }

    /// Offers a review of the finished game, and to undo a mate. Says whether the game goes on.
    fn look_back(&mut self) -> anyhow::Result<bool> {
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
                    return Ok(say(advice::review(&self.sheet.pgn, self.player)?).map(|()| false)?);
                }
                Ok(Input::Undo) if may_undo => return Ok(self.undo()),
                // It was typed as the flag fell.
                Ok(Input::Move(_)) => say("The game is over.")?,
                _ => break,
            }
        }
        Ok(false)
    }

    fn compare_with_book(&self, mv: Move) -> anyhow::Result<()> {
        let position = self.sheet.game.position();
        let known = self.opponent.book_moves(position)?;
        if !known.is_empty() && !known.contains(&mv) {
            say(format_args!("That leaves the book, which has {}.", input::list(position, known)))?;
        }
        Ok(())
    }

    fn lose_on_time(&mut self) -> anyhow::Result<bool> {
        self.sheet.pgn.tags.set("Termination", "time forfeit");
        if self.sheet.game.position().by_color(!self.player).several() {
            self.end(&format!("{} loses on time", self.player), GameResult::Win(!self.player))
        } else {
            self.end("Your flag has fallen, but a bare king cannot win", GameResult::Draw)
        }
    }

    fn end(&mut self, cause: &str, result: GameResult) -> anyhow::Result<bool> {
        self.sheet.pgn.result = result;
        self.save_quietly();
        say(format_args!("{cause}: {result}"))?;
        Ok(true)
    }

    fn make(&mut self, mv: Move, spent: Duration) {
        let left = self.time_left(self.sheet.game.position().side_to_move());
        self.sheet.play(
            mv,
            left.zip(self.time_control).map(|(left, it)| left.saturating_sub(spent) + it.increment),
        );
        self.save_quietly();
    }

    fn undo(&mut self) -> bool {
        let is_undone = self.sheet.undo(self.player);
        if is_undone {
            self.save_quietly();
        }
        is_undone
    }

    /// Saving after every move lets the game survive Ctrl-C. A failure that lasts is told at the end.
    fn save_quietly(&mut self) {
        let _ = self.record.write(&self.sheet.pgn);
    }

    fn time_left(&self, side: Color) -> Option<Duration> {
        self.time_control.map(|it| it.remaining(&self.sheet.pgn, side))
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
