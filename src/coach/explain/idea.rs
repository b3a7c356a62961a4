//! What a line achieves for the side that starts it, and by which motifs.

use super::contrast::Contrast;
use super::motif::{self, Motif, Weakness};
use super::trade::{self, Trade};
use crate::chess::PieceKind::{Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Outcome, Position, attacks};
use crate::coach::board::{self, EXCHANGE, PAWN, PIECE, ROOK};
use crate::coach::evidence::Branch;
use crate::coach::line::{Line, Step};
use crate::coach::reason::{Fact, Reason, ReasonKind, Role, faded};

/// More would bury the point.
const MOST_MOTIFS: usize = 2;
/// A motif that comes later than this ply is not the point.
const LATEST_MOTIF: usize = 4;

#[derive(Clone, Debug)]
pub struct Idea {
    /// As far as it takes to show the payoff.
    pub line: Line,
    /// Each with the ply of the line that brings it about.
    pub motifs: Vec<(usize, Motif)>,
    pub payoff: Payoff,
}

#[derive(Clone, Debug)]
pub enum Payoff {
    Mate(u32, Option<MatePattern>),
    Perpetual,
    Draw(Outcome),
    Material(Trade),
    Feature(Fact),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatePattern {
    BackRank,
    Smothered,
}

impl Idea {
    /// If the search has found a mate, and the line does end in it.
    pub fn mate(branch: &Branch) -> Option<Self> {
        branch.evaluation.mate_by(branch.evaluation.turn).and_then(|_| Self::mating(branch.line.clone()))
    }

    /// If a line ends with its first side giving mate.
    pub fn mating(line: Line) -> Option<Self> {
        if line.outcome() != Some(Outcome::Checkmate(line.start().side_to_move())) {
            return None;
        }
        let moves = line.moves().len().div_ceil(2) as u32;
        let steps = line.steps();
        let is_free_piece =
            |motif: &Motif| matches!(motif, Motif::Hanging(it, Weakness::Undefended) if it.kind != Pawn);
        let free_piece = motif::hanging(steps.first()?).filter(is_free_piece).map(|motif| (0, motif));
        let others = (0..steps.len()).step_by(2).filter_map(|ply| Some((ply, Motif::mating(&steps[ply..])?)));
        let motifs = free_piece.into_iter().chain(others).take(MOST_MOTIFS).collect();
        Some(Self { payoff: Payoff::Mate(moves, MatePattern::of(&line.end())), line, motifs })
    }

    pub fn draw(branch: &Branch) -> Option<Self> {
        // A draw by rule that is further off is only one of the ways in which a level game may end.
        let near = if branch.line.outcome() == Some(Outcome::Stalemate) { 6 } else { 2 };
        let line = branch.evaluation.is_draw().then_some(&branch.line)?;
        let (line, payoff) = match perpetual_check(&line.steps()) {
            Some(plies) => (line.part(..plies), Payoff::Perpetual),
            None => {
                let outcome =
                    line.outcome().filter(|it| it.winner().is_none() && line.moves().len() <= near)?;
                (line.clone(), Payoff::Draw(outcome))
            }
        };
        Some(Self { line, motifs: Vec::new(), payoff })
    }

    /// A forced gain of at least `least` centipawns. The move that `led` to the line counts with it.
    pub fn material(led: Option<Step>, line: &Line, least: i32) -> Option<Self> {
        let (steps, side) = (line.steps(), line.start().side_to_move());
        let outlay = led.map_or(0, |step| step.gain());
        let gain_after = |plies: usize| trade::gain(&steps[..plies], side) - outlay;
        let is_kept = |plies: usize| {
            line.outcome() == Some(Outcome::Checkmate(side))
                || 2 * (trade::lasting_gain(&steps, side, plies + 2) - outlay) > gain_after(plies)
        };
        let ends: Vec<_> = (1..=steps.len())
            .filter(|&plies| gain_after(plies) >= least.max(PAWN) && ends_exchange(&steps, plies))
            .filter(|&plies| is_kept(plies) && is_forced(&steps[..plies], gain_after(plies)))
            .collect();
        // After a whole piece at once, or half of the gain, the rest is mopping up.
        let most = ends.iter().map(|&plies| gain_after(plies)).max()?;
        let enough = |plies: usize| if plies == 1 { PIECE } else { ROOK }.min(most / 2);
        let plies = ends.into_iter().find(|&plies| gain_after(plies) >= enough(plies))?;
        Self::gain_in(led, line.part(..plies))
    }

