//! Messages to decisions. Nothing here does I/O or reads the time.

mod action;
mod clocks;
mod connection;
mod lobby;
mod play;
mod policy;
mod record;
mod scoresheet;
mod thinker;

use std::mem;
use std::time::{Duration, Instant};

use action::Step;
pub use action::{Action, Input, Order};
use connection::{Connection, Trouble};
use lobby::Lobby;
use play::Play;
use thinker::Thinker;

use super::config::Config;
use super::protocol::{Announcement, Board, Ending, Login, Message};
use crate::notation::pgn::GameResult;

/// An engine that fails so often without giving a move is given up.
const MAX_ENGINE_FAILURES: u32 = 3;
/// How long a game may go without a board that we can play on.
const BOARD_PATIENCE: Duration = Duration::from_mins(1);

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
            seat: Seat::Free,
            ratings: [None; 2],
            thinker: Thinker::default(),
            engine_failures: 0,
            finished_games: 0,
            is_leaving: false,
        };
        Self { config, state }
    }

    /// What to do about an input, in order. Nothing after an [`Action::Exit`] counts.
    pub fn handle(&mut self, input: Input, now: Instant) -> Vec<Action> {
        let mut step = Step { now, config: &self.config, actions: Vec::new() };
        if let Err(trouble) = self.state.handle(input, &mut step) {
            self.state.give_up_connection(trouble, &mut step);
        }
        step.actions
    }
}

enum Seat {
    Free,
    /// The first board is yet to come, or the game is a variant that we have refused.
    Announced(Announcement, Instant),
    Playing(Box<Play>),
}

struct State {
    connection: Connection,
    /// As the server spells it.
    name: String,
    lobby: Lobby,
    seat: Seat,
    /// Those of the game about to start.
    ratings: [Option<u32>; 2],
    thinker: Thinker,
    engine_failures: u32,
    finished_games: u32,
    /// Whether to log out as soon as we are free.
    is_leaving: bool,
}

impl State {
    fn handle(&mut self, input: Input, step: &mut Step) -> Result<(), Trouble> {
        match input {
            Input::Received(messages) => {
                self.connection.hear(step.now);
                messages.into_iter().try_for_each(|message| self.read(message, step))?;
            }
            Input::Engine(event) => {
                if let (Some(answer), Seat::Playing(play)) = (self.thinker.hear(event, step), &mut self.seat)
                {
                    self.engine_failures = 0;
                    play.make_move(answer, step);
                }
            }
            Input::EngineDied => self.restart_engine("has exited", step)?,
            Input::Interrupt if self.is_leaving || self.is_free() => self.log_out(step),
            Input::Interrupt => {
                step.log("Logging out after this game; interrupt again to leave at once");
                self.is_leaving = true;
            }
            Input::Tick => self.tick(step)?,
            Input::Disconnected(reason) => return Err(Trouble::Passing(reason)),
            Input::Failed(cause) => return Err(Trouble::Fatal(cause)),
        }
        Ok(())
    }

    fn is_free(&self) -> bool {
        matches!(self.seat, Seat::Free)
    }

    fn tick(&mut self, step: &mut Step) -> Result<(), Trouble> {
        self.connection.tick(step)?;
        if self.thinker.has_hung(step.now) {
            self.restart_engine("does not answer", step)?;
        }
        match &mut self.seat {
            Seat::Playing(play) => play.tick(&mut self.thinker, step)?,
            Seat::Announced(_, since) if step.now - *since >= BOARD_PATIENCE => {
                return Err(Trouble::Passing("left a game without a playable board".into()));
            }
            Seat::Free if self.connection.is_online() => self.lobby.tick(step),
            _ => {}
        }
        Ok(())
    }

    fn read(&mut self, message: Message, step: &mut Step) -> Result<(), Trouble> {
        let is_free = self.is_free();
        match (message, &mut self.seat) {
            (Message::Login(login), _) => {
                self.connection.log_in(&login, step)?;
                if let Login::Done(name) = login {
                    self.name = name;
                    self.lobby.enter(step.now);
                }
            }
            (Message::Displaced, _) => {
                return Err(Trouble::Fatal(format!("{} has logged in from somewhere else", self.name)));
            }
            (Message::Dialect(dialect), _) => self.lobby.learn_dialect(dialect, step.now),
            (Message::Challenge(challenge), _) => self.lobby.answer_challenge(&challenge, is_free, step),
            (Message::Seek(seek), Seat::Free) if seek.name != self.name => {
                self.lobby.answer_seek(&seek, step)
            }
            (Message::AdjournedOpponents(names), _) => {
                self.lobby.note_adjourned(names, &step.config.challenges)
            }
            (Message::Ratings(ratings), _) => self.ratings = ratings,
            (Message::Start(announcement), _) => self.sit_down(announcement, step),
            (Message::Board(board), _) => self.see(*board, step),
            (Message::MoveList(moves), Seat::Playing(play)) => play.recall(&moves, &mut self.thinker, step),
            (Message::MoveRefused, Seat::Playing(play)) => play.try_another_move(&mut self.thinker, step),
            (Message::Offer(name, offer), Seat::Playing(play)) if name == play.opponent() => {
                play.answer(offer, step);
            }
            (Message::End(ending), _) => self.finish(&ending, step),
            (Message::Chat(line), _) => step.log(line),
            (Message::Other(line), _) if !self.connection.may_echo_password() => {
                step.act(Action::Trace(format!("< {line}")));
            }
            _ => {}
        }
        Ok(())
    }

