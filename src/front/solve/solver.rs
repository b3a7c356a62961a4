//! One engine at work on positions, watched and restarted when it fails.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use crossbeam::channel::RecvTimeoutError;

use super::Arguments;
use super::arguments::OptionArgument;
use super::judge::{Judge, SearchResult};
use super::settings::{EngineInfo, Limit, Settings};
use crate::chess::{Game, Move};
use crate::client::{ClientError, Progress, Searcher};
use crate::engine::start_searcher;
use crate::front::messages::warn;
use crate::notation::epd::Record;
use crate::search::mate::SHORT_MATE;
use crate::search::{Event, Limits, Line};

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long another engine may take to obey `stop`.
const STOP_TIMEOUT: Duration = Duration::from_secs(3);
/// What another engine says later than this after the time limit does not count.
const GRACE: Duration = Duration::from_millis(250);
/// Iterations grow, so a time without progress is not a hang until it is this many times the search before it.
const STALL_FACTOR: u32 = 4;

pub struct Solver {
    /// `None` for the engine in this process.
    program: Option<PathBuf>,
    pub info: EngineInfo,
    patience: Duration,
    /// Started on demand, and dropped when it fails.
    engine: Option<Box<dyn Searcher>>,
}

/// Starts the engines of a run, and checks the options against them.
pub fn start_all(arguments: &Arguments) -> anyhow::Result<Vec<Solver>> {
    let named = arguments.engines.iter().map(|path| (path.as_os_str() != "self").then(|| path.clone()));
    let programs = named.chain(arguments.engines.is_empty().then_some(None));
    let mut solvers: Vec<Solver> = Vec::new();
    for (number, program) in (1..).zip(programs) {
        let mut engine = start_searcher(program.as_deref())?;
        let options = options_for(&mut *engine, number, arguments);
        let mut info = EngineInfo { name: engine.name().into(), options };
        if solvers.iter().any(|earlier| earlier.info.name == info.name) {
            info.name += &format!(" #{number}");
        }
        for (name, value) in &info.options {
            engine.set_option(name, value)?;
            engine.new_game().with_context(|| format!("cannot set {name}={value}"))?;
        }
        solvers.push(Solver { program, info, patience: arguments.patience, engine: Some(engine) });
    }
    for OptionArgument { engine, name, .. } in &arguments.options {
        if let Some(number) = engine {
            let count = solvers.len();
            ensure!((1..=count).contains(number), "{name} is for engine {number}, but this run has {count}");
        }
        let mut taken = solvers.iter().flat_map(|solver| &solver.info.options);
        ensure!(
            taken.any(|it| it.0.eq_ignore_ascii_case(name)),
            "no engine of this run has an option '{name}'"
        );
    }
    Ok(solvers)
}

/// The options of the engine with this number: `solve`'s own, those for every engine, and those for it alone.
/// Each kind overrides the ones before.
fn options_for(engine: &mut dyn Searcher, number: usize, arguments: &Arguments) -> Vec<(String, String)> {
    let given_to = |engine| arguments.options.iter().filter(move |option| option.engine == engine);
    let is_given_to =
        |engine, name: &str| given_to(engine).any(|option| option.name.eq_ignore_ascii_case(name));
    // Many engines come with their book on, and would not search at all.
    let mode = if is_bratec(engine.name()) { ("Tactical", "true") } else { ("OwnBook", "false") };
    let ours = [("Threads", &*arguments.threads.to_string()), ("Hash", &arguments.hash.to_string()), mode]
        .map(|(name, value)| (name.to_owned(), value.to_owned()));
    let is_overridden = |name: &str| is_given_to(None, name) || is_given_to(Some(number), name);
    let mut options = Vec::new();
    for (name, value) in ours.into_iter().filter(|(name, _)| !is_overridden(name)) {
        // The user may not have asked for this value, so a refusal does not end the run.
        match engine.has_option(&name).then(|| engine.set_option(&name, &value)) {
            Some(Err(ClientError::BadOption(cause))) if !is_bratec(engine.name()) => warn(cause),
            Some(_) => options.push((name, value)),
            None => {}
        }
    }
    let common =
        given_to(None).filter(|it| engine.has_option(&it.name) && !is_given_to(Some(number), &it.name));
    options.extend(common.chain(given_to(Some(number))).map(|it| (it.name.clone(), it.value.clone())));
    options
}

fn is_bratec(name: &str) -> bool {
    name.starts_with("Bratec")
}

impl Solver {
    /// The same engine for another job.
    pub fn for_another_job(&self) -> Self {
        Self { program: self.program.clone(), info: self.info.clone(), patience: self.patience, engine: None }
    }

