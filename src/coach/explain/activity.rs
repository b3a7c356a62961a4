//! Pieces that are well or badly placed. The network says which piece's worth has changed, and a fact is
//! told only if the board shows it too.

use super::contrast::Contrast;
use super::idea::Idea;
use super::king;
use super::wording::counted;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen};
use crate::chess::{Bitboard, Color, Position, Square};
use crate::coach::board::{self, PAWN, Placed, attacks_from};
use crate::coach::line::Step;
use crate::coach::opening::Phase;
use crate::coach::reason::{Fact, ReasonKind};
use crate::cpu::Level;
use crate::eval::nnue::Network;

/// In centipawns. A smaller change in a piece's worth is noise.
const NOTABLE: i32 = 25;
/// After this move nobody speaks of development.
pub const DEVELOPED_BY: u32 = 16;

/// How much worse the network thinks its owner's position without a piece.
fn worth(position: &Position, square: Square) -> i32 {
    let network = Network::shipped();
    let score = |ignored| network.evaluate_afresh(Level::best(), position, ignored);
    let sign = if position.by_color(position.side_to_move()).contains(square) { 1 } else { -1 };
    sign * (score(None) - score(Some(square)))
}

/// The squares that a piece can go to without being taken by a pawn.
pub fn scope(position: &Position, square: Square) -> u32 {
    position.piece_on(square).map_or(0, |piece| {
        let closed = position.by_color(piece.color()) | position.attacked_by(!piece.color(), Pawn);
        (attacks_from(position, square) & !closed).count()
    })
}

/// The knights and bishops on a side's back rank.
pub fn undeveloped(position: &Position, side: Color) -> Bitboard {
    let minors = position.pieces(side, Knight) | position.pieces(side, Bishop);
    let is_early = position.fullmove_number() <= DEVELOPED_BY && Phase::of(position) != Phase::Endgame;
    if is_early { minors & Bitboard::relative_rank(side, 0) } else { Bitboard::EMPTY }
}

impl Contrast {
    /// By how much the piece that makes a move of the line ends up worth more than in the other line.
    fn gain_in_worth(&self, step: &Step) -> Option<i32> {
        let [own, rival] = self.courses();
        let earlier = own.iter().take_while(|it| it.before != step.before).collect::<Vec<_>>();
        let home =
            earlier.iter().rev().fold(step.mv.from(), |at, it| if it.to() == at { it.mv.from() } else { at });
        let at_end = |steps: &[Step]| Some(worth(&steps.last()?.after, board::follow(home, steps)?));
        Some(at_end(&own)? - at_end(&rival).unwrap_or_else(|| worth(&self.start, home)))
    }
}

fn is_piece_move(step: &Step) -> bool {
    !matches!(step.piece(), Pawn | King)
}

/// By how many squares a move widens its piece's scope.
pub fn widening(step: &Step) -> i32 {
    scope(&step.after, step.to()) as i32 - scope(&step.before, step.mv.from()) as i32
}

fn advance(step: &Step) -> i32 {
    let rank = |square: Square| i32::from(square.relative_to(step.side()).rank());
    rank(step.to()) - rank(step.mv.from())
}

fn is_on_edge(square: Square) -> bool {
    [square.file(), square.rank()].iter().any(|it| matches!(it, 0 | 7))
}

/// An enemy piece is attacked, and goes back to where it does less.
pub fn driven_back(contrast: &Contrast) -> Option<Idea> {
    contrast.own_moves().take(2).find_map(|(ply, step)| {
        let flight = contrast.steps.get(ply + 1).filter(|it| is_piece_move(it) && it.is_quiet())?;
        let is_driven = attacks_from(&step.after, step.to()).contains(flight.mv.from())
            && board::threat_on(&step.after, flight.mv.from()) >= PAWN
            && advance(flight) < 0
            && contrast.is_forced_up_to(ply)
            && (widening(flight) < 0 || is_on_edge(flight.to()))
            && !contrast.is_shared(step)
            && contrast.rival.iter().all(|other| other.mv != flight.mv)
            && contrast.gain_in_worth(flight)? <= -NOTABLE;
        let words = format!("drives the {} back to {}", flight.piece(), flight.to());
        let fact = Fact::new(ReasonKind::Activity, words).on([flight.to()]).weighing(260).fading(ply);
        is_driven.then(|| contrast.shows(fact, ply + 2))
    })
}

