//! Pawn pair features: two pawns of any colour, on one file or on neighbouring files. Such pairs make up
//! chains, levers, blockades and doubled pawns, which sums over single pawns are slow to learn.

use arrayvec::ArrayVec;

use crate::chess::{Bitboard, Square};

/// Two colours on six ranks.
const PAWNS_ON_A_FILE: usize = 12;
/// Kinds of pair, whatever their files: those on neighbouring files, and then those on one.
const KINDS: usize = PAWNS_ON_A_FILE * PAWNS_ON_A_FILE + PAWNS_ON_A_FILE * (PAWNS_ON_A_FILE - 1) / 2;
/// A row of weights for each kind and file.
pub const PAWN_PAIR_ROWS: usize = KINDS * 8;

/// A pawn is its colour and its square, and a feature is one pawn after another.
const PAWN_BITS: u32 = 7;

/// There are 32 men at most, and two are kings.
pub type PawnPairs = ArrayVec<u16, { 30 * 29 / 2 }>;

/// Lists the pairs among `pawns` in which at least one stands on a `changed` square.
#[inline(always)]
pub fn list(mut pawns: Bitboard, black: Bitboard, changed: Bitboard, pairs: &mut PawnPairs) {
    let pawn_on = |square: Square| u16::from(black.contains(square)) * 64 + square as u16;
    pairs.clear();
    for first in pawns & changed {
        pawns ^= first;
        let file = Bitboard::file(first.file());
        for second in pawns & (file.west() | file | file.east()) {
            pairs.push(pawn_on(first) << PAWN_BITS | pawn_on(second));
        }
    }
}

/// A feature's row of weights, once both its pawns have had these bits turned.
#[inline(always)]
pub fn row(feature: u16, turn: u16) -> usize {
    ROWS[usize::from(feature ^ (turn << PAWN_BITS | turn)) % ROWS.len()].into()
}

/// By feature. Arithmetic would take longer than this look-up.
static ROWS: [u16; 1 << (2 * PAWN_BITS)] = {
    let (mut rows, mut feature) = ([0; _], 0);
    while feature < rows.len() {
        rows[feature] = row_of(feature >> PAWN_BITS, feature % (1 << PAWN_BITS)) as u16;
        feature += 1;
    }
    rows
};

/// The same in either order. What is no pair gets some row too, which is never asked for.
const fn row_of(a: usize, b: usize) -> usize {
    /// By colour and rank.
    const fn place(pawn: usize) -> usize {
        pawn / 64 * 6 + (pawn / 8 % 8).saturating_sub(1) % 6
    }
    let (first, second) = if a % 8 * 128 + a < b % 8 * 128 + b { (a, b) } else { (b, a) };
    let (low, high) = (place(first), place(second));
    let kind = if first % 8 == second % 8 {
        // Counted back from the last kind, past the pairs among the places after the lower one.
        let later = PAWNS_ON_A_FILE - low;
        KINDS - later * (later - 1) / 2 + high.saturating_sub(low + 1)
    } else {
        low * PAWNS_ON_A_FILE + high
    };
    (kind * 8 + first % 8) % PAWN_PAIR_ROWS
}