    fn announcement(&self) -> Option<&Announcement> {
        match &self.seat {
            Seat::Free => None,
            Seat::Announced(announcement, _) => Some(announcement),
            Seat::Playing(play) => Some(&play.announcement),
        }
    }

    fn sit_down(&mut self, announcement: Announcement, step: &mut Step) {
        let names = &announcement.pairing.names;
        let Some(ours) = names.iter().position(|name| name.eq_ignore_ascii_case(&self.name)) else { return };
        // Lasker announces a resumed game twice.
        if self.announcement() == Some(&announcement) {
            return;
        }
        self.stand_up("Another game began", GameResult::Unknown, step);
        self.lobby.leave_for_game(&names[1 - ours], step.now);
        if !announcement.is_chess() {
            step.log(format!("Leaving a game of {}, which is not ordinary chess", announcement.kind));
            // Only freechess.org aborts without consent.
            step.send("abort");
            step.send("resign");
        }
        self.seat = Seat::Announced(announcement, step.now);
    }

    fn see(&mut self, board: Board, step: &mut Step) {
        match &mut self.seat {
            Seat::Announced(game, _) if game.pairing.number == board.game && game.is_chess() => {
                let play =
                    Play::begin(game.clone(), mem::take(&mut self.ratings), board, &mut self.thinker, step);
                self.seat = Seat::Playing(play.into());
            }
            Seat::Playing(play) if play.announcement.pairing.number == board.game => {
                play.see(board, &mut self.thinker, step);
            }
            _ => {}
        }
    }

    fn finish(&mut self, ending: &Ending, step: &mut Step) {
        if self.announcement().is_none_or(|game| game.pairing != ending.pairing) {
            return;
        }
        let play = self.stand_up(&ending.reason, ending.result, step);
        let finished = play.filter(|_| ending.result != GameResult::Unknown);
        self.finished_games += u32::from(finished.is_some());
        if self.is_leaving || step.config.games.is_some_and(|games| self.finished_games >= games.get()) {
            self.log_out(step);
        } else if let Some(play) = finished {
            self.lobby.return_from_game(play.opponent(), play.terms(), step);
        }
    }

    /// Saves and returns the game in progress, if there is one.
    fn stand_up(&mut self, reason: &str, result: GameResult, step: &mut Step) -> Option<Box<Play>> {
        let Seat::Playing(play) = mem::replace(&mut self.seat, Seat::Free) else { return None };
        self.thinker.abandon(step);
        play.save(reason, result, step);
        Some(play)
    }

    fn restart_engine(&mut self, fault: &str, step: &mut Step) -> Result<(), Trouble> {
        self.engine_failures += 1;
        if self.engine_failures > MAX_ENGINE_FAILURES {
            return Err(Trouble::Fatal(format!("the engine {fault}, and restarting it does not help")));
        }
        step.log(format!("The engine {fault}; restarting it"));
        step.act(Action::Engine(Order::Restart));
        self.thinker = Thinker::default();
        self.thinker.new_game();
        if let Seat::Playing(play) = &mut self.seat {
            play.think_again(&mut self.thinker, step);
        }
        Ok(())
    }

    fn log_out(&mut self, step: &mut Step) {
        self.stand_up("The bot was stopped", GameResult::Unknown, step);
        step.log(format!("Logging out; finished games: {}", self.finished_games));
        step.act(if self.connection.is_online() { Action::Send("quit".into()) } else { Action::HangUp });
        step.act(Action::Exit(Ok(())));
    }

    fn give_up_connection(&mut self, trouble: Trouble, step: &mut Step) {
        let (Trouble::Passing(reason) | Trouble::Fatal(reason)) = &trouble;
        self.stand_up(&format!("Broken off: {reason}"), GameResult::Unknown, step);
        match trouble {
            Trouble::Passing(reason) if !self.is_leaving => self.connection.retry_later(&reason, step),
            Trouble::Passing(_) => step.actions.extend([Action::HangUp, Action::Exit(Ok(()))]),
            Trouble::Fatal(cause) => step.actions.extend([Action::HangUp, Action::Exit(Err(cause))]),
        }
    }
}
