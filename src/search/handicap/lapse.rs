//! Errors as people make them. A person's likeliest move is far sounder than their average one, so a level
//! that only followed the policy would err too little, and one that sampled it would seldom play their move.
//! Instead it falls for natural moves that fail, and most of all where no move stands out.

use super::attention::Noticed;
use super::level::SkillLevel;
use super::root::Scored;
use crate::chess::Move;
use crate::search::Score;

/// A move tempts only if it has this much of the greatest appeal.
const LEAST_APPEAL: f64 = 0.05;
/// The centipawns at which an omission or a gift has all its lure.
const FULL_LURE: i32 = 400;
/// To allow a mate counts as a gift of so many centipawns.
const MATE_AS_GIFT: i32 = 1_000;

/// The moves that a lapse chooses among.
pub fn natural_moves(noticed: &[Noticed], sound: Move) -> Vec<Move> {
    let greatest = noticed.iter().map(|it| it.appeal).fold(0.0, f64::max);
    noticed
        .iter()
        .filter(|it| it.mv == sound || it.appeal >= LEAST_APPEAL * greatest)
        .map(|it| it.mv)
        .collect()
}

/// The most tempting of some moves, of which the first is the best. What a move loses is an omission as far
/// as the position's static evaluation, and a gift below that.
pub fn most_tempting(
    moves: &[Scored],
    noticed: &[Noticed],
    static_eval: Score,
    level: &SkillLevel,
) -> Scored {
    let (best, standing) = (moves[0].score, static_eval.min(moves[0].score));
    let part = |centipawns: i32| f64::from(centipawns.clamp(0, FULL_LURE)) / f64::from(FULL_LURE);
    let lure = |it: &Scored| {
        noticed.iter().find(|known| known.mv == it.mv).map_or(0.0, |known| known.appeal)
            + level.lure_of_omission * part(best - it.score.max(standing))
            + level.lure_of_gift * part(standing - it.score)
    };
    let gift = |it: &Scored| (standing - it.score).min(MATE_AS_GIFT);
    // The more one-sided the game, the less a player minds.
    let greatest_gift = level.greatest_gift + standing.centipawns().abs() / 2;
    let bearable = moves.iter().filter(|it| gift(it) <= greatest_gift);
    *bearable.max_by(|a, b| lure(a).total_cmp(&lure(b))).expect("the best move gives nothing away")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    #[test]
    fn a_beginner_gives_away_what_a_club_player_only_fails_to_win() {
        let moves = Position::default().legal_moves();
        // The index of the move that is chosen: the best, or one with this appeal and score.
        let chosen = |elo, best: i32, (appeal, score)| {
            let noticed = [(0, 0.4), (1, appeal)].map(|(at, appeal)| Noticed { mv: moves[at], appeal });
            let scored = [(0, best), (1, score)].map(|(at, it)| Scored {
                mv: moves[at],
                score: Score::estimate(it),
                depth: 1,
            });
            usize::from(most_tempting(&scored, &noticed, Score::DRAW, &SkillLevel::of(elo)).mv == moves[1])
        };
        assert_eq!([1000, 1800].map(|elo| chosen(elo, 0, (0.35, -900))), [1, 0]);
        assert_eq!([1000, 1800].map(|elo| chosen(elo, 0, (0.05, -200))), [0, 0]);
        assert_eq!(chosen(1800, 300, (0.35, 0)), 1);
    }
}
