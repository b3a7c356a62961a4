//! Quick games for the teacher to label. A move is chosen by a one-ply search of a few moves. Now and then
//! the teacher chooses, and all that it evaluates is a label.

use std::ops::RangeInclusive;
use std::sync::Arc;

use arrayvec::ArrayVec;
use bratec::internals::chess::{MAX_MOVES, MoveClass};
use bratec::internals::eval::nnue::{Accumulators, Network};
use bratec::internals::tablebase::{Tablebases, Wdl};
use bratec::{Move, Position};
use fastrand::Rng;

use super::one_ply::{is_quiet, settle};
use super::{Openings, Source};
use crate::data::{Family, MAX_LABEL, Sample};
use crate::teacher::{Evaluator, Teacher};

/// No more moves are tried once the teacher, or Bratec's network, has evaluated so many positions.
const TEACHER_EVALUATIONS: usize = 10;
const STUDENT_EVALUATIONS: usize = 4;
/// The teacher makes one choice in so many. A network's error lasts for many plies, so labels teach the more
/// the further they are apart.
const TEACHER_INTERVAL: RangeInclusive<usize> = 3..=5;
const MAX_CHOICES: usize = 200;
/// Plies without a capture or pawn move after which more of the same is not worth labelling.
const MAX_IDLE_PLIES: u16 = 24;
/// Each game draws one of these scores. Past it, moves are taken back: such shallow play soon blunders,
/// but games are decided in level positions.
const SCORE_LIMITS: [i32; 8] = [110, 130, 160, 190, 230, 300, 450, 1000];
const MAX_TAKEBACKS: usize = 6;
/// Up to so many centipawns of luck decide which moves are tried, and which of those is played.
const ORDER_LUCK: i32 = 100;
const CHOICE_LUCK: i32 = 10;
/// One in so many quiet moves that leave a winning capture is labelled, as a search meets those too.
const BLUNDER_ODDS: u32 = 12;
/// So many of the moves that lose material are tried, or compensation would never be seen.
const FORCING_SACRIFICE_PERCENT: u32 = 70;
const QUIET_SACRIFICE_PERCENT: u32 = 4;
const MAX_BOLDNESS: i32 = 400;
/// So many games start after a sacrifice, if one of a few made-up ones looks playable.
const GAMBIT_PERCENT: u32 = 20;
const GAMBIT_TRIES: usize = 40;
const GAMBIT_LIMIT: i32 = 170;
/// This share of the plies is played without any evaluation, by a move that last lost at most so many
/// centipawns.
const HASTY_PERCENT: u32 = 70;
const HASTY_LOSS: i32 = 35;
/// What a win in the tablebases is worth at the least.
const TABLEBASE_WIN: i32 = 400;

/// How one game is played.
#[derive(Clone, Copy)]
struct Style {
    limit: i32,
    /// The bonus for a sacrifice that keeps the score within the limit.
    boldness: i32,
}

struct Candidate {
    mv: Move,
    score: i32,
    bonus: i32,
}

#[derive(Clone)]
pub struct SelfPlay {
    teacher: Evaluator,
    student: Accumulators,
    tablebases: Tablebases,
    /// The labels of the present choice, if it is the teacher's.
    family: Option<Family>,
    evaluations_left: usize,
    /// By piece and destination, how far a move fell short of the best when it was last tried.
    history: [[Option<i32>; 64]; 12],
}

impl SelfPlay {
    pub fn new(teacher: Arc<Teacher>, tablebases: Tablebases) -> Self {
        Self {
            teacher: Evaluator::new(teacher),
            student: Accumulators::new(Network::shipped()),
            tablebases,
            family: None,
            evaluations_left: 0,
            history: [[None; _]; _],
        }
    }

