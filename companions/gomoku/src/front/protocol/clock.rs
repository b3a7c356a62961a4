//! Turns the manager's time limits into the time for one move.

use std::time::Duration;

/// Kept back from every move for the pipe and the scheduler, on top of a tenth of its time.
const RESERVE: Duration = Duration::from_millis(40);
/// The part of the remaining match time that one move may take.
const MOVES_TO_PLAN_FOR: u32 = 16;

pub struct Clock {
    pub per_move: Duration,
    per_match: Option<Duration>,
    left: Option<Duration>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { per_move: Duration::from_secs(5), per_match: None, left: None }
    }
}

impl Clock {
    /// Zero means no limit.
    pub fn set_match_time(&mut self, time: Duration) {
        self.per_match = Some(time);
        self.restart();
    }

    pub fn set_time_left(&mut self, time: Duration) {
        if self.per_match != Some(Duration::ZERO) {
            self.left = Some(time);
        }
    }

    pub fn restart(&mut self) {
        self.left = self.per_match.filter(|time| !time.is_zero());
    }

    /// Keeps count for managers that do not report the time left.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.map(|left| left.saturating_sub(time));
    }

    pub fn thinking_time(&self) -> Duration {
        let allowed = self.left.map_or(self.per_move, |left| self.per_move.min(left / MOVES_TO_PLAN_FOR));
        // A very short move cannot spare the whole reserve.
        (allowed - allowed / 10).saturating_sub(RESERVE).max(allowed / 4)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_never_uses_up_its_time() {
        let mut clock = Clock::default();
        clock.set_match_time(Duration::from_secs(10));
        let mut used = Duration::ZERO;
        for _ in 0..200 {
            used += clock.thinking_time();
            clock.spend(clock.thinking_time());
        }
        assert!(Duration::from_secs(5) < used && used < Duration::from_secs(10), "{used:?}");
    }

    #[test]
    fn the_tighter_limit_decides() {
        let mut clock = Clock { per_move: Duration::from_millis(200), ..Clock::default() };
        assert_eq!(clock.thinking_time(), Duration::from_millis(140));
        clock.set_time_left(Duration::ZERO);
        assert_eq!(clock.thinking_time(), Duration::ZERO);
        clock.set_match_time(Duration::ZERO);
        clock.set_time_left(Duration::ZERO);
        assert_eq!(clock.thinking_time(), Duration::from_millis(140));
    }
}
