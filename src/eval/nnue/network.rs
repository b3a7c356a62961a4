//! A network's weights, laid out for the kernels.

use std::io;
use std::sync::Arc;

use once_cell::sync::Lazy;

use super::kernels::{self, Rows, SparseInputs};
use super::simd::{I8x32, I16x32};
use super::{Board, Delta, Head, Perspective, ScreluHead, Shape};
use crate::chess::{Position, Square};
use crate::cpu::Level;
use crate::memory::HugeSlice;

/// An accumulator's 1.0, at which it is clipped.
pub const ACTIVATION_SCALE: i32 = 255;
/// The network's output is the logit of the expected result; this turns it into centipawns.
pub const CENTIPAWNS_PER_UNIT: i32 = 160;

/// The vectors in an accumulator of the shipped network.
const USUAL_ROW: usize = 512 / I16x32::LANES;

pub struct Network {
    pub shape: Shape,
    /// An accumulator on the empty board. Every row of weights is as long.
    pub biases: Vec<I16x32>,
    pub pieces: HugeSlice<I16x32>,
    pub threats: HugeSlice<I8x32>,
    pub pawn_pairs: HugeSlice<I8x32>,
    pub heads: Heads,
}

/// One for each output bucket.
#[derive(Clone, PartialEq)]
pub enum Heads {
    /// Format 1, whose accumulators have one sum for each activation.
    Screlu(Vec<ScreluHead>),
    Pairwise(Vec<Head>),
}

impl Heads {
    /// None in format 1.
    #[inline(always)]
    pub fn pairwise(&self) -> &[Head] {
        if let Self::Pairwise(heads) = self { heads } else { &[] }
    }

    pub fn pairwise_mut(&mut self) -> &mut [Head] {
        if let Self::Pairwise(heads) = self { heads } else { &mut [] }
    }
}

impl Network {
    /// A network of the present format in which every weight is zero.
    pub fn zeroed(shape: Shape) -> io::Result<Self> {
        let row = 2 * shape.width / I16x32::LANES;
        Ok(Self {
            shape,
            biases: vec![I16x32::ZERO; row],
            pieces: HugeSlice::zeroed(shape.piece_rows() * row)?,
            threats: HugeSlice::zeroed(shape.threat_rows() * row)?,
            pawn_pairs: HugeSlice::zeroed(shape.pawn_pair_rows() * row)?,
            heads: Heads::Pairwise(vec![Head::zeroed(shape.width); shape.output_buckets]),
        })
    }

    /// The network that is compiled in.
    pub fn shipped() -> Arc<Self> {
        static SHIPPED: Lazy<Arc<Network>> = Lazy::new(|| {
            static FILE: &[u8] = include_bytes!(env!("BRATEC_NETWORK"));
            Arc::new(Network::read(FILE).expect("the shipped network is whole"))
        });
        Arc::clone(&SHIPPED)
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Adds to a board the optional features that this network reads.
    #[inline(always)]
    pub fn complete(&self, board: &mut Board) {
        if self.shape.has_threats {
            board.find_threats();
        }
        if self.shape.has_pawn_pairs {
            board.pair_pawns();
        }
    }

    /// Sets an accumulator to `base` with the features changed, or without a base changes it in place.
    #[inline(always)]
    pub fn update(
        &self,
        level: Level,
        sums: &mut [I16x32],
        base: Option<&[I16x32]>,
        perspective: Perspective,
        delta: &Delta,
    ) {
        // The same call twice: in the first the compiler knows the length, and unrolls the loops.
        if sums.len() == USUAL_ROW {
            self.update_rows(level, &mut sums[..USUAL_ROW], base, perspective, delta);
        } else {
            self.update_rows(level, sums, base, perspective, delta);
        }
    }

    #[inline(always)]
    fn update_rows(
        &self,
        level: Level,
        sums: &mut [I16x32],
        base: Option<&[I16x32]>,
        perspective: Perspective,
        Delta { added, removed }: &Delta,
    ) {
        let row = sums.len();
        debug_assert_eq!(row, self.biases.len());
        let pieces = Rows {
            matrix: &self.pieces,
            added: &added.pieces,
            removed: &removed.pieces,
            start: |feature| perspective.piece_row(feature) * row,
        };
        let threats = Rows {
            matrix: &self.threats,
            added: &added.threats,
            removed: &removed.threats,
            start: |feature| perspective.threat_row(feature) * row,
        };
        let pawn_pairs = Rows {
            matrix: &self.pawn_pairs,
            added: &added.pawn_pairs,
            removed: &removed.pawn_pairs,
            start: |feature| perspective.pawn_pair_row(feature) * row,
        };
        kernels::update(level, sums, base, &(pieces, (threats, pawn_pairs)));
    }

    /// Centipawns for the mover, given both accumulators with the mover's first.
    #[inline(always)]
    pub(super) fn output(
        &self,
        level: Level,
        sums: [&[I16x32]; 2],
        men: u32,
        inputs: &mut SparseInputs,
    ) -> i32 {
        let bucket = self.shape.output_bucket(men);
        match &self.heads {
            Heads::Pairwise(heads) => {
                (heads[bucket].forward(level, sums, inputs).output * CENTIPAWNS_PER_UNIT as f32) as i32
            }
            Heads::Screlu(heads) => {
                let one = i64::from(ACTIVATION_SCALE * ScreluHead::SCALE);
                (heads[bucket].forward(level, sums) * i64::from(CENTIPAWNS_PER_UNIT) / one) as i32
            }
        }
    }

    /// Centipawns for the mover, computed from nothing. With `ignored`, as if that square were empty.
    pub fn evaluate_afresh(&self, level: Level, position: &Position, ignored: Option<Square>) -> i32 {
        let men = || position.placement().filter(|&(square, _)| Some(square) != ignored);
        let (mut board, mut delta) = (Board::from_men(men()), Delta::default());
        self.complete(&mut board);
        delta.set(level, &Board::EMPTY, &board);
        let (us, mut inputs) = (position.side_to_move(), SparseInputs::new(2 * self.shape.width));
        let mut sums = [(); 2].map(|()| self.biases.clone());
        for (sums, color) in sums.iter_mut().zip([us, !us]) {
            self.update(level, sums, None, self.shape.perspective(color, position.king(color)), &delta);
        }
        self.output(level, [&sums[0], &sums[1]], men().count() as u32, &mut inputs)
    }
}
