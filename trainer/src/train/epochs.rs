//! Endless shuffled passes over data that need not fit in memory.

use anyhow::ensure;
use fastrand::Rng;

use crate::data::{Family, Record, Sample, families};

/// One game in so many is held out.
const HOLD_OUT_EVERY: u32 = 100;

/// Takes some games away. Whole games are held out, since the positions of one game are near copies; and by
/// their identity, so that more data keeps the same ones out.
pub fn hold_out<'a>(records: &mut Vec<Record<'a>>) -> anyhow::Result<Vec<Record<'a>>> {
    ensure!(records.len() >= 2, "training needs at least two games, and the data holds {}", records.len());
    let is_held_out = |record: &mut Record| record.id.rng().fork().u32(..HOLD_OUT_EVERY) == 0;
    let mut held_out = Vec::from_iter(records.extract_if(.., is_held_out));
    if held_out.is_empty() {
        held_out.extend(records.pop());
    } else if records.is_empty() {
        records.extend(held_out.pop());
    }
    held_out.sort_by_key(|record| record.id.number);
    Ok(held_out)
}

/// Shuffles the games for each epoch, loads as many as the buffer holds, and shuffles their families.
pub struct Epochs<'a> {
    games: Vec<&'a [Sample]>,
    next_game: usize,
    buffer: usize,
    rng: Rng,
    /// What is left of the present load.
    families: Vec<&'a [Sample]>,
    /// Positions still to pass over, because an earlier run has used them.
    to_skip: u64,
}

impl<'a> Epochs<'a> {
    /// There must be a game, and none may be empty.
    pub fn new(games: Vec<&'a [Sample]>, buffer: usize, seed: u64, positions_done: u64) -> Self {
        let (next_game, rng) = (games.len(), Rng::with_seed(seed));
        Self { games, next_game, buffer, rng, families: Vec::new(), to_skip: positions_done }
    }

    /// The next families, with at least so many positions.
    pub fn take(&mut self, positions: usize) -> Vec<Family> {
        let (mut batch, mut taken) = (Vec::new(), 0);
        while taken < positions {
            match self.families.pop() {
                None => self.load(),
                Some(family) if self.to_skip > 0 => {
                    self.to_skip = self.to_skip.saturating_sub(family.len() as u64)
                }
                Some(family) => {
                    taken += family.len();
                    batch.push(family.iter().copied().collect());
                }
            }
        }
        batch
    }

    fn load(&mut self) {
        if self.next_game == self.games.len() {
            self.rng.shuffle(&mut self.games);
            self.next_game = 0;
        }
        // Equal loads, so that an epoch does not end on a handful of games.
        let left: usize = self.games[self.next_game..].iter().map(|game| game.len()).sum();
        let wanted = left.div_ceil(left.div_ceil(self.buffer.max(1)));
        let (first, mut positions) = (self.next_game, 0);
        while positions < wanted {
            positions += self.games[self.next_game].len();
            self.next_game += 1;
        }
        let mut rng = self.rng.fork();
        if self.to_skip >= positions as u64 {
            self.to_skip -= positions as u64;
            return;
        }
        self.families.extend(self.games[first..self.next_game].iter().flat_map(|game| families(game)));
        rng.shuffle(&mut self.families);
    }
}

#[cfg(test)]
mod tests {
    use bratec::Position;

    use super::*;

    /// Families of five, each position with its number as its score.
    fn samples() -> Vec<Sample> {
        let positions = [Position::default(), "8/8/4k3/8/8/4K3/4P3/8 w - -".parse().unwrap()];
        (0..1000).map(|number| Sample::new(&positions[number / 5 % 2], number as i16)).collect()
    }

    fn scores(skip: u64, count: usize) -> Vec<i16> {
        let samples = samples();
        let batch = Epochs::new(samples.chunks(70).collect(), 300, 5, skip).take(count);
        assert!(batch.iter().all(|family| family.len() == 5 && family[0].score() % 5 == 0));
        batch.iter().flatten().map(Sample::score).collect()
    }

    #[test]
    fn an_epoch_has_every_family_once_and_a_resumed_run_goes_on_exactly() {
        let whole = scores(0, 2000);
        assert_eq!(scores(1235, 765), whole[1235..]);
        assert_ne!(whole[..1000], whole[1000..]);
        let mut epoch = whole[1000..].to_vec();
        epoch.sort_unstable();
        assert!(epoch.into_iter().eq(0..1000));
    }
}
