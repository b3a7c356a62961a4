//! Turns searches and counts into conduct: when to play on, clean up, pass or resign.

mod clock;

use std::fmt;
use std::time::{Duration, Instant};

pub use clock::{Clock, Overtime};

use crate::rules::{Color, Counting, Game, Move};
use crate::scoring::{Count, Status};
use crate::search::{self, Limits, Monitor, Restriction, Search};
use crate::tactics;

/// Playouts for a move when neither a number nor a clock is given.
const DEFAULT_PLAYOUTS: u64 = 10_000;
/// Playouts for the count that is made before a move: all that it needs, and the least that means anything.
const COUNT_PLAYOUTS: (usize, usize) = (300, 16);
/// The time that one of those playouts may be taken to need for each point of the board, with room to spare.
const COUNT_TIME_PER_POINT: Duration = Duration::from_micros(4);
const HOPELESS_WIN_RATE: f32 = 0.08;
/// Fewer visits than this say too little to resign on.
const RESIGNATION_VISITS: u32 = 200;
/// The win rate at which it is safe to be the first to pass.
const SAFE_WIN_RATE: f32 = 0.9;

#[derive(Clone, Debug, clap::Args)]
pub struct Settings {
    /// The most playouts for a move [default: as the clock allows, or 10000 without one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub playouts: Option<u64>,
    /// Threads that search the tree
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: u16,
    /// The most memory for the tree, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 512, value_parser = clap::value_parser!(u32).range(1..))]
    pub memory: u32,
    /// Play lost games to the end
    #[arg(long)]
    pub no_resign: bool,
    /// Make games repeatable, on one thread without a clock
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl Settings {
    pub fn search(&self) -> Search {
        let memory = (self.memory as usize).saturating_mul(1 << 20);
        Search::new(self.threads.into(), memory, self.seed.unwrap_or_else(|| fastrand::u64(..)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Move(Move),
    Resign,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Move(mv) => mv.fmt(f),
            Self::Resign => f.write_str("resign"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub game: &'a Game,
    pub color: Color,
    pub time: Option<Duration>,
    /// Whether dead enemy stones must be captured before passing.
    pub cleanup: bool,
    pub restrictions: &'a [Restriction],
}

pub struct Player {
    settings: Settings,
    search: Search,
}

impl Player {
    pub fn new(settings: Settings) -> Self {
        Self { search: settings.search(), settings }
    }

    /// Searches until the monitor has seen enough.
    pub fn analyse(&mut self, game: &Game, color: Color, restrictions: &[Restriction], monitor: Monitor) {
        self.search.restrict(restrictions);
        let moves: Vec<Move> = game.legal_points(color).map(Move::Play).chain([Move::Pass]).collect();
        self.search.run(game, color, &moves, Limits::default(), monitor);
    }

    pub fn decide(&mut self, request: Request, monitor: Monitor) -> Decision {
        let Request { game, color, time, restrictions, .. } = request;
        self.search.restrict(restrictions);
        let limits = Limits {
            playouts: self.settings.playouts.or(time.is_none().then_some(DEFAULT_PLAYOUTS)),
            deadline: time.map(|time| Instant::now() + time),
        };
        let situation = Situation::new(request);
        let may_pass = search::permits(restrictions, color, Move::Pass, 0);
        if may_pass
            && (situation.pass_ends_a_won_game()
                || situation.has_nothing_to_gain() && self.is_safe_to_pass(request, limits, monitor))
        {
            return Decision::Move(Move::Pass);
        }

        self.search.run(game, color, &situation.candidates(), limits, monitor);
        let root = self.search.root();
        let best = root.ranked_children()[0];
        let is_hopeless = root.visits() >= RESIGNATION_VISITS && best.win_rate() < HOPELESS_WIN_RATE;
        let may_resign = !self.settings.no_resign && !request.cleanup && restrictions.is_empty();
        if is_hopeless && may_pass && situation.is_over() && (situation.opponent_passed || !may_resign) {
            Decision::Move(Move::Pass)
        } else if is_hopeless && may_resign && situation.is_lost_by_count() {
            Decision::Resign
        } else {
            Decision::Move(best.mv())
        }
    }

    /// A count can overlook a weakness that the opponent would use, so the search tries the pass first.
    fn is_safe_to_pass(&mut self, request: Request, limits: Limits, monitor: Monitor) -> bool {
        let limits = Limits {
            playouts: limits.playouts.map(|playouts| playouts.div_ceil(3)),
            deadline: request.time.map(|time| Instant::now() + time / 3),
        };
        self.search.run(request.game, request.color, &[Move::Pass], limits, monitor);
        self.search.root().children()[0].win_rate() >= SAFE_WIN_RATE
    }
}

/// How the game would stand if it ended now.
struct Situation<'a> {
    game: &'a Game,
    color: Color,
    count: Count,
    opponent_passed: bool,
    must_capture: bool,
}

impl<'a> Situation<'a> {
    fn new(Request { game, color, time, cleanup, .. }: Request<'a>) -> Self {
        let board = game.board();
        let opponent_passed = game.moves().last() == Some(&(!color, Move::Pass));
        let (thorough, rough) = COUNT_PLAYOUTS;
        let cost = COUNT_TIME_PER_POINT * board.size().area() as u32;
        let affordable = time.map_or(thorough, |time| time.div_duration_f32(cost) as usize);
        let is_early = !opponent_passed && !cleanup && board.stone_count() < board.size().area() / 4;
        let playouts = if is_early { rough } else { affordable.clamp(rough, thorough) };
        let count = Count::without_dead_stones(game, playouts);
        let must_capture =
            (cleanup || !game.rules.removes_dead_stones()) && count.has_dead_stones(board, !color);
        Self { game, color, count, opponent_passed, must_capture }
    }

    fn lead(&self) -> f32 {
        self.count.score.lead_of(self.color)
    }

    /// Whether the lead stands even if every unsettled point changes hands.
    fn pass_ends_a_won_game(&self) -> bool {
        self.opponent_passed && !self.must_capture && self.lead() > 2.0 * self.count.unsettled() as f32
    }

    fn is_over(&self) -> bool {
        let is_dame_worthless = self.game.rules.counting() == Counting::Territory;
        !self.must_capture && self.count.unsettled() == 0 && (self.count.dame == 0 || is_dame_worthless)
    }

    fn has_nothing_to_gain(&self) -> bool {
        self.is_over() && self.lead() > 0.0
    }

    /// A second opinion before resigning, by other playouts and by the game's own way of counting.
    fn is_lost_by_count(&self) -> bool {
        let expected = self.count.expected_area_lead - search::area_komi(self.game, self.color);
        if self.count.unsettled() == 0 { self.lead() < 0.0 } else { expected * self.color.sign() < 0.0 }
    }

    fn candidates(&self) -> Vec<Move> {
        let board = self.game.board();
        let legal = || self.game.legal_points(self.color);
        let sensible: Vec<_> =
            legal().filter(|&point| tactics::is_sensible(board, self.color, point)).collect();
        if self.must_capture && self.count.unsettled() == 0 {
            let is_prey =
                |near| board[near] == (!self.color).into() && self.count.status[near] == Some(Status::Dead);
            let captures =
                sensible.iter().copied().filter(|point| point.neighbours().into_iter().any(is_prey));
            let captures: Vec<Move> = captures.map(Move::Play).collect();
            if !captures.is_empty() {
                return captures;
            }
        }
        // Playouts go on after two passes, so the search cannot know when a pass ends the game too early.
        let loses_on_the_spot = self.opponent_passed && self.lead() < 0.0 && !self.is_over();
        let is_too_early = self.must_capture || loses_on_the_spot || self.count.unsettled() > 0;
        let pass = (sensible.is_empty() || !is_too_early).then_some(Move::Pass);
        legal().map(Move::Play).chain(pass).collect()
    }
}
