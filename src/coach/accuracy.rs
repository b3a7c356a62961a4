//! How well some moves were played.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::chances::Mark;
use super::verdict::Verdict;

/// With more centipawns than this either way, any sensible move is as good as the best. Leaving those out
/// means that neither resigning early nor playing on earns accuracy.
const OPEN_GAME: i32 = 400;
/// The typical loss, in points of winning chances, that halves the accuracy.
const HALVING: f64 = 15.0;

/// How well some moves were played.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accuracy {
    pub moves: usize,
    /// How many got each of [`Mark::ALL`].
    pub marks: [usize; 3],
    centipawns_lost: i64,
    /// The moves that had something at stake, and the sum of the squares of what they lost.
    tested: usize,
    squares: f64,
}

impl Accuracy {
    pub fn add(&mut self, verdict: &Verdict) {
        let Some(loss) = verdict.loss else { return };
        self.moves += 1;
        self.centipawns_lost += i64::from(loss.centipawns);
        if let Some(mark) = loss.mark() {
            self.marks[mark as usize] += 1;
        }
        if loss.mark().is_some() || verdict.before.centipawns(verdict.side()).abs() <= OPEN_GAME {
            self.tested += 1;
            self.squares += loss.chances.powi(2);
        }
    }

    /// It falls with the root mean square of the losses, which one blunder raises more than many slips do.
    /// None if no move had anything at stake.
    pub fn percent(&self) -> Option<u32> {
        let typical_loss = (self.tested > 0).then(|| (self.squares / self.tested as f64).sqrt())?;
        Some((100.0 * (-typical_loss / HALVING).exp2()).round() as u32)
    }

    /// In centipawns a move. None if no move had anything at stake.
    pub fn mean_loss(&self) -> Option<u32> {
        (self.tested > 0).then(|| (self.centipawns_lost as f64 / self.moves as f64).round() as u32)
    }
}

/// The fields of an [`Accuracy`], in the form in which they are stored and added up.
pub(super) type Sums = (usize, [usize; 3], i64, usize, f64);

impl Accuracy {
    pub(super) fn sums(&self) -> Sums {
        (self.moves, self.marks, self.centipawns_lost, self.tested, self.squares)
    }

    pub(super) fn add_sums(&mut self, (moves, marks, centipawns_lost, tested, squares): Sums) {
        self.moves += moves;
        self.marks.iter_mut().zip(marks).for_each(|(count, more)| *count += more);
        self.centipawns_lost += centipawns_lost;
        self.tested += tested;
        self.squares += squares;
    }
}

impl Serialize for Accuracy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("moves", &self.moves)?;
        fields.serialize_entry("accuracy", &self.percent())?;
        fields.serialize_entry("mean_loss", &self.mean_loss())?;
        for mark in Mark::ALL {
            fields.serialize_entry(mark.plural(), &self.marks[mark as usize])?;
        }
        fields.end()
    }
}

/// The fields are declared with the types of the page.
#[cfg(test)]
impl ts_rs::TS for Accuracy {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(_: &ts_rs::Config) -> String {
        "Accuracy".into()
    }

    fn inline(config: &ts_rs::Config) -> String {
        Self::name(config)
    }

    fn inline_flattened(config: &ts_rs::Config) -> String {
        Self::name(config)
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.percent().zip(self.mean_loss()) {
            Some((percent, loss)) => write!(f, "accuracy {percent}%, mean loss {loss} cp")?,
            None => f.write_str("no move with anything at stake")?,
        }
        Mark::ALL.iter().zip(self.marks).try_for_each(|(mark, count)| write!(f, ", {}", mark.counted(count)))
    }
}