    /// All that a line wins, if that can be put in words.
    pub fn gain_in(led: Option<Step>, line: Line) -> Option<Self> {
        let steps = line.steps();
        let trade = Trade::of(&[led.as_slice(), &steps].concat(), line.start().side_to_move());
        let motifs = motifs_of_gain(led, &steps, trade.gain);
        Some(Self { line, motifs, payoff: Payoff::Material(trade) }).filter(Self::can_be_told)
    }

    /// The same line, whose first move takes what another move takes too, and so wins nothing by that.
    pub fn beyond_first_capture(self) -> Option<Self> {
        let trade = Trade::of(&self.line.steps()[1..], self.line.start().side_to_move());
        (trade.gain > 0).then_some(Self { payoff: Payoff::Material(trade), ..self }).filter(Self::can_be_told)
    }

    fn can_be_told(&self) -> bool {
        let Payoff::Material(trade) = &self.payoff else { return true };
        let promotes = self.motifs.iter().any(|(_, motif)| *motif == Motif::Promotion);
        (trade.is_plain() || promotes) && !(trade.is_in_return && self.motifs.is_empty())
    }

    /// Without what the other line has too. None if nothing is left to tell.
    pub fn apart_from(mut self, contrast: &Contrast) -> Option<Self> {
        self.motifs.retain(|(ply, motif)| !contrast.has_anyway(motif, *ply));
        let is_won_anyway = self.gain() > 0 && contrast.wins_anyway(self.line.moves().len());
        Some(self).filter(|idea| idea.can_be_told() && !is_won_anyway)
    }

    /// A blow that wins back what the move that `led` to the line has taken, and is more than a recapture.
    pub fn regain(led: Step, line: &Line) -> Option<Self> {
        let mut idea = Self::material(None, line, EXCHANGE).filter(|_| led.is_capture())?;
        idea.motifs
            .retain(|(_, motif)| !matches!(motif, Motif::Hanging(piece, _) if piece.square == led.to()));
        if let Payoff::Material(trade) = &mut idea.payoff {
            trade.is_in_return = true;
        }
        let is_plain = idea.line.moves().len() <= 5 && idea.motifs.first().is_some_and(|&(ply, _)| ply <= 2);
        is_plain.then_some(idea)
    }

    /// The centipawns that it can plausibly account for, if it is neither a mate nor a draw.
    pub fn weight(&self) -> i32 {
        match &self.payoff {
            Payoff::Feature(fact) => fact.weight,
            _ => faded(200 + 2 * self.gain(), self.line.moves().len().saturating_sub(1)),
        }
    }

    /// The centipawns of material that it wins.
    pub fn gain(&self) -> i32 {
        if let Payoff::Material(trade) = &self.payoff { trade.gain } else { 0 }
    }

    /// Each motif, and then the payoff.
    pub fn reasons(&self, role: Role) -> Vec<Reason> {
        let steps = self.line.steps();
        let motifs = self
            .motifs
            .iter()
            .map(|(ply, motif)| motif.fact(&steps[*ply]).shown_by(role, self.line.part(..=*ply)));
        motifs.chain([self.outcome().shown_by(role, self.line.clone())]).collect()
    }

