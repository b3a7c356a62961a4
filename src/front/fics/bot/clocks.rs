//! The server's clocks as we see them through the lag, and what they allow.

use std::time::{Duration, Instant};

use crate::front::fics::config::Config;
use crate::front::fics::protocol::Board;
use crate::search::{Clock, Limits};

const UNTIMED_MOVE: Duration = Duration::from_secs(5);
/// The lag of so many moves to come is kept from the engine.
const LAGGED_MOVES: u32 = 60;
/// The share of its time that the engine is told of when nothing is added. Engines plan for games that are
/// adjudicated, and a server's go on to mate.
const SUDDEN_DEATH_PERCENT: u32 = 60;
/// A move on this clock costs less than the lag, and a move on an empty one is too poor to give mate.
const LEAST_CLOCK: Duration = Duration::from_millis(200);

pub struct ServerClocks {
    board: Board,
    received: Instant,
    is_timed: bool,
    /// The usual time from sending a move to seeing its board.
    lag: Duration,
}

impl ServerClocks {
    pub fn new(board: Board, kind: &str, now: Instant) -> Self {
        let is_timed = kind != "untimed" && !(board.base + board.increment).is_zero();
        Self { board, received: now, is_timed, lag: Duration::ZERO }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn is_timed(&self) -> bool {
        self.is_timed
    }

    /// They start once both sides have moved.
    pub fn are_running(&self) -> bool {
        self.is_timed && self.board.position.fullmove_number() > 1
    }

    pub fn set(&mut self, board: Board, now: Instant) {
        (self.board, self.received) = (board, now);
    }

    pub fn note_lag(&mut self, round_trip: Duration) {
        self.lag = (3 * self.lag + round_trip) / 4;
    }

    pub fn has_opponent_flagged(&self, now: Instant) -> bool {
        let opponent = !self.board.our_color;
        let is_ticking = self.board.position.side_to_move() == opponent;
        let has_run_out = is_ticking && now - self.received > self.board.remaining(opponent);
        self.are_running() && (has_run_out || self.board.clocks[opponent] < 0)
    }

    /// Whether our move is needed now, whatever the engine had planned.
    pub fn is_move_overdue(&self, now: Instant) -> bool {
        let remaining =
            self.board.remaining(self.board.our_color).saturating_sub(self.lag).max(LEAST_CLOCK / 2);
        now - self.received > if self.is_timed { remaining * 2 / 3 } else { 2 * UNTIMED_MOVE }
    }

    pub fn limits(&self, config: &Config) -> Limits {
        let style = &config.play;
        let mut limits = Limits {
            depth: style.depth.map(u32::from),
            nodes: style.nodes.map(u64::from),
            move_time: style.move_time_ms.map(|ms| Duration::from_millis(ms.get().into())),
            ..Limits::default()
        };
        if self.is_timed {
            let theirs = self.board.remaining(!self.board.our_color).max(LEAST_CLOCK);
            (limits.clock, limits.opponent_clock) =
                (Some(self.our_clock(config)), Some(Clock::new(theirs, self.board.increment)));
        } else {
            limits.move_time = limits.move_time.or(Some(UNTIMED_MOVE));
        }
        limits
    }

    fn our_clock(&self, config: &Config) -> Clock {
        // Timeseal keeps the lag off the clock.
        let lag = if config.via.is_some() { Duration::ZERO } else { self.lag };
        let (remaining, increment) = (self.board.remaining(self.board.our_color), self.board.increment);
        let margin = Duration::from_millis(config.play.margin_ms.into());
        let reserve = margin + LAGGED_MOVES * lag.saturating_sub(increment);
        let percent = if increment > lag { 100 } else { SUDDEN_DEATH_PERCENT };
        let usable = remaining.saturating_sub(reserve) * percent / 100;
        Clock::new(usable.max(remaining / 10).max(LEAST_CLOCK), increment.saturating_sub(lag))
    }
}
