//! The evaluation term by term, for people to read.

use std::fmt;

use super::weights::TERMS;
use super::{Taper, Trace, Weight, Weights, trace_terms};
use crate::chess::Color::{self, Black, White};
use crate::chess::Position;

/// What each named term gives White and Black. It displays as a table.
#[derive(Clone, Debug)]
pub struct Breakdown {
    sums: [[Weight; 2]; TERMS.len()],
    taper: Taper,
}

impl Breakdown {
    pub fn of(position: &Position) -> Self {
        let mut breakdown = Self { sums: Default::default(), taper: Taper::of(position) };
        trace_terms(position, &mut breakdown);
        breakdown
    }

    /// Each term's name and its centipawns for White. They add up to [`Self::total`], rounding aside.
    pub fn terms(&self) -> impl Iterator<Item = (&'static str, i32)> {
        let leader = self.leader();
        TERMS
            .iter()
            .zip(self.sums)
            .map(move |(&(name, _), sums)| (name, self.taper.apply(balance(&[sums]), leader)))
    }

    /// The evaluation, in centipawns for White.
    pub fn total(&self) -> i32 {
        self.taper.score(balance(&self.sums))
    }

    fn leader(&self) -> Color {
        self.taper.leader(balance(&self.sums))
    }
}

fn balance(sums: &[[Weight; 2]]) -> Weight {
    let mut balance = Weight::default();
    for sum in sums {
        balance += sum[White];
        balance += sum[Black] * -1;
    }
    balance
}

impl Trace for Breakdown {
    fn add_times(&mut self, side: Color, weight: &'static Weight, times: i32) {
        let mut index = Weights::index_of(weight);
        for (sums, &(_, length)) in self.sums.iter_mut().zip(TERMS) {
            if index < length {
                sums[side] += *weight * times;
                return;
            }
            index -= length;
        }
    }
}

impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const RULE: &str = "------------------+---------------+---------------+--------";
        let pawns = |centipawns: i32| f64::from(centipawns) / 100.0;
        writeln!(f, "Term              |     White     |     Black     | Balance")?;
        writeln!(f, "                  | middle    end | middle    end |")?;
        writeln!(f, "{RULE}")?;
        for ((name, centipawns), sums) in self.terms().zip(self.sums) {
            write!(f, "{name:<17} |")?;
            for sum in sums {
                write!(f, "{:7.2}{:7.2} |", pawns(sum.middlegame), pawns(sum.endgame))?;
            }
            writeln!(f, "{:+8.2}", pawns(centipawns))?;
        }
        writeln!(f, "{RULE}")?;
        let Taper { phase, scales } = self.taper;
        let (opening, scale, full) = (Taper::OPENING, scales[self.leader()], Taper::FULL_SCALE);
        let taper = format!("phase {phase}/{opening}, scale {scale}/{full}");
        write!(f, "Total for White   | {taper:^29} |{:+8.2}", pawns(self.total()))
    }
}
