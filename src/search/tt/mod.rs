//! The transposition table: what earlier searches found, shared by all threads without a lock.
//!
//! An entry is one atomic word. Its 21 check bits lie in another word, mixed with the entry itself, so a
//! pair torn by two writers fails the check like any foreign entry. Keys can still collide, which is why
//! the move comes back only if it is legal.

mod origin;
mod saved;

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU8, AtomicU64};

use bytemuck::Zeroable;
pub use origin::Origin;
use parking_lot::Mutex;
use rayon::prelude::*;
pub use saved::HashFileError;

use super::shuffling::shuffling_plies;
use crate::chess::{Move, PieceKind, Position};
use crate::cpu;
use crate::eval::KNOWN_WIN;
use crate::memory::HugeSlice;
use crate::search::{Bound, Score, parameters as p};

const SLOTS: usize = 3;
const CHECK_BITS: usize = 21;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;
const AGES: u8 = 32;

/// What is known of one position. Mate distances count from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub mv: Option<Move>,
    pub result: Option<(Score, Bound)>,
    /// The static evaluation before any correction; none in check.
    pub evaluation: Option<Score>,
    pub depth: i32,
    /// Whether the position has ever been on a principal variation.
    pub tt_pv: bool,
}

impl Entry {
    /// The depth of an entry that holds no search.
    pub const UNSEARCHED: i32 = -1;

    /// The stored score, if it shows on which side of `threshold` the truth lies.
    pub fn settled(&self, threshold: Score) -> Option<Score> {
        self.result.filter(|&(score, bound)| bound.settles(score, threshold)).map(|(score, _)| score)
    }

    /// The stored score, if the truth is at least that.
    pub fn lower_bound(&self) -> Option<Score> {
        self.result.filter(|&(_, bound)| bound != Bound::Upper).map(|(score, _)| score)
    }

    /// The stored score, if it is a win or a loss that can be forced. That holds however shallow the search was.
    pub fn proof(&self) -> Option<Score> {
        self.settled(Score::DRAW).filter(|score| score.is_decisive())
    }
}

impl Default for Entry {
    /// Knows nothing.
    fn default() -> Self {
        Self { mv: None, result: None, evaluation: None, depth: Self::UNSEARCHED, tt_pv: false }
    }
}

/// An entry as it is stored; all zeros is an empty slot.
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
#[repr(C)]
struct Packed {
    mv: u16,
    score: i16,
    evaluation: i16,
    depth: u8,
    /// Two bits of bound, one for `tt_pv`, five of age.
    flags: u8,
}

impl Packed {
    const NO_EVALUATION: i16 = i16::MIN;
    const DEPTH_OFFSET: i32 = 1 - Entry::UNSEARCHED;

    fn new(entry: Entry, ply: usize, age: u8) -> Self {
        debug_assert!(entry.depth >= Entry::UNSEARCHED && age < AGES);
        debug_assert!(entry.result.is_none_or(|(score, _)| score.is_finite()));
        let (score, bound) = entry.result.map_or((Score::DRAW, 0), |(score, bound)| (score, bound as u8 + 1));
        Self {
            mv: entry.mv.map_or(0, Move::bits),
            score: score.delayed(-(ply as i32)).centipawns() as i16,
            evaluation: entry.evaluation.map_or(Self::NO_EVALUATION, |score| score.centipawns() as i16),
            depth: (entry.depth + Self::DEPTH_OFFSET).min(u8::MAX.into()) as u8,
            flags: bound | u8::from(entry.tt_pv) << 2 | age << 3,
        }
    }

    fn unpack(self, ply: usize) -> Entry {
        let bound =
            [None, Some(Bound::Exact), Some(Bound::Lower), Some(Bound::Upper)][usize::from(self.flags & 3)];
        Entry {
            mv: Move::from_bits(self.mv),
            result: bound.map(|bound| (Score::from_raw(self.score.into()).delayed(ply as i32), bound)),
            evaluation: (self.evaluation != Self::NO_EVALUATION)
                .then(|| Score::from_raw(self.evaluation.into())),
            depth: i32::from(self.depth) - Self::DEPTH_OFFSET,
            tt_pv: self.flags & 4 != 0,
        }
    }

