//! Messages to decisions. Nothing here does I/O or reads the time.

mod action;
mod adjourned;
mod clocks;
mod connection;
mod engine;
mod lobby;
mod owner;
mod play;
mod policy;
mod record;
mod reply;
mod scoresheet;
mod seeks;

use std::mem;
use std::time::{Duration, Instant};

use action::Context;
pub use action::{Action, EngineCommand, Input};
use connection::{Connection, ConnectionError};
use engine::EngineState;
use lobby::{Lobby, objection_to_terms};
use play::Play;

use super::config::Config;
use super::protocol::{Board, GameEnd, GameStart, Login, Message};
use crate::notation::pgn::GameResult;

/// An engine that fails so often without giving a move is given up.
const MAX_ENGINE_FAILURES: u32 = 3;
/// How long a game may go without a board that we can play on.
const BOARD_TIMEOUT: Duration = Duration::from_mins(1);

pub struct Bot {
    config: Config,
    state: State,
}

impl Bot {
    pub fn new(config: Config, now: Instant) -> Self {
        let state = State {
            connection: Connection::new(now),
            name: String::new(),
            lobby: Lobby::default(),
            game: GameState::Free,
            ratings: [None; 2],
            engine: EngineState::default(),
            engine_failures: 0,
            finished_games: 0,
            is_leaving: false,
        };
        Self { config, state }
    }

    /// What to do about an input, in order. Nothing after an [`Action::Exit`] counts.
    pub fn handle(&mut self, input: Input, now: Instant) -> Vec<Action> {
        let mut context = Context { now, config: &self.config, actions: Vec::new() };
        if let Err(error) = self.state.handle(input, &mut context) {
            self.state.give_up_connection(error, &mut context);
        }
        context.actions
    }
}

enum GameState {
    Free,
    /// The first board is yet to come.
    Announced {
        game: GameStart,
        since: Instant,
        is_from_challenge: bool,
    },
    /// We have asked to end a game that we do not want.
    Refused {
        game: GameStart,
        since: Instant,
    },
    Playing(Box<Play>),
}

struct State {
    connection: Connection,
    /// As the server spells it.
    name: String,
    lobby: Lobby,
    game: GameState,
    /// Those of the game about to start.
    ratings: [Option<u32>; 2],
    engine: EngineState,
    engine_failures: u32,
    finished_games: u32,
    /// Whether to log out as soon as we are free.
    is_leaving: bool,
}

impl State {
    fn handle(&mut self, input: Input, context: &mut Context) -> Result<(), ConnectionError> {
        match input {
            Input::Received(messages) => {
                self.connection.hear(context.now);
                messages.into_iter().try_for_each(|message| self.read(message, context))?;
            }
            Input::Engine(event) => {
                if let (Some(answer), GameState::Playing(play)) =
                    (self.engine.hear(event, context), &mut self.game)
                {
                    self.engine_failures = 0;
                    play.make_move(answer, context);
                }
            }
            Input::EngineDied => self.restart_engine("has exited", context)?,
            Input::Interrupt if self.is_leaving || self.is_free() => self.log_out(context),
            Input::Interrupt => {
                context.log("Logging out after this game; interrupt again to leave at once");
                self.is_leaving = true;
            }
            Input::Tick => self.tick(context)?,
            Input::Disconnected(reason) => return Err(ConnectionError::Transient(reason)),
            Input::Failed(cause) => return Err(ConnectionError::Fatal(cause)),
        }
        Ok(())
    }

    fn is_free(&self) -> bool {
        matches!(self.game, GameState::Free)
    }

    fn tick(&mut self, context: &mut Context) -> Result<(), ConnectionError> {
        self.connection.tick(context)?;
        if self.engine.has_hung(context.now) {
            self.restart_engine("does not answer", context)?;
        }
        match &mut self.game {
            GameState::Playing(play) => play.tick(&mut self.engine, context)?,
            GameState::Announced { since, .. } | GameState::Refused { since, .. }
                if context.now - *since >= BOARD_TIMEOUT =>
            {
                return Err(ConnectionError::Transient("left a game without a playable board".into()));
            }
            GameState::Free if self.connection.is_online() => self.lobby.tick(context),
            _ => {}
        }
        Ok(())
    }

