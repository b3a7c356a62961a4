//! Lasting facts that one can see, each to the harm of one side.

use std::fmt;
use std::mem::discriminant;

use super::contrast::Contrast;
use super::idea::Idea;
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, Square};
use crate::coach::board::{self, PAWN, attackers, piece_material};
use crate::coach::line::Step;
use crate::coach::reason::{Fact, ReasonKind};

#[derive(Clone, Copy, Debug)]
struct Feature {
    victim: Color,
    kind: Kind,
}

/// A file is given by a square on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    PawnEnding,
    OpenKing(Square),
    LostCastling,
    PassedPawn(Square),
    RookOnSeventh,
    Outpost(Square),
    IsolatedPawn(Square),
    DoubledPawns(Square),
    OpenFile(Square),
    LostBishopPair,
}

/// One that is new since the start, lasts, and does not arise in the other line too.
pub fn lasting_fact(contrast: &Contrast) -> Option<Idea> {
    let Contrast { side, start, steps, .. } = contrast;
    let in_position = |position: &Position| lasting(start, position, !*side);
    let [end, rival] = contrast.ends();
    let [at_start, at_end, elsewhere] = [start, &end, &rival].map(in_position);
    let is_news = |kind: &Kind| {
        let count =
            |kinds: &[Kind]| kinds.iter().filter(|it| discriminant(*it) == discriminant(kind)).count();
        let is_own_doing = match *kind {
            // A king that steps to a file that was bare anyway has lost no cover.
            Kind::OpenKing(on) => {
                let cover = |it: &Position| it.pieces(!*side, Pawn) & Bitboard::file(on.file());
                cover(start) != cover(&end) || start.king(!*side).file().abs_diff(end.king(!*side).file()) > 1
            }
            Kind::LostBishopPair => rival.pieces(!*side, Bishop).several(),
            _ => true,
        };
        is_own_doing
            && !at_start.contains(kind)
            && !elsewhere.contains(kind)
            && count(&at_end) > count(&at_start).max(count(&elsewhere))
    };
    // The victim's free choices later in the line are not the doing of its first move.
    let forced = 1 + steps.iter().skip(1).take(3).take_while(|step| !step.is_quiet()).count();
    let is_at_rest = |&plies: &usize| {
        let is_even =
            |next: &Step| (next.before.material_balance(*side) - start.material_balance(*side)).abs() <= PAWN;
        steps.get(plies).is_some_and(|next| (plies == 0 || !next.is_capture()) && is_even(next))
    };
    let news = (0..=forced).filter(is_at_rest).flat_map(|plies| {
        let rivals = contrast.rival.iter().take(plies + usize::from(contrast.led.is_some()));
        let by_then = Vec::from_iter(rivals.flat_map(|step| in_position(&step.after)));
        let kinds = in_position(&steps[plies].before)
            .into_iter()
            .filter(move |it| is_news(it) && !by_then.contains(it));
        kinds.map(move |kind| (Feature { victim: !*side, kind }.fact().fading(plies / 2), plies))
    });
    news.min_by_key(|(fact, _)| -fact.weight).map(|(fact, plies)| contrast.shows(fact, plies))
}

/// A passed pawn gets further than in the other line.
pub fn running_pawn(contrast: &Contrast) -> Option<Idea> {
    let side = contrast.side;
    let lead = |position: &Position| {
        position.passed_pawns(side).into_iter().map(|pawn| pawn.relative_to(side).rank()).max().unwrap_or(0)
    };
    let [course, rival] = contrast.courses();
    let known = rival.iter().map(|step| lead(&step.after)).fold(lead(&contrast.start), u8::max);
    let runs = |&(ply, step): &(usize, &Step)| {
        let rest = course.get(ply + 1 + usize::from(contrast.led.is_some())..).unwrap_or_default();
        step.after.passed_pawns(side).contains(step.to())
            && step.to().relative_to(side).rank() > known.max(4)
            && board::follow(step.to(), rest).is_some()
    };
    let (ply, step) = contrast.own_moves().find(runs)?;
    let fact = Fact::new(ReasonKind::PassedPawn, format!("gets a passed pawn to {}", step.to()));
    Some(contrast.shows(fact.on([step.to()]).weighing(420).fading(ply), ply + 1))
}

