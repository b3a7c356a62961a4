//! Reviews the waiting games in the background, the newest first, and gives way to the user's questions.

use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result};
use parking_lot::{Condvar, Mutex};
use serde::Serialize;

use super::games::Id;
use super::reviews;
use super::store::Store;
use crate::coach::{Analyst, AnalystError, Effort, Evidence, Interrupt, Review, Turn};
use crate::notation::pgn::PgnGame;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    pub waiting: usize,
    /// Since the start.
    pub done: usize,
    pub is_paused: bool,
    /// Why the reviews have paused by themselves.
    pub trouble: Option<String>,
}

pub struct Reviewer {
    store: Arc<Store>,
    effort: Effort,
    state: Mutex<State>,
    changed: Condvar,
    report: Box<dyn Fn(&Progress) + Send + Sync>,
}

#[derive(Default)]
struct State {
    progress: Progress,
    /// The games in hand, and those that could not be searched.
    taken: Vec<Id>,
    wished: Option<Id>,
    /// The questions that are being answered.
    questions: usize,
    interrupt: Interrupt,
    /// Counted, so that none is missed between a look at the store and going to sleep.
    changes: u64,
}

impl Reviewer {
    /// Starts so many threads, which sleep while no game waits. `report` hears of each change.
    pub fn start(
        store: Arc<Store>,
        (effort, options): (Effort, &[(String, String)]),
        jobs: usize,
        report: impl Fn(&Progress) + Send + Sync + 'static,
    ) -> Result<Arc<Self>> {
        let (state, changed) = Default::default();
        let reviewer = Arc::new(Self { store, effort, state, changed, report: Box::new(report) });
        reviewer.wake();
        for _ in 0..jobs {
            let (reviewer, analyst) = (reviewer.clone(), Analyst::new(effort, options)?);
            let spawned = thread::Builder::new().name("review".into()).spawn(move || reviewer.work(analyst));
            spawned.context("cannot start threads")?;
        }
        Ok(reviewer)
    }

    /// Looks for new games.
    pub fn wake(&self) {
        self.change(|_| ());
    }

    /// Lets a game go first.
    pub fn wish(&self, id: Id) {
        self.change(|state| state.wished = Some(id));
    }

    pub fn pause(&self, is_paused: bool) {
        self.change(|state| {
            (state.progress.is_paused, state.progress.trouble) = (is_paused, None);
            std::mem::take(&mut state.interrupt).raise();
        });
    }

    /// Stops all reviews while a question is answered. Each loses the few moves that it was at.
    pub fn give_way<T>(&self, answer: impl FnOnce() -> T) -> T {
        struct Question<'a>(&'a Reviewer);
        impl Drop for Question<'_> {
            fn drop(&mut self) {
                self.0.state.lock().questions -= 1;
                self.0.changed.notify_all();
            }
        }
        let mut state = self.state.lock();
        state.questions += 1;
        std::mem::take(&mut state.interrupt).raise();
        drop(state);
        let _question = Question(self);
        answer()
    }

    /// The store is never asked under the lock, or a long report would hold the user's question up.
    fn change(&self, change: impl FnOnce(&mut State)) {
        static IN_ORDER: Mutex<()> = Mutex::new(());
        let _in_order = IN_ORDER.lock();
        let waiting = self.store.waiting_count();
        let mut state = self.state.lock();
        change(&mut state);
        state.progress.waiting = waiting.unwrap_or(state.progress.waiting);
        state.changes += 1;
        (self.report)(&state.progress);
        self.changed.notify_all();
    }

    fn work(&self, mut analyst: Analyst) {
        loop {
            if let Err(error) = self.take().and_then(|id| self.review(id, &mut analyst)) {
                self.change(|state| {
                    state.progress.is_paused = true;
                    state.progress.trouble = Some(format!("{error:#}"));
                });
            }
        }
    }

    /// Waits for a game.
    fn take(&self) -> Result<Id> {
        loop {
            self.await_turn();
            let state = self.state.lock();
            let (wished, taken, changes) = (state.wished, state.taken.clone(), state.changes);
            drop(state);
            let next = self.store.next_waiting(wished, &taken)?;
            let mut state = self.state.lock();
            match next {
                None => self.changed.wait_while(&mut state, |state| state.changes == changes),
                Some(id) if state.taken.contains(&id) => {}
                Some(id) => {
                    state.taken.push(id);
                    return Ok(id);
                }
            }
        }
    }

    /// Waits until the reviews may go on, and returns what will stop them again.
    fn await_turn(&self) -> Interrupt {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| state.questions > 0 || state.progress.is_paused);
        state.interrupt.clone()
    }

    /// A game that cannot be searched stays taken, so that it does not block the rest.
    fn review(&self, id: Id, analyst: &mut Analyst) -> Result<()> {
        let game = self.store.game(id)?.game;
        let stored = reviews::evidence(&self.store.read(), id)?;
        let stored = stored.filter(|(it, _)| Review::new(game.clone(), it).is_some());
        let (evidence, effort) = match stored {
            Some(stored) => stored,
            None => (self.examine(&game, analyst).with_context(|| format!("game {id}"))?, self.effort),
        };
        let saved = self.store.save_reviews([(id, &evidence[..])], effort);
        self.change(|state| {
            state.taken.retain(|&taken| taken != id);
            state.progress.done += usize::from(saved.is_ok());
        });
        saved.context("cannot save a review")
    }

    fn examine(&self, game: &PgnGame, analyst: &mut Analyst) -> Result<Vec<Evidence>, AnalystError> {
        let (mut turns, mut evidence) = (Turn::all(game).peekable(), Vec::new());
        while turns.peek().is_some() {
            let stretch: Vec<_> = turns.by_ref().take(Analyst::STRETCH).collect();
            evidence.extend(loop {
                analyst.heed(self.await_turn());
                match analyst.examine(&stretch) {
                    Err(AnalystError::Interrupted) => {}
                    examined => break examined?,
                }
            });
        }
        Ok(evidence)
    }
}
