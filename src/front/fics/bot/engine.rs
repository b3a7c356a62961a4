//! Keeps track of what the engine is doing, so that an answer is never taken for the wrong position.

use std::mem;
use std::time::{Duration, Instant};

use super::{Action, Context, EngineCommand};
use crate::chess::{Game, Move};
use crate::search::{Event, Limits, Line};

/// An engine that takes longer to obey `stop` has hung.
const STOP_TIMEOUT: Duration = Duration::from_secs(5);

/// The result of a search for our move.
pub struct SearchResult {
    pub best: Option<Move>,
    pub ponder_move: Option<Move>,
    pub line: Option<Line>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Task {
    #[default]
    Idle,
    Pondering,
    Thinking,
    /// Told at that moment to stop, with an answer that we want.
    Hurried(Instant),
    /// Told at that moment to stop, with an answer that we do not.
    Abandoned(Instant),
}

#[derive(Default)]
pub struct EngineState {
    task: Task,
    /// Not every engine takes a new search before it has answered the last.
    queued: Option<(Game, Limits)>,
    is_new_game: bool,
    line: Option<Line>,
}

impl EngineState {
    pub fn new_game(&mut self) {
        self.is_new_game = true;
    }

    /// Searches this instead of anything else.
    pub fn search(&mut self, game: Game, limits: Limits, context: &mut Context) {
        self.abandon(context);
        self.queued = Some((game, limits));
        self.start_queued(context);
    }

    fn start_queued(&mut self, context: &mut Context) {
        if let Some((game, limits)) = self.queued.take_if(|_| self.task == Task::Idle) {
            self.task = if limits.ponder { Task::Pondering } else { Task::Thinking };
            self.line = None;
            let is_new_game = mem::take(&mut self.is_new_game);
            context.act(Action::Engine(EngineCommand::Go {
                game: game.into(),
                limits: limits.into(),
                is_new_game,
            }));
        }
    }

    /// Turns a ponder search into the search for our move, if there is one.
    pub fn ponder_hit(&mut self, context: &mut Context) -> bool {
        let is_pondering = self.task == Task::Pondering;
        if is_pondering {
            self.task = Task::Thinking;
            context.act(Action::Engine(EngineCommand::PonderHit));
        }
        is_pondering
    }

    /// Demands the move now.
    pub fn hurry(&mut self, context: &mut Context) {
        if self.task == Task::Thinking {
            self.task = Task::Hurried(context.now);
            context.act(Action::Engine(EngineCommand::Stop));
        }
    }

    pub fn abandon(&mut self, context: &mut Context) {
        self.queued = None;
        self.task = match self.task {
            Task::Idle => Task::Idle,
            Task::Hurried(since) | Task::Abandoned(since) => Task::Abandoned(since),
            Task::Pondering | Task::Thinking => {
                context.act(Action::Engine(EngineCommand::Stop));
                Task::Abandoned(context.now)
            }
        };
    }

    pub fn has_hung(&self, now: Instant) -> bool {
        matches!(self.task, Task::Hurried(since) | Task::Abandoned(since) if now - since >= STOP_TIMEOUT)
    }

    pub fn hear(&mut self, event: Event, context: &mut Context) -> Option<SearchResult> {
        match event {
            Event::Line(line) if line.rank <= 1 => self.line = Some(line),
            Event::Notice(text) => {
                // Between searches it is about the options. During one, many engines chatter.
                let action = if self.task == Task::Idle { Action::Log } else { Action::Trace };
                context.act(action(format!("Engine: {}", text.replace(char::is_control, " "))));
            }
            Event::BestMove { best, ponder } => {
                if let Task::Thinking | Task::Hurried(_) = mem::take(&mut self.task) {
                    return Some(SearchResult { best, ponder_move: ponder, line: self.line.take() });
                }
                self.start_queued(context);
            }
            _ => {}
        }
        None
    }
}
