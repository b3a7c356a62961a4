//! Queen against rook, solved in memory by retrograde analysis when a search first starts from it. The win
//! takes up to 31 moves, most of which look no better than others, so a search alone seldom finds it.
//!
//! The queen's side is the attacker. With no pawn on the board, its colour does not matter. The rook's squares
//! are handled all at once, as a bitboard for each placement of the other three men.

use std::sync::{Once, OnceLock};
use std::thread;

use super::RankedMove;
use crate::chess::PieceKind::{Queen, Rook};
use crate::chess::{Bitboard, Game, Piece, Position, Square, attacks, attacks_by_piece};
use crate::cpu::Level;

/// Among wins of at most so many moves the search chooses, since it sees which of them mates soonest.
const WITHIN_SIGHT: u8 = 3;
/// The distance of a position that is not won.
const NEVER: u8 = u8::MAX;

/// By placement and the rook's square, with the defender to move: the moves until the rook falls, or mate.
static DISTANCES: OnceLock<Vec<[u8; 64]>> = OnceLock::new();

/// Ranks the moves of either side; `None` in any other ending. Solving takes about a tenth of a second, once.
/// If the caller cannot wait, it is done in the background, and the answer is `None` until then.
pub fn rank_root_moves(game: &Game, can_wait: bool) -> Option<Vec<RankedMove>> {
    let position = game.position();
    let attacker = position.piece_on(position.by_kind(Queen).first()?)?.color();
    let has_rook = position.pieces(!attacker, Rook).any() && position.castling_rooks().is_empty();
    if !has_rook || position.occupied().count() != 4 {
        return None;
    }
    if !can_wait {
        static STARTED: Once = Once::new();
        STARTED.call_once(|| drop(thread::Builder::new().spawn(|| DISTANCES.get_or_init(solve))));
    }
    let distances = if can_wait { DISTANCES.get_or_init(solve) } else { DISTANCES.get()? };
    let (attacks, repeated) = (position.side_to_move() == attacker, game.repeated_keys());
    let repeats = |position: &Position| repeated.contains(&position.key());
    let ranked = position.legal_moves().into_iter().map(|mv| {
        let next = position.after(mv);
        let is_drawn = repeats(&next)
            || (attacks && next.legal_moves().iter().any(|&reply| repeats(&next.after(reply))));
        let distance = i32::from(if is_drawn { NEVER } else { distance(distances, &next).max(WITHIN_SIGHT) });
        RankedMove::by_distance(mv, if attacks { -distance } else { distance })
    });
    Some(ranked.collect())
}

/// The attacker's moves until it has won the rook or mated, with either side to move.
fn distance(distances: &[[u8; 64]], position: &Position) -> u8 {
    let Some(queen) = position.by_kind(Queen).first() else { return NEVER };
    let attacker = position.piece_on(queen).expect("the queen is there").color();
    if position.side_to_move() == attacker {
        let later = position.legal_moves().into_iter().map(|mv| distance(distances, &position.after(mv)));
        return later.min().unwrap_or(NEVER).saturating_add(1);
    }
    let men = Placement { king: position.king(attacker), prey: position.king(!attacker), queen };
    match position.by_kind(Rook).first() {
        Some(rook) => distances[men.index()][men.mirrored(rook.into()).first().expect("one square")],
        None if men.wins_without_rook() => 0,
        None => NEVER,
    }
}

/// The attacker's king and queen, and the defender's king.
#[derive(Clone, Copy)]
struct Placement {
    king: Square,
    prey: Square,
    queen: Square,
}

impl Placement {
    /// Mirrors bring the attacker's king into one quarter of the board.
    const COUNT: usize = 16 * 64 * 64;

    /// The legal ones that are their own mirror image, with their indices.
    fn all() -> impl Iterator<Item = (usize, Self)> {
        let at = |index: usize| Self {
            king: Square::new((index >> 12) as u8 % 4, (index >> 14) as u8),
            prey: Square::from_index(index as u32 >> 6),
            queen: Square::from_index(index as u32),
        };
        let is_legal = |men: &Self| men.king.distance(men.prey) > 1 && men.occupied().count() == 3;
        (0..Self::COUNT).map(move |index| (index, at(index))).filter(move |(_, men)| is_legal(men))
    }

    #[inline(always)]
    fn index(self) -> usize {
        let mirror = usize::from(self.king.file() / 4 * 7 + self.king.rank() / 4 * 56);
        let [king, prey, queen] = [self.king, self.prey, self.queen].map(|square| square as usize ^ mirror);
        (king / 8 * 4 + king % 8) << 12 | prey << 6 | queen
    }