/// The error itself puts a piece out of play, or shuts another in.
pub fn misplaced(contrast: &Contrast) -> Option<Idea> {
    let led = contrast.led.filter(|led| !led.is_capture() && !led.mv.is_castling())?;
    let (kind, to) = (led.piece(), led.to());
    let is_passive = is_piece_move(&led) && widening(&led) <= -2 && advance(&led) <= 0;
    let is_on_rim = kind == Knight && is_on_edge(to) && !is_on_edge(led.mv.from());
    if (is_passive || is_on_rim) && contrast.gain_in_worth(&led).is_some_and(|gain| gain <= -NOTABLE) {
        let words = if is_on_rim {
            format!("puts the knight offside on {to}")
        } else {
            format!("puts the {kind} on {to}, where it has less scope")
        };
        return Some(contrast.shows(Fact::new(ReasonKind::Activity, words).on([to]).weighing(230), 0));
    }
    let [end, rival] = contrast.ends();
    let is_shut_in = |&bishop: &Square| {
        let (now, before) = (scope(&led.after, bishop), scope(&led.before, bishop));
        let stays = end.piece_on(bishop) == led.before.piece_on(bishop) && scope(&end, bishop) <= 2;
        let is_free_otherwise = rival.piece_on(bishop) != end.piece_on(bishop) || scope(&rival, bishop) > 2;
        let is_blocked_by = |step: &Step| step.mv.from() != bishop && scope(&step.after, bishop) <= 1;
        let is_blocked_anyway = contrast.rival.first().is_some_and(is_blocked_by);
        now <= 1 && before >= now + 3 && stays && is_free_otherwise && !is_blocked_anyway && bishop != to
    };
    let bishop = led.after.pieces(led.side(), Bishop).into_iter().find(is_shut_in)?;
    let fact = Fact::new(ReasonKind::Activity, format!("shuts in the bishop on {bishop}"));
    Some(contrast.shows(fact.on([bishop]).weighing(190), 0))
}

/// The plies at which a piece is taken, and one of the same value is taken back.
fn even_exchanges(steps: &[Step]) -> impl Iterator<Item = usize> {
    (0..steps.len().saturating_sub(1)).filter(|&ply| {
        let [first, second] = [&steps[ply], &steps[ply + 1]];
        first.gain() > PAWN && second.captures_on(first.to()) && second.gain() == first.gain()
    })
}

/// An even exchange that the line begins with: the two captures, and the plies of the line that they take.
fn exchange(contrast: &Contrast) -> Option<(Step, Step, usize)> {
    let whole = contrast.whole();
    let ply = even_exchanges(&whole).find(|&ply| ply < 3)?;
    Some((whole[ply], whole[ply + 1], ply + 2 - usize::from(contrast.led.is_some())))
}

/// The enemy gives a good piece for a worse one.
pub fn bad_exchange(contrast: &Contrast) -> Option<Idea> {
    let is_plain = |it: &Step| it.piece() != Queen && board::winnings_on(&it.after, it.to()) > 0;
    let (capture, _, plies) = exchange(contrast).filter(|(capture, ..)| is_plain(capture))?;
    let (position, is_own) = (&capture.before, capture.side() == contrast.side);
    let (taker, taken) = (Placed::on(position, capture.mv.from())?, Placed::on(position, capture.to())?);
    let (good, bad) = if is_own { (taken, taker) } else { (taker, taken) };
    let is_in_play = good.square.relative_to(!contrast.side).rank() > 0
        && contrast.start.piece_on(good.square) == position.piece_on(good.square);
    let posting =
        |piece: Placed, side| (piece.square.relative_to(side).rank(), scope(position, piece.square));
    let is_more_active = posting(good, !contrast.side) > posting(bad, contrast.side);
    let is_kept_otherwise = board::follow(good.square, &contrast.courses()[1]).is_some();
    let words = if is_own {
        format!("exchanges off the active {} on {}", good.kind, good.square)
    } else {
        format!("gives up the active {} on {} for {bad}", good.kind, good.square)
    };
    let is_better = worth(position, good.square) >= worth(position, bad.square) + NOTABLE;
    let plies = if is_own { plies - 1 } else { Some(0).filter(|_| plies == 1 && contrast.led.is_some())? };
    let fact = Fact::new(ReasonKind::Exchange, words).on([good.square, bad.square]).weighing(240);
    (is_in_play && is_more_active && is_better && is_kept_otherwise)
        .then(|| contrast.shows(fact.fading(plies), plies))
}

