//! The teacher's games against itself. It looks one move ahead and lets the captures settle, as a search
//! does at its leaves, and every position that it evaluates on the way is a label.

use std::sync::Arc;

use bratec::internals::chess::{MoveClass, MoveList};
use bratec::internals::tablebase::{Tablebases, Wdl};
use bratec::{Move, Position};
use fastrand::Rng;

use super::{Openings, Source};
use crate::data::{Family, MAX_LABEL, Sample};
use crate::teacher::{Evaluator, Teacher};

/// No more quiet moves are tried once a family has so many positions.
const FAMILY_SIZE: usize = 9;
const MAX_FAMILIES: usize = 200;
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
const BLUNDER_ODDS: u32 = 24;
/// Neighbouring plies teach much the same, so this share of them is played without any evaluation, by a
/// move that last lost at most so many centipawns.
const HASTY_PERCENT: u32 = 50;
const HASTY_LOSS: i32 = 35;
const SETTLING_PLIES: u32 = 5;
/// What a win in the tablebases is worth at the least.
const TABLEBASE_WIN: i32 = 400;

#[derive(Clone)]
pub struct SelfPlay {
    evaluator: Evaluator,
    tablebases: Tablebases,
    family: Family,
    /// By piece and destination, how far a move fell short of the best when it was last tried.
    history: [[Option<i32>; 64]; 12],
}

impl SelfPlay {
    pub fn new(teacher: Arc<Teacher>, tablebases: Tablebases) -> Self {
        Self {
            evaluator: Evaluator::new(teacher),
            tablebases,
            family: Family::new(),
            history: [[None; _]; _],
        }
    }

    /// Plays a game, and returns a family for each position in which it chose a move.
    pub fn families(&mut self, openings: &Openings, rng: &mut Rng) -> Vec<Family> {
        let limit = SCORE_LIMITS[rng.usize(..SCORE_LIMITS.len())];
        let (mut line, mut families, mut takebacks) = (vec![openings.pick_with_endings(rng)], Vec::new(), 0);
        self.history = [[None; _]; _];
        while let Some(&position) = line.last()
            && position.halfmove_clock() < MAX_IDLE_PLIES
            && !position.has_insufficient_material()
            && families.len() < MAX_FAMILIES
            && takebacks <= MAX_TAKEBACKS
        {
            if rng.u32(..100) < HASTY_PERCENT
                && let Some(next) = self.hasty_move(&position, rng)
            {
                line.push(next);
                continue;
            }
            let choice = self.choose(&line, rng);
            families.extend(Some(self.family.take()).filter(|family| !family.is_empty()));
            match choice {
                Some((mv, score)) if score.abs() <= limit => line.push(position.after(mv)),
                _ => {
                    line.truncate(line.len().saturating_sub(rng.usize(2..10)));
                    takebacks += 1;
                }
            }
        }
        families
    }

    /// The position after a safe move that did well when it was last tried, if this one is quiet.
    fn hasty_move(&self, position: &Position, rng: &mut Rng) -> Option<Position> {
        if !is_quiet(position) {
            return None;
        }
        let mut moves = position.moves(MoveClass::All);
        moves.retain(|&mut mv| {
            self.history[position.mover(mv)][mv.to()].is_some_and(|loss| loss <= HASTY_LOSS)
        });
        rng.shuffle(&mut moves);
        moves.into_iter().filter(|&mv| position.see_ge(mv, 0)).map(|mv| position.after(mv)).find(is_quiet)
    }

