//! One search, as all of its threads see it.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use crossbeam::channel::Sender;
use crossbeam::utils::CachePadded;

use crate::chess::{Game, Move};
use crate::eval::nnue::Network;
use crate::search::ordering::history::HistoryTables;
use crate::search::shuffling::Shuffling;
use crate::search::tablebase::TablebaseProbes;
use crate::search::threads::{Parallelism, Teams};
use crate::search::time::manager::TimeLimits;
use crate::search::{Control, Event, Handicap, Limits, TranspositionTable};
use crate::tablebase::Tablebases;

/// How much of the tree may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selectivity {
    /// What wins most games.
    Normal,
    /// What finds most combinations.
    Tactical,
    /// Plain alpha-beta with no TT, whose score depends on neither move order nor threads. For tests.
    Off,
}

/// A panic in the leading thread, or in the helpers, once the search has so many nodes.
#[cfg(feature = "simulation")]
#[derive(Clone, Copy)]
pub struct Fault {
    pub in_leader: bool,
    pub nodes: u64,
}

/// The options that a search reads.
#[derive(Clone)]
pub struct Settings {
    pub lines: usize,
    pub move_overhead: Duration,
    /// Whether the engine may think on the opponent's time, which makes its own last longer.
    pub may_ponder: bool,
    pub parallelism: Parallelism,
    pub selectivity: Selectivity,
    /// None for the classical evaluation.
    pub network: Option<Arc<Network>>,
    pub tablebases: Tablebases,
    /// How many centipawns below zero a draw scores for the side to move at the root.
    pub contempt: i32,
    /// None for full strength.
    pub handicap: Option<Handicap>,
    /// Whether a split search ends by reporting its statistics.
    pub debug: bool,
    /// For tests: a bug to stage.
    #[cfg(feature = "simulation")]
    pub fault: Option<Fault>,
    /// The seed with which the threads are simulated. A limit of nodes is then one of virtual time.
    #[cfg(feature = "simulation")]
    pub simulation: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lines: 1,
            move_overhead: Duration::from_millis(10),
            may_ponder: false,
            parallelism: Parallelism::YoungBrothersWait,
            selectivity: Selectivity::Normal,
            network: None,
            tablebases: Tablebases::default(),
            contempt: 0,
            handicap: None,
            debug: false,
            #[cfg(feature = "simulation")]
            fault: None,
            #[cfg(feature = "simulation")]
            simulation: None,
        }
    }
}

/// What to search, and where to report.
pub struct Request {
    pub game: Game,
    pub limits: Limits,
    pub settings: Settings,
    pub control: Arc<Control>,
    pub events: Sender<Event>,
    /// What the mate search has already used of the limit.
    pub nodes_spent: u64,
}

impl Request {
    pub(in crate::search) fn tell(&self, event: Event) {
        // With nobody listening there is nobody to tell.
        let _ = self.events.send(event);
    }

    /// The legal moves that the limits allow.
    pub(in crate::search) fn allowed_moves(&self) -> Vec<Move> {
        let mut moves = self.game.position().legal_moves().to_vec();
        if moves.iter().any(|mv| self.limits.search_moves.contains(mv)) {
            moves.retain(|mv| self.limits.search_moves.contains(mv));
        }
        moves
    }

    /// The answer that plays a line, as soon as an answer is wanted.
    pub(in crate::search) fn conclude(&self, line: &[Move]) -> Event {
        self.control.wait_for_signal();
        Event::BestMove { best: line.first().copied(), ponder: line.get(1).copied() }
    }
}

pub(in crate::search) struct Job {
    pub request: Request,
    pub time_limits: TimeLimits,
    pub tablebase: TablebaseProbes,
    pub shuffling: Shuffling,
    pub tt: Arc<TranspositionTable>,
    pub histories: Arc<HistoryTables>,
    pub teams: Teams,
    /// Threads add to this in batches.
    pub nodes: CachePadded<AtomicU64>,
}

impl Job {
    pub fn new(
        request: Request,
        threads: usize,
        tt: Arc<TranspositionTable>,
        histories: Arc<HistoryTables>,
    ) -> Self {
        Self {
            time_limits: TimeLimits::new(&request),
            tablebase: TablebaseProbes::new(&request),
            shuffling: Shuffling::new(&request),
            nodes: AtomicU64::new(request.nodes_spent).into(),
            teams: Teams::new(threads, &request.settings),
            request,
            tt,
            histories,
        }
    }

    /// A job with tables of its own, and the events that it sends.
    #[cfg(test)]
    pub fn for_test(
        fen: &str,
        limits: Limits,
        settings: Settings,
        threads: usize,
    ) -> (Self, crossbeam::channel::Receiver<Event>) {
        let (events, news) = crossbeam::channel::unbounded();
        let (game, control) = (Game::new(fen.parse().unwrap()), Arc::new(Control::new(&limits)));
        let request = Request { game, limits, settings, control, events, nodes_spent: 0 };
        let (tt, histories) = (TranspositionTable::new(1).unwrap(), HistoryTables::new(threads).unwrap());
        (Self::new(request, threads, tt.into(), histories.into()), news)
    }

    /// Makes every thread leave the tree, and wakes those that wait for work.
    pub fn halt(&self) {
        self.request.control.halt();
        for queue in self.teams.queues() {
            queue.rouse();
        }
    }

    pub fn report_statistics(&self) {
        for (queue, number) in self.teams.queues().iter().zip(1..).filter(|_| self.request.settings.debug) {
            self.report(Event::Notice(format!("queue {number}: {}", *queue.statistics)));
        }
    }

    pub fn report(&self, event: Event) {
        self.request.tell(event);
    }
}
