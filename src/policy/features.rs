//! What a player notices about a move at a glance. A change here needs a new fit.

use super::inputs::{Inputs, UpTo};
use super::situation::{Phase, Played, Situation};
use super::threats::{self, Stake, Threats};
use crate::chess::PieceKind::{Bishop, King, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Move, Piece, PieceKind, Position, Square, attacks};

/// Describes the moves of one situation.
pub struct Features<'a> {
    situation: &'a Situation,
    first_input: usize,
    phase: Phase,
    chances: Threats,
    dangers: Threats,
    /// Where the mover was in danger before the opponent's last move.
    old_dangers: Bitboard,
    /// The squares round the enemy king that the mover attacks.
    controlled: Bitboard,
}

/// One move, and what several groups of inputs ask about it.
struct Candidate {
    mv: Move,
    piece: Piece,
    kind: PieceKind,
    /// Where the piece lands, also in castling.
    to: Square,
    is_capture: bool,
    gain: Stake,
    loss: Stake,
    is_safe: bool,
    next: Position,
}

impl<'a> Features<'a> {
    /// The moves' inputs follow the situation's.
    pub fn new(situation: &'a Situation, shared: &Inputs) -> Self {
        let (position, us) = (&situation.position, situation.position.side_to_move());
        let controlled = attacks::king(position.king(!us))
            .into_iter()
            .filter(|&square| {
                (position.attackers_to(square, position.occupied()) & position.by_color(us)).any()
            })
            .fold(Bitboard::EMPTY, |all, square| all | Bitboard::of(square));
        Self {
            controlled,
            situation,
            first_input: shared.end(),
            phase: situation.phase(),
            chances: Threats::of_mover(position),
            dangers: Threats::of_opponent(position),
            old_dangers: situation
                .theirs
                .map_or(Bitboard::EMPTY, |it| Threats::of_mover(&it.position).squares),
        }
    }

    pub fn inputs(&self, mv: Move) -> Inputs {
        let position = &self.situation.position;
        let (piece, loss) = (position.mover(mv), threats::loss(position, mv));
        let candidate = Candidate {
            mv,
            piece,
            kind: piece.kind(),
            to: if mv.is_castling() { mv.castling_destinations().0 } else { mv.to() },
            is_capture: position.victim(mv).is_some(),
            gain: threats::gain(position, mv),
            loss,
            is_safe: loss == UpTo(0),
            next: position.after(mv),
        };
        let mut inputs = Inputs::starting_at(self.first_input);
        self.geometry(&candidate, &mut inputs);
        self.material(&candidate, &mut inputs);
        self.recency(&candidate, &mut inputs);
        self.defence(&candidate, &mut inputs);
        self.attack(&candidate, &mut inputs);
        self.placement(&candidate, &mut inputs);
        inputs
    }

    /// Which piece goes where. Long and backward moves are hard to see.
    fn geometry(&self, &Candidate { mv, piece, kind, to, is_capture, .. }: &Candidate, inputs: &mut Inputs) {
        let (from, to) = (self.situation.seen(mv.from()), self.situation.seen(to));
        inputs.add((kind, from));
        let wings = Color::ALL.map(|side| self.situation.position.king(side).file() >= 4);
        inputs.add((kind, to));
        inputs.add((kind, to, wings[piece.color()], wings[!piece.color()]));
        inputs.add_each((self.phase <= UpTo(1)).then_some((self.phase == UpTo(0), kind, to)));
        inputs.add((self.phase, kind, UpTo::<7>(to.rank().into())));
        inputs.add((self.phase, kind, from.rank() == 0, centrality(to)));
        inputs.add((kind, is_capture, advance(from, to), distance::<5>(from, to)));
        inputs.add_each(mv.is_castling().then_some((self.phase, to > from)));
        inputs.add_each(mv.promotion());
    }

    /// What the move takes and risks.
    fn material(&self, candidate: &Candidate, inputs: &mut Inputs) {
        let &Candidate { mv, kind, to, is_capture, gain, loss, is_safe, ref next, .. } = candidate;
        let (position, us) = (&self.situation.position, candidate.piece.color());
        inputs.add((kind, position.victim(mv), position.threats().contains(to), is_safe));
        inputs.add((kind, is_capture, loss));
        inputs.add((gain, self.chances.stake, self.chances.greatest == Some(mv)));
        for (position, square) in [(position, mv.from()), (next, to)] {
            let attackers = position.attackers_to(square, position.occupied());
            let [ours, theirs] = [us, !us].map(|side| attackers & position.by_color(side));
            inputs.add((kind, cheapest(position, theirs), UpTo::<2>(ours.count()), theirs.several()));
            inputs.add((kind, cheapest(position, ours)));
        }
    }

