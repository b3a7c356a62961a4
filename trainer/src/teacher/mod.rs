//! The teacher: Stockfish 19's network, read as data and evaluated with Bratec's kernels.
//!
//! Each side's `features` give 1,024 sums, which are multiplied in pairs and feed one of eight heads. Each
//! feature also has a plain weight for each head, and the sum of those is added to the head's output.

mod features;
mod file;
mod head;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use arrayvec::ArrayVec;
use bratec::internals::cpu::{Level, prefetch};
use bratec::internals::eval::nnue::kernels::{self, Rows, SparseInputs};
use bratec::internals::eval::nnue::simd::{I8x32, I16x32};
use bratec::internals::memory::HugeSlice;
use bratec::{Color, Position};
use features::{Board, MAX_PAIRS, PairRows, Pairs, Placement, View};
use head::Head;

const SUMS: usize = 1024;
const ROW: usize = SUMS / I16x32::LANES;
const BUCKETS: usize = 8;
const CACHE_LINE: usize = 64;
/// So many cache lines of a row are fetched ahead: all of a pair's, and half of a piece's.
const PREFETCHED_LINES: usize = 16;

/// The teacher's units in a pawn. The search's margins depend on this scale, so it is fitted to keep the
/// scores of the shipped network as large as they are.
const PAWN: i32 = 340;

pub struct Teacher {
    biases: [I16x32; ROW],
    pieces: Weights<I16x32>,
    pairs: Weights<I8x32>,
    pair_rows: PairRows,
    heads: Vec<Head>,
}

/// The weights of one kind of feature.
struct Weights<W> {
    rows: HugeSlice<W>,
    plain: HugeSlice<[i32; BUCKETS]>,
}

/// One side's sums over one kind of feature.
#[derive(Clone)]
struct Accumulator {
    sums: [I16x32; ROW],
    plain: [i32; BUCKETS],
}

impl Accumulator {
    const ZERO: Self = Self { sums: [I16x32::ZERO; _], plain: [0; _] };
}

/// Rows to add and to subtract.
#[derive(Clone, Default)]
struct Change {
    added: ArrayVec<u16, MAX_PAIRS>,
    removed: ArrayVec<u16, MAX_PAIRS>,
}

impl<W: kernels::Weights + bytemuck::Pod> Weights<W> {
    /// Fills a list with rows, which are seldom in the cache, and starts to fetch them.
    #[inline(always)]
    fn list(&self, list: &mut ArrayVec<u16, MAX_PAIRS>, rows: impl Iterator<Item = u16>) {
        list.clear();
        for row in rows {
            for line in 0..PREFETCHED_LINES {
                prefetch(&self.rows[usize::from(row) * ROW + line * CACHE_LINE / size_of::<W>()]);
            }
            prefetch(&self.plain[usize::from(row)]);
            list.push(row);
        }
    }

    #[inline(always)]
    fn rows<'a>(&'a self, change: &'a Change) -> Rows<'a, W, impl Fn(u16) -> usize> {
        Rows {
            matrix: &self.rows,
            added: &change.added,
            removed: &change.removed,
            start: |row| usize::from(row) * ROW,
        }
    }

    #[inline(always)]
    fn plain_after(&self, mut sums: [i32; BUCKETS], change: &Change) -> [i32; BUCKETS] {
        for (rows, sign) in [(&change.added, 1), (&change.removed, -1)] {
            for &row in rows {
                for (sum, weight) in sums.iter_mut().zip(self.plain[usize::from(row)]) {
                    *sum = sum.wrapping_add(weight.wrapping_mul(sign));
                }
            }
        }
        sums
    }

    /// Makes the change for good, which leaves nothing of it to be made.
    #[inline(always)]
    fn apply(&self, level: Level, accumulator: &mut Accumulator, change: &mut Change) {
        kernels::update(level, &mut accumulator.sums, None, &self.rows(change));
        accumulator.plain = self.plain_after(accumulator.plain, change);
        change.added.clear();
        change.removed.clear();
    }
}

/// What is kept for one side.
#[derive(Clone)]
struct Side {
    /// For each square of the king, the men last summed with it there. These sums include the biases.
    pieces: Vec<(Placement, Accumulator)>,
    /// The pairs of the prepared position, in its view.
    pairs: Accumulator,
    view: View,
    piece_change: Change,
    pair_change: Change,
    sums: [I16x32; ROW],
}

/// Evaluates positions one after another, the faster the nearer they are to the prepared one.
#[derive(Clone)]
pub struct Evaluator {
    teacher: Arc<Teacher>,
    prepared: Board,
    sides: [Side; 2],
    added: Pairs,
    removed: Pairs,
    inputs: SparseInputs,
}

impl Evaluator {
    pub fn new(teacher: Arc<Teacher>) -> Self {
        let side = Side {
            pieces: vec![(Placement::EMPTY, Accumulator { sums: teacher.biases, plain: [0; _] }); 64],
            pairs: Accumulator::ZERO,
            view: View::default(),
            piece_change: Change::default(),
            pair_change: Change::default(),
            sums: teacher.biases,
        };
        Self {
            teacher,
            prepared: Board::EMPTY,
            sides: [side.clone(), side],
            added: Pairs::new(),
            removed: Pairs::new(),
            inputs: SparseInputs::new(SUMS),
        }
    }