    /// Searches a position from a clean slate. There is no result for one that is cancelled.
    pub fn solve(
        &mut self,
        record: &Record,
        settings: &Settings,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<SearchResult> {
        let mut search = RunningSearch {
            judge: Judge::new(&record.goal),
            settings,
            is_cancelled,
            patience: self.program.as_ref().map(|_| self.patience),
            start: Instant::now(),
            stopped: None,
            shows_notices: self.program.is_none() && record.goal.mate.is_none(),
        };
        let limits = self.limits(record, settings.limit);
        let answer = self.ready_engine().and_then(|mut engine| {
            search.start = Instant::now();
            engine.go(&Game::new(record.position), &limits)?;
            let best = search.await_answer(&mut *engine)?;
            self.engine = Some(engine);
            Ok(best)
        });
        let answer = answer
            .map_err(|error| error.to_string())
            .and_then(|best| best.ok_or_else(|| format!("{} gave no legal move", self.info.name)));
        let elapsed = search.start.elapsed();
        (!is_cancelled()).then(|| search.judge.conclude(answer, elapsed))
    }

    fn limits(&self, record: &Record, limit: Limit) -> Limits {
        let limits = match limit {
            Limit::Seconds(seconds) => Limits::move_time(Duration::from_secs_f64(seconds)),
            Limit::Nodes(nodes) => Limits::nodes(nodes),
            Limit::Depth(plies) => Limits::depth(plies),
        };
        // Other engines take `go mate` for anything from a depth limit to no limit at all.
        let mate =
            record.goal.mate.filter(|_| is_bratec(&self.info.name)).and_then(|moves| moves.try_into().ok());
        // A depth limit bounds no effort of the mate search.
        Limits { mate: mate.filter(|&moves| moves <= SHORT_MATE || limits.depth.is_none()), ..limits }
    }

    fn ready_engine(&mut self) -> Result<Box<dyn Searcher>, ClientError> {
        // One that has died since its last answer must not fail this position too.
        if let Some(mut engine) = self.engine.take()
            && engine.new_game().is_ok()
        {
            return Ok(engine);
        }
        let mut engine = start_searcher(self.program.as_deref())?;
        self.info.options.iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
        engine.new_game()?;
        Ok(engine)
    }
}

/// One search under way.
struct RunningSearch<'a> {
    judge: Judge<'a>,
    settings: &'a Settings,
    is_cancelled: &'a dyn Fn() -> bool,
    /// `None` for our own engine, which keeps its limits and cannot be killed.
    patience: Option<Duration>,
    start: Instant,
    stopped: Option<Instant>,
    /// Those of the mate search only repeat the result.
    shows_notices: bool,
}

impl RunningSearch<'_> {
    fn await_answer(&mut self, engine: &mut dyn Searcher) -> Result<Option<Move>, ClientError> {
        let mut progress = Progress::default();
        // What the engine says between this moment and its stop depends on timing, so it does not count.
        let mut stable_move = None;
        loop {
            let event = engine.events().recv_timeout(POLL_INTERVAL);
            let elapsed = self.start.elapsed();
            event.iter().for_each(|event| progress.note(event, elapsed));
            let last_progress = progress.last_made();
            let mut must_stop = (self.is_cancelled)() || self.is_overdue(elapsed, last_progress);
            let is_too_late = matches!(self.settings.limit, Limit::Seconds(_))
                && self.is_overdue(elapsed.saturating_sub(GRACE), last_progress);
            match event {
                Ok(Event::BestMove { .. }) if is_too_late => {
                    let in_time = stable_move.or(self.judge.shown_move());
                    return in_time.map(Some).ok_or_else(|| ClientError::Late(engine.name().into()));
                }
                Ok(Event::BestMove { best, .. }) => return Ok(stable_move.or(best)),
                Ok(Event::Line(line)) if stable_move.is_none() && !is_too_late => {
                    must_stop |= self.is_past_limit(&line);
                    self.judge.observe(line, elapsed);
                    stable_move = self.settings.stop_early.and_then(|count| self.judge.stable_move(count));
                }
                Ok(Event::Notice(text)) if self.shows_notices => warn(text),
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(ClientError::Exited(engine.name().into())),
            }
            match self.stopped {
                None if must_stop || stable_move.is_some() => {
                    engine.stop();
                    self.stopped = Some(Instant::now());
                }
                Some(stopped) if self.patience.is_some() && stopped.elapsed() > STOP_TIMEOUT => {
                    return Err(ClientError::Silent(engine.name().into()));
                }
                _ => {}
            }
        }
    }

    fn is_overdue(&self, elapsed: Duration, last_progress: Duration) -> bool {
        self.patience.is_some_and(|patience| match self.settings.limit {
            Limit::Seconds(seconds) => elapsed.as_secs_f64() > seconds,
            _ => elapsed - last_progress > patience.max(last_progress * STALL_FACTOR),
        })
    }

    /// Not every engine knows every limit.
    fn is_past_limit(&self, line: &Line) -> bool {
        self.patience.is_some()
            && match self.settings.limit {
                Limit::Seconds(_) => false,
                Limit::Nodes(nodes) => line.nodes > nodes,
                Limit::Depth(plies) => line.depth > plies,
            }
    }
}
