//! Chooses among the best moves of teams that have each searched the whole tree.

use crate::search::tree::deepening::RootMove;
use crate::search::{Bound, parameters as p};

/// The line to play. A proof beats any number of estimates; otherwise each team votes for its move, with
/// more weight the deeper it has searched and the better its score. Ties go to the earlier team.
pub fn elect(lines: &[RootMove]) -> Option<&RootMove> {
    let all = || lines.iter().rev();
    let wins = all().filter(|line| line.score.is_win() && line.bound != Bound::Upper);
    // A team that finds its best move lost has shown all moves to be, and the deepest knows the longest defence.
    let losses = all().filter(|line| line.score.is_loss() && line.bound == Bound::Exact);
    let proof = wins.max_by_key(|line| line.score).or(losses.max_by_key(|line| line.depth));

    let deepest = all().filter(|line| !line.score.is_decisive()).map(|line| line.depth).max().unwrap_or(0);
    // A team that lags far behind has only stale news.
    let estimates =
        || all().filter(|line| !line.score.is_decisive() && line.depth + p::vote_lag() >= deepest);
    let lowest = estimates().map(|line| line.score).min().unwrap_or_default();
    let weight = |line: &RootMove| (line.score - lowest + p::vote_base()) * line.depth;
    let votes = |line: &RootMove| -> i32 { estimates().filter(|it| it.mv == line.mv).map(weight).sum() };
    proof.or(estimates().max_by_key(|line| (votes(line), line.bound == Bound::Exact, line.depth)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;
    use crate::search::Score;

    /// The number of the team that wins, given each one's move, score, bound and depth.
    fn winner(teams: &[(usize, Score, Bound, i32)]) -> usize {
        let moves = Position::default().legal_moves();
        let line = |&(mv, score, bound, depth): &(usize, _, _, _)| RootMove {
            bound,
            depth,
            ..RootMove::unsearched(moves[mv], score)
        };
        let lines: Vec<_> = teams.iter().map(line).collect();
        let elected = elect(&lines).unwrap();
        lines.iter().position(|line| std::ptr::eq(line, elected)).unwrap()
    }

    #[test]
    fn two_teams_outvote_one_unless_it_has_found_much_more() {
        let team = |mv, score, depth| (mv, Score::estimate(score), Bound::Exact, depth);
        assert_eq!(winner(&[team(0, 20, 12), team(1, 20, 11), team(1, 20, 12)]), 2);
        assert_eq!(winner(&[team(0, 90, 12), team(1, 20, 11), team(1, 20, 12)]), 0);
        assert_eq!(winner(&[team(0, 20, 12), team(1, 20, 12)]), 0);
        assert_eq!(winner(&[team(0, 0, 20), team(1, 100, 2)]), 0);
    }

    #[test]
    fn the_shortest_proved_mate_wins_and_an_unproved_one_never() {
        let (estimate, mate) = ((0, Score::estimate(900), Bound::Exact, 30), |plies, bound| {
            (1, Score::mate_in(plies), bound, 9)
        });
        assert_eq!(
            winner(&[estimate, mate(9, Bound::Exact), mate(7, Bound::Lower), mate(3, Bound::Upper)]),
            2
        );
        assert_eq!(winner(&[mate(3, Bound::Upper), estimate]), 1);
    }
}
