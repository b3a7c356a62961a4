//! The engine's options, and the state that they set. `docs/uci.md` explains each.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use once_cell::sync::Lazy;

use super::opponent::OpponentOptions;
use super::option::{Applied, EngineOption};
use super::{Engine, WORKING_BYTES, hash_file};
use crate::eval::nnue::Network;
use crate::memory;
use crate::notation::{CastlingStyle, excerpt};
use crate::search::{Event, Parallelism, Pool, Selectivity, Settings, TranspositionTable};

pub(super) struct Config {
    /// All but the network, which [`Self::search_settings`] adds.
    pub settings: Settings,
    pub hash_megabytes: usize,
    pub castling_style: CastlingStyle,
    /// Whether the user is analysing rather than playing.
    pub analyses: bool,
    pub shows_wdl: bool,
    pub opponent: OpponentOptions,
    uses_network: bool,
    /// The network from `EvalFile`.
    own_network: Option<Arc<Network>>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            hash_megabytes: 16,
            castling_style: CastlingStyle::Standard,
            analyses: false,
            shows_wdl: false,
            opponent: OpponentOptions::default(),
            uses_network: true,
            own_network: None,
        }
    }
}

impl Config {
    pub fn search_settings(&self) -> Settings {
        let network = self.uses_network.then(|| self.own_network.clone().unwrap_or_else(Network::shipped));
        Settings { network, ..self.settings.clone() }
    }
}

pub(super) static OPTIONS: Lazy<Vec<EngineOption>> = Lazy::new(|| {
    let defaults = Config::default();
    let options = [
        EngineOption::fallible_spin("Hash", defaults.hash_megabytes as i64, 1..=1 << 20, set_hash),
        EngineOption::button("Clear Hash", |engine| {
            engine.enqueue(Pool::clear);
            Ok(())
        }),
        EngineOption::spin("Threads", 1, 1..=1024, set_threads),
        EngineOption::combo("Parallel Search", &["YBW", "LazySMP"], |engine, choice| {
            engine.config.settings.parallelism =
                [Parallelism::YoungBrothersWait, Parallelism::LazySmp][choice];
        }),
        EngineOption::spin("MultiPV", 1, 1..=256, |engine, lines| {
            engine.config.settings.lines = lines as usize
        }),
        EngineOption::check("Ponder", false, |engine, on| engine.config.settings.may_ponder = on),
        EngineOption::spin(
            "Move Overhead",
            defaults.settings.move_overhead.as_millis() as i64,
            0..=10_000,
            |engine, ms| {
                engine.config.settings.move_overhead = Duration::from_millis(ms as u64);
            },
        ),
        EngineOption::check("UCI_Chess960", false, |engine, on| {
            engine.config.castling_style = if on { CastlingStyle::Chess960 } else { CastlingStyle::Standard };
        }),
        EngineOption::check("UCI_AnalyseMode", false, |engine, on| engine.config.analyses = on),
        EngineOption::check("UCI_ShowWDL", false, |engine, on| engine.config.shows_wdl = on),
        EngineOption::check("Tactical", false, |engine, on| {
            engine.config.settings.selectivity = if on { Selectivity::Tactical } else { Selectivity::Normal };
        }),
        EngineOption::combo("Evaluation", &["NNUE", "Classical"], |engine, choice| {
            change_evaluation(engine, |config| config.uses_network = choice == 0);
        }),
        EngineOption::text("EvalFile", set_network),
    ];
    options
        .into_iter()
        .chain(super::own_book::options())
        .chain(hash_file::options())
        .chain(super::opponent::options())
        .chain(super::tablebases::options())
        .chain(tunables())
        .chain(simulation())
        .collect()
});

fn set_hash(engine: &mut Engine, megabytes: i64) -> Applied {
    let (megabytes, present) = (megabytes as usize, engine.config.hash_megabytes);
    if megabytes == present {
        return Ok(());
    }
    let refusal = |cause: &dyn std::fmt::Display| {
        format!("{megabytes} MB cannot be had ({cause}); keeping {present} MB")
    };
    // Only a transposition table that has been made is counted as in use.
    engine.wait_until_ready();
    // The system may promise more than it has, and kill the process when the TT is first touched.
    if let Some(free) = memory::free_megabytes().filter(|&free| megabytes > present + free) {
        return Err(refusal(&format_args!("{free} MB are free")));
    }
    let tt = match TranspositionTable::new(megabytes)
        .and_then(|tt| memory::check_room(WORKING_BYTES).map(|()| tt))
    {
        Err(error) if megabytes > present => return Err(refusal(&error)),
        tt => tt.ok(),
    };
    engine.config.hash_megabytes = megabytes;
    hash_file::keeping_file(engine, move |pool| match tt {
        Some(tt) => pool.replace_tt(tt),
        // There is no room for both TTs, so a tiny one bridges the gap.
        None => {
            [1, megabytes].into_iter().flat_map(TranspositionTable::new).for_each(|it| pool.replace_tt(it))
        }
    });
    Ok(())
}

fn set_threads(engine: &mut Engine, threads: i64) {
    let events = engine.event_sender.clone();
    engine.enqueue(move |pool| {
        if let Err(error) = pool.set_threads(threads as usize) {
            let text = format!(
                "Threads is unchanged: {threads} cannot be had ({error}); keeping {}",
                pool.threads()
            );
            let _ = events.send(Event::Notice(text));
        }
    });
}

fn set_network(engine: &mut Engine, path: &str) -> Applied {
    let loaded = (!path.is_empty()).then(|| Network::load(Path::new(path))).transpose();
    let network = loaded.map_err(|error| format!("cannot use {}: {error}", excerpt(path)))?;
    change_evaluation(engine, |config| config.own_network = network.map(Arc::new));
    Ok(())
}

/// The transposition table holds static evaluations, which another evaluator must not inherit.
fn change_evaluation(engine: &mut Engine, change: impl FnOnce(&mut Config)) {
    let before = engine.network();
    change(&mut engine.config);
    if engine.network().as_ref().map(Arc::as_ptr) != before.as_ref().map(Arc::as_ptr) {
        hash_file::keeping_file(engine, Pool::clear);
    }
}

#[cfg(feature = "tune")]
fn tunables() -> impl Iterator<Item = EngineOption> {
    crate::search::parameters::TUNABLES.iter().map(|tunable| {
        let range = i64::from(*tunable.range.start())..=i64::from(*tunable.range.end());
        EngineOption::spin(tunable.name, tunable.default.into(), range, |_, value| {
            tunable.value.store(value as i32, std::sync::atomic::Ordering::Relaxed);
        })
    })
}

#[cfg(not(feature = "tune"))]
fn tunables() -> impl Iterator<Item = EngineOption> {
    std::iter::empty()
}

#[cfg(feature = "simulation")]
fn simulation() -> Option<EngineOption> {
    Some(EngineOption::spin("Simulation", 0, 0..=i32::MAX.into(), |engine, seed| {
        engine.settings_mut().simulation = (seed > 0).then_some(seed as u64);
    }))
}

#[cfg(not(feature = "simulation"))]
fn simulation() -> Option<EngineOption> {
    None
}
