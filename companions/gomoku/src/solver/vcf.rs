//! Wins by continuous fours (VCF). Every reply is forced, so a win is a single line: four, block, ..., five.

use crate::board::Board;
use crate::limit::Limit;
use crate::pattern::Threat;
use crate::rules::{Colour, Point, PointSet};
use crate::tt::TranspositionTable;

/// More fours than any board has room for.
const UNLIMITED: u8 = u8::MAX;
const QUICK_NODES: u64 = 60;

/// A cheap look for a win, fit for every node of a larger search. As in Allis's threat-space search, each
/// four must depend on the one before; that misses a few wins, and invents none.
pub fn quick_win(board: &mut Board, attacker: Colour, limit: &mut Limit) -> Option<Vec<Point>> {
    let promising = [Threat::BuildingFour, Threat::FourThree, Threat::OpenFour, Threat::Five];
    if !promising.into_iter().any(|threat| board.can_make(attacker, threat)) {
        return None;
    }
    limit.share(QUICK_NODES, |limit| Fours { board, attacker, limit, failures: None }.line(UNLIMITED))
}

/// The shortest win, trying every four. `failures` keeps how many fours were too few in a position.
pub fn shortest_win(
    board: &mut Board,
    attacker: Colour,
    failures: &mut TranspositionTable<u8>,
    limit: &mut Limit,
) -> Option<Vec<Point>> {
    let mut search = Fours { board, attacker, limit, failures: Some(failures) };
    // Short wins come first, so that a wealth of idle fours cannot hide one.
    let mut best = [2, 4, 8, UNLIMITED].into_iter().find_map(|fours| search.line(fours))?;
    while let Some(shorter) = (best.len() / 2).checked_sub(1).and_then(|fours| search.line(fours as u8)) {
        best = shorter;
    }
    Some(best)
}

/// The points on which one more defending stone might upset the winning `line`: those that the line uses,
/// and those that make a four, at once or together with the forced blocks.
pub fn answers_to(line: &[Point], board: &mut Board, attacker: Colour) -> PointSet {
    let mut answers = board.at_least(!attacker, Threat::Four);
    answers.extend(line.iter().copied());
    // A four made with the very last block comes too late.
    let exchanges = line[..line.len().saturating_sub(3)].chunks_exact(2);
    for exchange in exchanges.clone() {
        board.place(attacker, exchange[0]);
        board.place(!attacker, exchange[1]);
        answers |= &board.at_least(!attacker, Threat::Four);
    }
    (0..2 * exchanges.len()).for_each(|_| board.undo());
    answers
}

struct Fours<'a> {
    board: &'a mut Board,
    attacker: Colour,
    limit: &'a mut Limit,
    /// Present in an exhaustive search only.
    failures: Option<&'a mut TranspositionTable<u8>>,
}

impl Fours<'_> {
    fn line(&mut self, fours: u8) -> Option<Vec<Point>> {
        let mut line = self.reversed_line(fours, None)?;
        line.reverse();
        Some(line)
    }

    fn reversed_line(&mut self, fours: u8, previous: Option<Point>) -> Option<Vec<Point>> {
        if let Some(five) = self.board.find(self.attacker, Threat::Five) {
            return Some(vec![five]);
        }
        let key = self.board.key(self.attacker);
        let too_few = self.failures.as_ref().and_then(|failures| failures.get(key)).unwrap_or(0);
        if fours <= too_few || self.limit.tick() {
            return None;
        }
        let fours_left = if fours == UNLIMITED { fours } else { fours - 1 };
        for four in self.candidates(fours, previous) {
            self.board.place(self.attacker, four);
            let block = self.board.find(self.attacker, Threat::Five).expect("a four threatens five");
            self.board.place(!self.attacker, block);
            let rest = self.reversed_line(fours_left, Some(four));
            self.board.undo();
            self.board.undo();
            if let Some(mut line) = rest {
                line.extend([block, four]);
                return Some(line);
            }
            if self.limit.is_reached() {
                return None;
            }
        }
        if let Some(failures) = &mut self.failures {
            failures.insert(key, fours.into(), fours);
        }
        None
    }

    fn candidates(&self, fours: u8, previous: Option<Point>) -> PointSet {
        let (board, attacker) = (&*self.board, self.attacker);
        if let Some(counter) = board.find(!attacker, Threat::Five) {
            // The last block made a four. The attack goes on only if stopping that makes a four too.
            let goes_on =
                board.count(!attacker, Threat::Five) == 1 && board.threat(attacker, counter) >= Threat::Four;
            return goes_on.then_some(counter).into_iter().collect();
        }
        if fours == 1 || board.can_make(attacker, Threat::OpenFour) {
            return board.find(attacker, Threat::OpenFour).into_iter().collect();
        }
        if self.failures.is_some() {
            return board.at_least(attacker, Threat::Four);
        }
        let depends = |&four: &Point| previous.is_none_or(|previous| four.shares_a_row_with(previous));
        board.at_least(attacker, Threat::BuildingFour).filter(depends).collect()
    }
}
