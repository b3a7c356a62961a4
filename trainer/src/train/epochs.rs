//! Endless shuffled passes over data that need not fit in memory.

use anyhow::ensure;
use fastrand::Rng;
use rayon::prelude::*;

use crate::data::{Record, Sample};

/// One game in so many is held out.
const HOLD_OUT_EVERY: u32 = 100;
const MOST_HELD_OUT_PAIRS: usize = 250_000;
/// A load is shuffled in so many parts, side by side. Neighbouring pairs of a game go to different parts.
const PARTS: usize = 16;

/// Two positions that are learned from together: siblings, where the data has any.
pub type Pair = [Sample; 2];

/// Pairs a game's positions at random within each family. Their stored order will not do, since it goes
/// by score. An odd one out gets a stranger, whose error is unrelated, so that the pardon
/// cancels on average.
fn pairs(game: &[Sample], rng: &mut Rng) -> impl Iterator<Item = Pair> + use<> {
    let mut samples = game.to_vec();
    samples.chunk_by_mut(Sample::resembles).for_each(|family| rng.shuffle(family));
    (0..samples.len()).step_by(2).map(move |at| [samples[at], *samples.get(at + 1).unwrap_or(&samples[at])])
}

/// Splits the games to learn from, and a sample of the others. Whole games are held out, since the
/// positions of one game are near copies; and by their identity, so that more data keeps the same ones out.
pub fn hold_out(mut records: Vec<Record<'_>>) -> anyhow::Result<(Vec<&[Sample]>, Vec<Pair>)> {
    records.retain(|record| !record.samples.is_empty());
    ensure!(records.len() >= 2, "training needs at least two games, and the data holds {}", records.len());
    let (mut held_out, mut training): (Vec<_>, Vec<_>) =
        records.into_iter().partition(|record| record.id.rng().fork().u32(..HOLD_OUT_EVERY) == 0);
    if held_out.is_empty() {
        held_out.extend(training.pop());
    } else if training.is_empty() {
        training.extend(held_out.pop());
    }
    held_out.sort_by_key(|record| record.id.number);
    let sample = held_out.iter().flat_map(|record| pairs(record.samples, &mut record.id.rng()).step_by(2));
    Ok((training.iter().map(|record| record.samples).collect(), sample.take(MOST_HELD_OUT_PAIRS).collect()))
}

/// Shuffles the games for each epoch, loads as many as the buffer holds, and shuffles their positions.
pub struct Epochs<'a> {
    games: Vec<&'a [Sample]>,
    next_game: usize,
    buffer: usize,
    rng: Rng,
    parts: [Vec<Pair>; PARTS],
    /// The part in use, and the pairs taken from it.
    cursor: (usize, usize),
    /// Pairs still to pass over, because an earlier run has used them.
    to_skip: u64,
}

impl<'a> Epochs<'a> {
    /// No game may be empty.
    pub fn new(games: Vec<&'a [Sample]>, buffer: usize, seed: u64, positions_done: u64) -> Self {
        let (next_game, rng, to_skip) = (games.len(), Rng::with_seed(seed), positions_done / 2);
        Self { games, next_game, buffer, rng, parts: Default::default(), cursor: (PARTS, 0), to_skip }
    }

    /// The next `count` pairs; at the end of a part up to twice as many, or all of a tiny part.
    pub fn take(&mut self, count: usize) -> &[Pair] {
        loop {
            let (part, taken) = self.cursor;
            let Some(left) = self.parts.get(part).map(|pairs| pairs.len() - taken) else {
                self.load();
                continue;
            };
            let count = if left < 2 * count { left } else { count };
            self.cursor = if count == left { (part + 1, 0) } else { (part, taken + count) };
            if self.to_skip == 0 && count > 0 {
                return &self.parts[part][taken..taken + count];
            }
            self.to_skip = self.to_skip.saturating_sub(count as u64);
        }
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
        let games = &self.games[first..self.next_game];
        let pair_count: u64 = games.iter().map(|game| game.len().div_ceil(2) as u64).sum();
        if self.to_skip >= pair_count {
            self.to_skip -= pair_count;
            return;
        }
        self.parts.iter_mut().for_each(Vec::clear);
        for (number, pair) in games.iter().flat_map(|game| pairs(game, &mut rng)).enumerate() {
            self.parts[number % PARTS].push(pair);
        }
        let rngs = [(); PARTS].map(|()| rng.fork());
        self.parts.par_iter_mut().zip(rngs).for_each(|(part, mut rng)| rng.shuffle(part));
        self.cursor = (0, 0);
    }
}

#[cfg(test)]
mod tests {
    use bratec::Position;

    use super::*;

    fn scores(samples: &[Sample], skip: u64, count: usize) -> Vec<i16> {
        let mut stream = Epochs::new(samples.chunks(70).collect(), 300, 5, skip);
        let batches = std::iter::repeat_with(|| {
            stream.take(1).as_flattened().iter().map(Sample::score).collect::<Vec<_>>()
        });
        batches.flatten().take(count).collect()
    }

    #[test]
    fn pairs_stay_within_a_family_but_not_in_its_order() {
        let ending: Position = "8/8/4k3/8/8/4K3/4P3/8 w - -".parse().unwrap();
        let family = |position| (0..20).map(move |score| Sample::new(&position, score));
        let game: Vec<_> = family(Position::default()).chain(family(ending)).collect();
        let pairs: Vec<_> = pairs(&game, &mut Rng::with_seed(1)).collect();
        assert_eq!(pairs.len(), 20);
        assert!(pairs.iter().all(|[a, b]| a.men() == b.men()));
        assert!(pairs.iter().any(|[a, b]| (a.score() - b.score()).abs() > 5));
    }

    #[test]
    fn an_epoch_has_every_position_once_and_a_resumed_run_goes_on_exactly() {
        let samples: Vec<_> = (0..1000).map(|score| Sample::new(&Position::default(), score)).collect();
        let whole = scores(&samples, 0, 2000);
        assert_eq!(scores(&samples, 1234, 766), whole[1234..]);
        assert_ne!(whole[..1000], whole[1000..]);
        let mut epoch = whole[1000..].to_vec();
        epoch.sort_unstable();
        assert!(epoch.into_iter().eq(0..1000));
    }
}