    /// Plays a game, and returns a family for each position in which the teacher chose the move.
    pub fn families(&mut self, openings: &Openings, rng: &mut Rng) -> Vec<Family> {
        let limit = SCORE_LIMITS[rng.usize(..SCORE_LIMITS.len())];
        let style = Style { limit, boldness: rng.i32(-MAX_BOLDNESS..MAX_BOLDNESS).max(0) };
        let (mut line, mut families, mut takebacks) = (vec![self.start(openings, rng)], Vec::new(), 0);
        let (mut choices, mut teacher_choice) = (0, rng.usize(..*TEACHER_INTERVAL.end()));
        self.history = [[None; _]; _];
        while let Some(&position) = line.last()
            && position.halfmove_clock() < MAX_IDLE_PLIES
            && !position.has_insufficient_material()
            && choices < MAX_CHOICES
            && takebacks <= MAX_TAKEBACKS
        {
            if rng.u32(..100) < HASTY_PERCENT
                && let Some(next) = self.hasty_move(&position, rng)
            {
                line.push(next);
                continue;
            }
            if choices == teacher_choice {
                self.family = Some(Family::new());
                teacher_choice += rng.usize(TEACHER_INTERVAL);
            }
            choices += 1;
            let choice = self.choose(&line, style, rng);
            families.extend(self.family.take().filter(|family| !family.is_empty()));
            match choice {
                Some(Candidate { mv, score, .. }) if score.abs() <= limit => line.push(position.after(mv)),
                _ => {
                    line.truncate(line.len().saturating_sub(rng.usize(2..10)));
                    takebacks += 1;
                }
            }
        }
        families
    }

    /// The labels of one choice by the teacher; none where the game only shuffles.
    pub fn family(&mut self, position: &Position, rng: &mut Rng) -> Family {
        self.family = Some(Family::new());
        if position.halfmove_clock() < MAX_IDLE_PLIES {
            self.history = [[None; _]; _];
            self.choose(&[*position], Style { limit: 0, boldness: 0 }, rng);
        }
        self.family.take().unwrap_or_default()
    }

    fn start(&mut self, openings: &Openings, rng: &mut Rng) -> Position {
        let tries = if rng.u32(..100) < GAMBIT_PERCENT { GAMBIT_TRIES } else { 0 };
        self.student.restart();
        (0..tries)
            .filter_map(|_| openings.after_sacrifice(rng))
            .find(|position| is_quiet(position) && self.student.evaluate(position).abs() < GAMBIT_LIMIT)
            .unwrap_or_else(|| openings.pick_with_endings(rng))
    }

    /// The position after a safe move that did well when it was last tried, if this one is quiet.
    fn hasty_move(&self, position: &Position, rng: &mut Rng) -> Option<Position> {
        if !is_quiet(position) {
            return None;
        }
        let mut moves = position.moves(MoveClass::All);
        while !moves.is_empty() {
            let mv = moves.swap_remove(rng.usize(..moves.len()));
            if self.history[position.mover(mv)][mv.to()].is_some_and(|loss| loss <= HASTY_LOSS)
                && position.see_ge(mv, 0)
                && let Some(next) = Some(position.after(mv)).filter(is_quiet)
            {
                return Some(next);
            }
        }
        None
    }

