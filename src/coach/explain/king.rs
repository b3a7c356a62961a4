//! What a line does to the enemy king, or with its own.

use super::activity::DEVELOPED_BY;
use super::contrast::Contrast;
use super::idea::Idea;
use super::wording::list;
use crate::chess::PieceKind::{King, Pawn, Queen};
use crate::chess::{Bitboard, Color, Position, Square, attacks};
use crate::coach::board::{Placed, attacks_from};
use crate::coach::line::Step;
use crate::coach::opening::Phase;
use crate::coach::reason::{Fact, ReasonKind};

/// Several checks, or one that drives the king from its home.
pub fn chase(contrast: &Contrast) -> Option<Idea> {
    const PLIES: usize = 7;
    let (side, steps) = (contrast.side, &contrast.steps);
    let checks = |steps: &[Step]| {
        let is_own_check = |&ply: &usize| steps[ply].side() == side && steps[ply].is_check();
        Vec::from_iter((0..steps.len().min(PLIES + 1)).filter(is_own_check))
    };
    let (mut own, rival) = (checks(steps), checks(&contrast.rival));
    // A check that only starts an exchange is no attack.
    own.retain(|&ply| ply + 1 < steps.len() && !contrast.is_taken(ply));
    let king_at = |plies| contrast.after(plies).king(!side);
    let (fact, plies) = match own[..] {
        [first, second, ..] if rival.len() < 2 && second == first + 2 => {
            let fact = Fact::new(ReasonKind::KingAttack, format!("chases {}'s king with checks", !side));
            (fact.weighing(480).fading(first), second + 1)
        }
        [first, ..] if rival.is_empty() && first <= 2 && steps[first + 1].piece() == King => {
            // In an ending a king is glad to come out.
            let end = contrast.after(first + 2);
            let goes_anyway =
                contrast.rival.iter().take(PLIES).any(|it| it.after.king(!side) == end.king(!side));
            if goes_anyway || !has_queen(&end, side) && Phase::of(&end) == Phase::Endgame {
                return None;
            }
            let words = format!("drives {}'s king to {}", !side, king_at(first + 2));
            let weight = if has_queen(&end, side) { 260 } else { 150 };
            (Fact::new(ReasonKind::KingAttack, words).weighing(weight).fading(first), first + 2)
        }
        _ => return None,
    };
    Some(contrast.shows(fact.on([king_at(plies)]), plies))
}

/// More pieces bear on the squares around the king.
pub fn siege(contrast: &Contrast) -> Option<Idea> {
    let side = contrast.side;
    let count = |position: &Position| besiegers(position, side).count();
    let rivals = contrast.rival_moves().map(|step| step.after).chain([contrast.start, contrast.ends()[1]]);
    let known = rivals.map(|position| count(&position)).max()?;
    let joins = |&(ply, step): &(usize, &Step)| {
        let pieces = besiegers(&step.after, side);
        // Two pieces are an attack only if they meet on one square.
        let reach = |piece| attacks_from(&step.after, piece) & attacks::king(step.after.king(!side));
        let meets = |other| other != step.to() && (reach(other) & reach(step.to())).any();
        let is_attack = pieces.count() > 2 || pieces.into_iter().any(meets);
        pieces.contains(step.to()) && pieces.count() > known && is_attack && !contrast.is_taken(ply)
    };
    let (ply, step) = contrast.own_moves().filter(joins).find(|(_, step)| has_queen(&step.after, side))?;
    let pieces = besiegers(&step.after, side);
    let words = format!("brings {} to bear on {}'s king", list(Placed::all(&step.after, pieces)), !side);
    let fact = Fact::new(ReasonKind::KingAttack, words).on(pieces).on([step.after.king(!side)]);
    Some(contrast.shows(fact.weighing(120 * count(&step.after) as i32).fading(ply), ply + 1))
}

