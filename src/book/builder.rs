//! Making a book from games.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Candidate, Entry, Selection, key};
use crate::chess::{Color, Position};
use crate::notation::pgn::{GameResult, Nag, PgnError, PgnGame, Scanner, Transcript, Variation};
use crate::notation::text::Source;

/// Games are parsed in parallel, about this much text at a time.
const BATCH_BYTES: usize = 256 << 10;

/// Which moves go into a book.
#[derive(Clone, Copy, Debug)]
pub struct Filter {
    /// Counted from each game's first position.
    pub max_plies: usize,
    pub min_games: u32,
    /// Of the player who makes the move. One without a rating has 0.
    pub min_rating: u32,
    pub side: Option<Color>,
    pub with_variations: bool,
    /// Skip a game also for a bad move that comes too late to matter.
    pub checks_whole_games: bool,
}

/// What a move's weight is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Weighting {
    /// Two for a win and one for a draw or an unknown result
    Results,
    /// One for each game
    Games,
    /// One for every move
    Uniform,
}

/// Counts how moves have fared, in memory that grows with the number of different ones.
pub struct Builder {
    filter: Filter,
    tallies: FxHashMap<(u64, u16), Tally>,
    games: u64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    games: u32,
    half_points: u32,
}

/// A move in one game.
struct Sighting {
    key: u64,
    code: u16,
    half_points: u32,
}

impl Builder {
    pub fn new(filter: Filter) -> Self {
        Self { filter, tallies: FxHashMap::default(), games: 0 }
    }

    /// How many good games have been added.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Adds the games of a PGN text, and hands each bad one to `skip`.
    pub fn add_pgn<'a>(&mut self, source: impl Into<Source<'a>>, mut skip: impl FnMut(PgnError) + Send) {
        let (filter, mut scanner) = (self.filter, Scanner::new(source));
        let plies = if filter.checks_whole_games { usize::MAX } else { filter.max_plies };
        let sift = |game: Result<Transcript, PgnError>| Ok(filter.sightings(&game?.parse_opening(plies)?));
        let (mut scanned, mut sifted) = (next_batch(&mut scanner), Vec::<Result<Vec<_>, PgnError>>::new());
        // Three batches are under way at once: one is scanned, one parsed and one counted.
        while !scanned.is_empty() || !sifted.is_empty() {
            let count_and_scan = || {
                sifted
                    .into_iter()
                    .for_each(|game| game.map_or_else(&mut skip, |sightings| self.count(&sightings)));
                next_batch(&mut scanner)
            };
            (scanned, sifted) = rayon::join(count_and_scan, || scanned.into_par_iter().map(sift).collect());
        }
    }

    fn count(&mut self, sightings: &[Sighting]) {
        self.games += 1;
        for sighting in sightings {
            let tally = self.tallies.entry((sighting.key, sighting.code)).or_default();
            tally.games = tally.games.saturating_add(1);
            tally.half_points = tally.half_points.saturating_add(sighting.half_points);
        }
    }

    /// The moves that pass the filter with a weight above 0, in the order of their positions' keys.
    pub fn finish(self, weighting: Weighting) -> Selection {
        let frequent = self.tallies.into_iter().filter(|(_, tally)| tally.games >= self.filter.min_games);
        let weighed = frequent.map(|((key, code), tally)| {
            let weight = match weighting {
                Weighting::Results => tally.half_points.into(),
                Weighting::Games => tally.games.into(),
                Weighting::Uniform => 1,
            };
            (key, Candidate { code, weight, learn: 0 })
        });
        weighed.filter(|(_, candidate)| candidate.weight > 0).collect()
    }
}

fn next_batch(scanner: &mut Scanner) -> Vec<Result<Transcript, PgnError>> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && let Some(game) = scanner.next()
    {
        bytes += game.as_ref().map_or(size_of::<PgnError>(), Transcript::text_bytes);
        batch.push(game);
    }
    batch
}

impl Filter {
    fn sightings(&self, game: &PgnGame) -> Vec<Sighting> {
        let rating = |tag| game.tags.get(tag).and_then(|text| text.trim().parse().ok()).unwrap_or(0);
        let is_wanted = [(Color::White, "WhiteElo"), (Color::Black, "BlackElo")]
            .map(|(color, tag)| self.side.is_none_or(|side| side == color) && rating(tag) >= self.min_rating);
        let mut walker = Walker {
            filter: self,
            is_wanted,
            sightings: Vec::with_capacity(self.max_plies.min(game.main_line.plies.len())),
        };
        walker.walk(&game.main_line, game.start, self.max_plies, game.result);
        // A move that is repeated within a game counts once.
        walker.sightings.sort_unstable_by_key(|sighting| (sighting.key, sighting.code));
        walker.sightings.dedup_by_key(|sighting| (sighting.key, sighting.code));
        walker.sightings
    }
}

struct Walker<'a> {
    filter: &'a Filter,
    is_wanted: [bool; 2],
    sightings: Vec<Sighting>,
}

impl Walker<'_> {
    fn walk(&mut self, variation: &Variation, start: Position, max_plies: usize, result: GameResult) {
        for (plies_left, (position, ply)) in (1..=max_plies).rev().zip(variation.walk(start)) {
            let mover = position.side_to_move();
            let is_condemned = ply.nags.iter().any(|nag| [Nag::MISTAKE, Nag::BLUNDER].contains(nag));
            if let Some(mv) = ply.mv.filter(|_| self.is_wanted[mover] && !is_condemned) {
                let half_points = match result {
                    GameResult::Win(winner) => 2 * u32::from(winner == mover),
                    GameResult::Draw | GameResult::Unknown => 1,
                };
                self.sightings.push(Sighting { key: key(&position), code: Entry::code_of(mv), half_points });
            }
            for alternative in ply.variations.iter().filter(|_| self.filter.with_variations) {
                self.walk(alternative, position, plies_left, GameResult::Unknown);
            }
            if ply.mv.is_none() {
                break;
            }
        }
    }
}