    fn is_empty(self) -> bool {
        self.depth == 0
    }

    fn searches_ago(self, age: u8) -> i32 {
        (age.wrapping_sub(self.flags >> 3) % AGES).into()
    }

    fn worth(self, age: u8) -> i32 {
        if self.is_empty() {
            i32::MIN
        } else {
            i32::from(self.depth) - p::tt_depth_per_age() * self.searches_ago(age)
        }
    }

    /// The check bits of this entry for a position. They use the key's low end; the index uses its top.
    fn check(self, key: u64) -> u64 {
        let word: u64 = bytemuck::cast(self);
        (key ^ word ^ word >> CHECK_BITS ^ word >> (2 * CHECK_BITS)) & CHECK_MASK
    }
}

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket {
    entries: [AtomicU64; SLOTS],
    checks: AtomicU64,
}

impl Bucket {
    fn entry(&self, slot: usize) -> Packed {
        bytemuck::cast(self.entries[slot].load(Relaxed))
    }

    fn find(&self, key: u64) -> Option<(usize, Packed)> {
        let checks = self.checks.load(Relaxed);
        (0..SLOTS).map(|slot| (slot, self.entry(slot))).find(|&(slot, entry)| {
            entry.check(key) == checks >> (slot * CHECK_BITS) & CHECK_MASK && !entry.is_empty()
        })
    }

    fn write(&self, slot: usize, key: u64, entry: Packed) {
        let shift = slot * CHECK_BITS;
        self.entries[slot].store(bytemuck::cast(entry), Relaxed);
        self.checks
            .store(self.checks.load(Relaxed) & !(CHECK_MASK << shift) | entry.check(key) << shift, Relaxed);
    }

    fn clear(&self) {
        self.entries.iter().chain([&self.checks]).for_each(|word| word.store(0, Relaxed));
    }
}

pub struct TranspositionTable {
    buckets: HugeSlice<Bucket>,
    age: AtomicU8,
    origin: Mutex<Origin>,
    /// Set while saved analysis is explored, so that a glance at a position does not replace hours.
    keeps_deeper: AtomicBool,
    /// Set while a game is played, where the plies before the root count towards a key's stage.
    is_game: AtomicBool,
    /// The plies without progress after which the present search changes keys.
    shuffling_start: AtomicI32,
}