    fn read(&mut self, message: Message, context: &mut Context) -> Result<(), ConnectionError> {
        let is_free = self.is_free();
        match (message, &mut self.game) {
            (Message::Login(login), _) => {
                self.connection.log_in(&login, context)?;
                if let Login::Done(name) = login {
                    self.name = name;
                    self.lobby.enter(context.now);
                }
            }
            (Message::Displaced, _) => {
                return Err(ConnectionError::Fatal(format!(
                    "{} has logged in from somewhere else",
                    self.name
                )));
            }
            (Message::Dialect(dialect), _) => self.lobby.learn_dialect(dialect, context.now),
            (Message::Challenge(challenge), _) => self.lobby.answer_challenge(&challenge, is_free, context),
            (Message::Seek(seek), _) if seek.name == self.name => {
                self.lobby.seeks.confirm_listed(seek.terms, context)
            }
            (Message::Seek(seek), GameState::Free) => self.lobby.answer_seek(&seek, context),
            (Message::SeekPosted, _) => self.lobby.seeks.confirm(context),
            (Message::Refused(line, refusal), _) => self.lobby.note_refusal(&line, &refusal, context),
            (Message::AdjournedOpponents(names), _) => self.lobby.note_adjourned(names, context),
            (Message::Ratings(ratings), _) => self.ratings = ratings,
            (Message::Start(announcement), _) => self.start_game(announcement, context),
            (Message::DisconnectionForfeits(game), GameState::Playing(play)) => {
                play.disconnection_forfeits |= game == play.announcement.pairing.number;
            }
            (Message::Board(board), _) => self.see(*board, context),
            (Message::MoveList(moves), GameState::Playing(play)) => {
                play.recall(&moves, &mut self.engine, context)
            }
            (Message::MoveRefused, GameState::Playing(play)) => {
                play.try_another_move(&mut self.engine, context)
            }
            (Message::Offer(name, offer), GameState::Playing(play)) if name == play.opponent() => {
                play.answer(offer, context);
            }
            (Message::End(ending), _) => self.finish(&ending, context),
            (Message::Chat(line), _) => {
                context.log(line.clone());
                self.heed(&line, context);
            }
            (Message::Other(line), _) => {
                self.connection.note_unknown(&line);
                self.lobby.seeks.note_unknown(&line);
                context.act(Action::Trace(format!("< {line}")));
            }
            _ => {}
        }
        Ok(())
    }

    fn announcement(&self) -> Option<&GameStart> {
        match &self.game {
            GameState::Free => None,
            GameState::Announced { game, .. } | GameState::Refused { game, .. } => Some(game),
            GameState::Playing(play) => Some(&play.announcement),
        }
    }

    fn start_game(&mut self, announcement: GameStart, context: &mut Context) {
        let names = &announcement.pairing.names;
        let Some(ours) = names.iter().position(|name| name.eq_ignore_ascii_case(&self.name)) else { return };
        // Lasker announces a resumed game twice.
        if self.announcement() == Some(&announcement) {
            return;
        }
        self.end_game("Another game began", GameResult::Unknown, context);
        let is_from_challenge = self.lobby.leave_for_game(&names[1 - ours], context.now);
        self.game = if announcement.is_chess() {
            GameState::Announced { game: announcement, since: context.now, is_from_challenge }
        } else {
            context.log(format!("Leaving a game of {}, which is not ordinary chess", announcement.kind));
            refuse(announcement, context)
        };
    }