    /// Says that positions a move away from this one will follow.
    pub fn prepare(&mut self, position: &Position) {
        Level::best().dispatch(
            #[inline(always)]
            |level| {
                let board = Board::of(position);
                let is_afresh = self.list_pair_changes(position, &board);
                for color in Color::ALL {
                    let side = &mut self.sides[color];
                    side.list_piece_change(level, &self.teacher, position, color, 0);
                    if is_afresh[color] {
                        side.pairs = Accumulator::ZERO;
                    }
                    self.teacher.pairs.apply(level, &mut side.pairs, &mut side.pair_change);
                    side.view = View::new(color, position.king(color));
                }
                self.prepared = board;
            },
        );
    }

    /// Centipawns for the mover.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.value(position) * 100 / PAWN
    }

    /// The score in the teacher's own units.
    fn value(&mut self, position: &Position) -> i32 {
        /// A board further off than an exchange is kept, as its neighbours may follow.
        const MOST_PASSING_ROWS: usize = 4;
        Level::best().dispatch(
            #[inline(always)]
            |level| {
                let is_afresh = self.list_pair_changes(position, &Board::of(position));
                let (teacher, us) = (&*self.teacher, position.side_to_move());
                for color in Color::ALL {
                    self.sides[color].list_piece_change(level, teacher, position, color, MOST_PASSING_ROWS);
                }
                let (bucket, mut plain) = ((position.occupied().count() as usize - 1) / 4, [0; 2]);
                for color in Color::ALL {
                    let side = &mut self.sides[color];
                    let pieces = &side.pieces[position.king(color) as usize].1;
                    let pairs = if is_afresh[color] { &Accumulator::ZERO } else { &side.pairs };
                    let kept = Rows { matrix: &pairs.sums, added: &[0], removed: &[], start: usize::from };
                    let changes =
                        (teacher.pieces.rows(&side.piece_change), teacher.pairs.rows(&side.pair_change));
                    kernels::update(level, &mut side.sums, Some(&pieces.sums), &(kept, changes));
                    plain[color] = teacher.pieces.plain_after(pieces.plain, &side.piece_change)[bucket]
                        .wrapping_add(teacher.pairs.plain_after(pairs.plain, &side.pair_change)[bucket]);
                }
                self.inputs.activate::<8>([&self.sides[us].sums, &self.sides[!us].sums]);
                plain[us].wrapping_sub(plain[!us]) / 2 / 16
                    + teacher.heads[bucket].forward(level, &mut self.inputs) / 16
            },
        )
    }

    /// Lists each side's way from the prepared pairs to the board's, or else says that it starts from none.
    #[inline(always)]
    fn list_pair_changes(&mut self, position: &Position, board: &Board) -> [bool; 2] {
        /// Fewer changes than these are taken without counting the pairs.
        const FEW: usize = 40;
        board.list_pairs_beyond(&self.prepared, &mut self.added);
        self.prepared.list_pairs_beyond(board, &mut self.removed);
        let changes = self.added.len() + self.removed.len();
        let (is_far, mut is_afresh) = (changes > FEW && changes > board.count_pairs(), [false; 2]);
        let (teacher, mut all) = (&*self.teacher, Pairs::new());
        for color in Color::ALL {
            let (side, view) = (&mut self.sides[color], View::new(color, position.king(color)));
            is_afresh[color] = is_far || view != side.view;
            if is_afresh[color] && all.is_empty() {
                board.list_pairs_beyond(&Board::EMPTY, &mut all);
            }
            let (added, removed) =
                if is_afresh[color] { (&all[..], &[][..]) } else { (&self.added[..], &self.removed[..]) };
            for (list, pairs) in
                [(&mut side.pair_change.added, added), (&mut side.pair_change.removed, removed)]
            {
                teacher.pairs.list(list, pairs.iter().map(|&pair| teacher.pair_rows.get(view, pair)));
            }
        }
        is_afresh
    }
}

impl Side {
    /// Lists the way from the men kept for this king square to the position's. If that takes more than
    /// `most` rows, the position's are kept instead.
    #[inline(always)]
    fn list_piece_change(
        &mut self,
        level: Level,
        teacher: &Teacher,
        position: &Position,
        color: Color,
        most: usize,
    ) {
        let (now, king, change) = (Placement::of(position), position.king(color), &mut self.piece_change);
        let ((before, kept), view) = (&mut self.pieces[king as usize], View::new(color, king));
        let mut changed = now.changed_squares(before);
        if changed.count() > position.occupied().count().max(4) {
            (*before, *kept) = (Placement::EMPTY, Accumulator { sums: teacher.biases, plain: [0; _] });
            changed = position.occupied();
        }
        for (list, placement) in [(&mut change.added, &now), (&mut change.removed, &*before)] {
            teacher.pieces.list(list, placement.men_on(changed).map(|man| view.piece_row(king, man)));
        }
        if change.added.len() + change.removed.len() > most {
            teacher.pieces.apply(level, kept, change);
            *before = now;
        }
    }
}
