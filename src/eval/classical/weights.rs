//! The shape of the table of weights, and which term each weight belongs to.

use std::ops::{AddAssign, Mul};

use bytemuck::{Pod, Zeroable};

/// The weights, which the trainer's `tune` fits.
pub static WEIGHTS: Weights = include!("../../../tables/classical.rs");

/// Centipawns in the middlegame and in the endgame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Weight {
    pub middlegame: i32,
    pub endgame: i32,
}

const fn w(middlegame: i32, endgame: i32) -> Weight {
    Weight { middlegame, endgame }
}

impl AddAssign for Weight {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = w(self.middlegame + other.middlegame, self.endgame + other.endgame);
    }
}

impl Mul<i32> for Weight {
    type Output = Self;

    #[inline(always)]
    fn mul(self, times: i32) -> Self {
        w(self.middlegame * times, self.endgame * times)
    }
}

macro_rules! weights {
    ($($term:literal { $($(#[$doc:meta])* $field:ident: $shape:ty,)* })*) => {
        /// Every number of the classical evaluation. Ranks count from the owner's side of the board, and
        /// tables by kind of piece start at the pawn unless they say otherwise.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
        #[repr(C)]
        pub struct Weights { $($($(#[$doc])* pub $field: $shape,)*)* }

        /// The name of each term, and how many consecutive weights make it up.
        pub(super) const TERMS: &[(&str, usize)] =
            &[$(($term, (0 $(+ size_of::<$shape>())*) / size_of::<Weight>())),*];

        impl Weights {
            /// The text of `tables/classical.rs` for these weights.
            pub fn source(&self) -> String {
                let fields = [$(
                    format!("    // {}\n", $term),
                    $(format!("    {}: {},\n", stringify!($field), self.$field.literal("    ")),)*
                )*];
                format!("{HEADER}\nWeights {{\n{}}}\n", fields.concat())
            }
        }
    };
}

weights! {
    "Material" {
        material: [Weight; 5],
        bishop_pair: Weight,
        /// For each own pawn beyond four, since knights like a full board.
        knight_per_pawn: Weight,
    }
    "Piece squares" {
        /// By kind, rank and file, mirrored so that the own king stands on files e to h.
        piece_square: [[[Weight; 8]; 8]; 6],
    }
    "Mobility" {
        /// Each by the squares in reach, but for those that enemy pawns attack or that hold the own king or a
        /// blocked own pawn.
        knight_mobility: [Weight; 9],
        bishop_mobility: [Weight; 14],
        rook_mobility: [Weight; 15],
        queen_mobility: [Weight; 28],
    }
    "Piece posts" {
        /// For the knight and the bishop.
        outpost: [Weight; 2],
        minor_behind_pawn: Weight,
        rook_on_open_file: Weight,
        rook_on_half_open_file: Weight,
    }
    "Trapped pieces" {
        /// A knight with no way back, a bishop shut in on a7, and a rook locked in by its king.
        trapped_knight: Weight,
        trapped_bishop: Weight,
        trapped_rook: Weight,
        /// In Chess960.
        cornered_bishop: Weight,
    }
    "Blocked pieces" {
        blocked_centre_pawn: Weight,
        /// For each own pawn on a bishop's colour, and once more if it cannot advance.
        bishop_pawn: Weight,
        bishop_blocked_pawn: Weight,
    }
    "King shelter" {
        /// By the file's distance from the edge and the rank of the nearest own pawn, 0 for none.
        shelter: [[Weight; 7]; 4],
        /// For each square from which a queen would see the king past its own men.
        king_exposure: Weight,
        /// By how many of its rooks a king may still castle with.
        castling_rights: [Weight; 3],
    }
    "Pawn storm" {
        /// By the file's distance from the edge and the rank of the nearest enemy pawn, 0 for none.
        storm: [[Weight; 7]; 4],
        /// By rank, where a sheltering pawn stands in its way.
        blocked_storm: [Weight; 7],
    }
    "King attack" {
        /// For each attacked square of the king's zone, by kind from the knight.
        king_zone_attack: [Weight; 4],
        /// Without and with a queen, by the number of pieces that bear on the zone, from one.
        king_attackers: [[Weight; 5]; 2],
        /// Without and with a queen, by the number of attacked squares that only the king guards, from one.
        king_weak_squares: [[Weight; 4]; 2],
        /// For each checking square, by kind from the knight.
        safe_check: [Weight; 4],
        unsafe_check: [Weight; 4],
    }
    "Pawn chains" {
        /// Each by rank.
        defended_pawn: [Weight; 7],
        phalanx_pawn: [Weight; 7],
    }
    "Doubled pawns" {
        doubled_pawn: Weight,
    }
    "Isolated pawns" {
        /// Behind an enemy pawn, and on a half-open file.
        isolated_pawn: [Weight; 2],
    }
    "Backward pawns" {
        /// Behind an enemy pawn, and on a half-open file.
        backward_pawn: [Weight; 2],
    }
    "Candidate pawns" {
        /// By rank: no enemy pawn on the file, and as many helpers as sentries.
        candidate_pawn: [Weight; 7],
    }
    "Passed pawns" {
        /// Each by rank.
        passed_pawn: [Weight; 7],
        passer_blocked: [Weight; 7],
        passer_can_advance: [Weight; 7],
        passer_free_path: [Weight; 7],
        /// For each king move to the square in front of the pawn.
        passer_own_king: [Weight; 7],
        passer_enemy_king: [Weight; 7],
        rook_behind_passer: Weight,
    }
    "Unstoppable pawns" {
        /// Against a side without pieces: by the rule of the square, or with a king that guards the whole path.
        unstoppable_pawn: Weight,
    }
    "Threats" {
        /// Each by the victim's kind.
        threat_by_pawn: [Weight; 5],
        threat_by_minor: [Weight; 5],
        threat_by_rook: [Weight; 5],
        hanging: [Weight; 5],
        threat_by_pawn_push: Weight,
    }
    "Tempo" {
        tempo: Weight,
    }
}

impl Weights {
    pub const COUNT: usize = size_of::<Self>() / size_of::<Weight>();

    pub fn as_slice(&self) -> &[Weight] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn as_mut_slice(&mut self) -> &mut [Weight] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// Where a reference into [`WEIGHTS`] points.
    #[inline]
    pub(super) fn index_of(weight: &'static Weight) -> usize {
        WEIGHTS.as_slice().element_offset(weight).expect("terms use only the table's weights")
    }
}

const HEADER: &str = "// Centipawns as w(middlegame, endgame), written by the trainer's `tune`.\n\
                      // src/eval/classical/weights.rs says what each one means.";

/// A part of the table as Rust source.
trait Literal {
    /// How many of these share a line.
    const PER_LINE: usize;

    fn literal(&self, indent: &str) -> String;
}

impl Literal for Weight {
    const PER_LINE: usize = 8;

    fn literal(&self, _indent: &str) -> String {
        format!("w({:3},{:4})", self.middlegame, self.endgame)
    }
}

impl<T: Literal, const N: usize> Literal for [T; N] {
    const PER_LINE: usize = 1;

    fn literal(&self, indent: &str) -> String {
        let inner = format!("{indent}    ");
        let line = |items: &[T]| items.iter().map(|item| item.literal(&inner)).collect::<Vec<_>>().join(", ");
        if N <= T::PER_LINE {
            return format!("[{}]", line(self));
        }
        let lines: String =
            self.chunks(T::PER_LINE).map(|items| format!("{inner}{},\n", line(items))).collect();
        format!("[\n{lines}{indent}]")
    }
}