    fn outcome(&self) -> Fact {
        let (end, side) = (self.line.end(), self.line.start().side_to_move());
        let fact = match &self.payoff {
            Payoff::Mate(moves, pattern) => {
                let kind = match pattern {
                    Some(MatePattern::BackRank) => ReasonKind::BackRankMate,
                    Some(MatePattern::Smothered) => ReasonKind::SmotheredMate,
                    None => ReasonKind::Mate,
                };
                Fact::new(kind, format!("mates in {moves}"))
            }
            Payoff::Perpetual => Fact::new(ReasonKind::PerpetualCheck, "draws by perpetual check"),
            Payoff::Draw(Outcome::Stalemate) => Fact::new(ReasonKind::Stalemate, "draws by stalemate"),
            Payoff::Draw(rule) => Fact::new(ReasonKind::Draw, rule.to_string().replace("Draw", "draws")),
            Payoff::Material(trade) => {
                let steps = self.line.steps();
                let last = steps.iter().rfind(|step| step.side() == side && step.gain() > 0);
                let words = if trade.is_plain() { format!("wins {trade}") } else { "wins material".into() };
                return Fact::new(ReasonKind::Material, words).on(last.map(|step| step.mv.to()));
            }
            Payoff::Feature(fact) => return fact.clone(),
        };
        fact.on([end.king(end.side_to_move())])
    }
}

/// Whether material has just changed hands, and the side that lost it is not about to get some back.
pub fn ends_exchange(steps: &[Step], plies: usize) -> bool {
    let last = &steps[plies - 1];
    let hits_back = |reply: &Step| reply.captures_on(last.to()) || reply.gain() > PAWN;
    let mut replies = steps[plies..].iter().skip(1 - plies % 2).step_by(2);
    // Checks only put the answer off.
    let reply = replies.find(|reply| reply.gain() > 0 || !reply.is_check());
    last.gain() > 0 && !(plies % 2 == 1 && reply.is_some_and(hits_back))
}

/// Material that falls after a run of quiet moves is a symptom, and the search's guess besides.
fn is_forced(steps: &[Step], gain: i32) -> bool {
    let is_run = |step: &Step| step.before.passed_pawns(step.side()).contains(step.mv.from());
    let own: Vec<_> = steps.iter().step_by(2).collect();
    let until_last_gain = &own[..own.iter().rposition(|step| step.gain() > 0).unwrap_or(0)];
    let quiet = until_last_gain.iter().filter(|step| step.is_quiet() && !is_run(step)).count();
    let most_plies = match (gain > 2 * PAWN || gain == EXCHANGE, quiet) {
        (true, 0) => 12,
        (true, 1 | 2) => 9,
        (false, 0) => 7,
        (false, 1) => 3,
        _ => 0,
    };
    steps.len() <= most_plies && (gain > PAWN || !takes_an_offer(steps))
}

/// Whether the first side takes something that the other has just put there of its own accord.
pub fn takes_an_offer(steps: &[Step]) -> bool {
    let mut pairs = steps[1..].chunks(2);
    pairs.any(|pair| matches!(pair, [offer, capture] if offer.is_quiet() && capture.captures_on(offer.to())))
}

fn motifs_of_gain(led: Option<Step>, steps: &[Step], gain: i32) -> Vec<(usize, Motif)> {
    // To take back is not to find a piece hanging.
    let taken_back = led.filter(|led| steps[0].captures_on(led.to())).map_or(0, |led| led.gain());
    let taken = board::see(&steps[0].before, steps[0].mv) - taken_back;
    let hanging = motif::hanging(&steps[0]).filter(|_| taken >= PAWN && 3 * taken > gain);
    let mut motifs: Vec<_> = hanging.map(|motif| (0, motif)).into_iter().collect();
    for ply in (0..steps.len().min(LATEST_MOTIF + 1)).step_by(2) {
        motifs.extend(Motif::winning(&steps[ply..]).into_iter().map(|motif| (ply, motif)));
    }
    // A pawn on the way to a piece is not worth a word.
    motifs.retain(|(_, motif)| gain <= 2 * PAWN || !motif.wins_only_pawn());
    motifs.truncate(MOST_MOTIFS);
    let promotion = (0..steps.len()).step_by(2).find(|&ply| steps[ply].mv.promotion().is_some());
    motifs.extend(promotion.map(|ply| (ply, Motif::Promotion)));
    motifs.sort_by_key(|&(ply, _)| ply);
    motifs
}

/// The plies after which a position has come again, if the side that starts has only checked, or taken
/// with its first move.
pub fn perpetual_check(steps: &[Step]) -> Option<usize> {
    let checks = |ply: usize| steps[ply].is_check();
    let repeats = |&ply: &usize| {
        (0..ply).step_by(2).any(|first| checks(first) && steps[first].after.key() == steps[ply].after.key())
    };
    let mut forcing =
        (0..steps.len()).step_by(2).take_while(|&ply| checks(ply) || ply == 0 && steps[0].is_capture());
    forcing.find(repeats).map(|ply| ply + 1)
}

impl MatePattern {
    fn of(mate: &Position) -> Option<Self> {
        let side = mate.side_to_move();
        let (king, own, home) = (mate.king(side), mate.by_color(side), Bitboard::relative_rank(side, 0));
        let along_rank = mate.checkers() & home & (mate.by_kind(Rook) | mate.by_kind(Queen));
        let (front, is_adjacent) = (attacks::king(king) & !home, (attacks::king(king) & along_rank).any());
        let is_shut_in = (front & !own).is_empty() || (front & own).several() && !is_adjacent;
        if home.contains(king) && along_rank.any() && is_shut_in {
            return Some(Self::BackRank);
        }
        let is_smothered =
            (attacks::king(king) & !own).is_empty() && (mate.checkers() & mate.by_kind(Knight)).any();
        is_smothered.then_some(Self::Smothered)
    }
}
