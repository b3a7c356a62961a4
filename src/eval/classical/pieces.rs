//! How freely the pieces move, and how well they are posted.

use super::{Reach, Side, Trace, WEIGHTS, Weight, beside, king};
use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Piece, Position, attacks};

impl Reach {
    #[inline(always)]
    fn add(&mut self, kind: PieceKind, squares: Bitboard) {
        self.by_kind[kind] |= squares;
        self.twice |= self.once & squares;
        self.once |= squares;
    }
}

/// Scores all that needs the attacks of each single piece, and sums them up for the other terms.
#[inline(always)]
pub(super) fn trace_mobility(position: &Position, us: Color, trace: &mut impl Trace) -> Reach {
    let mut reach = Reach::default();
    let pawns = position.pieces(us, Pawn);
    reach.add(Pawn, pawns.forward(us).east());
    reach.add(Pawn, pawns.forward(us).west());
    reach.add(King, attacks::king(position.king(us)));

    let stuck_pawns = pawns & position.occupied().forward(!us);
    let useful = !(stuck_pawns | position.king(us) | attacks::pawns(!us, position.pieces(!us, Pawn)));
    let mut survey = Survey { position, us, useful, king_zone: king::zone(position.king(!us)), reach };
    // A slider backs up the heavier pieces that stand on its line.
    let (rooks, queens) = (position.pieces(us, Rook), position.pieces(us, Queen));
    survey.visit(Knight, Bitboard::EMPTY, &WEIGHTS.knight_mobility, trace);
    survey.visit(Bishop, queens, &WEIGHTS.bishop_mobility, trace);
    survey.visit(Rook, rooks | queens, &WEIGHTS.rook_mobility, trace);
    survey.visit(Queen, Bitboard::EMPTY, &WEIGHTS.queen_mobility, trace);
    survey.reach
}

struct Survey<'a> {
    position: &'a Position,
    us: Color,
    useful: Bitboard,
    king_zone: Bitboard,
    reach: Reach,
}

impl Survey<'_> {
    #[inline(always)]
    fn visit(
        &mut self,
        kind: PieceKind,
        transparent: Bitboard,
        mobility: &'static [Weight],
        trace: &mut impl Trace,
    ) {
        let Self { position, us, useful, king_zone, .. } = *self;
        for square in position.pieces(us, kind) {
            let squares = attacks::of(Piece::new(us, kind), square, position.occupied() ^ transparent);
            self.reach.add(kind, squares);
            self.reach.king_attackers += usize::from((squares & king_zone).any());
            trace.add(us, &mobility[(squares & useful).count() as usize]);
            trace.add_each(
                us,
                &WEIGHTS.king_zone_attack[kind as usize - Knight as usize],
                squares & king_zone,
            );
        }
    }
}

#[inline(always)]
pub(super) fn trace_posts(Side { position, us, ours, .. }: Side, trace: &mut impl Trace) {
    let (our_pawns, their_pawns) = (position.pieces(us, Pawn), position.pieces(!us, Pawn));
    let (knights, bishops) = (position.pieces(us, Knight), position.pieces(us, Bishop));

    let forward_ranks =
        Bitboard::relative_rank(us, 2).front_span(us) & Bitboard::relative_rank(us, 6).front_span(!us);
    let outposts = forward_ranks & ours.by_kind[Pawn] & !beside(their_pawns.front_span(!us));
    trace.add_each(us, &WEIGHTS.outpost[0], knights & outposts);
    trace.add_each(us, &WEIGHTS.outpost[1], bishops & outposts);
    trace.add_each(us, &WEIGHTS.minor_behind_pawn, (knights | bishops) & position.by_kind(Pawn).forward(!us));

    let files_of = |pawns: Bitboard| pawns.front_span(us) | pawns | pawns.front_span(!us);
    let unhindered_rooks = position.pieces(us, Rook) & !files_of(our_pawns);
    trace.add_each(us, &WEIGHTS.rook_on_open_file, unhindered_rooks & !files_of(their_pawns));
    trace.add_each(us, &WEIGHTS.rook_on_half_open_file, unhindered_rooks & files_of(their_pawns));
}