    /// The eye stays where the last moves were, and a capture that was passed over is passed over again.
    fn recency(&self, candidate: &Candidate, inputs: &mut Inputs) {
        let &Candidate { mv, piece, kind, to, is_capture, gain, is_safe, .. } = candidate;
        let Situation { position, theirs, ours } = self.situation;
        let took = |it: Played| it.position.victim(it.mv).is_some();
        let hits = |square| attacks::of(piece, to, position.occupied()).contains(square);
        inputs.add_each(theirs.map(|it| (distance::<5>(it.mv.to(), to), took(it), gain, is_safe)));
        inputs.add_each(theirs.map(|it| (distance::<5>(it.mv.to(), mv.from()), kind)));
        inputs
            .add_each(theirs.filter(|it| hits(it.mv.to())).map(|it| (kind, it.position.mover(it.mv).kind())));
        inputs.add_each(ours.map(|it| (distance::<4>(it.mv.to(), mv.from()), kind, took(it))));
        inputs.add_each(ours.map(|it| (distance::<4>(it.mv.to(), to), it.mv.from() == to, is_capture)));
        inputs.add_each(ours.map(|it| (it.position.mover(it.mv).kind(), kind, self.phase)));
        inputs.add_each(ours.map(|it| {
            let was_possible = it.position.piece_on(mv.from()) == Some(piece) && it.position.is_legal(mv);
            let is_unchanged = it.position.piece_on(to) == position.piece_on(to);
            (kind, (was_possible, is_unchanged), is_capture, (gain > UpTo(0), took(it)))
        }));
        // A move that the player's last one prepared.
        inputs.add_each(ours.map(|it| {
            let square = it.mv.to();
            let supports = position.attackers_to(to, position.occupied() ^ mv.from()).contains(square);
            (kind, supports, attacks::between(mv.from(), to).contains(it.mv.from()), is_capture)
        }));
    }

    /// Which dangers the move meets, and how plain those are that it leaves.
    fn defence(&self, candidate: &Candidate, inputs: &mut Inputs) {
        let &Candidate { mv, kind, to, is_safe, ref next, .. } = candidate;
        let (before, after) = (&self.dangers, Threats::of_mover(next));
        let flees = before.squares.contains(mv.from()).then(|| self.old_dangers.contains(mv.from()));
        inputs.add((kind, flees, is_safe));
        inputs.add((before.stake, after.stake, (before.squares & !self.old_dangers).any()));
        inputs.add((candidate.gain, after.stake, next.in_check()));
        inputs.add_each(before.greatest.map(|threat| {
            let guards = attacks::of(candidate.piece, to, next.occupied()).contains(threat.to());
            let blocks = attacks::between(threat.from(), threat.to()).contains(to);
            (kind, (guards, blocks), threat.from() == to, after.squares.contains(threat.to()))
        }));
        inputs.add_each(after.greatest.map(|threat| {
            let is_by_last_mover = self.situation.theirs.is_some_and(|it| it.mv.to() == threat.from());
            (after.stake, threat.to() == to, before.squares.contains(threat.to()), is_by_last_mover)
        }));
        inputs.add_each(after.greatest.map(|threat| {
            let [from, to] = [threat.from(), threat.to()].map(|square| self.situation.seen(square));
            (
                next.mover(threat).kind(),
                distance::<4>(from, to),
                advance(from, to),
                threat.to() == candidate.to,
            )
        }));
        inputs.add_each(self.situation.position.in_check().then_some((kind, candidate.is_capture, is_safe)));
    }

    /// Checks, threats and pins.
    fn attack(&self, candidate: &Candidate, inputs: &mut Inputs) {
        let &Candidate { mv, piece, kind, to, is_safe, ref next, .. } = candidate;
        let (position, them) = (&self.situation.position, !piece.color());
        let check = next.in_check().then(|| UpTo::<3>(next.count_legal_moves()));
        inputs.add_each(check.map(|replies| (kind, replies, is_safe, next.checkers().contains(to))));
        inputs.add_each(threats::is_mate_threatened(next).then_some((kind, is_safe)));

        let threats = Threats::of_opponent(next);
        let fresh = UpTo::<2>((threats.squares & !self.chances.squares).count());
        inputs.add((threats.stake, fresh, is_safe, threats.greatest.is_some_and(|it| it.from() == to)));
        for (position, square) in [(position, mv.from()), (next, to)] {
            let targets = attacks::of(piece, square, position.occupied()) & position.occupied();
            inputs.add_each(targets.into_iter().filter_map(|target| {
                let man = position.piece_on(target)?;
                let guards = position.attackers_to(target, position.occupied()) & position.by_color(them);
                Some((kind, man.kind(), man.color() == them, guards.any()))
            }));
            let beyond = attacks::of(piece, square, position.occupied() ^ targets) & !targets;
            let behind = |prize| (beyond & position.pieces(them, prize)).any();
            inputs.add((kind, behind(King), behind(Queen), behind(Rook)));
        }

        let king = position.king(them);
        let pressure = attacks::of(piece, to, next.occupied()) & attacks::king(king);
        inputs.add((kind, distance::<6>(to, king), approach(mv.from(), to, king), self.phase > UpTo(2)));
        inputs.add((kind, UpTo::<3>(pressure.count()), (pressure & self.controlled).any()));
    }

