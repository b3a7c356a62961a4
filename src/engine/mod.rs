//! The one door to the engine: options, new game, go, stop, and a stream of events.

mod hash_file;
mod opponent;
mod option;
mod options;
mod own_book;
mod searcher;
mod tablebases;

use std::collections::VecDeque;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Receiver, Sender};
pub use option::{EngineOption, OptionError, OptionKind, option_text};
use options::Config;
#[cfg(feature = "cli")]
pub use searcher::start_searcher;

use crate::chess::Game;
use crate::eval::endgames;
use crate::eval::nnue::Network;
use crate::memory;
use crate::notation::CastlingStyle;
use crate::search::{Control, Event, Limits, Pool, Request, STACK_BYTES, Settings, TranspositionTable};

/// Room for the network and whatever else is made on first use.
const WORKING_BYTES: usize = 26 << 20;

/// Work for the leading search thread, which does its tasks in the order given.
type Task = Box<dyn FnOnce(&mut Pool) + Send>;

/// A chess engine with threads of its own. No method waits for a search; its news arrives as events.
///
/// ```
/// use bratec::{Engine, Event, Game, Limits};
///
/// let mut engine = Engine::new()?;
/// engine.set_option("Threads", "2")?;
/// engine.go(&Game::new("7k/8/6K1/8/8/8/8/R7 w - - 0 1".parse()?), &Limits::depth(5));
/// let best = engine.events().iter().find_map(|event| match event {
///     Event::BestMove { best, .. } => best,
///     _ => None,
/// });
/// assert_eq!(best.unwrap().uci(Default::default()), "a1a8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    config: Config,
    own_book: own_book::OwnBook,
    hash_file: hash_file::HashFile,
    tasks: Option<Sender<Task>>,
    leader: Option<JoinHandle<()>>,
    /// The searches asked for, oldest first. Each dies just before its answer is sent.
    searches: VecDeque<Weak<Control>>,
    event_sender: Sender<Event>,
    events: Receiver<Event>,
}

impl Engine {
    /// An engine with every option at its default. Fails only if the system refuses a thread or 64 MB.
    pub fn new() -> io::Result<Self> {
        let config = Config::default();
        let mut pool = Pool::new(TranspositionTable::new(config.hash_megabytes)?)?;
        memory::check_room(STACK_BYTES + WORKING_BYTES)?;
        let (tasks, inbox) = channel::unbounded::<Task>();
        let leader =
            thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(move || {
                // Slow first uses happen here, before any clock runs.
                Network::shipped();
                endgames::prepare();
                for task in inbox {
                    // The panic has been reported, and the tasks after it are still awaited.
                    let _ = panic::catch_unwind(AssertUnwindSafe(|| task(&mut pool)));
                }
            })?;
        let (event_sender, events) = channel::unbounded();
        Ok(Self {
            config,
            own_book: Default::default(),
            hash_file: Default::default(),
            tasks: Some(tasks),
            leader: Some(leader),
            searches: VecDeque::new(),
            event_sender,
            events,
        })
    }