pub fn opposition(contrast: &Contrast) -> Option<Idea> {
    let has_it = |step: &Step| {
        let [king, other] = Color::ALL.map(|side| step.after.king(side));
        king.distance(other) == 2 && (king.file() == other.file() || king.rank() == other.rank())
    };
    let [step, reply, ..] = &contrast.steps[..] else { return None };
    let are_king_moves = [step, reply].iter().all(|it| it.piece() != Pawn && !it.is_capture());
    let fact = Fact::new(ReasonKind::Opposition, "takes the opposition").on([step.to(), reply.mv.from()]);
    (is_pawn_ending(&step.before)
        && are_king_moves
        && has_it(step)
        && !contrast.rival_moves().take(1).any(has_it))
    .then(|| contrast.shows(fact.weighing(1_000), 1))
}

/// The lasting facts that favour a side more than its opponent. Each reads well after `White has`.
pub fn assets(position: &Position, side: Color) -> Vec<Fact> {
    let [own, others] = [!side, side].map(|victim| lasting(position, position, victim));
    let is_own = |kind: &&Kind| others.iter().all(|it| discriminant(it) != discriminant(*kind));
    let has_pair = |side| position.pieces(side, Bishop).several();
    let pair = (has_pair(side) && !has_pair(!side)).then_some(&Kind::LostBishopPair);
    let asset = |&kind: &Kind| {
        let words = match kind {
            Kind::OpenKing(on) => format!("an open {}-file near {}'s king", on.file_letter(), !side),
            Kind::PassedPawn(square) => format!("a passed pawn on {square}"),
            Kind::RookOnSeventh => format!("a rook on the {} rank", ["seventh", "second"][side]),
            Kind::Outpost(square) => format!("a knight on an outpost on {square}"),
            Kind::IsolatedPawn(square) => format!("a target in the isolated pawn on {square}"),
            Kind::DoubledPawns(on) => format!("a target in the doubled {}-pawns", on.file_letter()),
            Kind::OpenFile(on) => format!("the open {}-file", on.file_letter()),
            Kind::LostBishopPair => "the bishop pair".into(),
            Kind::PawnEnding | Kind::LostCastling => return None,
        };
        Some(Fact { words, ..Feature { victim: !side, kind }.fact() })
    };
    own.iter().filter(is_own).chain(pair).filter_map(asset).collect()
}

impl Feature {
    fn fact(self) -> Fact {
        let (kind, square, weight) = match self.kind {
            Kind::PawnEnding => (ReasonKind::PawnEnding, None, 900),
            Kind::OpenKing(_) => (ReasonKind::KingCover, None, 300),
            Kind::LostCastling => (ReasonKind::Castling, None, 290),
            Kind::PassedPawn(on) => (ReasonKind::PassedPawn, Some(on), 250),
            Kind::RookOnSeventh => (ReasonKind::SeventhRank, None, 250),
            Kind::Outpost(on) => (ReasonKind::Outpost, Some(on), 225),
            Kind::OpenFile(_) => (ReasonKind::OpenFile, None, 170),
            Kind::DoubledPawns(on) => (ReasonKind::DoubledPawns, Some(on), 175),
            Kind::IsolatedPawn(on) => (ReasonKind::IsolatedPawn, Some(on), 160),
            Kind::LostBishopPair => (ReasonKind::BishopPair, None, 165),
        };
        Fact::new(kind, self).on(square).weighing(weight)
    }
}

fn is_pawn_ending(position: &Position) -> bool {
    Color::ALL.iter().all(|&side| piece_material(position, side) == 0)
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
    let rooks = position.pieces(victim, Rook) & start.castling_rooks();
    let shuts_rook_in = rooks.into_iter().any(|rook| (rook.file() > 3) == (king.file() > 3));
    match king.file() {
        _ if can_castle(start)
            && !can_castle(position)
            && (shuts_rook_in || (3..=5).contains(&king.file())) =>
        {
            vec![Kind::LostCastling]
        }
        0..=2 => open([1, 2]),
        6..=7 => open([6, 7]),
        _ => Vec::new(),
    }
}

fn of_pawns(position: &Position, victim: Color) -> Vec<Kind> {
    let pawns = position.pieces(victim, Pawn);
    let mut kinds: Vec<_> = position.passed_pawns(!victim).into_iter().map(Kind::PassedPawn).collect();
    for pawn in pawns & !position.passed_pawns(victim) {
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
        let challengers = Bitboard::of(knight).passed_pawn_span(side)
            & !Bitboard::file(knight.file())
            & position.pieces(victim, Pawn);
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
        }
    }
}
