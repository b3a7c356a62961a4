//! One line set against another. A reason is something that the first has, and the second lacks.

use super::idea::{Idea, Payoff};
use super::motif::Motif;
use super::trade::gain;
use super::{activity, feature, initiative, king};
use crate::chess::{Color, Position, Square};
use crate::coach::board::attacks_from;
use crate::coach::evidence::Branch;
use crate::coach::line::{Line, Step, rest_after};
use crate::coach::reason::Fact;

/// Lines are compared after so many plies. Later ones are the search's guess.
const HORIZON: usize = 5;

/// Each names one kind of thing that a line does for its side, short of winning material.
const FINDERS: [fn(&Contrast) -> Option<Idea>; 19] = [
    initiative::threat,
    initiative::blow,
    initiative::tempo,
    initiative::centre,
    king::chase,
    king::siege,
    king::cover,
    king::loosening,
    king::march,
    feature::lasting_fact,
    feature::running_pawn,
    feature::opposition,
    activity::driven_back,
    activity::misplaced,
    activity::bad_exchange,
    activity::simplification,
    activity::development,
    activity::activation,
    activity::neglect,
];

pub struct Contrast {
    /// Who starts the line, and gains by it.
    pub side: Color,
    /// Where the two lines part.
    pub start: Position,
    /// The error, if the line is the answer to it.
    pub led: Option<Step>,
    pub line: Line,
    pub steps: Vec<Step>,
    /// What the line's first move threatens.
    pub threat: Option<Idea>,
    /// The other line, from the start. Without one, the line is set against the start itself.
    pub rival: Vec<Step>,
}

impl Contrast {
    pub fn new(led: Option<Step>, branch: &Branch, threat: Option<&Branch>, rival: Vec<Step>) -> Self {
        let line = branch.line.clone();
        Self {
            side: line.start().side_to_move(),
            start: led.map_or(*line.start(), |led| led.before),
            led,
            steps: line.steps(),
            line,
            threat: threat.and_then(|threat| Idea::threat(threat, branch.evaluation)),
            rival,
        }
    }

    /// The weightiest first.
    pub fn ideas(&self) -> Vec<Idea> {
        let mut ideas = Vec::from_iter(FINDERS.iter().filter_map(|find| find(self)));
        ideas.sort_by_key(|idea| -idea.weight());
        ideas
    }

    /// A fact that stands after so many plies of the line.
    pub fn shows(&self, fact: Fact, plies: usize) -> Idea {
        Idea { line: self.line.part(..plies), motifs: Vec::new(), payoff: Payoff::Feature(fact) }
    }

    pub fn after(&self, plies: usize) -> Position {
        self.steps[..plies].last().map_or(*self.line.start(), |step| step.after)
    }

    /// The side's own moves, each with its ply, up to the horizon or until it has lost material.
    pub fn own_moves(&self) -> impl Iterator<Item = (usize, &Step)> {
        let moves = self.steps.iter().enumerate().take(HORIZON).step_by(2);
        moves.take_while(|&(ply, step)| gain(&self.steps[..ply], self.side) + step.gain() >= 0)
    }

    /// The line from the start, with the error if there is one.
    pub fn whole(&self) -> Vec<Step> {
        self.led.iter().chain(&self.steps).copied().collect()
    }

    /// Each line from the start to where it comes to rest, this one first.
    pub fn courses(&self) -> [Vec<Step>; 2] {
        [self.whole(), self.rival.clone()].map(|steps| steps[..rest_after(&steps, HORIZON + 1)].into())
    }

    /// The positions there.
    pub fn ends(&self) -> [Position; 2] {
        self.courses().map(|steps| steps.last().map_or(self.start, |step| step.after))
    }

    /// The side's first two moves in the other line.
    pub fn rival_moves(&self) -> impl Iterator<Item = &Step> {
        self.rival.iter().filter(|step| step.side() == self.side).take(2)
    }

    /// Whether the side makes this move in the other line too.
    pub fn is_shared(&self, step: &Step) -> bool {
        self.rival_moves().any(|other| other.mv == step.mv)
    }

    /// Whether the other line has the motif of some ply by then, or on the side's second move.
    pub fn has_anyway(&self, motif: &Motif, ply: usize) -> bool {
        let moves = self.rival.iter().filter(|step| step.side() == self.side);
        moves.take(ply.max(2) / 2 + 1).any(|step| motif.recurs(step))
    }

    /// Whether one of the side's moves in the other line attacks all these squares too.
    pub fn reaches_anyway(&self, squares: &[Square]) -> bool {
        self.rival_moves()
            .any(|step| squares.iter().all(|&it| attacks_from(&step.after, step.to()).contains(it)))
    }

    /// Whether the other line soon wins as much as the first plies of this one: for good, or by the same capture.
    pub fn wins_anyway(&self, plies: usize) -> bool {
        let (shown, rival) = (&self.whole()[..plies + usize::from(self.led.is_some())], &self.rival);
        let leads = (shown.len()..=rival.len()).map(|ply| gain(&rival[..ply], self.side));
        if leads.min() >= Some(gain(shown, self.side)) {
            return true;
        }
        let Some(prize) = shown.iter().rfind(|step| step.side() == self.side && step.is_capture()) else {
            return false;
        };
        let is_same = |step: &Step| {
            step.side() == self.side && step.captures_on(prize.to()) && step.victim() == prize.victim()
        };
        let ends = (0..rival.len().min(shown.len() + 2)).filter(|&ply| is_same(&rival[ply]));
        ends.map(|ply| gain(&rival[..rest_after(rival, ply)], self.side)).max()
            >= Some(gain(shown, self.side))
    }

    /// Whether only captures, checks and their answers come before a ply.
    pub fn is_forced_up_to(&self, ply: usize) -> bool {
        self.steps[..ply].iter().all(|step| !step.is_quiet())
    }

    /// Whether the piece that has moved at a ply is taken at once.
    pub fn is_taken(&self, ply: usize) -> bool {
        self.steps.get(ply + 1).is_some_and(|reply| reply.captures_on(self.steps[ply].to()))
    }
}
