//! Moves that the opponent has to answer.

use std::cmp::Reverse;

use super::contrast::Contrast;
use super::idea::{Idea, Payoff};
use super::motif::Motif;
use super::wording::list;
use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Bitboard, Position, Square};
use crate::coach::board::{self, EXCHANGE, PAWN, Placed, attacks_from};
use crate::coach::line::Step;
use crate::coach::opening::Phase;
use crate::coach::reason::{Fact, ReasonKind};

/// A threat that takes more than a look to see: a mate, or a combination.
pub fn threat(contrast: &Contrast) -> Option<Idea> {
    let step = contrast.steps.first().filter(|step| !contrast.is_shared(step) && !contrast.is_taken(0))?;
    if let Some(square) = board::mate_threat(&step.after) {
        let fact = Motif::MateThreat(square).fact(step).weighing(900);
        return (!contrast.has_anyway(&Motif::MateThreat(square), 0)).then(|| contrast.shows(fact, 1));
    }
    let stands_anyway = |threat: &Idea| {
        let passed =
            contrast.rival_moves().next().filter(|it| !it.is_check()).map(|it| it.after.after_null_move());
        // As a reader sees it, a move is the same wherever its piece comes from.
        let play = |position: Position, step: &Step| {
            let mv = position.parse_move(&step.before.san(step.mv)).ok()?;
            (position.victim(mv) == step.victim()).then(|| position.after(mv))
        };
        passed.and_then(|start| threat.line.steps().iter().try_fold(start, play)).is_some()
    };
    let threat = contrast.threat.as_ref().filter(|threat| !stands_anyway(threat))?;
    let (line, blow) = (&threat.line, *threat.line.steps().first()?);
    let fact = match &threat.payoff {
        Payoff::Mate(moves, _) => {
            Fact::new(ReasonKind::MateThreat, format!("threatens mate in {moves}: {line}")).weighing(900)
        }
        // A capture that was there anyway is not this move's doing.
        _ if blow.is_capture() && board::winnings_on(&step.before, blow.to()) >= PAWN => return None,
        Payoff::Material(trade) if !trade.is_plain() => {
            Fact::new(ReasonKind::Threat, format!("threatens to promote: {line}")).weighing(500)
        }
        Payoff::Material(trade) => {
            let means = threat.motifs.iter().find_map(|(_, motif)| motif.name());
            // To attack a piece is only to gain time, and to take back is no threat to a pawn.
            let is_attack = means.is_none() && blow.is_capture() && blow.mv.from() == step.to();
            let takes_back = contrast.led.is_some_and(|led| led.is_capture() && step.captures_on(led.to()));
            // A quiet move with no motif behind it is only the search's guess.
            let is_guess = means.is_none() && blow.is_quiet();
            if is_guess || is_attack && trade.gain >= EXCHANGE || takes_back && trade.gain < EXCHANGE {
                return None;
            }
            let means = means.map_or(String::new(), |name| format!(" by {name}"));
            let weight = if trade.gain < EXCHANGE { 160 } else { 340 };
            Fact::new(ReasonKind::Threat, format!("threatens to win {trade}{means}: {line}")).weighing(weight)
        }
        _ => return None,
    };
    Some(contrast.shows(fact.aiming(blow.mv.from(), [blow.mv.to()]), 1))
}

/// A tactical motif that stands on the board, though the best defence gives up something else than material.
pub fn blow(contrast: &Contrast) -> Option<Idea> {
    let blow_at = |(ply, step): (usize, &Step)| {
        let fact = match (Motif::standing(step), &attacked(step)[..]) {
            (Some(Motif::Pin { .. }) | None, _) if !contrast.is_forced_up_to(ply) => return None,
            (Some(motif), _) if contrast.has_anyway(&motif, ply) => return None,
            (Some(motif @ Motif::Pin { .. }), _) => motif.fact(step).weighing(220),
            (Some(Motif::Trap(piece)), _)
                if board::capture_of(piece.square, &contrast.steps[ply + 1..]).is_none() =>
            {
                let words = format!("leaves {piece} with no safe square");
                Fact::new(ReasonKind::TrappedPiece, words).on([piece.square]).weighing(300)
            }
            (Some(motif), _) => motif.fact(step).weighing(360),
            (None, &[first, second, ..]) if !contrast.reaches_anyway(&[first.square, second.square]) => {
                Fact::new(ReasonKind::Threat, format!("attacks both {}", list([first, second])))
                    .aiming(step.to(), [first.square, second.square])
                    .weighing(if second.kind == Pawn { 240 } else { 330 })
            }
            _ => return None,
        };
        Some(contrast.shows(fact.fading(ply), ply + 1))
    };
    safe_moves(contrast).find_map(blow_at)
}

