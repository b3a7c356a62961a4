//! The players' clocks through a game. Files disagree about units, so the time control and the readings
//! are each read in the light of the other.

use std::time::Duration;

use super::time_control::ClockTime;
use super::{PgnGame, TimeControl};
use crate::chess::Color;

/// A player whose clock shows no more than this share of the base after the first move has started with
/// less, as after going berserk on lichess, or at time odds.
const SHORT_START: f64 = 0.6;

/// The time that each player had, from the `TimeControl` tag and the commands `[%clk]` and `[%emt]`.
///
/// ```
/// # use bratec::internals::notation::pgn;
/// use std::time::Duration;
///
/// let text = "[TimeControl \"300+2\"]\n\n1. e4 {[%emt 0:00:12]} e5 {[%clk 0:04:00]} *";
/// let clocks = pgn::read(text.as_bytes()).next().unwrap()?.clocks();
/// assert_eq!(clocks.after(0), Some(Duration::from_secs(290)));
/// assert_eq!(clocks.after(1), Some(Duration::from_secs(240)));
/// # Ok::<(), pgn::PgnError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clocks {
    control: Option<TimeControl>,
    start: [Option<Duration>; 2],
    left: Vec<Option<Duration>>,
}

impl PgnGame {
    /// The clocks of the main line. A daily game has a time control, but no readings.
    pub fn clocks(&self) -> Clocks {
        let tag = self.tags.get("TimeControl").unwrap_or_default().trim();
        let mut notes = Notes::of(self);
        let mut periods = TimeControl::periods(tag, 1.0);
        if periods.first().is_some_and(|&control| notes.outgrow(control)) {
            periods = TimeControl::periods(tag, 60.0);
        }
        let control = periods.first().copied();
        // chess.com puts the time spent on a daily move where the time left should be.
        if control.is_some_and(TimeControl::is_daily) {
            return Clocks { control, ..Clocks::default() };
        }
        if control.is_some_and(|control| notes.lack_seconds(control)) {
            notes.0.iter_mut().flat_map(|note| &mut note.clock).for_each(|clock| clock.time *= 60);
        }

        let mut clocks = Clocks { control, start: [None; 2], left: vec![None; notes.0.len()] };
        for (turn, side) in [self.start.side_to_move(), !self.start.side_to_move()].into_iter().enumerate() {
            let is_from_move_one = self.start.fullmove_number() == 1;
            let start = notes.start(turn, control, is_from_move_one);
            clocks.start[side] = start;
            let left = time_left(notes.of_turn(turn), start.filter(|_| is_from_move_one), &periods);
            clocks.left.iter_mut().skip(turn).step_by(2).zip(left).for_each(|(slot, time)| *slot = time);
        }
        clocks
    }
}

impl Clocks {
    /// The first period of the time control.
    pub fn control(&self) -> Option<TimeControl> {
        self.control
    }

    /// The time that a side started with.
    pub fn start(&self, side: Color) -> Option<Duration> {
        self.start[side]
    }

    /// The time that the mover had left after a ply of the main line, counted from 0.
    pub fn after(&self, ply: usize) -> Option<Duration> {
        *self.left.get(ply)?
    }
}

/// What is written at one move.
#[derive(Clone, Copy)]
struct Note {
    clock: Option<ClockTime>,
    elapsed: Option<Duration>,
}

/// One for each ply. Turn 0 is the side that moves first.
struct Notes(Vec<Note>);

impl Notes {
    fn of(game: &PgnGame) -> Self {
        let notes = game.main_line.plies.iter().map(|ply| {
            let [clock, elapsed] = ["clk", "emt"].map(|name| ClockTime::parse(ply.command(name)?));
            Note { clock, elapsed: elapsed.map(|it| it.time) }
        });
        Self(notes.collect())
    }

    fn of_turn(&self, turn: usize) -> impl Iterator<Item = Note> {
        self.0.iter().copied().skip(turn).step_by(2)
    }

    /// Whether a player starts with, or spends, far more than the control gives if its base is in seconds.
    /// Broadcasts write `90+30` for ninety minutes.
    fn outgrow(&self, control: TimeControl) -> bool {
        const LONGEST_IN_MINUTES: Duration = Duration::from_secs(240);
        let is_too_much = |time: Duration, moves: u32| time > 2 * (control.base + moves * control.increment);
        let outgrows = |turn| {
            let first = self.of_turn(turn).zip(1..).find_map(|(note, moves)| Some((note.clock?.time, moves)));
            let spent = self.of_turn(turn).zip(1..).scan(Duration::ZERO, |spent, (note, moves)| {
                *spent += note.elapsed.unwrap_or_default();
                Some((*spent, moves))
            });
            // With several periods the sum may be any multiple of the first.
            let within_period =
                |&(_, moves): &(Duration, u32)| control.moves.is_none_or(|most| moves <= most);
            first
                .into_iter()
                .chain(spent)
                .take_while(within_period)
                .any(|(time, moves)| is_too_much(time, moves))
        };
        control.base <= LONGEST_IN_MINUTES && (outgrows(0) || outgrows(1))
    }

