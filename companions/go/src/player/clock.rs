//! One player's clock, and how much of it a move may take.

use std::time::Duration;

use crate::rules::Board;

/// Held back from every move, for the connection and the controller.
const LAG: Duration = Duration::from_millis(300);
/// The game is never assumed to end in fewer of the player's moves than this.
const FEWEST_MOVES_LEFT: u32 = 15;
/// The share of an overtime allowance that is used.
const OVERTIME_SHARE: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overtime {
    None,
    /// So many stones in each period.
    Canadian {
        period: Duration,
        stones: u32,
    },
    /// Each move has a whole period, and overstepping it uses the period up.
    ByoYomi {
        period: Duration,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    main_time: Duration,
    overtime: Overtime,
    /// What is left of the main time, or of the current period.
    left: Duration,
    /// The stones still due in the current period; 0 in main time.
    stones: u32,
}

impl Clock {
    pub fn new(main_time: Duration, overtime: Overtime) -> Self {
        let mut clock = Self { main_time, overtime, left: main_time, stones: 0 };
        clock.spend(Duration::ZERO);
        clock
    }

    pub fn restarted(self) -> Self {
        Self::new(self.main_time, self.overtime)
    }

    /// Takes the controller's word. In byo-yomi its `stones` are periods, each good for one stone.
    pub fn set(&mut self, left: Duration, stones: u32) {
        self.left = left;
        self.stones = if matches!(self.overtime, Overtime::ByoYomi { .. }) { stones.min(1) } else { stones };
    }

    /// Books a move, for controllers that never say how much time is left.
    pub fn spend(&mut self, used: Duration) {
        let overrun = used.saturating_sub(self.left);
        self.left = self.left.saturating_sub(used);
        let (period, stones) = self.period();
        if self.stones > 1 {
            self.stones -= 1;
        } else if self.stones == 1 {
            (self.left, self.stones) = (period, stones);
        } else if self.left.is_zero() {
            let is_renewed = stones == 1;
            (self.left, self.stones) =
                (if is_renewed { period } else { period.saturating_sub(overrun) }, stones);
        }
    }

    pub fn allowance(&self, board: &Board) -> Duration {
        let per_stone =
            |time: Duration, stones| time.checked_div(stones).unwrap_or_default().mul_f64(OVERTIME_SHARE);
        let planned = if self.stones > 0 {
            per_stone(self.left, self.stones)
        } else {
            // About a third of the empty points are still to be filled by each side.
            let moves_left = (board.empty_points().len() as u32 / 3).max(FEWEST_MOVES_LEFT);
            let (period, stones) = self.period();
            self.left / moves_left + per_stone(period, stones)
        };
        planned.saturating_sub(LAG).max(planned / 2)
    }

    fn period(&self) -> (Duration, u32) {
        match self.overtime {
            Overtime::None => (Duration::ZERO, 0),
            Overtime::Canadian { period, stones } => (period, stones),
            Overtime::ByoYomi { period } => (period, 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Size;

    const fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn sudden_death_outlasts_a_long_game() {
        let (mut clock, board) = (Clock::new(seconds(60), Overtime::None), Board::new(Size::FULL));
        (0..400).for_each(|_| clock.spend(clock.allowance(&board)));
        assert!((seconds(1)..seconds(30)).contains(&clock.left));
    }

    #[test]
    fn overtime_is_used_but_never_overstepped() {
        let board = Board::new(Size::FULL);
        for overtime in
            [Overtime::Canadian { period: seconds(50), stones: 5 }, Overtime::ByoYomi { period: seconds(10) }]
        {
            let mut clock = Clock::new(seconds(30), overtime);
            for _ in 0..50 {
                let allowance = clock.allowance(&board);
                assert!(allowance > seconds(6) && (clock.stones == 0 || allowance + LAG < clock.left));
                clock.spend(allowance);
            }
            assert!(clock.stones > 0);
        }
    }

    #[test]
    fn the_periods_of_byo_yomi_are_not_stones() {
        let mut clock = Clock::new(seconds(0), Overtime::ByoYomi { period: seconds(30) });
        clock.set(seconds(30), 5);
        assert!((seconds(25)..seconds(30)).contains(&clock.allowance(&Board::new(Size::FULL))));
    }
}