    /// The best of the moves that were tried at the end of the line, with its score.
    fn choose(&mut self, line: &[Position], rng: &mut Rng) -> Option<(Move, i32)> {
        let position = line.last()?;
        let recent = &line[line.len().saturating_sub(position.halfmove_clock().into())..];
        self.evaluator.prepare(position);
        if is_quiet(position) {
            self.label(position);
        }
        let (moves, mut scored) = (self.ordered_moves(position, rng), Vec::with_capacity(FAMILY_SIZE));
        for &mv in moves.iter().filter(|&&mv| position.see_ge(mv, 0)) {
            let next = position.after(mv);
            if recent.iter().any(|earlier| earlier.key() == next.key()) {
                continue;
            }
            let is_quiet = is_quiet(&next);
            if !is_quiet && !position.is_noisy(mv) && !next.in_check() {
                if rng.u32(..BLUNDER_ODDS) == 0 {
                    self.label(&next);
                }
                continue;
            }
            scored.push((mv, -if is_quiet { self.label(&next) } else { self.settle(&next, SETTLING_PLIES) }));
            if self.family.len() >= FAMILY_SIZE {
                break;
            }
        }
        // Every move loses something, so any few of them will do.
        if scored.is_empty() {
            scored.extend(
                moves.iter().take(4).map(|&mv| (mv, -self.settle(&position.after(mv), SETTLING_PLIES))),
            );
        }
        let best = scored.iter().map(|&(_, score)| score).max()?;
        for &(mv, score) in &scored {
            self.history[position.mover(mv)][mv.to()] = Some(best - score);
        }
        scored.into_iter().max_by_key(|&(_, score)| score + rng.i32(0..CHOICE_LUCK))
    }

    /// Captures first, then the moves that did well before or are new.
    fn ordered_moves(&self, position: &Position, rng: &mut Rng) -> MoveList {
        let mut moves = position.moves(MoveClass::All);
        moves.sort_by_cached_key(|&mv| {
            let loss =
                self.history[position.mover(mv)][mv.to()].map_or(0, |loss| loss.min(ORDER_LUCK * 3 / 4));
            loss - 2 * position.material_gain(mv) - rng.i32(0..ORDER_LUCK)
        });
        moves
    }

    /// The score once the checks are answered and the winning captures made.
    fn settle(&mut self, position: &Position, plies: u32) -> i32 {
        if position.in_check() {
            let mut evasions = position.moves(MoveClass::All);
            evasions.sort_by_key(|&mv| (!position.see_ge(mv, 0), -position.material_gain(mv)));
            let tried = evasions.iter().take(if plies > 0 { 2 } else { 0 });
            return tried.map(|&mv| -self.settle(&position.after(mv), plies - 1)).max().unwrap_or(-MAX_LABEL);
        }
        match winning_capture(position) {
            Some(mv) if plies > 0 => -self.settle(&position.after(mv), plies - 1),
            _ => self.label(position),
        }
    }

    fn label(&mut self, position: &Position) -> i32 {
        let estimate = self.evaluator.evaluate(position);
        let score = match self.tablebases.wdl(position) {
            None => estimate,
            Some(Wdl::Win) => estimate.max(TABLEBASE_WIN),
            Some(Wdl::Loss) => estimate.min(-TABLEBASE_WIN),
            Some(Wdl::Draw | Wdl::CursedWin | Wdl::BlessedLoss) => 0,
        };
        let score = score.clamp(-MAX_LABEL, MAX_LABEL);
        // A full family has enough.
        let _ = self.family.try_push(Sample::new(position, score as i16));
        score
    }
}

impl Source for SelfPlay {
    fn play(&mut self, openings: &Openings, rng: &mut Rng) -> anyhow::Result<Vec<Sample>> {
        Ok(self.families(openings, rng).into_iter().flatten().collect())
    }
}

fn is_quiet(position: &Position) -> bool {
    !position.in_check() && winning_capture(position).is_none()
}

/// The largest capture that wins material.
fn winning_capture(position: &Position) -> Option<Move> {
    let mut best = None;
    position.for_each_move(MoveClass::Noisy, |mv| {
        if best.is_none_or(|best| position.material_gain(mv) > position.material_gain(best))
            && position.see_ge(mv, 1)
        {
            best = Some(mv);
        }
    });
    best
}
