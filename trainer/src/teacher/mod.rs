//! The teacher: Stockfish 17.1's large network, read as data and evaluated with Bratec's kernels.
//!
//! Its inputs are the men by the square of the own king. Their 3,072 sums are multiplied in pairs and
//! feed one of eight heads, and a plain sum by piece and square is added to that head's output.

mod file;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use arrayvec::ArrayVec;
use bratec::internals::chess::Bitboard;
use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::kernels::{self, Rows, SparseInputs};
use bratec::internals::eval::nnue::simd::{I8x64, I16x32};
use bratec::internals::eval::nnue::{Board, pop_features};
use bratec::internals::memory::HugeSlice;
use bratec::{Color, Position, Square};

const WIDTH: usize = 3072;
const ROW: usize = WIDTH / I16x32::LANES;
/// Both kings share a plane.
const PLANES: usize = 11;
const FEATURES: usize = 32 * PLANES * 64;
const BUCKETS: usize = 8;

/// The teacher's units in a pawn of Bratec's, with which half of the games are won.
const PAWN: i32 = 330;

pub struct Teacher {
    biases: Vec<I16x32>,
    weights: HugeSlice<I16x32>,
    piece_squares: Vec<[i32; BUCKETS]>,
    heads: Vec<Head>,
}

struct Head {
    first: Vec<I8x64>,
    first_biases: [i32; 16],
    /// Each half of its outputs, by group of inputs.
    second: [[I8x64; 8]; 2],
    second_biases: [i32; 32],
    output: [i8; 32],
    output_bias: i32,
}

impl Head {
    #[inline(always)]
    fn forward(&self, level: Level, inputs: &mut SparseInputs) -> i32 {
        let first = level.add_i32(inputs.times(level, &self.first), bytemuck::cast(self.first_biases)).0;
        let mut activations = [0_u8; 32];
        for neuron in 0..15 {
            activations[neuron] = (i64::from(first[neuron]).pow(2) >> 19).min(127) as u8;
            activations[15 + neuron] = (first[neuron] >> 6).clamp(0, 127) as u8;
        }
        let mut second: [_; 2] = bytemuck::cast(self.second_biases);
        for (sums, weights) in second.iter_mut().zip(&self.second) {
            for (&group, &weights) in activations.as_chunks().0.iter().zip(weights) {
                *sums = level.dot(*sums, group, weights);
            }
        }
        let second = bytemuck::cast::<_, [i32; 32]>(second).into_iter().zip(self.output);
        let output: i32 = second.map(|(sum, weight)| (sum >> 6).clamp(0, 127) * i32::from(weight)).sum();
        // The sixteenth neuron skips the second layer, and changes its unit on the way.
        output.wrapping_add(self.output_bias).wrapping_add((i64::from(first[15]) * 9600 / 8128) as i32)
    }
}

/// One side's sums for some board.
#[derive(Clone)]
struct Accumulator {
    pieces: [Bitboard; 12],
    sums: Vec<I16x32>,
    piece_squares: [i32; BUCKETS],
}

/// Evaluates positions one after another, the faster the more alike they are.
#[derive(Clone)]
pub struct Evaluator {
    teacher: Arc<Teacher>,
    /// For each side and each square of its king, the last board that was kept.
    cache: [Vec<Accumulator>; 2],
    scratch: [Vec<I16x32>; 2],
    inputs: SparseInputs,
}

impl Evaluator {
    pub fn new(teacher: Arc<Teacher>) -> Self {
        let empty =
            Accumulator { pieces: Default::default(), sums: teacher.biases.clone(), piece_squares: [0; _] };
        Self {
            cache: [(); 2].map(|()| vec![empty.clone(); 64]),
            scratch: [(); 2].map(|()| teacher.biases.clone()),
            inputs: SparseInputs::new(WIDTH),
            teacher,
        }
    }

    /// Says that positions a move away from this one will follow.
    pub fn prepare(&mut self, position: &Position) {
        Level::best().dispatch(
            #[inline(always)]
            |level| {
                for color in Color::ALL {
                    let cached = &mut self.cache[color][position.king(color) as usize];
                    let change = Change::between(cached, position, color);
                    self.teacher.keep(level, cached, position, &change);
                }
            },
        );
    }

