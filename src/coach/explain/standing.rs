//! Who stands better, and why.

use super::idea::{Idea, Payoff};
use super::trade::Trade;
use super::wording::{capitalised, counted, list};
use super::{activity, feature, king};
use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Color, Game, Position};
use crate::coach::board::PAWN;
use crate::coach::evidence::Branch;
use crate::coach::line::{Line, rest_after};
use crate::coach::opening::Phase;
use crate::coach::reason::{Explanation, Fact, ReasonKind, Role};

/// In centipawns.
const SLIGHT: i32 = 45;
const CLEAR: i32 = 100;
const WINNING: i32 = 250;
/// More would bury the point.
const MOST_ASSETS: usize = 2;

pub fn standing(game: &Game, best: &Branch) -> Explanation {
    let mut said = Explanation::default();
    let (score, lead) = (best.evaluation, best.evaluation.centipawns(Color::White));
    let side = if lead > 0 { Color::White } else { Color::Black };
    said.say(match (game.outcome(), score.mate_by(side), lead.abs()) {
        (Some(outcome), ..) => format!("{outcome}."),
        (_, Some(moves), _) => format!("{side} mates in {moves}."),
        (.., ..SLIGHT) => format!("The position is about level ({score:+})."),
        (.., ..CLEAR) => format!("{side} is slightly better ({score:+})."),
        (.., ..WINNING) => format!("{side} is clearly better ({score:+})."),
        _ => format!("{side} is winning ({score:+})."),
    });
    if game.outcome().is_some() || score.mate_by(side).is_some() {
        return said;
    }
    let (position, now) = (game.position(), best.line.part(..0));
    let line = until_material_stands(&best.line);
    let richer = Color::ALL.into_iter().find(|&side| line.end().material_balance(side) >= PAWN / 2);
    let material = richer.map_or("material is equal".into(), |side| {
        format!("{side} is up {}", Trade::imbalance(&line.end(), side))
    });
    let fact = Fact::new(ReasonKind::Material, &material);
    let subject = if line.moves().is_empty() { String::new() } else { format!("After {line}, ") };
    said.say(capitalised(&format!("{subject}{material}.")));
    said.reasons.push(fact.shown_by(Role::Standing, line));

    // In a level position, what makes up for the material.
    let favoured = if lead.abs() >= SLIGHT { Some(side) } else { richer.map(|side| !side) };
    if let Some(side) = favoured
        && let assets = assets(position, side)
        && !assets.is_empty()
    {
        let link = if richer == Some(!side) { "But " } else { "" };
        said.say(format!("{link}{side} has {}.", list(assets.iter().map(|fact| &fact.words))));
        said.reasons.extend(assets.into_iter().map(|fact| fact.shown_by(Role::Standing, now.clone())));
    }
    said
}

/// As much of the best line as it takes to count the material fairly. Mostly that is none of it.
fn until_material_stands(line: &Line) -> Line {
    let (steps, side) = (line.steps(), line.start().side_to_move());
    let is_plain = |idea: &Idea| matches!(&idea.payoff, Payoff::Material(_)) && idea.line.moves().len() <= 5;
    let won = Idea::material(None, line, PAWN).filter(is_plain).map(|idea| idea.line.moves().len());
    let lost = || Idea::material(steps.first().copied(), &line.part(1..), PAWN).filter(is_plain);
    let plies = won.or_else(|| lost().map(|idea| idea.line.moves().len() + 1));
    let part = line.part(..plies.unwrap_or_else(|| rest_after(&steps, 0)));
    if part.end().material_balance(side) == line.start().material_balance(side) {
        line.part(..0)
    } else {
        part
    }
}

/// What one side has and the other lacks, the weightiest first. Each reads well after `White has`.
fn assets(position: &Position, side: Color) -> Vec<Fact> {
    let mut facts = feature::assets(position, side);
    let [own, enemy] = [side, !side].map(|side| king::besiegers(position, side).count());
    // Some pieces always aim at a king in the centre.
    let usual = if (3..=4).contains(&position.king(!side).file()) { 2 } else { 1 };
    if own > enemy.max(usual) && king::has_queen(position, side) {
        let words = format!("{} aimed at {}'s king", counted(own as usize, "piece"), !side);
        facts.push(
            Fact::new(ReasonKind::KingAttack, words)
                .on(king::besiegers(position, side))
                .weighing(150 * own as i32),
        );
    }
    let [own, enemy] = [side, !side].map(|side| activity::undeveloped(position, side));
    if enemy.count() >= own.count() + 2 {
        facts.push(Fact::new(ReasonKind::Development, "a lead in development").on(enemy).weighing(200));
    }
    let [own, enemy] = [side, !side].map(|side| {
        let pieces = position.by_color(side) & !(position.by_kind(Pawn) | position.by_kind(King));
        pieces.into_iter().map(|piece| activity::scope(position, piece)).sum::<u32>() / pieces.count().max(1)
    });
    if own >= enemy + 2 && enemy > 0 {
        facts.push(Fact::new(ReasonKind::Activity, "the more active pieces").weighing(160));
    }
    let [own, enemy] = [side, !side].map(|side| king::from_centre(position.king(side)));
    if own + 2 <= enemy && Phase::of(position) == Phase::Endgame && !king::has_queen(position, !side) {
        facts.push(
            Fact::new(ReasonKind::ActiveKing, "the more active king").on([position.king(side)]).weighing(200),
        );
    }
    let [own, enemy] = [side, !side].map(|side| {
        let pawns = position.pieces(side, Pawn).into_iter().filter(|pawn| (2..=5).contains(&pawn.file()));
        pawns.map(|pawn| pawn.relative_to(side).rank().saturating_sub(2)).sum::<u8>()
    });
    if own >= enemy + 2 && Phase::of(position) != Phase::Endgame {
        facts.push(Fact::new(ReasonKind::Centre, "more space in the centre").weighing(140));
    }
    facts.sort_by_key(|fact| -fact.weight);
    facts.dedup_by_key(|fact| fact.kind);
    facts.truncate(MOST_ASSETS);
    facts
}
