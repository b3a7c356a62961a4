//! The engines that the user waits for: the coach, the one behind the live lines, and the opponent.
//! Background reviews stop while the coach answers a question.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::Settings;
use crate::chess::{Game, Move};
use crate::client::Searcher;
use crate::coach::{Analyst, AnalystError, Effort, Interrupt};
use crate::engine::Engine;
use crate::front::messages::warn;
use crate::search::{Bound, Clock, Event, Limits, Line};
use crate::tablebase::Tablebases;

const LINES: usize = 3;
/// The live search ends by itself, so that a page that is left alone costs nothing.
const LIVE_TIME: Duration = Duration::from_secs(6);
/// Lines are shown no more often than they can be read.
const SHOWN_EVERY: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(5);
/// The longest that the opponent thinks.
const THINKING: Duration = Duration::from_secs(3);

pub struct Engines {
    pub analyst: Mutex<Analyst>,
    pub tablebases: Tablebases,
    live: Mutex<Engine>,
    /// Of the live search that was asked for last.
    latest: Mutex<Interrupt>,
    opponent: Mutex<Engine>,
    effort: Effort,
    options: Vec<(String, String)>,
}

impl Engines {
    pub fn new(settings: &Settings) -> Result<Self> {
        let (effort, options) = (settings.effort(), settings.options.clone());
        let (mut live, mut opponent, mut tablebases) =
            (Engine::new()?, Engine::new()?, Tablebases::default());
        for (name, value) in &options {
            live.set_option(name, value)?;
            opponent.set_option(name, value)?;
            match name.to_lowercase().as_str() {
                "syzygypath" => tablebases.set_syzygy_path(value).into_iter().for_each(warn),
                "gaviotatbpath" => tablebases.set_gaviota_path(value).into_iter().for_each(warn),
                _ => {}
            }
        }
        live.set_option("UCI_AnalyseMode", "true")?;
        live.set_option("MultiPV", &LINES.to_string())?;
        opponent.set_option("UCI_LimitStrength", "true")?;
        opponent.set_option("Human Pace", "false")?;
        let (analyst, latest) = (Analyst::new(effort, &options)?.into(), Mutex::default());
        Ok(Self {
            analyst,
            tablebases,
            live: live.into(),
            latest,
            opponent: opponent.into(),
            effort,
            options,
        })
    }

    /// One for long work, which must not keep the coach from the user's questions.
    pub fn new_analyst(&self, usual: Effort) -> Result<Analyst, AnalystError> {
        Analyst::new(if self.effort == Effort::Auto { usual } else { self.effort }, &self.options)
    }

    /// Shows the best lines as they deepen, until the time is up, the interrupt comes or another search is
    /// asked for.
    pub fn search_live(&self, game: &Game, interrupt: &Interrupt, mut show: impl FnMut(&[Line])) {
        let displaced = Interrupt::default();
        std::mem::replace(&mut *self.latest.lock(), displaced.clone()).raise();
        let mut engine = self.live.lock();
        engine.go(game, &Limits::move_time(LIVE_TIME));
        let count = LINES.min(game.position().legal_moves().len());
        let (mut found, mut unshown, mut shown) = (Vec::new(), None, None::<Instant>);
        loop {
            match engine.events().recv_timeout(POLL) {
                Ok(Event::BestMove { .. }) => return unshown.iter().for_each(|it: &Vec<_>| show(it)),
                Ok(Event::Line(line)) if line.bound == Bound::Exact && !line.pv.is_empty() => {
                    found.retain(|known: &Line| known.rank < line.rank);
                    found.push(line);
                    if found.len() == count {
                        unshown = Some(found.clone());
                    }
                }
                _ => {}
            }
            if interrupt.is_raised() || displaced.is_raised() {
                engine.stop();
            } else if let Some(lines) = unshown.take_if(|_| shown.is_none_or(|it| it.elapsed() > SHOWN_EVERY))
            {
                show(&lines);
                shown = Some(Instant::now());
            }
        }
    }

    /// The move of a player of this rating.
    pub fn reply(&self, game: &Game, level: u32, clock: Option<Clock>) -> Result<Move> {
        let mut engine = self.opponent.lock();
        engine.set_option("UCI_Elo", &level.to_string())?;
        let limits = Limits { clock, ..Limits::move_time(THINKING) };
        engine.analyse(game, &limits, Duration::MAX)?.best.context("the engine found no move")
    }
}
