//! The Universal Chess Interface. One thread reads the input, so that this one can wait for a command and
//! for the search's news at once.

pub mod command;
mod console;
mod inspect;
mod render;

use std::collections::VecDeque;
use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use anyhow::Context;
use command::{Command, Go};
use console::{Console, MAX_LINE_BYTES, TooLong, read_input};
use crossbeam::channel::select;
use render::{LOG_OPTION, OutputOptions};

use crate::chess::{Game, Position, perft};
use crate::engine::{Engine, option_text};
use crate::notation::{CastlingStyle, excerpt, fen};
use crate::search::Event;

const NO_POSITION: &str = "there is no position, since the last one was refused";

pub fn run() -> super::Outcome {
    let mut session = Session {
        engine: Engine::new().context("cannot start the engine")?,
        console: Console::default(),
        game: Some(Game::default()),
        is_identified: false,
        unanswered: VecDeque::new(),
    };
    let (input, events) = (read_input()?, session.engine.events().clone());
    loop {
        select! {
            recv(events) -> event => session.show(&event?)?,
            recv(input) -> line => match line {
                Ok(Ok(line)) => if session.obey(&line)? == Flow::Quit { break },
                Ok(Err(TooLong)) => session
                    .console
                    .complain(format_args!("a line of more than {MAX_LINE_BYTES} bytes is ignored"))?,
                Err(_end_of_input) => break,
            },
        }
    }
    // Nobody is left to say `stop`. A search with a limit still finishes, so that piped commands work.
    session.engine.stop_endless_searches();
    while !session.unanswered.is_empty() {
        session.show(&events.recv()?)?;
    }
    session.engine.autosave();
    session.catch_up()?;
    Ok(ExitCode::SUCCESS)
}

#[derive(PartialEq, Eq)]
enum Flow {
    Continue,
    Quit,
}

struct Session {
    engine: Engine,
    console: Console,
    /// None after a refused position. An answer for an earlier one would be an illegal move to the client.
    game: Option<Game>,
    is_identified: bool,
    /// Searches whose `bestmove` has not been shown yet.
    unanswered: VecDeque<OutputOptions>,
}

impl Session {
    fn obey(&mut self, line: &str) -> io::Result<Flow> {
        self.console.hear(line)?;
        match Command::parse(line) {
            Command::Uci => {
                self.is_identified = true;
                self.console.say(render::identification())?;
            }
            Command::Debug(on) => self.engine.settings_mut().debug = on,
            Command::IsReady => {
                self.catch_up()?;
                self.console.say("readyok")?;
            }
            Command::SetOption { name, value } => self.set_option(name, value)?,
            Command::NewGame => self.engine.new_game(),
            Command::Position { fen, moves } => self.set_position(fen, moves)?,
            Command::Go(go) => self.go(&go)?,
            Command::BadPosition => {
                self.refuse_position("position needs 'startpos' or 'fen ...', and then at most 'moves ...'")?
            }
            Command::Perft(depth) => self.perft(depth)?,
            Command::Stop => self.engine.stop(),
            Command::PonderHit => self.engine.ponder_hit(),
            Command::Diagram => {
                self.inspect(|position, engine| inspect::diagram(position, engine.castling_style()))?
            }
            Command::Evaluate => {
                self.inspect(|position, engine| inspect::evaluation(position, engine.network()))?
            }
            Command::Quit => {
                self.engine.stop();
                return Ok(Flow::Quit);
            }
            Command::Malformed(problem) => self.console.complain(problem)?,
            // Some clients probe for other protocols first, and fail on any output before `uciok`.
            Command::Unknown if self.is_identified => {
                self.console.complain(format_args!("unknown command '{}'", excerpt(line.trim())))?
            }
            Command::Unknown | Command::Nothing => {}
        }
        Ok(Flow::Continue)
    }

    fn show(&mut self, event: &Event) -> io::Result<()> {
        let options = self.unanswered.front().copied().unwrap_or_default();
        if let Event::BestMove { .. } = event {
            self.unanswered.pop_front();
        }
        self.console.say(render::event(event, options))
    }

    /// The log is the one option that belongs to the protocol rather than to the engine.
    fn set_option(&mut self, name: &str, value: &str) -> io::Result<()> {
        if name.split_whitespace().collect::<Vec<_>>().join(" ").eq_ignore_ascii_case(LOG_OPTION) {
            return self.console.log_to(option_text(value));
        }
        self.engine.set_option(name, value).or_else(|error| self.console.complain(error))
    }

    /// Lets the engine finish what it was told, and shows what it has said so far.
    fn catch_up(&mut self) -> io::Result<()> {
        self.engine.wait_until_ready();
        let events: Vec<_> = self.engine.events().try_iter().collect();
        events.iter().try_for_each(|event| self.show(event))
    }

    /// A bad FEN or move leaves no position.
    fn set_position(&mut self, fen: Option<&str>, moves: &str) -> io::Result<()> {
        let start = match (fen, self.engine.castling_style()) {
            (None, _) => Ok(Position::default()),
            (Some(fen), CastlingStyle::Standard) => fen::parse_standard(fen),
            (Some(fen), CastlingStyle::Chess960) => fen.parse(),
        };
        let game = match start {
            Ok(start) => self.game.insert(Game::new(start)),
            Err(error) => return self.refuse_position(format_args!("invalid FEN: {error}")),
        };
        for text in moves.split_whitespace() {
            let position = *game.position();
            // Analysis boards send a null move to ask what is threatened.
            if text == "0000" && !position.in_check() {
                *game = Game::new(position.after_null_move());
                continue;
            }
            match position.parse_uci_move(text) {
                Ok(mv) => game.play(mv),
                Err(error) => return self.refuse_position(format_args!("{error}, in {position}")),
            }
        }
        Ok(())
    }

    fn refuse_position(&mut self, problem: impl Display) -> io::Result<()> {
        self.game = None;
        self.console.complain(problem)
    }

    fn go(&mut self, go: &Go) -> io::Result<()> {
        let Some(game) = &self.game else {
            self.engine.go_without_position(&go.limits(&Position::default()).0);
            self.unanswered.push_back(OutputOptions::default());
            return self.console.complain(NO_POSITION);
        };
        let (limits, problems) = go.limits(game.position());
        self.engine.go(game, &limits);
        self.unanswered.push_back(OutputOptions::of(&self.engine, game));
        problems.into_iter().try_for_each(|problem| self.console.complain(problem))
    }

    fn inspect(&mut self, describe: impl FnOnce(&Position, &Engine) -> String) -> io::Result<()> {
        match &self.game {
            Some(game) => self.console.say(describe(game.position(), &self.engine)),
            None => self.console.complain(NO_POSITION),
        }
    }

    fn perft(&mut self, depth: u32) -> io::Result<()> {
        let Some(position) = self.game.as_ref().map(Game::position) else {
            return self.console.complain(NO_POSITION);
        };
        let mut total = u64::from(depth == 0);
        for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
            let leaves = perft(&position.after(mv), depth - 1);
            total += leaves;
            self.console.say(format_args!("{}: {leaves}", mv.uci(self.engine.castling_style())))?;
        }
        self.console.say(format_args!("\nNodes searched: {total}"))
    }
}
