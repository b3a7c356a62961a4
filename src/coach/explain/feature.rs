//! Positional facts that one can see, each to the harm of one side.

use std::fmt;
use std::mem::discriminant;

use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, Square};
use crate::coach::board::{self, PAWN, Placed, attackers, front_span, passed_pawns, piece_material};
use crate::coach::line::{Line, Step};
use crate::coach::reason::{Fact, ReasonKind};

#[derive(Clone, Copy, Debug)]
pub struct Feature {
    victim: Color,
    kind: Kind,
}

/// The weightiest first. A file is given by a square on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    PawnEnding,
    Opposition,
    MateThreat(Square),
    OpenKing(Square),
    LostCastling,
    PassedPawn(Square),
    RookOnSeventh,
    Outpost(Square),
    IsolatedPawn(Square),
    DoubledPawns(Square),
    OpenFile(Square),
    LostBishopPair,
    LostTempo(Placed),
}

impl Feature {
    /// What a line does to the side that is not to move, with the plies that show it. It must be new since
    /// `start`, last to the end of the line, not arise in the `other` line too, and be worth `centipawns`.
    pub fn arising(
        start: &Position,
        line: &Line,
        other: &Position,
        centipawns: i32,
    ) -> Option<(Self, usize)> {
        let (victim, steps) = (!line.start().side_to_move(), line.steps());
        let in_position = |position: &Position| lasting(start, position, victim);
        let (at_start, at_end, elsewhere) =
            (in_position(start), in_position(&line.end()), in_position(other));
        let is_news = |kind: &Kind| {
            let count =
                |kinds: &[Kind]| kinds.iter().filter(|it| discriminant(*it) == discriminant(kind)).count();
            !at_start.contains(kind) && count(&at_end) > count(&at_start).max(count(&elsewhere))
        };
        // The victim's free choices later in the line are not the doing of its first move.
        let forced = 1 + steps.iter().skip(1).take(3).take_while(|step| !step.is_quiet()).count();
        let is_at_rest = |&plies: &usize| {
            let is_even = |next: &Step| (board::balance(&next.before) - board::balance(start)).abs() <= PAWN;
            steps.get(plies).is_some_and(|next| !next.is_capture() && is_even(next))
        };
        let news = (0..=forced).filter(is_at_rest).flat_map(|plies| {
            in_position(&steps[plies].before).into_iter().filter(is_news).map(move |kind| (kind, plies))
        });
        let (weighty, slight) = (initiative(&steps), lost_tempo(&steps));
        let mut found = weighty.map(|it| (it, 1)).into_iter().chain(news).chain(slight.map(|it| (it, 1)));
        found
            .find(|(kind, _)| centipawns <= 2 * kind.worth())
            .map(|(kind, plies)| (Self { victim, kind }, plies))
    }

    pub fn fact(self) -> Fact {
        let (kind, square) = match self.kind {
            Kind::PawnEnding => (ReasonKind::PawnEnding, None),
            Kind::Opposition => (ReasonKind::Opposition, None),
            Kind::MateThreat(on) => (ReasonKind::MateThreat, Some(on)),
            Kind::OpenKing(_) => (ReasonKind::KingCover, None),
            Kind::LostCastling => (ReasonKind::Castling, None),
            Kind::PassedPawn(on) => (ReasonKind::PassedPawn, Some(on)),
            Kind::RookOnSeventh => (ReasonKind::SeventhRank, None),
            Kind::Outpost(on) => (ReasonKind::Outpost, Some(on)),
            Kind::IsolatedPawn(on) => (ReasonKind::IsolatedPawn, Some(on)),
            Kind::DoubledPawns(on) => (ReasonKind::DoubledPawns, Some(on)),
            Kind::OpenFile(_) => (ReasonKind::OpenFile, None),
            Kind::LostBishopPair => (ReasonKind::BishopPair, None),
            Kind::LostTempo(piece) => (ReasonKind::Tempo, Some(piece.square)),
        };
        Fact::new(kind, self).on(square)
    }
}

impl Kind {
    /// The most centipawns that it can plausibly account for.
    fn worth(self) -> i32 {
        match self {
            Self::PawnEnding | Self::Opposition | Self::MateThreat(_) => 1_000,
            Self::OpenKing(_) | Self::PassedPawn(_) => 175,
            Self::LostCastling | Self::RookOnSeventh => 125,
            _ => 75,
        }
    }
}

fn is_pawn_ending(position: &Position) -> bool {
    Color::ALL.iter().all(|&side| piece_material(position, side) == 0)
}

/// What the first move of a line sets the victim to answer.
fn initiative(steps: &[Step]) -> Option<Kind> {
    let step = steps.first()?;
    let [king, other] = Color::ALL.map(|side| step.after.king(side));
    let kings_face =
        king.distance(other) == 2 && (king.file() == other.file() || king.rank() == other.rank());
    let gives_way = steps.get(1).is_some_and(|reply| reply.piece() != Pawn && !reply.is_capture());
    if is_pawn_ending(&step.before) && step.piece() != Pawn && !step.is_capture() && kings_face && gives_way {
        return Some(Kind::Opposition);
    }
    board::mate_threat(&step.after).filter(|_| step.gain() <= PAWN).map(Kind::MateThreat)
}