    /// What the square is worth: room, neighbours, files and passed pawns.
    fn placement(&self, &Candidate { mv, piece, kind, to, ref next, .. }: &Candidate, inputs: &mut Inputs) {
        let (position, us, is_late) = (&self.situation.position, piece.color(), self.phase > UpTo(2));
        let room = |square| (attacks::of(piece, square, next.occupied()) & !next.by_color(us)).count() as i32;
        inputs.add((kind, UpTo::steps(room(to) - room(mv.from()), [-5, -2, 0, 1, 3, 6])));
        let king = position.king(us);
        inputs.add((kind, distance::<4>(mv.from(), king), approach(mv.from(), to, king), is_late));
        let pawns = |side, area: Bitboard| (position.pieces(side, Pawn) & area).any();
        for file in [mv.from(), to].map(|square| Bitboard::file(square.file())) {
            inputs.add((kind, pawns(us, file), pawns(!us, file), mv.from().file() == to.file()));
        }

        let is_passed = |side: Color, square| !pawns(!side, Bitboard::of(square).passed_pawn_span(side));
        let rank = UpTo::<7>(self.situation.seen(to).rank().into());
        inputs.add_each((kind == Pawn).then(|| (is_passed(us, to), rank, is_late)));
        for side in [us, !us] {
            let passers = position.passed_pawns(side).into_iter();
            let foremost = passers.max_by_key(|pawn| pawn.relative_to(side).rank());
            inputs.add_each(foremost.map(|pawn| {
                let stops = (attacks::of(piece, to, next.occupied()) & Bitboard::file(pawn.file())).any();
                (kind, approach(mv.from(), to, pawn), stops, pawn.relative_to(side).rank() >= 5)
            }));
        }
        let prey = position.pieces(!us, Pawn).into_iter().min_by_key(|&pawn| pawn.distance(mv.from()));
        inputs.add_each(prey.filter(|_| is_late).map(|pawn| (kind, approach(mv.from(), to, pawn))));

        let seen_to = self.situation.seen(to);
        inputs.add_each((attacks::king(to) & next.occupied()).into_iter().filter_map(|square| {
            let (man, beside) = (next.piece_on(square)?, square.file() != to.file());
            let side = advance(seen_to, self.situation.seen(square));
            Some((kind, (side, beside), man.color() == us, man.kind()))
        }));
        let pawns_nearby = next.by_kind(Pawn).into_iter().filter(|pawn| pawn.distance(to) == 2);
        inputs.add_each(pawns_nearby.map(|pawn| {
            let ranks_ahead = UpTo::<4>((self.situation.seen(pawn).rank() + 2 - seen_to.rank()).into());
            let files_aside = UpTo::<2>(pawn.file().abs_diff(to.file()).into());
            (kind, ranks_ahead, files_aside, next.by_color(us).contains(pawn))
        }));
        let bishops_opened = position.pieces(us, Bishop).into_iter().any(|bishop| {
            attacks::bishop(bishop, position.occupied()).contains(mv.from())
                && self.situation.seen(bishop).rank() == 0
        });
        inputs.add((kind, bishops_opened));
    }
}

fn distance<const MAX: usize>(from: Square, to: Square) -> UpTo<MAX> {
    UpTo(from.distance(to).into())
}

/// Backward, sideways or forward.
fn advance(from: Square, to: Square) -> UpTo<2> {
    UpTo::steps(i32::from(to.rank()) - i32::from(from.rank()), [0, 1])
}

/// Away from the goal, no nearer, or nearer.
fn approach(from: Square, to: Square, goal: Square) -> UpTo<2> {
    UpTo::steps(i32::from(from.distance(goal)) - i32::from(to.distance(goal)), [0, 1])
}

/// Files from the edge.
fn centrality(square: Square) -> UpTo<3> {
    UpTo(square.file().min(7 - square.file()).into())
}

fn cheapest(position: &Position, men: Bitboard) -> Option<PieceKind> {
    PieceKind::ALL.into_iter().find(|&kind| (men & position.by_kind(kind)).any())
}
