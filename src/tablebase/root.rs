//! Ranks the moves at the root, so that the search chooses only among those that keep the best result.

use super::{Dtm, Material, ProbeResult, Tablebases, Wdl};
use crate::chess::PieceKind::Pawn;
use crate::chess::{Game, Move, Position};

const FIFTY_MOVES: i32 = Position::FIFTY_MOVES as i32;
/// With so few plies left on the clock, the search sees better than a distance to mate does whether a
/// capture or pawn move comes in time.
const SEARCH_HORIZON: i32 = 16;
/// How many moves of the winner, after the one at the root, are searched for a forced repetition.
const REPETITION_MOVES: u32 = 1;

/// Ranks lie in bands, which distances cannot leave. Those of the losing side are the negatives.
mod band {
    const WIDTH: i32 = 1 << 20;
    pub const DRAW: i32 = 0;
    pub const CURSED_WIN: i32 = WIDTH;
    pub const LIKELY_WIN: i32 = 2 * WIDTH;
    pub const WIN: i32 = 3 * WIDTH;
    pub const MATE: i32 = 4 * WIDTH;
}

/// What the tables say about one move, for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RankedMove {
    pub mv: Move,
    /// Higher is better. Equal ranks leave the choice to the search.
    pub rank: i32,
    /// Mates count from before the move. `None` if the move leads to a table that is missing.
    pub result: Option<ProbeResult>,
    /// Whether a distance, and not just a result, stands behind the rank.
    has_distance: bool,
}

impl RankedMove {
    /// A rank that leaves the score to the search.
    pub(super) fn by_distance(mv: Move, rank: i32) -> Self {
        Self { mv, rank, result: None, has_distance: true }
    }
}

#[derive(Clone, Debug)]
pub struct Ranking {
    /// In the order in which they were given.
    pub moves: Vec<RankedMove>,
    /// Whether always playing a move of the best rank achieves its result. If so, the search should not
    /// probe: it would only head for the nearest capture.
    pub guarantees_progress: bool,
}

impl Tablebases {
    /// Ranks legal moves of the game's position; `None` if no table holds that position.
    #[doc(hidden)]
    pub fn rank_root_moves(&self, game: &Game, moves: &[Move]) -> Option<Ranking> {
        let position = game.position();
        let material = Material::of(position);
        if !self.syzygy_for(position).is_some_and(|syzygy| syzygy.wdl_tables.has(material))
            && !self.gaviota_for(position).is_some_and(|gaviota| gaviota.tables.has(material))
        {
            return None;
        }
        let root = Root { tablebases: self, position, repeated: game.repeated_keys() };
        let mut moves: Vec<_> = moves.iter().map(|&mv| root.rank(mv)).collect();
        let best = *moves.iter().filter(|ranked| ranked.result.is_some()).max_by_key(|ranked| ranked.rank)?;

        let mut guarantees_progress = best.has_distance;
        if !root.surely_advances(&best) {
            // The way forwards may be through the missing table, as when a pawn has to promote.
            for unknown in moves.iter_mut().filter(|ranked| ranked.result.is_none()) {
                unknown.rank = unknown.rank.max(best.rank);
                guarantees_progress = false;
            }
        }
        guarantees_progress &= moves.iter().all(|ranked| ranked.rank < best.rank || ranked.has_distance);
        Some(Ranking { moves, guarantees_progress })
    }

    /// A move that keeps the best result and makes progress, with the fifty-move rule and repetitions in
    /// mind. `None` if the game is over, or the tables that are there cannot vouch for a move.
    pub fn best_move(&self, game: &Game) -> Option<Move> {
        let ranking = self.rank_root_moves(game, &game.position().legal_moves())?;
        let best = ranking.moves.iter().filter(|it| it.result.is_some()).max_by_key(|it| it.rank)?;
        ranking.guarantees_progress.then_some(best.mv)
    }