/// The pawns in front of the king are taken or moved away.
pub fn cover(contrast: &Contrast) -> Option<Idea> {
    let (victim, [end, _]) = (!contrast.side, contrast.ends());
    let shield = |position: &Position| {
        let king = position.king(victim);
        let row = (attacks::king(king) | king) & Bitboard::rank(king.rank());
        (row.forward(victim) | row.forward(victim).forward(victim)) & position.pieces(victim, Pawn)
    };
    let (king, [_, course]) = (contrast.start.king(victim), contrast.courses());
    let known = shield(&contrast.start).count();
    let thins_anyway = course.iter().any(|step| shield(&step.after).count() < known);
    let is_castled = king.relative_to(victim).rank() <= 1 && !(3..=4).contains(&king.file());
    if !is_castled || thins_anyway || !has_queen(&end, contrast.side) || shield(&end).count() >= known {
        return None;
    }
    let is_thinner = |&plies: &usize| {
        let position = contrast.after(plies);
        position.king(victim).distance(king) <= 1
            && shield(&position).count() < known
            && position.pieces(victim, Pawn) & shield(&contrast.start) != shield(&contrast.start)
    };
    // A later pawn move of the victim's free will is not this line's doing.
    let is_forced = |&plies: &usize| contrast.steps[..plies].last().is_none_or(|last| !last.is_quiet());
    let plies = (0..=contrast.steps.len().min(4)).find(is_thinner).filter(is_forced)?;
    let fact = Fact::new(ReasonKind::KingCover, format!("weakens the pawn cover of {victim}'s king"));
    Some(contrast.shows(fact.on([king]).weighing(280).fading(plies), plies))
}

/// The error moves the f-pawn a step, or the g-pawn two, while the king is still at home.
pub fn loosening(contrast: &Contrast) -> Option<Idea> {
    let led = contrast.led.filter(|led| led.piece() == Pawn && led.is_quiet())?;
    let (victim, king) = (led.side(), led.before.king(led.side()));
    let relative = |square: Square| (square.file(), square.relative_to(victim).rank());
    let is_loosening = relative(king) == (4, 0)
        && matches!(relative(led.to()), (5, 2) | (6, 3))
        && led.before.fullmove_number() <= DEVELOPED_BY
        && has_queen(&contrast.ends()[0], contrast.side)
        && contrast.courses()[1].iter().all(|step| step.mv != led.mv);
    let fact = Fact::new(ReasonKind::KingCover, "weakens the kingside while the king is still in the centre");
    is_loosening.then(|| contrast.shows(fact.on([king, led.mv.from()]).weighing(215), 0))
}

/// In an ending the king comes forward, or the enemy's goes astray.
pub fn march(contrast: &Contrast) -> Option<Idea> {
    let (side, [end, rival]) = (contrast.side, contrast.ends());
    if Phase::of(&contrast.start) != Phase::Endgame || contrast.start.by_kind(Queen).any() {
        return None;
    }
    let distance = |position: &Position, side| from_centre(position.king(side));
    let leads_to = |step: &Step| from_centre(step.to()).cmp(&from_centre(step.mv.from()));
    if let Some(led) = contrast.led.filter(|led| led.piece() == King && leads_to(led).is_gt())
        && distance(&end, !side) > distance(&rival, !side)
        && contrast.rival.first().is_none_or(|best| best.piece() != King || leads_to(best).is_le())
    {
        let fact = Fact::new(ReasonKind::ActiveKing, "takes the king away from the centre");
        return Some(contrast.shows(fact.on([led.to()]).weighing(200), 0));
    }
    let advances = |step: &Step| step.piece() == King && !step.mv.is_castling() && leads_to(step).is_lt();
    let (ply, step) =
        contrast.own_moves().take(2).find(|(_, step)| advances(step) && !step.before.in_check())?;
    let fact = Fact::new(ReasonKind::ActiveKing, "brings the king towards the centre").on([step.to()]);
    (distance(&end, side) < distance(&rival, side) && !contrast.rival_moves().any(advances))
        .then(|| contrast.shows(fact.weighing(200).fading(ply), ply + 1))
}

/// The pieces of a side that attack a square beside the enemy king.
pub fn besiegers(position: &Position, side: Color) -> Bitboard {
    let ring = attacks::king(position.king(!side));
    let pieces = position.by_color(side) & !(position.by_kind(Pawn) | position.by_kind(King));
    pieces.into_iter().filter(|&piece| (attacks_from(position, piece) & ring).any()).collect()
}

pub fn has_queen(position: &Position, side: Color) -> bool {
    position.pieces(side, Queen).any()
}

/// In files and ranks together.
pub fn from_centre(square: Square) -> u8 {
    [square.file(), square.rank()].map(|it| 3_u8.saturating_sub(it) + it.saturating_sub(4)).iter().sum()
}
