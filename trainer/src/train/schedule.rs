//! How long a run is, and its learning rate on the way.

use std::time::Duration;

/// How far a run has come.
#[derive(Clone, Copy)]
pub struct Progress {
    pub positions: u64,
    pub cpu_time: Duration,
}

#[derive(Clone, Copy)]
pub enum Length {
    Positions(u64),
    Seconds(u64),
}

/// The rate holds until `fall` of the length is left, and then falls in a straight line.
pub struct Schedule {
    pub first: f32,
    pub last: f32,
    pub length: Length,
    pub fall: Option<u64>,
}

impl Schedule {
    /// The length, in its own unit.
    pub fn total(&self) -> f64 {
        let (Length::Positions(total) | Length::Seconds(total)) = self.length;
        total as f64
    }

    /// In the unit of the length.
    pub fn done(&self, progress: Progress) -> f64 {
        match self.length {
            Length::Positions(_) => progress.positions as f64,
            Length::Seconds(_) => progress.cpu_time.as_secs_f64(),
        }
    }

    pub fn rate(&self, progress: Progress) -> f32 {
        let fall = self.fall.map_or(self.total(), |fall| self.total().min(fall as f64));
        let left = (self.total() - self.done(progress)) / fall;
        self.last + (self.first - self.last) * left.min(1.0) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_holds_and_then_falls_by_the_unit_of_the_length() {
        let progress = Progress { positions: 50, cpu_time: Duration::from_secs(75) };
        for (length, fall, expected) in [
            (Length::Positions(100), None, 3.0),
            (Length::Positions(100), Some(40), 5.0),
            (Length::Positions(100), Some(1000), 3.0),
            (Length::Seconds(100), None, 2.0),
            (Length::Seconds(100), Some(50), 3.0),
        ] {
            let rate = Schedule { first: 5.0, last: 1.0, length, fall }.rate(progress);
            assert!((rate - expected).abs() < 1e-6, "{rate} for {expected}");
        }
    }
}
