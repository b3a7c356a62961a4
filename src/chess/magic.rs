//! Sliding attacks by magic multiplication: the blockers that matter, times a suitable number, have top
//! bits that index a table of ready answers.

use once_cell::sync::Lazy;

use super::{Bitboard, Square};

/// The multipliers of the bishop and of the rook, by square.
const MULTIPLIERS: [[u64; 64]; 2] = include!("../../tables/magics.rs");

/// A power of two above the 107,648 entries in use, so that a mask replaces the bounds check.
const TABLE_SIZE: usize = 1 << 17;

#[derive(Clone, Copy)]
pub(super) enum Slider {
    Bishop,
    Rook,
}

impl Slider {
    const ALL: [Self; 2] = [Self::Bishop, Self::Rook];

    pub(super) const fn directions(self) -> [(i8, i8); 4] {
        match self {
            Self::Bishop => [(1, 1), (1, -1), (-1, 1), (-1, -1)],
            Self::Rook => [(1, 0), (-1, 0), (0, 1), (0, -1)],
        }
    }

    #[inline(always)]
    pub(super) fn attacks(self, from: Square, occupied: Bitboard) -> Bitboard {
        let tables = &*TABLES;
        tables.attacks[tables.magics[self as usize][from].index(occupied) % TABLE_SIZE]
    }

    /// The slow, obvious way, from which the table is filled.
    fn walk(self, from: Square, occupied: Bitboard) -> Bitboard {
        let mut attacks = Bitboard::EMPTY;
        for (files, ranks) in self.directions() {
            let mut square = from;
            while let Some(next) = square.step(files, ranks) {
                attacks |= next;
                if occupied.contains(next) {
                    break;
                }
                square = next;
            }
        }
        attacks
    }

    /// The squares on which a blocker changes the attacks: the last of each ray hides nothing.
    fn blocker_mask(self, from: Square) -> Bitboard {
        let outer_ranks = Bitboard::BACK_RANKS & !Bitboard::rank(from.rank());
        let outer_files = (Bitboard::file(0) | Bitboard::file(7)) & !Bitboard::file(from.file());
        self.walk(from, Bitboard::EMPTY) & !(outer_ranks | outer_files)
    }
}

#[derive(Clone, Copy, Default)]
struct Magic {
    mask: Bitboard,
    multiplier: u64,
    shift: u32,
    offset: u32,
}

impl Magic {
    fn new(mask: Bitboard, multiplier: u64, offset: u32) -> Self {
        Self { mask, multiplier, shift: 64 - mask.count(), offset }
    }

    #[inline(always)]
    fn index(&self, occupied: Bitboard) -> usize {
        self.offset as usize + ((occupied & self.mask).0.wrapping_mul(self.multiplier) >> self.shift) as usize
    }
}

struct Tables {
    magics: Box<[[Magic; 64]; 2]>,
    attacks: Box<[Bitboard; TABLE_SIZE]>,
}

static TABLES: Lazy<Tables> = Lazy::new(|| {
    let mut magics = Box::new([[Magic::default(); 64]; 2]);
    let mut attacks = vec![Bitboard::EMPTY; TABLE_SIZE];
    let mut offset = 0;
    for slider in Slider::ALL {
        for from in Square::ALL {
            let magic = Magic::new(slider.blocker_mask(from), MULTIPLIERS[slider as usize][from], offset);
            for blockers in subsets(magic.mask) {
                attacks[magic.index(blockers)] = slider.walk(from, blockers);
            }
            magics[slider as usize][from] = magic;
            offset += 1 << magic.mask.count();
        }
    }
    Tables { magics, attacks: attacks.try_into().expect("the table has its declared size") }
});

fn subsets(set: Bitboard) -> impl Iterator<Item = Bitboard> {
    std::iter::successors(Some(set), move |subset| subset.any().then(|| Bitboard(subset.0 - 1) & set))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_agrees_with_walking_for_every_set_of_blockers() {
        for slider in Slider::ALL {
            for from in Square::ALL {
                let mask = slider.blocker_mask(from);
                for occupied in subsets(mask).flat_map(|blockers| [blockers, blockers | !mask]) {
                    assert_eq!(slider.attacks(from, occupied), slider.walk(from, occupied));
                }
            }
        }
    }

    /// Tries sparse random numbers until one sends no two different attack sets to the same index.
    fn find_multiplier(slider: Slider, from: Square, rng: &mut fastrand::Rng) -> u64 {
        let mask = slider.blocker_mask(from);
        let cases: Vec<_> = subsets(mask).map(|blockers| (blockers, slider.walk(from, blockers))).collect();
        let mut slots = vec![(0, Bitboard::EMPTY); cases.len()];
        loop {
            let magic = Magic::new(mask, rng.u64(..) & rng.u64(..) & rng.u64(..), 0);
            let fits = cases.iter().all(|&(blockers, attacks)| {
                let (owner, stored) =
                    std::mem::replace(&mut slots[magic.index(blockers)], (magic.multiplier, attacks));
                owner != magic.multiplier || stored == attacks
            });
            if fits {
                return magic.multiplier;
            }
        }
    }

    #[test]
    #[ignore = "slow; on failure it prints the contents for tables/magics.rs"]
    fn the_seeded_search_finds_the_shipped_multipliers() {
        let mut rng = fastrand::Rng::with_seed(2026);
        let found = Slider::ALL.map(|slider| Square::ALL.map(|from| find_multiplier(slider, from, &mut rng)));
        assert!(found == MULTIPLIERS, "{found:#018x?}");
    }
}
