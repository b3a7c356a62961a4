//! What goes into the bot, and what comes out.

use std::time::Instant;

use crate::chess::Game;
use crate::front::fics::config::Config;
use crate::front::fics::protocol::Message;
use crate::notation::pgn::PgnGame;
use crate::search::{Event, Limits};

#[derive(Debug)]
pub enum Input {
    /// The messages that one read completed, which may be none.
    Received(Vec<Message>),
    /// The link is gone or never came, for this reason.
    Disconnected(String),
    Engine(Event),
    EngineDied,
    /// Ctrl-C or SIGTERM.
    Interrupt,
    /// An action could not be done, and never can be.
    Failed(String),
    /// Time has passed.
    Tick,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Action {
    Connect,
    HangUp,
    Send(String),
    SendPassword,
    Engine(EngineCommand),
    Save(Box<PgnGame>),
    Log(String),
    /// A line for the verbose log.
    Trace(String),
    Exit(Result<(), String>),
}

#[derive(Debug, PartialEq, Eq)]
pub enum EngineCommand {
    Go { game: Box<Game>, limits: Box<Limits>, is_new_game: bool },
    Stop,
    PonderHit,
    Restart,
}

/// The handling of one input: what every part of the bot needs to know, and what they have decided.
pub(super) struct Context<'a> {
    pub now: Instant,
    pub config: &'a Config,
    pub actions: Vec<Action>,
}

impl Context<'_> {
    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn send(&mut self, command: impl Into<String>) {
        self.act(Action::Send(command.into()));
    }

    pub fn log(&mut self, text: impl Into<String>) {
        self.act(Action::Log(text.into()));
    }
}