    /// Squares in the mirror that [`Self::index`] applies, or back out of it.
    #[inline(always)]
    fn mirrored(self, squares: Bitboard) -> Bitboard {
        let bits = if self.king.file() < 4 { squares.0 } else { squares.0.reverse_bits().swap_bytes() };
        Bitboard(if self.king.rank() < 4 { bits } else { bits.swap_bytes() })
    }

    #[inline(always)]
    fn occupied(self) -> Bitboard {
        Bitboard::of(self.king) | self.prey | self.queen
    }

    /// With the defender to move: it can neither take the queen, nor is it stalemated.
    fn wins_without_rook(self) -> bool {
        let attacked = attacks::queen(self.queen, self.king.into());
        let flights = attacks::king(self.prey) & !attacks::king(self.king) & !attacked;
        !flights.contains(self.queen) && (flights.any() || attacked.contains(self.prey))
    }

    #[inline(always)]
    fn king_steps(self) -> Bitboard {
        attacks::king(self.king) & !attacks::king(self.prey) & !self.occupied()
    }

    #[inline(always)]
    fn queen_steps(self) -> Bitboard {
        attacks::queen(self.queen, self.occupied()) & !self.occupied()
    }

    /// Where the rook leaves its king in check, so that the defender cannot have moved into this.
    fn in_check(self) -> Bitboard {
        let checks = attacks::queen(self.queen, self.occupied()).contains(self.prey);
        if checks { !attacks::between(self.queen, self.prey) } else { Bitboard::EMPTY }
    }

    fn winning_captures(self) -> Bitboard {
        let by_queen =
            self.queen_steps().into_iter().filter(|&queen| Self { queen, ..self }.wins_without_rook());
        let by_king = self.king_steps().into_iter().filter(|&king| Self { king, ..self }.wins_without_rook());
        by_queen.chain(by_king).collect()
    }

    /// Where the rook stands if every move leads into `won`. With a rook there is no stalemate.
    #[inline(always)]
    fn losses(self, level: Level, won: &[Bitboard]) -> Bitboard {
        let steps = attacks::king(self.prey) & !attacks::king(self.king);
        if steps.contains(self.queen) {
            return Bitboard::EMPTY;
        }
        let mut lost = !self.occupied() & !attacks::rook(self.king, self.occupied());
        for prey in steps {
            lost &= won[Self { prey, ..self }.index()] | prey;
        }
        // A rook reaches the squares from which it would be reached.
        let mut havens = [Bitboard::EMPTY; 12];
        havens[Piece::WhiteRook] = !won[self.index()] & !self.occupied() | self.queen;
        lost & !attacks_by_piece(level, &havens, self.occupied())[Piece::WhiteRook]
    }

    /// Where the rook stands if some move leads into `lost`.
    #[inline(always)]
    fn wins(self, lost: &[Bitboard]) -> Bitboard {
        let mut won = Bitboard::EMPTY;
        for king in self.king_steps() {
            let next = Self { king, ..self };
            won |= next.mirrored(lost[next.index()]);
        }
        for queen in self.queen_steps() {
            won |= lost[Self { queen, ..self }.index()] & !attacks::between(self.queen, queen);
        }
        won
    }
}

fn solve() -> Vec<[u8; 64]> {
    let placements: Vec<_> = Placement::all().collect();
    let mut distances = vec![[NEVER; 64]; Placement::COUNT];
    // With the attacker to move, and with the defender. A move into check counts as losing.
    let [mut won, mut lost] = [(); 2].map(|()| vec![Bitboard::EMPTY; Placement::COUNT]);
    placements.iter().for_each(|&(index, men)| won[index] = men.in_check());
    Level::best().dispatch(
        #[inline(always)]
        |level| {
            for moves in 0.. {
                let mut has_grown = false;
                for &(index, men) in &placements {
                    let new = men.losses(level, &won) & !lost[index];
                    new.into_iter().for_each(|rook| distances[index][rook] = moves);
                    lost[index] |= new;
                    has_grown |= new.any();
                }
                if !has_grown {
                    break;
                }
                for &(index, men) in &placements {
                    won[index] |=
                        men.wins(&lost) | if moves == 0 { men.winning_captures() } else { Bitboard::EMPTY };
                }
            }
        },
    );
    distances
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The published maximum, which Ken Thompson computed.
    #[test]
    fn the_longest_win_takes_31_moves() {
        let distances = DISTANCES.get_or_init(solve);
        assert_eq!(distances.as_flattened().iter().filter(|&&moves| moves != NEVER).max(), Some(&31));
    }
}
