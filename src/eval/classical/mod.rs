//! The classical evaluation: a sum of named terms, tapered from the middlegame to the endgame.
//!
//! The terms only say how often each weight applies, and a `Trace` decides what becomes of that. So one
//! piece of code gives the score, the table of terms and the tuner's coefficients.
//!
//! To add a term, name its weight in `weights.rs` and give it a value in `tables/classical.rs`. Call
//! `trace.add` where it applies, add an example to `tests/classical.rs`, tune, and test by games.

mod breakdown;
mod king;
mod material;
mod passers;
mod pawns;
mod pieces;
mod taper;
mod threats;
mod trapped;
mod weights;

pub use breakdown::Breakdown;
pub use taper::Taper;
pub use weights::{WEIGHTS, Weight, Weights};

use crate::chess::Color::{self, Black, White};
use crate::chess::{Bitboard, Position};
use crate::cpu::Level;

/// Centipawns for the side to move.
pub fn evaluate(position: &Position) -> i32 {
    Level::best().run(
        #[inline(always)]
        || {
            let mut balance = Weight::default();
            trace_terms(position, &mut balance);
            let for_white = Taper::of(position).score(balance);
            if position.side_to_move() == White { for_white } else { -for_white }
        },
    )
}

/// How often each weight applies for White, less how often for Black, in the order of [`Weights::as_slice`].
pub fn coefficients(position: &Position) -> [i32; Weights::COUNT] {
    let mut coefficients = [0; Weights::COUNT];
    trace_terms(position, &mut coefficients);
    coefficients
}

/// Collects the weights that apply to a position.
trait Trace {
    /// Credits `side` with one of [`WEIGHTS`], so many times.
    fn add_times(&mut self, side: Color, weight: &'static Weight, times: i32);

    #[inline(always)]
    fn add(&mut self, side: Color, weight: &'static Weight) {
        self.add_times(side, weight, 1);
    }

    #[inline(always)]
    fn add_if(&mut self, side: Color, weight: &'static Weight, applies: bool) {
        self.add_times(side, weight, applies.into());
    }

    #[inline(always)]
    fn add_each(&mut self, side: Color, weight: &'static Weight, squares: Bitboard) {
        self.add_times(side, weight, squares.count() as i32);
    }
}

/// White's total less Black's.
impl Trace for Weight {
    #[inline(always)]
    fn add_times(&mut self, side: Color, weight: &'static Weight, times: i32) {
        *self += *weight * if side == White { times } else { -times };
    }
}

impl Trace for [i32; Weights::COUNT] {
    #[inline]
    fn add_times(&mut self, side: Color, weight: &'static Weight, times: i32) {
        self[Weights::index_of(weight)] += if side == White { times } else { -times };
    }
}

#[inline(always)]
fn trace_terms(position: &Position, trace: &mut impl Trace) {
    // Each side is spelled out, so that the compiler makes a copy of the terms for each colour.
    let white = pieces::trace_mobility(position, White, trace);
    let black = pieces::trace_mobility(position, Black, trace);
    Side { position, us: White, ours: &white, theirs: &black }.trace(trace);
    Side { position, us: Black, ours: &black, theirs: &white }.trace(trace);
    trace.add(position.side_to_move(), &WEIGHTS.tempo);
}

/// The squares that one side attacks.
#[derive(Default)]
struct Reach {
    by_kind: [Bitboard; 6],
    once: Bitboard,
    twice: Bitboard,
    /// How many knights, bishops, rooks and queens bear on the enemy king's zone.
    king_attackers: usize,
}

/// A position as one side sees it.
#[derive(Clone, Copy)]
struct Side<'a> {
    position: &'a Position,
    us: Color,
    ours: &'a Reach,
    theirs: &'a Reach,
}

impl Side<'_> {
    #[inline(always)]
    fn trace(self, trace: &mut impl Trace) {
        material::trace(self, trace);
        pieces::trace_posts(self, trace);
        trapped::trace(self, trace);
        king::trace(self, trace);
        pawns::trace(self, trace);
        threats::trace(self, trace);
    }
}

/// The squares to the left and right of `squares`.
#[inline(always)]
fn beside(squares: Bitboard) -> Bitboard {
    squares.east() | squares.west()
}
