//! The cheapest search that still plays like chess: a network's view of a move, once the checks after it are
//! answered and the winning captures made. Merely starting the engine's search would cost more.

use bratec::internals::chess::MoveClass;
use bratec::{Move, Position};

use crate::data::MAX_LABEL;

const SETTLING_PLIES: u32 = 5;
const EVASIONS_TRIED: usize = 2;

/// The mover's score, by the evaluation of the quiet position that this one leads to.
pub fn settle(position: &Position, evaluate: &mut impl FnMut(&Position) -> i32) -> i32 {
    settle_within(position, SETTLING_PLIES, evaluate)
}

fn settle_within(position: &Position, plies: u32, evaluate: &mut impl FnMut(&Position) -> i32) -> i32 {
    if position.in_check() {
        let mut evasions = position.moves(MoveClass::All);
        evasions.sort_by_key(|&mv| (!position.see_ge(mv, 0), -position.material_gain(mv)));
        let tried = evasions.iter().take(if plies > 0 { EVASIONS_TRIED } else { 0 });
        let scores = tried.map(|&mv| -settle_within(&position.after(mv), plies - 1, evaluate));
        return scores.max().unwrap_or(-MAX_LABEL);
    }
    match winning_capture(position) {
        Some(mv) if plies > 0 => -settle_within(&position.after(mv), plies - 1, evaluate),
        _ => evaluate(position),
    }
}

pub fn is_quiet(position: &Position) -> bool {
    !position.in_check() && winning_capture(position).is_none()
}

/// The largest capture that wins material.
fn winning_capture(position: &Position) -> Option<Move> {
    let (mut best, mut largest) = (None, 0);
    position.for_each_move(MoveClass::Noisy, |mv| {
        let gain = position.material_gain(mv);
        if gain > largest && position.see_ge(mv, 1) {
            (best, largest) = (Some(mv), gain);
        }
    });
    best
}

#[cfg(test)]
mod tests {
    use bratec::internals::eval::nnue::{Accumulators, Network};

    use super::*;

    #[test]
    fn one_ply_sees_mates_and_recaptures() {
        let mut network = Accumulators::new(Network::shipped());
        for (fen, best) in [
            ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w", "Ra8#"),
            // The rook is guarded, and the knight is not.
            ("6k1/4pppp/3r4/8/n7/8/5PPP/3Q2K1 w", "Qxa4"),
        ] {
            let position: Position = fen.parse().unwrap();
            let moves = position.legal_moves().into_iter();
            let chosen = moves.min_by_key(|&mv| settle(&position.after(mv), &mut |it| network.evaluate(it)));
            assert_eq!(chosen, position.parse_move(best).ok());
        }
    }
}