/// An exchange that suits the side: it is ahead, or its king is under attack.
pub fn simplification(contrast: &Contrast) -> Option<Idea> {
    let (capture, recapture, plies) = exchange(contrast)?;
    let (side, kind, [end, rival]) = (contrast.side, capture.victim()?, contrast.ends());
    let pieces = |position: &Position| board::piece_material(position, side);
    let is_made_anyway =
        even_exchanges(&contrast.rival).any(|ply| ply < 3 && contrast.rival[ply].gain() == capture.gain());
    if is_made_anyway || pieces(&rival) <= pieces(&end) || kind == Queen && !king::has_queen(&rival, side) {
        return None;
    }
    let what = if kind == capture.piece() { format!("{kind}s") } else { "pieces".into() };
    let is_ahead =
        [&contrast.start, &recapture.after, &end].iter().all(|it| it.material_balance(side) >= PAWN);
    let is_attacked =
        king::besiegers(&contrast.start, !side).any() || king::besiegers(&rival, !side).several();
    let (words, weight) = match kind {
        _ if is_ahead => (format!("exchanges {what} while {side} is ahead in material"), 230),
        Queen if is_attacked => (format!("exchanges queens and takes the pressure off {side}'s king"), 300),
        Queen => ("exchanges queens".into(), 150),
        _ => return None,
    };
    let fact = Fact::new(ReasonKind::Exchange, words).on([capture.to()]).weighing(weight);
    Some(contrast.shows(fact.fading(plies.saturating_sub(2)), plies))
}

pub fn develops(step: &Step) -> bool {
    undeveloped(&step.before, step.side()).contains(step.mv.from()) && advance(step) > 0
}

/// The first move castles, or brings a piece out.
pub fn development(contrast: &Contrast) -> Option<Idea> {
    let step = contrast.steps.first().filter(|it| contrast.led.is_none() && !contrast.is_shared(it))?;
    let fact = if step.mv.is_castling() {
        let words = "takes the king out of the centre and brings a rook into play";
        let castles_anyway = contrast.rival_moves().any(|other| other.mv.is_castling());
        Some(Fact::new(ReasonKind::Castling, words).weighing(210)).filter(|_| !castles_anyway)?
    } else {
        let is_news = develops(step) && step.is_quiet() && !contrast.rival.first().is_some_and(develops);
        is_news
            .then(|| Fact::new(ReasonKind::Development, format!("develops the {}", step.piece())))?
            .weighing(140)
    };
    Some(contrast.shows(fact.on([step.to()]), 1))
}

/// The error spends a move on something else, while pieces stay at home.
pub fn neglect(contrast: &Contrast) -> Option<Idea> {
    let led = contrast.led.filter(|led| !develops(led) && !led.mv.is_castling() && !led.before.in_check())?;
    let (victim, [end, rival]) = (led.side(), contrast.ends());
    let (home, count) =
        (undeveloped(&led.after, victim), |it: &Position, side| undeveloped(it, side).count());
    let is_needed = contrast.rival.first().is_some_and(|best| develops(best) || best.mv.is_castling());
    let lags = count(&end, victim) > count(&rival, victim) && count(&end, victim) >= count(&end, !victim);
    let words =
        format!("neglects development, with {} still at home", counted(home.count() as usize, "piece"));
    let fact = Fact::new(ReasonKind::Development, words).on(home).weighing(200);
    (home.several() && is_needed && lags && !led.is_capture()).then(|| contrast.shows(fact, 0))
}

/// A piece gets into the enemy's position, or to where it does more.
pub fn activation(contrast: &Contrast) -> Option<Idea> {
    let moves = contrast.own_moves().take(2).filter(|&(ply, step)| {
        is_piece_move(step) && !step.is_capture() && !contrast.is_shared(step) && !contrast.is_taken(ply)
    });
    let mut found = moves.filter_map(|(ply, step)| {
        let (kind, to, enemy) = (step.piece(), step.to(), !step.side());
        let is_deep = |square: Square| square.relative_to(step.side()).rank() >= 5 - u8::from(kind == Knight);
        let (words, weight) = if is_deep(to) && !is_deep(step.mv.from()) {
            (format!("gets the {kind} into {enemy}'s position on {to}"), 220)
        } else if widening(step) >= 2 && !develops(step) {
            (format!("activates the {kind} on {to}"), 160)
        } else {
            return None;
        };
        let fact = Fact::new(ReasonKind::Activity, words).on([to]).weighing(weight).fading(ply);
        let arrives_anyway = contrast.rival_moves().any(|other| other.to() == to && other.piece() == kind);
        (!arrives_anyway && contrast.gain_in_worth(step)? >= NOTABLE).then(|| contrast.shows(fact, ply + 1))
    });
    found.next()
}
