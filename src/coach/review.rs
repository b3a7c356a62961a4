//! A game with a verdict on each move.

use super::accuracy::Accuracy;
use super::chances::Curve;
use super::evidence::Evidence;
use super::opening::NamedOpening;
use super::slide::Slide;
use super::turn::Turn;
use super::verdict::Verdict;
use crate::chess::Color;
use crate::notation::pgn::PgnGame;

/// A game with a verdict on each move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    pub game: PgnGame,
    /// One for each ply of the main line.
    pub verdicts: Vec<Verdict>,
    pub opening: Option<NamedOpening>,
    /// For the players' ratings.
    pub curve: Curve,
    pub slide: Option<Slide>,
}

impl Review {
    /// From the evidence on each ply of the main line, with no search. None if that is damaged, or is of
    /// another game.
    pub fn new(game: PgnGame, evidence: &[Evidence]) -> Option<Self> {
        if evidence.len() != game.main_line.plies.len() {
            return None;
        }
        let verdicts = Turn::all(&game).zip(evidence).map(|(turn, it)| Verdict::new(&turn, it));
        let mut verdicts: Vec<_> = verdicts.collect::<Option<_>>()?;
        for ply in 1..verdicts.len() {
            if verdicts[ply - 1].sequel.is_none() {
                verdicts[ply - 1].sequel = verdicts[ply].best_line();
            }
        }
        // One mate is shown once.
        for ply in 2..verdicts.len() {
            let is_shown = verdicts[ply - 2].after.has_short_mate();
            let verdict = &mut verdicts[ply];
            if is_shown && verdict.after.has_short_mate() && !verdict.is_error() {
                (verdict.text, verdict.reasons) = Default::default();
            }
        }
        let curve = Curve::of(&game);
        let slide = Color::ALL.into_iter().find_map(|side| Slide::of(&verdicts, side, curve));
        Some(Self { opening: NamedOpening::of(&game), game, verdicts, curve, slide })
    }

    /// None if the side never had a choice of moves.
    pub fn accuracy(&self, side: Color) -> Option<Accuracy> {
        let mut accuracy = Accuracy::default();
        self.moves_of(side).for_each(|(_, verdict)| accuracy.add(verdict));
        (accuracy.moves > 0).then_some(accuracy)
    }

    /// Each with the index of its ply.
    pub fn moves_of(&self, side: Color) -> impl Iterator<Item = (usize, &Verdict)> {
        self.verdicts.iter().enumerate().filter(move |(_, verdict)| verdict.side() == side)
    }
}