/// A piece is attacked, and has to move again.
pub fn tempo(contrast: &Contrast) -> Option<Idea> {
    let tempo_at = |(ply, step): (usize, &Step)| {
        let reply = contrast.steps.get(ply + 1).filter(|_| contrast.is_forced_up_to(ply))?;
        let chased = attacked(step).into_iter().find(|it| it.kind != Pawn && it.square == reply.mv.from())?;
        let fact = Fact::new(ReasonKind::Tempo, format!("gains time by attacking {chased}"));
        (!reply.is_capture() && !contrast.reaches_anyway(&[chased.square])).then(|| {
            contrast.shows(fact.aiming(step.to(), [chased.square]).weighing(180).fading(ply), ply + 1)
        })
    };
    safe_moves(contrast).find_map(tempo_at)
}

/// A pawn takes its place in the centre, or challenges an enemy pawn.
pub fn centre(contrast: &Contrast) -> Option<Idea> {
    const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);
    let step = contrast.steps.first().filter(|step| step.piece() == Pawn && step.is_quiet())?;
    let challenged = attacks_from(&step.after, step.to()) & step.after.pieces(!step.side(), Pawn);
    let challenged: Bitboard = challenged.into_iter().filter(|&it| !contrast.reaches_anyway(&[it])).collect();
    let is_near_king = |pawn: &Square| pawn.distance(step.after.king(!step.side())) <= 2;
    let fact = if Phase::of(&step.before) == Phase::Endgame || contrast.is_shared(step) {
        return None;
    } else if let Some(pawn) = (challenged & CENTRE).first() {
        Fact::new(ReasonKind::PawnBreak, format!("strikes at the centre pawn on {pawn}"))
            .aiming(step.to(), [pawn])
    } else if let Some(pawn) = challenged.into_iter().find(is_near_king) {
        Fact::new(ReasonKind::PawnBreak, format!("attacks the king's cover on {pawn}"))
            .aiming(step.to(), [pawn])
    } else if CENTRE.contains(step.to()) && !contrast.is_taken(0) {
        if contrast.rival_moves().any(|it| it.piece() == Pawn && CENTRE.contains(it.to())) {
            return None;
        }
        Fact::new(ReasonKind::Centre, "gains space in the centre").on([step.to()])
    } else {
        let pawn = challenged.first()?;
        let fact = Fact::new(ReasonKind::PawnBreak, format!("challenges the pawn on {pawn}"));
        return Some(contrast.shows(fact.aiming(step.to(), [pawn]).weighing(110), 1));
    };
    Some(contrast.shows(fact.weighing(170), 1))
}

/// The side's first two moves, as far as the other line lacks them and they do not just give the piece up.
fn safe_moves(contrast: &Contrast) -> impl Iterator<Item = (usize, &Step)> {
    contrast.own_moves().take(2).filter(|&(ply, step)| !contrast.is_shared(step) && !contrast.is_taken(ply))
}

/// What the moved piece now threatens to take with profit, the dearest first.
pub fn attacked(step: &Step) -> Vec<Placed> {
    let position = &step.after;
    // A piece of the same kind attacks the attacker too.
    let out_of_reach = position.by_kind(King) | position.by_kind(step.piece()) & !position.by_kind(Pawn);
    let reached = attacks_from(position, step.to()) & position.by_color(!step.side()) & !out_of_reach;
    let is_threatened = |piece: &Placed| {
        board::threat_on(position, piece.square) >= board::winnings_on(&step.before, piece.square) + PAWN
    };
    let mut pieces = Vec::from_iter(Placed::all(position, reached).filter(is_threatened));
    pieces.sort_by_key(|piece| Reverse(piece.kind));
    pieces
}