    /// Whether readings such as `1:25` fit the control better as hours and minutes.
    fn lack_seconds(&self, control: TimeControl) -> bool {
        // Halfway between the two readings, by ratio.
        const MIDWAY: u32 = 8;
        self.0
            .iter()
            .flat_map(|note| note.clock)
            .all(|it| it.has_two_fields && MIDWAY * it.time < control.base)
    }

    fn start(&self, turn: usize, control: Option<TimeControl>, is_from_move_one: bool) -> Option<Duration> {
        let Some(control) = control.filter(|control| !control.base.is_zero()) else {
            return self.of_turn(turn).find_map(|note| Some(note.clock?.time));
        };
        let first = self.of_turn(turn).next().and_then(|note| note.clock).filter(|_| is_from_move_one);
        let short = first.map(|it| it.time).filter(|&time| time <= control.base.mul_f64(SHORT_START));
        Some(short.unwrap_or(control.base))
    }
}

/// One player's clock after each of their moves: as it is written, or else by the time that was spent.
fn time_left(
    notes: impl Iterator<Item = Note>,
    start: Option<Duration>,
    periods: &[TimeControl],
) -> impl Iterator<Item = Option<Duration>> {
    let (mut left, mut period, mut moves) = (start, 0, 0);
    notes.map(move |Note { clock, elapsed }| {
        let mut added = periods.get(period).map_or(Duration::ZERO, |it| it.increment);
        moves += 1;
        if periods.get(period).is_some_and(|it| it.moves == Some(moves)) {
            // The last period repeats.
            (period, moves) = ((period + 1).min(periods.len() - 1), 0);
            added += periods[period].base;
        }
        let reckoned = left.filter(|_| !periods.is_empty());
        let reckoned = reckoned.map(|left| (left + added).saturating_sub(elapsed.unwrap_or_default()));
        left = clock.map(|it| it.time).or(reckoned);
        left.filter(|_| clock.is_some() || elapsed.is_some())
    })
}

#[cfg(test)]
mod tests {
    use crate::chess::Color;
    use crate::notation::pgn;

    #[test]
    fn clocks_read_as_people_save_them() {
        for (control, comments, start, left) in [
            ("180+2", ["clk 0:03:00", "clk\n0:02:\n10.4"], Some(180), [Some(180), Some(130)]),
            ("180+0", ["clk 0:01:30", "clk 0:00:25"], Some(90), [Some(90), Some(25)]),
            ("90+30", ["clk 1:30:20", "clk 0:09:00"], Some(5400), [Some(5420), Some(540)]),
            ("90+30", ["clk 0:01:30", "clk 0:01:50"], Some(90), [Some(90), Some(110)]),
            ("3+2", ["clk 3:00", "clk 2:41"], Some(180), [Some(180), Some(161)]),
            ("90+30", ["emt 0:01:00", "emt 0:20:00"], Some(5400), [Some(5370), Some(4200)]),
            ("60+0", ["emt 10.5", "emt 50"], Some(60), [Some(49), Some(0)]),
            ("2/600:300", ["emt 0:01:00", "emt 0:02:00"], Some(600), [Some(540), Some(720)]),
            ("600", ["clk 0:09:00", "emt 0:00:40"], Some(600), [Some(540), Some(500)]),
            ("5400+30", ["clk 1:30", "clk 0:58"], Some(5400), [Some(5400), Some(3480)]),
            ("5400+30", ["clk 1:30:00", "clk 0:58"], Some(5400), [Some(5400), Some(58)]),
            ("300", ["clk 4:58", "clk -0:01"], Some(300), [Some(298), Some(0)]),
            ("1/86400", ["clk 0:00:05", "clk 0:22:02"], None, [None, None]),
            ("?", ["clk 0:05:00", "emt 0:00:10"], Some(300), [Some(300), None]),
            ("300", ["clk soon", "clk 1e99"], Some(300), [None, None]),
        ] {
            let [first, second] = comments;
            let text =
                format!("[TimeControl \"{control}\"]\n\n1. e4 {{[%{first}]}} e5 2. d4 {{[%{second}]}} *");
            let clocks = pgn::read(text.as_bytes()).next().unwrap().unwrap().clocks();
            assert_eq!(clocks.start(Color::White).map(|it| it.as_secs()), start, "{text}");
            assert_eq!([0, 2].map(|ply| clocks.after(ply).map(|it| it.as_secs())), left, "{text}");
            assert_eq!(clocks.after(1), None);
        }
    }
}