    /// The Syzygy distance of a move, counted like [`Self::dtz`] from before it.
    #[doc(hidden)]
    pub fn dtz_of_move(&self, position: &Position, mv: Move) -> Option<u16> {
        let next = position.after(mv);
        self.syzygy_for(&next)?.dtz_of_move(&next, self.wdl(&next)?)
    }

    /// Best play by Gaviota's distances, up to the mate or as far as the tables go.
    pub fn mating_line(&self, position: &Position) -> impl Iterator<Item = Move> {
        let mut position = *position;
        std::iter::from_fn(move || {
            let dtm = self.dtm(&position).filter(|&dtm| dtm != Dtm::Draw)?;
            let keeps_distance =
                |&mv: &Move| self.dtm(&position.after(mv)).map(Dtm::before_move) == Some(dtm);
            let mv = position.legal_moves().into_iter().find(keeps_distance)?;
            position.play(mv);
            Some(mv)
        })
    }
}

struct Root<'a> {
    tablebases: &'a Tablebases,
    position: &'a Position,
    repeated: Vec<u64>,
}

/// A move's rank for the side that wins or hopes to.
#[derive(Clone, Copy)]
struct MoveRank {
    rank: i32,
    result: ProbeResult,
    has_distance: bool,
}

impl MoveRank {
    const DRAW: Self = Self { rank: band::DRAW, result: ProbeResult::Draw, has_distance: true };

    /// The same for the side that loses, unless `is_winner`.
    fn for_mover(self, is_winner: bool) -> Self {
        let result = match self.result {
            _ if is_winner => return self,
            ProbeResult::CursedWin => ProbeResult::BlessedLoss,
            ProbeResult::MateIn(plies) => ProbeResult::MatedIn(plies),
            _ => ProbeResult::Loss,
        };
        Self { rank: -self.rank, result, ..self }
    }
}

