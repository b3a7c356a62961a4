//! Enemy men that we attack, or are about to.

use super::{Side, Trace, WEIGHTS};
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Rook};
use crate::chess::{Bitboard, attacks};

#[inline(always)]
pub(super) fn trace(Side { position, us, ours, theirs }: Side, trace: &mut impl Trace) {
    let men = position.by_color(!us) & !position.by_kind(King);
    let targets = men & !(position.by_kind(Pawn) & theirs.by_kind[Pawn]);
    let threats = [
        (&WEIGHTS.threat_by_pawn, men & ours.by_kind[Pawn]),
        (&WEIGHTS.threat_by_minor, targets & (ours.by_kind[Knight] | ours.by_kind[Bishop])),
        (&WEIGHTS.threat_by_rook, targets & ours.by_kind[Rook]),
        (&WEIGHTS.hanging, men & ours.once & !theirs.once),
    ];
    for (weights, victims) in threats {
        for victim in victims.into_iter().filter_map(|square| position.piece_on(square)) {
            trace.add(us, &weights[victim.kind() as usize]);
        }
    }

    let empty = !position.occupied();
    let steps = position.pieces(us, Pawn).forward(us) & empty;
    let double_steps = (steps & Bitboard::relative_rank(us, 2)).forward(us) & empty;
    let safe_pushes = (steps | double_steps) & !theirs.by_kind[Pawn] & (ours.once | !theirs.once);
    trace.add_each(
        us,
        &WEIGHTS.threat_by_pawn_push,
        attacks::pawns(us, safe_pushes) & position.non_pawn_pieces(!us),
    );
}
