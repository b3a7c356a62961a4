//! How long a person thinks. The figures are those of people's games with clocks; `docs/playing.md` has the source.

use std::f64::consts::TAU;
use std::time::Duration;

use fastrand::Rng;

use crate::chess::{Game, Move};
use crate::policy::{Policy, Situation};
use crate::search::Clock;

/// A player reckons with so many increments beside the time that is left.
const INCREMENTS_AHEAD: u32 = 30;
/// The share of that time which an average move takes, at some move numbers.
const SHARES: [(f64, f64); 6] =
    [(1.0, 0.003), (4.0, 0.009), (9.0, 0.0175), (18.0, 0.026), (26.0, 0.028), (45.0, 0.02)];
/// The factor on that share where one move is certain, and where none stands out.
const CERTAIN: f64 = 0.6;
const UNCERTAIN: f64 = 1.25;
const RECAPTURE: f64 = 0.45;
/// The standard deviation of the time's logarithm, and the most deviations that a move takes.
const SPREAD: f64 = 0.9;
const MOST_DEVIATIONS: f64 = 2.5;

/// Nobody wants to wait for a sparring partner as long as a tournament clock would allow.
const LONGEST_CLOCK: Duration = Duration::from_mins(30);
const LONGEST_MOVE: Duration = Duration::from_mins(2);
/// So much time is never spent on waiting, and neither is the overhead of so many moves.
const RESERVE: Duration = Duration::from_secs(3);
const RESERVED_MOVES: u32 = 100;
/// No move takes more than one part in so many of the rest.
const LEAST_MOVES_AHEAD: u32 = 6;

pub fn thinking_time(
    game: &Game,
    mv: Move,
    elo: u32,
    clock: Clock,
    overhead: Duration,
    rng: &mut Rng,
) -> Duration {
    let spare = clock.remaining.saturating_sub(RESERVE + overhead * RESERVED_MOVES);
    let budget = spare.saturating_add(clock.increment.saturating_mul(INCREMENTS_AHEAD)).min(LONGEST_CLOCK);
    let usual = share_at(game.position().fullmove_number().into());
    let time = budget.mul_f64(usual * difficulty(&Situation::of(game), mv, elo) * whim(rng));
    time.min(spare / LEAST_MOVES_AHEAD).min(LONGEST_MOVE)
}

fn share_at(number: f64) -> f64 {
    let next = SHARES.partition_point(|&(at, _)| at < number).clamp(1, SHARES.len() - 1);
    let [(from, low), (to, high)] = [SHARES[next - 1], SHARES[next]];
    low + (high - low) * ((number - from) / (to - from)).clamp(0.0, 1.0)
}

fn difficulty(situation: &Situation, mv: Move, elo: u32) -> f64 {
    let certainty = Policy::shipped().priors(situation, elo).first().map_or(1.0, |it| f64::from(it.1));
    let factor = UNCERTAIN + (CERTAIN - UNCERTAIN) * certainty;
    if situation.is_recapture(mv) { factor * RECAPTURE } else { factor }
}

/// Log-normal, with a mean of about 1.
fn whim(rng: &mut Rng) -> f64 {
    let normal = (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos();
    (SPREAD * normal.min(MOST_DEVIATIONS) - SPREAD * SPREAD / 2.0).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);
    const ITALIAN: &str = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d3 d6 O-O O-O Re1 a6 Bb3 Ba7 h3 h6 Nbd2 Re8 Nf1 Be6";

    /// The game before the last of these moves, and that move.
    fn game_with(moves: &str) -> (Game, Move) {
        let mut game = Game::default();
        moves.split(' ').for_each(|text| game.play(game.position().parse_move(text).unwrap()));
        let last = game.undo().unwrap();
        (game, last)
    }

    fn mean_seconds(moves: &str, seconds_left: u64) -> f64 {
        let ((game, mv), mut rng) = (game_with(moves), Rng::with_seed(1));
        let clock = Clock::new(Duration::from_secs(seconds_left), Duration::ZERO);
        (0..100)
            .map(|_| thinking_time(&game, mv, 1500, clock, OVERHEAD, &mut rng).as_secs_f64() / 100.0)
            .sum()
    }

    #[test]
    fn openings_recaptures_and_time_trouble_are_quick_and_a_free_choice_is_slow() {
        let choice = format!("{ITALIAN} Bc2 Qd7");
        let slow = mean_seconds(&choice, 600);
        assert!((10.0..25.0).contains(&slow), "{slow}");
        assert!(mean_seconds("e4 e5 Nf3", 600) < slow / 3.0);
        assert!(mean_seconds(&format!("{ITALIAN} Bxe6 Rxe6"), 600) < slow / 2.0);
        assert!(mean_seconds(&choice, 30) < 1.0);
    }

    #[test]
    fn no_clock_runs_out() {
        let ((game, mv), mut rng) = (game_with(&format!("{ITALIAN} Bc2 Qd7")), Rng::with_seed(1));
        for (base, increment) in [(0, 5), (1, 0), (10, 0), (60, 0), (5, 60), (900, 10), (u64::MAX, u64::MAX)]
        {
            let mut clock = Clock::new(Duration::from_secs(base), Duration::from_secs(increment));
            for _ in 0..100 {
                let time = thinking_time(&game, mv, 1500, clock, OVERHEAD, &mut rng);
                assert!(time.is_zero() || time + RESERVE < clock.remaining, "{time:?} of {clock:?}");
                clock.remaining = (clock.remaining - time).saturating_add(clock.increment);
            }
        }
    }
}