    /// Every option, as UCI offers it, but for the log of that dialogue.
    pub fn options() -> &'static [EngineOption] {
        &options::OPTIONS
    }

    /// Sets an option for the searches that start later. Names ignore letter case, and a button ignores
    /// its value. After an error the option is as it was.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        option::find(Self::options(), name)?.set(self, value)
    }

    /// Forgets all that earlier searches have learned, so that one thread repeats its searches exactly.
    /// Only saved analysis stays: under `Autosave Hash`, or from a loaded file that no search has taken up.
    pub fn new_game(&mut self) {
        self.stop_endless_searches();
        hash_file::start_new_game(self);
    }

    /// Starts a search of the game's last position. If another is running, this one waits its turn; one
    /// that would never end is stopped.
    pub fn go(&mut self, game: &Game, limits: &Limits) {
        self.stop_endless_searches();
        let limits = &self.consult_book(game.position(), limits);
        self.hash_file.has_news = true;
        let must_wait = self.unanswered().next().is_some();
        let control = self.new_control(limits);
        let events = self.event_sender.clone();
        let settings =
            self.config.opponent.shape(self.config.search_settings(), limits, self.config.analyses);
        let notice = self.config.opponent.announce(&settings);
        let request = Request {
            game: game.clone(),
            limits: limits.clone(),
            settings,
            control,
            events: events.clone(),
            nodes_spent: 0,
        };
        self.enqueue(move |pool| {
            if must_wait {
                request.control.restart_stopwatch();
            }
            // The engine holds the receiver, and outlives this thread.
            let _ = notice.map(|text| events.send(Event::Notice(text)));
            let _ = events.send(pool.search(request));
        });
    }

    /// Makes every search answer as soon as it can.
    pub fn stop(&mut self) {
        self.unanswered().for_each(|control| control.stop());
    }

    /// Tells a ponder search that the expected move was played, which starts its clock.
    pub fn ponder_hit(&mut self) {
        self.unanswered().for_each(|control| control.ponder_hit());
    }

    /// The news of all searches, in order.
    pub fn events(&self) -> &Receiver<Event> {
        &self.events
    }

    /// Waits until slow changes, such as a new `Hash`, are complete. Returns at once during a search.
    pub fn wait_until_ready(&mut self) {
        if self.unanswered().next().is_none() {
            self.ask(|_| ());
        }
    }

    fn new_control(&mut self, limits: &Limits) -> Arc<Control> {
        let control = Arc::new(Control::new(limits));
        self.searches.push_back(Arc::downgrade(&control));
        control
    }

    fn unanswered(&mut self) -> impl Iterator<Item = Arc<Control>> {
        while self.searches.front().is_some_and(|search| search.strong_count() == 0) {
            self.searches.pop_front();
        }
        self.searches.iter().filter_map(Weak::upgrade)
    }

    fn enqueue(&self, task: impl FnOnce(&mut Pool) + Send + 'static) {
        let sent = self.tasks.as_ref().is_some_and(|tasks| tasks.send(Box::new(task)).is_ok());
        assert!(sent, "the search thread lives as long as the engine");
    }

    /// Runs a task after all earlier ones, and waits for its result.
    fn ask<R: Send + 'static>(&self, task: impl FnOnce(&mut Pool) -> R + Send + 'static) -> R {
        let (sender, result) = channel::bounded(1);
        self.enqueue(move |pool| drop(sender.send(task(pool))));
        result.recv().expect("the search thread does every task")
    }
}

#[doc(hidden)]
impl Engine {
    pub const NAME: &str = concat!("Bratec ", env!("CARGO_PKG_VERSION"));

    /// Answers with no move, at the moment when a search with these limits could.
    pub fn go_without_position(&mut self, limits: &Limits) {
        self.stop_endless_searches();
        let (control, events) = (self.new_control(limits), self.event_sender.clone());
        self.enqueue(move |_| {
            control.wait_for_signal();
            drop(control);
            let _ = events.send(Event::BestMove { best: None, ponder: None });
        });
    }

    /// Stops the searches that wait for a signal, and lets those with a limit go on.
    pub fn stop_endless_searches(&mut self) {
        self.unanswered().filter(|control| control.awaits_signal()).for_each(|control| control.stop());
    }

    pub fn castling_style(&self) -> CastlingStyle {
        self.config.castling_style
    }

    pub fn shows_wdl(&self) -> bool {
        self.config.shows_wdl
    }

    /// The network that searches use; none under the classical evaluation.
    pub fn network(&self) -> Option<Arc<Network>> {
        self.config.search_settings().network
    }

    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.config.settings
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
        self.autosave();
        self.tasks = None;
        // If the thread has panicked, it has said so already.
        let _ = self.leader.take().map(JoinHandle::join);
    }
}
