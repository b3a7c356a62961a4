//! Time management: how long to think about one move.

use std::time::Duration;

use crate::search::{Clock, Request, Score, Settings, parameters as p};

/// The most of the remaining time that one move may take, and the last before a time control.
const GREATEST_SHARE: f64 = 0.6;
const GREATEST_LAST_SHARE: f64 = 0.85;
/// An increment is ample if so many of it make up the remaining time.
const AMPLE_INCREMENTS: f64 = 100.0;
/// How many more moves are planned for when there is no increment at all.
const SUDDEN_DEATH_MOVES: f64 = 19.0;
/// A ponder hit saves time, so an engine that ponders can plan on more.
const PONDER_BONUS: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimits {
    /// What an ordinary move deserves. It is weighed between iterations.
    pub soft: Option<Duration>,
    /// When the search is broken off, whatever it is doing.
    pub hard: Option<Duration>,
}

impl TimeLimits {
    pub fn new(Request { game, limits, settings, .. }: &Request) -> Self {
        if limits.infinite {
            return Self { soft: None, hard: None };
        }
        let (soft, hard) =
            limits.clock.map(|clock| plan(clock, game.position().fullmove_number(), settings)).unzip();
        // The overhead never takes more than half of a fixed time.
        let move_time = limits.move_time.map(|time| time - settings.move_overhead.min(time / 2));
        Self { soft, hard: hard.into_iter().chain(move_time).min() }
    }
}

/// The soft and the hard limit for a move on this clock.
fn plan(clock: Clock, move_number: u32, settings: &Settings) -> (Duration, Duration) {
    let overhead = settings.move_overhead.as_secs_f64();
    let (remaining, increment) = (clock.remaining.as_secs_f64(), clock.increment.as_secs_f64());
    // The further a game has come, the less of it is left.
    let played = (f64::from(move_number) * percent(p::clock_moves_played_percent()))
        .min(p::clock_moves_played_most().into());
    let horizon = f64::from(p::clock_moves_ahead());
    let moves_to_go = clock.moves_to_go.filter(|&moves| moves > 0);
    // Without an increment to live on, a long game must be saved for.
    let dependence = 1.0 - (increment * AMPLE_INCREMENTS / remaining).min(1.0);
    let moves = moves_to_go
        .map_or(horizon - played + dependence * SUDDEN_DEATH_MOVES, |moves| f64::from(moves).min(horizon));

    // Every move to come brings its increment, and costs its overhead.
    let income = increment * percent(p::clock_increment_percent()) - overhead;
    let share = (remaining / moves + income).max(remaining / moves / 4.0);
    let share = if settings.may_ponder { share * PONDER_BONUS } else { share };
    let greatest_share = if moves_to_go == Some(1) { GREATEST_LAST_SHARE } else { GREATEST_SHARE };
    let hard =
        (share * percent(p::clock_hard_percent())).min((remaining - overhead).max(0.0) * greatest_share);
    let soft = (share * percent(p::clock_soft_percent())).min(hard);
    debug_assert!(0.0 <= soft && soft <= hard && hard <= remaining);
    (Duration::from_secs_f64(soft), Duration::from_secs_f64(hard))
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

/// Watches the iterations to tell an obvious move from one that needs more thought.
pub struct Stability {
    /// Changes of the best move, the recent ones counting most.
    changes: f64,
    average_score: Option<f64>,
    /// The centipawns that the search for the move before ended on.
    last_score: f64,
}

impl Stability {
    pub fn new(last_score: i32) -> Self {
        Self { changes: 0.0, average_score: None, last_score: last_score.into() }
    }

    /// Takes an iteration's result, with the share of all nodes that went into its best move, and
    /// returns the factor for the soft limit.
    pub fn weigh(&mut self, best_move_changes: u32, score: Score, effort: f64) -> f64 {
        self.changes = self.changes * percent(p::clock_change_decay_percent()) + f64::from(best_move_changes);
        let score = f64::from(score.centipawns());
        let average = self.average_score.unwrap_or(score);
        self.average_score = Some(average + (score - average) * percent(p::clock_score_weight_percent()));

        let rivalry = percent(p::clock_effort_base()) + (1.0 - effort) * percent(p::clock_effort_weight());
        let instability =
            percent(p::clock_instability_base()) + self.changes * percent(p::clock_instability_weight());
        let drop = average - score + (self.last_score - score) * percent(p::clock_last_score_percent());
        let worry = (1.0 + drop / f64::from(p::clock_drop_per_doubling()))
            .clamp(percent(p::clock_worry_least()), percent(p::clock_worry_most()));
        rivalry * instability * worry
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_in_which_every_move_runs_to_its_deadline_is_not_lost_on_time() {
        let settings = Settings { may_ponder: true, ..Settings::default() };
        for (base, increment, period) in
            [(1_000, 10, None), (60_000, 0, None), (10_000, 0, Some(40)), (50, 5_000, None)]
        {
            let (base, increment) = (Duration::from_millis(base), Duration::from_millis(increment));
            let mut clock = Clock::new(base, increment);
            for played in 0..300 {
                clock.moves_to_go = period.map(|period| period - played % period);
                let (soft, hard) = plan(clock, played + 1, &settings);
                assert!(soft <= hard);
                assert!(hard.is_zero() || hard + settings.move_overhead <= clock.remaining, "{clock:?}");
                let refill = if clock.moves_to_go == Some(1) { base } else { Duration::ZERO };
                clock.remaining = clock.remaining - hard + increment + refill;
            }
        }
    }

    #[test]
    fn sudden_death_leaves_time_for_a_long_game() {
        let mut clock = Clock::new(Duration::from_secs(60), Duration::ZERO);
        for number in 1..=120 {
            clock.remaining -= plan(clock, number, &Settings::default()).0.mul_f64(1.25);
        }
        assert!(clock.remaining > Duration::from_secs(2), "{clock:?}");
    }

    #[test]
    fn a_changing_move_or_a_falling_score_gets_more_time() {
        let second_factor = |last_score, changes, score| {
            let mut stability = Stability::new(last_score);
            stability.weigh(0, Score::DRAW, 0.7);
            stability.weigh(changes, Score::estimate(score), 0.7)
        };
        assert!(second_factor(0, 1, 0) > second_factor(0, 0, 0));
        assert!(second_factor(0, 0, -40) > second_factor(0, 0, 0));
        assert!(second_factor(40, 0, 0) > second_factor(0, 0, 0));
    }
}