/// A piece is chased by a cheaper one, and has to move again.
fn lost_tempo(steps: &[Step]) -> Option<Kind> {
    let [step, reply, ..] = steps else { return None };
    let (chaser, chased) = (Placed::on(&step.after, step.to())?, Placed::on(&step.after, reply.mv.from())?);
    let is_attacked = board::attacks_from(&step.after, chaser.square).contains(chased.square);
    let is_chased = is_attacked && chaser.value() < chased.value() && step.is_quiet() && reply.is_quiet();
    is_chased.then_some(Kind::LostTempo(chased))
}

fn lasting(start: &Position, position: &Position, victim: Color) -> Vec<Kind> {
    let ending = (is_pawn_ending(position) && position.by_kind(Pawn).any()).then_some(Kind::PawnEnding);
    let (king, pawns) = (of_king(start, position, victim), of_pawns(position, victim));
    ending.into_iter().chain(king).chain(pawns).chain(of_pieces(start, position, victim)).collect()
}

fn of_king(start: &Position, position: &Position, victim: Color) -> Vec<Kind> {
    let king = position.king(victim);
    if position.pieces(!victim, Queen).is_empty() || king.relative_to(victim).rank() > 1 {
        return Vec::new();
    }
    let can_castle = |position: &Position| (position.castling_rooks() & position.by_color(victim)).any();
    let shield = position.pieces(victim, Pawn)
        & (Bitboard::relative_rank(victim, 1) | Bitboard::relative_rank(victim, 2));
    let open = |files: [u8; 2]| {
        let files = files.into_iter().filter(|&file| (shield & Bitboard::file(file)).is_empty());
        files.map(|file| Kind::OpenKing(Square::new(file, 0))).collect()
    };
    match king.file() {
        0..=2 => open([1, 2]),
        6..=7 => open([6, 7]),
        _ if can_castle(start) && !can_castle(position) => vec![Kind::LostCastling],
        _ => Vec::new(),
    }
}

fn of_pawns(position: &Position, victim: Color) -> Vec<Kind> {
    let pawns = position.pieces(victim, Pawn);
    let mut kinds: Vec<_> = passed_pawns(position, !victim).into_iter().map(Kind::PassedPawn).collect();
    for pawn in pawns & !passed_pawns(position, victim) {
        let file = Bitboard::file(pawn.file());
        if (pawns & file).several() {
            kinds.extend(((pawns & file).first() == Some(pawn)).then_some(Kind::DoubledPawns(pawn)));
        } else if (pawns & (file.east() | file.west())).is_empty() {
            kinds.push(Kind::IsolatedPawn(pawn));
        }
    }
    kinds
}

fn of_pieces(start: &Position, position: &Position, victim: Color) -> Vec<Kind> {
    let (side, pawns) = (!victim, position.by_kind(Pawn));
    let rooks = position.pieces(side, Rook);
    let seventh = (rooks & Bitboard::relative_rank(side, 6)).any().then_some(Kind::RookOnSeventh);

    let is_outpost = |&knight: &Square| {
        let challengers =
            front_span(side, knight) & !Bitboard::file(knight.file()) & position.pieces(victim, Pawn);
        (4..=5).contains(&knight.relative_to(side).rank())
            && (2..=5).contains(&knight.file())
            && (attackers(position, side, knight) & pawns).any()
            && challengers.is_empty()
    };
    let outposts = position.pieces(side, Knight).into_iter().filter(is_outpost).map(Kind::Outpost);

    let rivals = position.orthogonal_sliders() & position.by_color(victim);
    let holds_file = |rook: &Square| (Bitboard::file(rook.file()) & (pawns | rivals)).is_empty();
    let files = rooks.into_iter().filter(holds_file).map(|rook| Kind::OpenFile(Square::new(rook.file(), 0)));

    let has_pair = |position: &Position, side| position.pieces(side, Bishop).several();
    let loses_pair = has_pair(start, victim) && !has_pair(position, victim);
    let is_for_a_knight = position.pieces(side, Bishop).count() == start.pieces(side, Bishop).count()
        && position.pieces(side, Knight).count() < start.pieces(side, Knight).count();
    let pair = (loses_pair && is_for_a_knight).then_some(Kind::LostBishopPair);
    seventh.into_iter().chain(outposts).chain(files).chain(pair).collect()
}

impl fmt::Display for Feature {
    /// What a move or a line does: `leaves Black with an isolated pawn on d5`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (victim, side) = (self.victim, !self.victim);
        match self.kind {
            Kind::PawnEnding => f.write_str("leads to a pawn ending"),
            Kind::Opposition => f.write_str("takes the opposition"),
            Kind::MateThreat(square) => write!(f, "threatens mate on {square}"),
            Kind::OpenKing(on) => {
                write!(f, "leaves {victim}'s king without pawn cover on the {}-file", on.file_letter())
            }
            Kind::LostCastling => write!(f, "costs {victim} the right to castle"),
            Kind::PassedPawn(square) => write!(f, "gives {side} a passed pawn on {square}"),
            Kind::RookOnSeventh => {
                write!(f, "gives {side} a rook on the {} rank", ["seventh", "second"][side])
            }
            Kind::Outpost(square) => write!(f, "gives {side}'s knight an outpost on {square}"),
            Kind::IsolatedPawn(square) => write!(f, "leaves {victim} with an isolated pawn on {square}"),
            Kind::DoubledPawns(on) => {
                write!(f, "leaves {victim} with doubled pawns on the {}-file", on.file_letter())
            }
            Kind::OpenFile(on) => write!(f, "gives {side} the open {}-file", on.file_letter()),
            Kind::LostBishopPair => write!(f, "costs {victim} the bishop pair"),
            Kind::LostTempo(piece) => write!(f, "gains time by attacking {piece}"),
        }
    }
}
