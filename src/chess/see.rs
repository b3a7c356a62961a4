//! Static exchange evaluation (SEE): what a series of captures on one square wins, without a search.

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Color, Move, PieceKind, Position, attacks};

/// A piece's worth in an exchange, in centipawns.
#[inline(always)]
pub fn see_value(kind: PieceKind) -> i32 {
    [100, 320, 320, 500, 950, 0][kind]
}

#[doc(hidden)]
impl Position {
    /// By how many centipawns of material one side leads.
    pub fn material_balance(&self, color: Color) -> i32 {
        let count = |color, kind| self.pieces(color, kind).count() as i32;
        PieceKind::ALL
            .into_iter()
            .map(|kind| see_value(kind) * (count(color, kind) - count(!color, kind)))
            .sum()
    }

    /// The material that a legal move takes or gains by promotion, before any reply.
    #[inline(always)]
    pub fn material_gain(&self, mv: Move) -> i32 {
        self.victim(mv).map_or(0, see_value)
            + mv.promotion().map_or(0, |kind| see_value(kind) - see_value(Pawn))
    }

    /// Whether a legal move wins at least `threshold` centipawns, when both sides go on capturing on its
    /// square with their cheapest piece for as long as that pays. Pins are ignored.
    #[inline]
    pub fn see_ge(&self, mv: Move, threshold: i32) -> bool {
        if mv.is_castling() {
            return threshold <= 0;
        }
        let (us, to) = (self.side_to_move, mv.to());
        let surplus = self.material_gain(mv) - threshold;
        if surplus < 0 {
            return false;
        }
        // From here on: the balance of the side that captured last, should it lose the piece it used.
        let mut balance = surplus - see_value(mv.promotion().unwrap_or(self.mover(mv).kind()));
        let unguarded =
            !self.threats.contains(to) && !self.threats.contains(mv.from()) && !mv.is_en_passant();
        if balance >= 0 || unguarded {
            return true;
        }

        // Most losing moves lose to the first recapture, even if that piece is taken in turn.
        let loses_to = |kind| self.attacked_by(!us, kind).contains(to) & (balance + see_value(kind) < 0);
        if loses_to(Pawn) | loses_to(Knight) | loses_to(Bishop) | loses_to(Rook) {
            return false;
        }

        let mut occupied = (self.occupied() ^ mv.from()) & !Bitboard::of(mv.victim_square());
        let mut attackers = self.attackers_to(to, occupied);
        let mut side = !us;
        loop {
            attackers &= occupied;
            let own = attackers & self.by_color[side];
            let cheapest =
                PieceKind::ALL.into_iter().find_map(|kind| Some((kind, (own & self.by_kind[kind]).first()?)));
            let Some((kind, from)) = cheapest else { return side != us };
            if kind == King && (attackers & self.by_color[!side]).any() {
                return side != us;
            }
            // The extra 1 turns "at least the threshold" for one side into "below it" for the other.
            balance = -balance - 1 - see_value(kind);
            if balance >= 0 {
                return side == us;
            }
            occupied ^= from;
            if matches!(kind, Pawn | Bishop | Queen) {
                attackers |= attacks::bishop(to, occupied) & self.diagonal_sliders();
            }
            if matches!(kind, Rook | Queen) {
                attackers |= attacks::rook(to, occupied) & self.orthogonal_sliders();
            }
            side = !side;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_win_exactly_the_counted_material() {
        for (fen, mv, gain) in [
            ("4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1", "exd5", 100),
            ("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - - 0 1", "Qxd5", -850),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5", -400),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5", 100),
            ("8/8/4k3/3p4/8/8/3R4/4K3 w - - 0 1", "Rxd5", -400),
            ("4k3/8/8/3pP3/8/8/8/3rK2R w - d6 0 1", "Kxd1", 500),
            ("7k/8/8/3pP3/8/8/7K/3r4 w - d6 0 1", "exd6", 0),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - - 0 1", "b8=Q", -100),
            ("4k3/8/8/8/8/8/r2R4/4K3 w - - 0 1", "Rh2", -500),
            ("4k3/8/2p5/8/8/2N5/8/4K3 w - - 0 1", "Nd5", -320),
        ] {
            let position: Position = fen.parse().unwrap();
            let mv = position.parse_move(mv).unwrap();
            assert!(position.see_ge(mv, gain), "{fen}");
            assert!(!position.see_ge(mv, gain + 1), "{fen}");
        }
    }
}
