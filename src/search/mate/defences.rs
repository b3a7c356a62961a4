//! The order in which defences are tried. One that holds is enough, so the best comes first: the one most
//! likely to hold, for the least work.

use arrayvec::ArrayVec;

use crate::chess::{MAX_MOVES, Move, MoveClass, Position};

/// Records are kept apart for one, two, three, and more moves left.
const HORIZONS: usize = 4;
/// How far one trial moves the estimate.
const LEARNING_RATE: f32 = 0.2;
const LEAST_CHANCE: f32 = 0.02;

pub struct Defences {
    /// How often a move has held of late, by horizon, whether it captures, piece and destination.
    chances: Vec<[[[f32; 64]; 12]; 2]>,
    /// The move that last parried all mates in one.
    pub last_parry: Option<Move>,
}

impl Defences {
    pub fn new() -> Self {
        Self { chances: vec![[[[0.4; 64]; 12], [[0.7; 64]; 12]]; HORIZONS], last_parry: None }
    }

    /// Every legal move, the most promising first. `proven` has held against a shorter attack.
    pub fn order(
        &mut self,
        position: &Position,
        moves: u32,
        proven: Option<Move>,
    ) -> ArrayVec<(u32, Move), MAX_MOVES> {
        let mut defences = ArrayVec::new();
        position.for_each_move(MoveClass::All, |mv| {
            // The work grows with the attacker's choice, which makes checks cheap.
            let work = if moves > 1 { position.after(mv).count_legal_moves() + 2 } else { 1 };
            let chance = *self.chance(position, mv, moves) + if Some(mv) == proven { 1.0 } else { 0.0 };
            // The bits of positive floats sort as the numbers do.
            defences.push(((work as f32 / (chance + LEAST_CHANCE)).to_bits(), mv));
        });
        defences.sort_unstable_by_key(|&(cost, _)| cost);
        defences
    }

    pub fn learn(&mut self, position: &Position, mv: Move, moves: u32, held: bool) {
        let chance = self.chance(position, mv, moves);
        *chance += (if held { 1.0 } else { LEAST_CHANCE } - *chance) * LEARNING_RATE;
        if held && moves == 1 {
            self.last_parry = Some(mv);
        }
    }

    fn chance(&mut self, position: &Position, mv: Move, moves: u32) -> &mut f32 {
        let horizon = (moves as usize).min(HORIZONS) - 1;
        &mut self.chances[horizon][usize::from(position.is_noisy(mv))][position.mover(mv)][mv.to()]
    }
}
