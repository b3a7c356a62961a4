//! Recognises from two keys alone that one reversible move leads from one position to the other.

use once_cell::sync::Lazy;

use super::{Bitboard, Keys, Piece, PieceKind, Position, Square, attacks};

/// Four times the 3,668 reversible moves, so that probing runs are short.
const SLOTS: usize = 1 << 14;

/// A piece's move between two squares, in either direction.
#[derive(Clone, Copy)]
struct Shuttle {
    /// The upper half of what the move does to the key.
    check: u32,
    piece: Piece,
    ends: [Square; 2],
}

/// An open-addressed table, by what each move does to the key.
static SHUTTLES: Lazy<Vec<Option<Shuttle>>> = Lazy::new(|| {
    let mut table = vec![None; SLOTS];
    for piece in Piece::ALL.into_iter().filter(|piece| piece.kind() != PieceKind::Pawn) {
        for from in Square::ALL {
            for to in attacks::of(piece, from, Bitboard::EMPTY).into_iter().filter(|&to| to > from) {
                let difference = Keys::move_difference(piece, from, to);
                let free = slots(difference).find(|&slot| table[slot].is_none()).expect("the table has room");
                table[free] = Some(Shuttle { check: (difference >> 32) as u32, piece, ends: [from, to] });
            }
        }
    }
    table
});

#[inline(always)]
fn slots(difference: u64) -> impl Iterator<Item = usize> {
    (0..SLOTS).map(move |step| (difference as usize).wrapping_add(step) % SLOTS)
}

impl Position {
    /// Whether a move of one of the mover's pieces leads to the position with this key.
    #[doc(hidden)]
    #[inline]
    pub fn is_one_move_from(&self, key: u64) -> bool {
        let (table, difference) = (&*SHUTTLES, self.key() ^ key);
        let mut run = slots(difference).map_while(|slot| table[slot]);
        run.find(|shuttle| shuttle.check == (difference >> 32) as u32).is_some_and(
            |Shuttle { piece, ends, .. }| {
                piece.color() == self.side_to_move
                    && (attacks::between(ends[0], ends[1]) & self.occupied()).is_empty()
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_positions_one_piece_move_away_are_recognised() {
        let position: Position =
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w - -".parse().unwrap();
        for mv in position.legal_moves() {
            let next = position.after(mv);
            assert_eq!(position.is_one_move_from(next.key()), next.halfmove_clock() > 0, "{mv:?}");
            assert!(!next.is_one_move_from(position.key()), "{mv:?}");
        }
        let through_the_king = Keys::move_difference(Piece::WhiteRook, Square::A1, Square::F1);
        assert!(!position.is_one_move_from(position.key() ^ through_the_king));
    }
}