impl Root<'_> {
    fn rank(&self, mv: Move) -> RankedMove {
        let move_rank = self.move_rank(&self.position.after(mv));
        RankedMove {
            mv,
            rank: move_rank.map_or(band::DRAW, |move_rank| move_rank.rank),
            result: move_rank.map(|move_rank| move_rank.result),
            has_distance: move_rank.is_some_and(|move_rank| move_rank.has_distance),
        }
    }

    fn move_rank(&self, next: &Position) -> Option<MoveRank> {
        if self.repeated.contains(&next.key()) {
            return Some(MoveRank::DRAW);
        }
        let dtm = match next.count_legal_moves() {
            0 if next.in_check() => Some(Dtm::MateIn(1)),
            0 => Some(Dtm::Draw),
            _ if self.tablebases.fifty_move_rule && next.is_fifty_move_draw() => Some(Dtm::Draw),
            _ => self.tablebases.dtm(next).map(Dtm::before_move),
        };
        let move_rank = dtm
            .and_then(|dtm| self.by_certain_mate(next, dtm))
            .or_else(|| self.by_syzygy(next))
            .or_else(|| self.by_late_mate(next, dtm?))?;
        let is_spoilt =
            move_rank.rank > band::DRAW && self.defender_forces_repetition(next, REPETITION_MOVES);
        Some(if is_spoilt { MoveRank::DRAW } else { move_rank })
    }

    fn by_certain_mate(&self, next: &Position, dtm: Dtm) -> Option<MoveRank> {
        // The distance includes the move to `next`, and so does the clock.
        self.tablebases.certain_result(dtm, i32::from(next.halfmove_clock()) - 1)?;
        let Some(plies) = dtm.plies() else { return Some(MoveRank::DRAW) };
        let mate = MoveRank {
            rank: band::MATE - i32::from(plies),
            result: ProbeResult::MateIn(plies),
            has_distance: true,
        };
        Some(mate.for_mover(dtm == Dtm::MateIn(plies)))
    }

    fn by_syzygy(&self, next: &Position) -> Option<MoveRank> {
        let syzygy = self.tablebases.syzygy_for(next)?;
        let reply = syzygy.wdl(next)?;
        if reply == Wdl::Draw {
            return Some(MoveRank::DRAW);
        }
        let is_winner = reply < Wdl::Draw;
        let dtz = syzygy.dtz_of_move(next, reply).map(i32::from);
        // What the clock will show with the zeroing move counted.
        let clock_at_reset = (i32::from(next.halfmove_clock()) - 1).max(0) + dtz.unwrap_or(0);
        let is_late = matches!(reply, Wdl::CursedWin | Wdl::BlessedLoss) || clock_at_reset > FIFTY_MOVES;
        let is_cursed = is_late && self.tablebases.fifty_move_rule;

        // With time to spare the search may choose. The last ply is kept in hand since tables round. A
        // winner who has begun to repeat must advance, and a loser with hope of the draw must stall.
        let is_free = !is_late
            && match is_winner {
                true => clock_at_reset < FIFTY_MOVES && self.repeated.is_empty(),
                false => clock_at_reset < FIFTY_MOVES / 2,
            };
        let delay = if is_free { 0 } else { dtz.unwrap_or(FIFTY_MOVES * if is_late { 2 } else { 1 }) };
        let (band, result) = if is_cursed {
            (band::CURSED_WIN, ProbeResult::CursedWin)
        } else {
            (band::WIN, ProbeResult::Win)
        };
        Some(MoveRank { rank: band - delay, result, has_distance: dtz.is_some() }.for_mover(is_winner))
    }

    /// A mate that is too long for the clock still comes if a capture or pawn move resets it in time,
    /// which Gaviota's tables do not tell.
    fn by_late_mate(&self, next: &Position, dtm: Dtm) -> Option<MoveRank> {
        let plies = dtm.plies()?;
        let is_winner = dtm == Dtm::MateIn(plies);
        let loser = if is_winner { next.side_to_move() } else { !next.side_to_move() };
        let can_reset = next.by_kind(Pawn).any() || next.by_color(loser).several();
        let (rank, result) = if FIFTY_MOVES - i32::from(next.halfmove_clock()) <= SEARCH_HORIZON {
            (band::CURSED_WIN, ProbeResult::CursedWin)
        } else if can_reset {
            (band::LIKELY_WIN - i32::from(plies), ProbeResult::Win)
        } else {
            (band::CURSED_WIN - i32::from(plies), ProbeResult::CursedWin)
        };
        Some(MoveRank { rank, result, has_distance: false }.for_mover(is_winner))
    }

    /// Whether the side to move, though lost by the tables, can reach a position for the third time.
    fn defender_forces_repetition(&self, position: &Position, moves_left: u32) -> bool {
        if self.repeated.is_empty() || position.halfmove_clock() == 0 {
            return false;
        }
        let is_repeated = |position: &Position| self.repeated.contains(&position.key());
        let spoils_win = |next: Position| {
            is_repeated(&next)
                || !self.may_be_lost(&next)
                || self.defender_forces_repetition(&next, moves_left - 1)
        };
        successors(position)
            .any(|next| is_repeated(&next) || (moves_left > 0 && successors(&next).all(spoils_win)))
    }

    fn may_be_lost(&self, position: &Position) -> bool {
        match self.tablebases.wdl(position) {
            Some(wdl) => wdl < Wdl::Draw,
            None => !matches!(self.tablebases.dtm(position), Some(Dtm::Draw | Dtm::MateIn(_))),
        }
    }

    /// Whether a move wins and brings the end nearer, whatever the missing tables might hold.
    fn surely_advances(&self, best: &RankedMove) -> bool {
        let resets_clock = self.position.after(best.mv).halfmove_clock() == 0;
        match best.result {
            Some(ProbeResult::MateIn(plies)) => {
                resets_clock || plies == 1 || self.tablebases.dtm(self.position) == Some(Dtm::MateIn(plies))
            }
            Some(ProbeResult::Win) => resets_clock,
            _ => false,
        }
    }
}

fn successors(position: &Position) -> impl Iterator<Item = Position> {
    position.legal_moves().into_iter().map(|mv| position.after(mv))
}
