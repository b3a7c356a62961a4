//! Making a book from games.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Entry, Selection, WeightedMove, is_condemned, key};
use crate::chess::{Color, Position};
use crate::notation::pgn::{GameResult, PgnError, PgnGame, Scanner, Transcript, Variation};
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
    statistics: FxHashMap<(u64, u16), MoveStatistics>,
    games: u64,
    variations_left_out: usize,
}

#[derive(Clone, Copy, Default)]
struct MoveStatistics {
    games: u32,
    half_points: u32,
}

/// What one game gives.
struct Extract {
    moves: Vec<Occurrence>,
    variations_left_out: usize,
}

/// A move in one game.
struct Occurrence {
    key: u64,
    code: u16,
    half_points: u32,
}

impl Builder {
    pub fn new(filter: Filter) -> Self {
        Self { filter, statistics: FxHashMap::default(), games: 0, variations_left_out: 0 }
    }

    /// How many good games have been added.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// How many variations branch off within the plies that were taken, if variations are not.
    pub fn variations_left_out(&self) -> usize {
        self.variations_left_out
    }

    /// Adds the games of a PGN text, and hands each bad one to `skip`.
    pub fn add_pgn<'a>(&mut self, source: impl Into<Source<'a>>, mut skip: impl FnMut(PgnError) + Send) {
        let (filter, mut scanner) = (self.filter, Scanner::new(source));
        let plies = if filter.checks_whole_games { usize::MAX } else { filter.max_plies };
        let sift = |game: Result<Transcript, PgnError>| Ok(filter.extract(&game?.parse_opening(plies)?));
        let (mut scanned, mut sifted) = (next_batch(&mut scanner), Vec::<Result<Extract, PgnError>>::new());
        // Three batches are under way at once: one is scanned, one parsed and one counted.
        while !scanned.is_empty() || !sifted.is_empty() {
            let count_and_scan = || {
                sifted
                    .into_iter()
                    .for_each(|game| game.map_or_else(&mut skip, |extract| self.count(&extract)));
                next_batch(&mut scanner)
            };
            (scanned, sifted) = rayon::join(count_and_scan, || scanned.into_par_iter().map(sift).collect());
        }
    }

    fn count(&mut self, extract: &Extract) {
        self.games += 1;
        self.variations_left_out += extract.variations_left_out;
        for occurrence in &extract.moves {
            let record = self.statistics.entry((occurrence.key, occurrence.code)).or_default();
            record.games = record.games.saturating_add(1);
            record.half_points = record.half_points.saturating_add(occurrence.half_points);
        }
    }

    /// The moves that pass the filter with a weight above 0, in the order of their positions' keys.
    pub fn finish(self, weighting: Weighting) -> Selection {
        let frequent =
            self.statistics.into_iter().filter(|(_, record)| record.games >= self.filter.min_games);
        let weighed = frequent.map(|((key, code), record)| {
            let weight = match weighting {
                Weighting::Results => record.half_points.into(),
                Weighting::Games => record.games.into(),
                Weighting::Uniform => 1,
            };
            (key, WeightedMove { code, weight, learn: 0 })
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
    fn extract(&self, game: &PgnGame) -> Extract {
        let rating = |tag| game.tags.get(tag).and_then(|text| text.trim().parse().ok()).unwrap_or(0);
        let is_wanted = [(Color::White, "WhiteElo"), (Color::Black, "BlackElo")]
            .map(|(color, tag)| self.side.is_none_or(|side| side == color) && rating(tag) >= self.min_rating);
        let mut walker = Walker {
            filter: self,
            is_wanted,
            occurrences: Vec::with_capacity(self.max_plies.min(game.main_line.plies.len())),
        };
        walker.walk(&game.main_line, game.start, self.max_plies, game.result);
        // A move that is repeated within a game counts once.
        walker.occurrences.sort_unstable_by_key(|occurrence| (occurrence.key, occurrence.code));
        walker.occurrences.dedup_by_key(|occurrence| (occurrence.key, occurrence.code));
        let passed_over = game.main_line.plies.iter().take(self.max_plies).filter(|_| !self.with_variations);
        Extract {
            moves: walker.occurrences,
            variations_left_out: passed_over.map(|ply| ply.variations.len()).sum(),
        }
    }
}

struct Walker<'a> {
    filter: &'a Filter,
    is_wanted: [bool; 2],
    occurrences: Vec<Occurrence>,
}

impl Walker<'_> {
    fn walk(&mut self, variation: &Variation, start: Position, max_plies: usize, result: GameResult) {
        for (plies_left, (position, ply)) in (1..=max_plies).rev().zip(variation.walk(start)) {
            let mover = position.side_to_move();
            if let Some(mv) = ply.mv.filter(|_| self.is_wanted[mover] && !is_condemned(ply)) {
                let half_points = match result {
                    GameResult::Win(winner) => 2 * u32::from(winner == mover),
                    GameResult::Draw | GameResult::Unknown => 1,
                };
                self.occurrences.push(Occurrence {
                    key: key(&position),
                    code: Entry::code_of(mv),
                    half_points,
                });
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