    /// The best of the moves that were tried at the end of the line.
    fn choose(&mut self, line: &[Position], style: Style, rng: &mut Rng) -> Option<Candidate> {
        let position = line.last()?;
        let recent = &line[line.len().saturating_sub(position.halfmove_clock().into())..];
        self.prepare(position);
        let (moves, mut scored) = (position.moves(MoveClass::All), ArrayVec::<_, TEACHER_EVALUATIONS>::new());
        let may_sacrifice = self.family.is_some() || style.boldness > 0;
        for mv in self.ordered(position, &moves, rng) {
            let is_forcing = position.is_noisy(mv) || position.gives_check(mv);
            let percent = if is_forcing { FORCING_SACRIFICE_PERCENT } else { QUIET_SACRIFICE_PERCENT };
            let (dares, is_safe) = (may_sacrifice && rng.u32(..100) < percent, position.see_ge(mv, 0));
            if !is_safe && !dares {
                continue;
            }
            let next = position.after(mv);
            if recent.iter().any(|earlier| earlier.key() == next.key()) {
                continue;
            }
            let is_quiet = is_quiet(&next);
            let is_sacrifice = !is_safe || !(is_quiet || is_forcing);
            if is_sacrifice && !dares {
                if self.family.is_some() && rng.u32(..BLUNDER_ODDS) == 0 {
                    self.evaluate(&next);
                }
                continue;
            }
            let score =
                -if is_quiet { self.evaluate(&next) } else { settle(&next, &mut |it| self.evaluate(it)) };
            let bonus = if is_sacrifice && score.abs() <= style.limit { style.boldness } else { 0 };
            scored.push(Candidate { mv, score, bonus });
            if self.evaluations_left == 0 || scored.is_full() {
                break;
            }
        }
        // Every move loses something, so any few of them will do.
        if scored.is_empty() {
            scored.extend(self.ordered(position, &moves, rng).take(4).map(|mv| Candidate {
                mv,
                score: -settle(&position.after(mv), &mut |it| self.evaluate(it)),
                bonus: 0,
            }));
        }
        let best = scored.iter().map(|it| it.score).max()?;
        for &Candidate { mv, score, .. } in &scored {
            self.history[position.mover(mv)][mv.to()] = Some(best - score);
        }
        scored.into_iter().max_by_key(|it| it.score + it.bonus + rng.i32(0..CHOICE_LUCK))
    }

    /// Readies whoever chooses for the moves from this position.
    fn prepare(&mut self, position: &Position) {
        if self.family.is_none() {
            self.evaluations_left = STUDENT_EVALUATIONS;
            self.student.restart();
            self.student.push(position);
            return;
        }
        self.evaluations_left = TEACHER_EVALUATIONS;
        self.teacher.prepare(position);
        if is_quiet(position) {
            self.evaluate(position);
        }
    }

    /// Captures first, then the moves that did well before or are new.
    fn ordered<'a>(
        &self,
        position: &Position,
        moves: &'a [Move],
        rng: &mut Rng,
    ) -> impl Iterator<Item = Move> + use<'a> {
        // Few are needed, so each is picked when its turn comes. A key ends in the move's index.
        let mut keys = ArrayVec::<i32, MAX_MOVES>::new();
        for (index, &mv) in (0..).zip(moves) {
            let loss =
                self.history[position.mover(mv)][mv.to()].map_or(0, |loss| loss.min(ORDER_LUCK * 3 / 4));
            keys.push((loss - 2 * position.material_gain(mv) - rng.i32(0..ORDER_LUCK)) << 16 | index);
        }
        moves.iter().map(move |_| {
            let index = usize::from(keys.iter().copied().fold(i32::MAX, i32::min) as u16);
            keys[index] = i32::MAX;
            moves[index]
        })
    }

    fn evaluate(&mut self, position: &Position) -> i32 {
        self.evaluations_left = self.evaluations_left.saturating_sub(1);
        let Some(family) = &mut self.family else { return self.student.evaluate(position) };
        let estimate = self.teacher.evaluate(position);
        let score = match self.tablebases.wdl(position) {
            None => estimate,
            Some(Wdl::Win) => estimate.max(TABLEBASE_WIN),
            Some(Wdl::Loss) => estimate.min(-TABLEBASE_WIN),
            Some(Wdl::Draw | Wdl::CursedWin | Wdl::BlessedLoss) => 0,
        };
        let score = score.clamp(-MAX_LABEL, MAX_LABEL);
        // A full family has enough.
        let _ = family.try_push(Sample::new(position, score as i16));
        score
    }
}

impl Source for SelfPlay {
    fn play(&mut self, openings: &Openings, rng: &mut Rng) -> anyhow::Result<Vec<Sample>> {
        Ok(self.families(openings, rng).into_iter().flatten().collect())
    }
}