    /// Centipawns for the mover.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.value(position) * 100 / PAWN
    }

    /// The score in the teacher's own units.
    fn value(&mut self, position: &Position) -> i32 {
        /// Rows that one move changes. A board further off is kept, as its neighbours may follow.
        const ONE_MOVE: usize = 3;
        Level::best().dispatch(
            #[inline(always)]
            |level| {
                let (teacher, us) = (&*self.teacher, position.side_to_move());
                let bucket = (position.occupied().count() as usize - 1) / 4;
                let mut piece_squares = [0; 2];
                for color in Color::ALL {
                    let cached = &mut self.cache[color][position.king(color) as usize];
                    let (change, sums) = (Change::between(cached, position, color), &mut self.scratch[color]);
                    piece_squares[color] = if change.len() > ONE_MOVE {
                        teacher.keep(level, cached, position, &change);
                        sums.copy_from_slice(&cached.sums);
                        cached.piece_squares[bucket]
                    } else {
                        teacher.update(level, sums, Some(&cached.sums), &change);
                        teacher.piece_squares_after(cached.piece_squares, &change)[bucket]
                    };
                }
                self.inputs.activate::<7>([&self.scratch[us], &self.scratch[!us]]);
                let material = piece_squares[us].wrapping_sub(piece_squares[!us]) / 2;
                material / 16 + teacher.heads[bucket].forward(level, &mut self.inputs) / 16
            },
        )
    }
}

/// The features by which a position differs from an accumulator's board, or else from the empty one.
struct Change {
    added: ArrayVec<u16, 32>,
    removed: ArrayVec<u16, 32>,
    is_from_empty: bool,
}

impl Change {
    #[inline(always)]
    fn between(before: &Accumulator, position: &Position, color: Color) -> Self {
        let (now, mut before) = (pieces(position), before.pieces);
        let differences: u32 = (0..12).map(|piece| (now[piece] ^ before[piece]).count()).sum();
        let is_from_empty = differences > position.occupied().count().max(4);
        if is_from_empty {
            before = Default::default();
        }
        let (mut change, king) =
            (Self { added: ArrayVec::new(), removed: ArrayVec::new(), is_from_empty }, position.king(color));
        pop_features(std::array::from_fn(|piece| now[piece] & !before[piece]), |man| {
            change.added.push(feature(color, king, man))
        });
        pop_features(std::array::from_fn(|piece| before[piece] & !now[piece]), |man| {
            change.removed.push(feature(color, king, man))
        });
        change
    }

    fn len(&self) -> usize {
        self.added.len() + self.removed.len()
    }
}

#[inline(always)]
fn pieces(position: &Position) -> [Bitboard; 12] {
    *Board::of(position).pieces()
}

/// The input for `64 * piece + square`. The board is turned so that the king is on the right half.
#[inline(always)]
fn feature(color: Color, king: Square, man: u16) -> u16 {
    let turn = (if king.file() < 4 { 7 } else { 0 }) | (56 * color as u16);
    let from_h8 = king as u16 ^ turn ^ 63;
    let plane = ((man / 64) ^ color as u16).min(PLANES as u16 - 1);
    ((from_h8 / 8 * 4 + from_h8 % 8) * PLANES as u16 + plane) * 64 + ((man % 64) ^ turn)
}

impl Teacher {
    #[inline(always)]
    fn keep(&self, level: Level, cached: &mut Accumulator, position: &Position, change: &Change) {
        self.update(level, &mut cached.sums, None, change);
        cached.piece_squares = self.piece_squares_after(cached.piece_squares, change);
        cached.pieces = pieces(position);
    }

    #[inline(always)]
    fn update(&self, level: Level, sums: &mut [I16x32], base: Option<&[I16x32]>, change: &Change) {
        let (added, removed) = (&change.added[..], &change.removed[..]);
        let rows =
            Rows { matrix: &self.weights, added, removed, start: |feature| usize::from(feature) * ROW };
        kernels::update(level, sums, if change.is_from_empty { Some(&self.biases) } else { base }, &rows);
    }

    #[inline(always)]
    fn piece_squares_after(&self, before: [i32; BUCKETS], change: &Change) -> [i32; BUCKETS] {
        let mut sums = if change.is_from_empty { [0; _] } else { before };
        for (features, sign) in [(&change.added, 1), (&change.removed, -1)] {
            for &feature in features {
                for (sum, weight) in sums.iter_mut().zip(self.piece_squares[usize::from(feature)]) {
                    *sum = sum.wrapping_add(weight.wrapping_mul(sign));
                }
            }
        }
        sums
    }
}
