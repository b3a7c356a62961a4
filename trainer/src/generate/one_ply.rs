//! The cheapest play that still looks like chess: the network's view of each move, once the captures after
//! it have settled. Merely starting the engine's search would cost more.

use bratec::internals::chess::MoveClass;
use bratec::internals::eval::nnue::{Accumulators, Network};
use bratec::{Move, Position, Score};

/// Plies of captures and evasions that are followed after a move.
const SETTLING_PLIES: i32 = 4;
const MATE: i32 = 10_000;

pub struct OnePlyPolicy(Accumulators);

impl Default for OnePlyPolicy {
    fn default() -> Self {
        Self(Accumulators::new(Network::shipped()))
    }
}

impl OnePlyPolicy {
    /// All legal moves, the best first. A score more than `margin` below the best is only an upper bound.
    pub fn rank(&mut self, position: &Position, margin: i32) -> Vec<(Move, Score)> {
        self.0.restart();
        let (mut ranked, mut floor) = (Vec::new(), -2 * MATE);
        for mv in greediest_first(position, MoveClass::All) {
            let score = self.after(position, mv, floor, 2 * MATE, SETTLING_PLIES);
            floor = floor.max(score - margin - 1);
            ranked.push((mv, score));
        }
        ranked.sort_by_key(|&(_, score)| -score);
        ranked.into_iter().map(|(mv, score)| (mv, Score::estimate(score))).collect()
    }

    fn after(&mut self, position: &Position, mv: Move, alpha: i32, beta: i32, plies: i32) -> i32 {
        self.0.push(position);
        let score = -self.settle(&position.after(mv), -beta, -alpha, plies);
        self.0.pop();
        score
    }

    fn settle(&mut self, position: &Position, alpha: i32, beta: i32, plies: i32) -> i32 {
        let must_evade = position.in_check() && plies > 0;
        let mut best = if must_evade { -MATE } else { self.0.evaluate(position) };
        if best >= beta || plies == 0 {
            return best;
        }
        let moves = greediest_first(position, if must_evade { MoveClass::All } else { MoveClass::Noisy });
        for mv in moves.filter(|&mv| must_evade || position.see_ge(mv, 0)) {
            best = best.max(self.after(position, mv, alpha.max(best), beta, plies - 1));
            if best >= beta {
                break;
            }
        }
        best
    }
}

fn greediest_first(position: &Position, class: MoveClass) -> impl Iterator<Item = Move> + use<> {
    let mut moves = position.moves(class);
    moves.sort_by_key(|&mv| -position.material_gain(mv));
    moves.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_ply_sees_mates_and_recaptures() {
        for (fen, best) in [
            ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w", "Ra8#"),
            // The rook is guarded, and the knight is not.
            ("6k1/4pppp/3r4/8/n7/8/5PPP/3Q2K1 w", "Qxa4"),
        ] {
            let position: Position = fen.parse().unwrap();
            assert_eq!(OnePlyPolicy::default().rank(&position, 0)[0].0, position.parse_move(best).unwrap());
        }
    }

    #[test]
    fn a_margin_leaves_the_scores_within_it_exact() {
        let mut policy = OnePlyPolicy::default();
        for fen in include_str!("../../../tables/bench.fen").lines() {
            let [narrow, exact] = [50, 2 * MATE].map(|margin| {
                let ranked = policy.rank(&fen.parse().unwrap(), margin);
                ranked.iter().copied().filter(|&(_, score)| ranked[0].1 - score <= 50).collect::<Vec<_>>()
            });
            assert_eq!(narrow, exact, "{fen}");
        }
    }
}