    fn see(&mut self, board: Board, context: &mut Context) {
        match &mut self.game {
            GameState::Announced { game, is_from_challenge, .. } if game.pairing.number == board.game => {
                // A challenge can be updated while our `accept` is on its way, which then takes the new terms.
                let is_new = *is_from_challenge && board.position.fullmove_number() == 1;
                let (game, terms) = (game.clone(), board.terms(game.is_rated));
                self.game = if let Some(reason) = objection_to_terms(terms, context.config).filter(|_| is_new)
                {
                    context.log(format!("Leaving a game whose terms were changed to {terms}: {reason}"));
                    refuse(game, context)
                } else {
                    GameState::Playing(
                        Play::begin(game, mem::take(&mut self.ratings), board, &mut self.engine, context)
                            .into(),
                    )
                };
            }
            GameState::Playing(play) if play.announcement.pairing.number == board.game => {
                play.see(board, &mut self.engine, context);
            }
            _ => {}
        }
    }

    fn finish(&mut self, ending: &GameEnd, context: &mut Context) {
        if self.announcement().is_none_or(|game| game.pairing != ending.pairing) {
            return;
        }
        let play = self.end_game(&ending.reason, ending.result, context);
        let finished = play.filter(|_| ending.result != GameResult::Unknown);
        if self.is_leaving {
            self.log_out(context);
        } else if let Some(play) = finished {
            self.lobby.return_from_game(play.opponent(), play.terms(), context);
        }
    }

    /// Saves and returns the game in progress, if there is one.
    fn end_game(&mut self, reason: &str, result: GameResult, context: &mut Context) -> Option<Box<Play>> {
        let GameState::Playing(play) = mem::replace(&mut self.game, GameState::Free) else { return None };
        self.engine.abandon(context);
        play.save(reason, result, context);
        self.finished_games += u32::from(result != GameResult::Unknown);
        self.is_leaving |= context.config.games.is_some_and(|games| self.finished_games >= games.get());
        Some(play)
    }

    /// Leaves the game in progress, if there is one, without having heard its end.
    fn break_off(&mut self, cause: &str, context: &mut Context) {
        let (reason, result) = match &self.game {
            GameState::Playing(play) => play.ending_on_leaving(cause),
            _ => (cause.into(), GameResult::Unknown),
        };
        self.end_game(&reason, result, context);
    }

    fn restart_engine(&mut self, fault: &str, context: &mut Context) -> Result<(), ConnectionError> {
        self.engine_failures += 1;
        if self.engine_failures > MAX_ENGINE_FAILURES {
            return Err(ConnectionError::Fatal(format!(
                "the engine {fault}, and restarting it does not help"
            )));
        }
        context.log(format!("The engine {fault}; restarting it"));
        context.act(Action::Engine(EngineCommand::Restart));
        self.engine = EngineState::default();
        self.engine.new_game();
        if let GameState::Playing(play) = &mut self.game {
            play.think_again(&mut self.engine, context);
        }
        Ok(())
    }

    fn log_out(&mut self, context: &mut Context) {
        self.break_off("The bot was stopped", context);
        context.log(format!("Logging out; finished games: {}", self.finished_games));
        context.act(if self.connection.is_online() { Action::Send("quit".into()) } else { Action::HangUp });
        context.act(Action::Exit(Ok(())));
    }

    fn give_up_connection(&mut self, error: ConnectionError, context: &mut Context) {
        let (ConnectionError::Transient(reason) | ConnectionError::Fatal(reason)) = &error;
        self.break_off(&format!("Broken off: {reason}"), context);
        match error {
            ConnectionError::Transient(reason) if !self.is_leaving => {
                self.connection.retry_later(&reason, context)
            }
            ConnectionError::Transient(_) => context.actions.extend([Action::HangUp, Action::Exit(Ok(()))]),
            ConnectionError::Fatal(cause) => {
                context.actions.extend([Action::HangUp, Action::Exit(Err(cause))])
            }
        }
    }
}

fn refuse(game: GameStart, context: &mut Context) -> GameState {
    // Only freechess.org aborts without consent.
    context.send("abort");
    context.send("resign");
    GameState::Refused { game, since: context.now }
}