impl TranspositionTable {
    /// An empty table. Its memory is only reserved; [`Self::clear`] makes the system provide it.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let buckets = megabytes.max(1).saturating_mul((1 << 20) / size_of::<Bucket>());
        let buckets = HugeSlice::zeroed(buckets)?;
        Ok(Self {
            buckets,
            age: 0.into(),
            origin: Mutex::default(),
            keeps_deeper: false.into(),
            is_game: false.into(),
            shuffling_start: p::shuffling_start().into(),
        })
    }

    pub fn clear(&self, threads: usize) {
        // A table of one chunk is not worth starting threads for, and the system may refuse them.
        const CHUNK: usize = (64 << 20) / size_of::<Bucket>();
        let clear = |buckets: &[Bucket]| buckets.iter().for_each(Bucket::clear);
        let threads = threads.min(self.buckets.len().div_ceil(CHUNK));
        match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()) {
            Some(Ok(threads)) => threads.install(|| self.buckets.par_chunks(CHUNK).for_each(clear)),
            _ => clear(&self.buckets),
        }
        self.age.store(0, Relaxed);
        *self.origin.lock() = Origin::Searches;
    }

    /// Makes all entries one search older.
    fn advance_age(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    /// The share of slots, per mille, that the present search has written.
    pub(in crate::search) fn hashfull(&self) -> u32 {
        let age = self.age.load(Relaxed);
        let slots = self.buckets.iter().flat_map(|bucket| (0..SLOTS).map(|slot| bucket.entry(slot)));
        slots.take(1000).filter(|entry| !entry.is_empty() && entry.searches_ago(age) == 0).count() as u32
    }

    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    pub(in crate::search) fn prefetch(&self, key: u64) {
        cpu::prefetch(self.bucket(key));
    }

    /// Starts to load the entry that a move from `position`, at this ply, most likely leads to.
    #[inline(always)]
    pub(in crate::search) fn prefetch_after(&self, position: &Position, mv: Move, ply: usize) {
        let mut salt = self.salt(position, position.halfmove_clock().saturating_add(1), ply + 1);
        if salt != 0 && (position.is_noisy(mv) || position.mover(mv).kind() == PieceKind::Pawn) {
            salt = 0;
        }
        self.prefetch(position.likely_key_after(mv) ^ salt);
    }

    #[inline(always)]
    pub(in crate::search) fn key(&self, position: &Position, ply: usize) -> u64 {
        position.key() ^ self.salt(position, position.halfmove_clock(), ply)
    }

    /// Long after the last capture or pawn move a position gets other keys. Else its faded score would give
    /// way to the one that it had earlier, and no amount of shuffling would look drawn. In analysis the plies
    /// before the root do not count, so that a saved position is found by whatever moves it is reached.
    #[inline(always)]
    fn salt(&self, position: &Position, halfmove_clock: u16, ply: usize) -> u64 {
        const ANY_ODD_NUMBER: u64 = 0xD1B5_4A32_D192_ED03;
        let idle_plies = usize::from(halfmove_clock);
        let idle_plies = if self.is_game.load(Relaxed) { idle_plies } else { idle_plies.min(ply) };
        let plies = shuffling_plies(position, idle_plies, self.shuffling_start.load(Relaxed));
        let stage = (plies as u64).div_ceil(p::tt_shuffling_plies() as u64);
        stage.wrapping_mul(ANY_ODD_NUMBER)
    }

    #[inline(always)]
    pub(in crate::search) fn probe(&self, position: &Position, ply: usize) -> Option<Entry> {
        self.probe_key(self.key(position, ply), ply)
            .filter(|entry| entry.mv.is_none_or(|mv| position.is_legal(mv)))
    }

    /// The move may be illegal.
    #[inline(always)]
    pub(in crate::search) fn probe_key(&self, key: u64, ply: usize) -> Option<Entry> {
        Some(self.bucket(key).find(key)?.1.unpack(ply))
    }

    pub(in crate::search) fn store(&self, key: u64, ply: usize, entry: Entry) {
        let (bucket, age) = (self.bucket(key), self.age.load(Relaxed));
        let mut new = Packed::new(entry, ply, age);
        let Some((slot, old)) = bucket.find(key) else {
            let least_worth = (0..SLOTS).min_by_key(|&slot| bucket.entry(slot).worth(age));
            return bucket.write(least_worth.unwrap_or_default(), key, new);
        };
        if new.depth < old.depth && self.keeps_deeper.load(Relaxed) {
            return;
        }
        if entry.mv.is_none() {
            new.mv = old.mv;
        }
        let is_exact = matches!(entry.result, Some((_, Bound::Exact)));
        // An entry gives way to a newer one that is a little shallower.
        let slack = p::tt_replacement_slack() + if entry.tt_pv { p::tt_pv_replacement_slack() } else { 0 };
        let replaces =
            is_exact || old.searches_ago(age) > 0 || i32::from(new.depth) + slack >= old.depth.into();
        // The deeper entry has just failed to spare a search. In a won ending, if it could stay for ever, the
        // position would be searched anew by every path that leads to it, and those are without number.
        let is_won = i32::from(old.score).abs() >= KNOWN_WIN;
        let wear = if entry.depth > 0 && is_won { p::tt_wear() as u8 } else { 0 };
        let kept = Packed { mv: new.mv, depth: old.depth.saturating_sub(wear).max(new.depth), ..old };
        bucket.write(slot, key, if replaces { new } else { kept });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::threads::job::Job;
    use crate::search::{Clock, Limits, Settings};

    fn entry(depth: i32, score: Score) -> Entry {
        Entry { result: Some((score, Bound::Lower)), depth, ..Entry::default() }
    }

    #[test]
    fn an_entry_comes_back_with_its_mate_counted_from_the_new_root() {
        let (table, position) = (TranspositionTable::new(1).unwrap(), Position::default());
        let mv = position.parse_move("e4").ok();
        let stored =
            Entry { mv, evaluation: Some(Score::estimate(-7)), tt_pv: true, ..entry(9, Score::mate_in(7)) };
        table.store(position.key(), 4, stored);
        let expected = Entry { result: Some((Score::mate_in(5), Bound::Lower)), ..stored };
        assert_eq!(table.probe(&position, 2), Some(expected));
        table.clear(1);
        assert_eq!(table.probe(&position, 2), None);
    }

    #[test]
    fn only_a_bound_on_the_side_of_the_mate_is_a_proof() {
        let (win, loss) = (Score::mate_in(7), Score::mated_in(6));
        let proof = |score, bound| Entry { result: Some((score, bound)), ..Entry::default() }.proof();
        let bounds = [Bound::Lower, Bound::Exact, Bound::Upper];
        assert_eq!(bounds.map(|bound| proof(win, bound)), [Some(win), Some(win), None]);
        assert_eq!(bounds.map(|bound| proof(loss, bound)), [None, Some(loss), Some(loss)]);
        assert_eq!(proof(Score::estimate(5000), Bound::Exact), None);
    }

    #[test]
    fn a_colliding_entry_never_yields_an_illegal_move() {
        let (table, position) = (TranspositionTable::new(1).unwrap(), Position::default());
        let mut found = Vec::new();
        for mv in (0..=u16::MAX).filter_map(Move::from_bits) {
            table.store(position.key(), 0, Entry { mv: Some(mv), ..entry(1, Score::DRAW) });
            found.extend(table.probe(&position, 0).and_then(|entry| entry.mv));
        }
        assert_eq!(found.len(), 20);
        assert!(found.iter().all(|mv| position.legal_moves().contains(mv)));
    }

    #[test]
    fn a_torn_entry_is_not_found() {
        let (table, position) = (TranspositionTable::new(1).unwrap(), Position::default());
        table.store(position.key(), 0, entry(5, Score::DRAW));
        let other = Packed::new(entry(6, Score::estimate(900)), 0, 0);
        table.bucket(position.key()).entries[0].store(bytemuck::cast(other), Relaxed);
        assert_eq!(table.probe(&position, 0), None);
    }

    #[test]
    fn a_shallow_search_wears_a_deep_entry_down_only_in_a_won_ending() {
        let depth_left = |score| {
            let table = TranspositionTable::new(1).unwrap();
            table.store(1, 0, entry(20, score));
            table.store(1, 0, entry(2, score));
            table.probe_key(1, 0).unwrap().depth
        };
        assert_eq!(depth_left(Score::estimate(50)), 20);
        assert!(depth_left(Score::estimate(KNOWN_WIN)) < 20);
    }

    #[test]
    fn shuffling_before_the_root_changes_the_key_only_in_a_game() {
        let table = TranspositionTable::new(1).unwrap();
        for (limits, is_game) in [(Limits::depth(1), false), (Limits::clock(Clock::default()), true)] {
            let (job, _) =
                Job::for_test("R7/6k1/P4r2/8/8/8/8/6K1 w - - 40 90", limits, Settings::default(), 1);
            let position = *job.request.game.position();
            table.begin_search(&job.request);
            assert_eq!(table.key(&position, 0) != position.key(), is_game);
        }
    }

    #[test]
    fn shallow_and_old_entries_give_way_first() {
        let table = TranspositionTable::new(1).unwrap();
        let kept = || (1..=5).filter(|&key| table.bucket(key).find(key).is_some()).collect::<Vec<_>>();
        for (key, depth) in [(1, 9), (2, 2), (3, 8), (4, 1)] {
            table.store(key, 0, entry(depth, Score::DRAW));
        }
        assert_eq!(kept(), [1, 3, 4]);
        table.advance_age();
        table.advance_age();
        table.store(4, 0, entry(1, Score::DRAW));
        table.store(5, 0, entry(1, Score::DRAW));
        assert_eq!(kept(), [1, 4, 5]);
    }
}
