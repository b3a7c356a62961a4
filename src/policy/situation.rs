//! A position as a player meets it: with the last two moves still in mind.

use super::inputs::{Inputs, UpTo};
use crate::chess::{Bitboard, Color, Game, Move, Position, Square};

/// A player's rating sets every input whose step it reaches, so steps that no games tell apart share alike.
const RATING_STEPS: [u32; 10] = [700, 900, 1100, 1300, 1500, 1700, 1900, 2100, 2300, 2500];

/// A move, and the position that it was played in.
#[derive(Clone, Copy)]
pub(super) struct Played {
    pub position: Position,
    pub mv: Move,
}

#[derive(Clone, Copy)]
pub struct Situation {
    pub position: Position,
    /// The opponent's last move, and the mover's own before it.
    pub(super) theirs: Option<Played>,
    pub(super) ours: Option<Played>,
}

/// The first moves, development, the middlegame, few pieces, and the ending.
pub(super) type Phase = UpTo<4>;

impl Situation {
    pub fn new(start: Position, moves: &[Move]) -> Self {
        let (earlier, recent) = moves.split_at(moves.len().saturating_sub(2));
        let position = earlier.iter().fold(start, |position, &mv| position.after(mv));
        recent.iter().fold(Self { position, theirs: None, ours: None }, |situation, &mv| situation.after(mv))
    }

    pub fn of(game: &Game) -> Self {
        Self::new(*game.start(), game.moves())
    }

    pub fn after(&self, mv: Move) -> Self {
        let theirs = Some(Played { position: self.position, mv });
        Self { position: self.position.after(mv), theirs, ours: self.theirs }
    }

    /// Whether a move takes the man that has just captured.
    pub fn is_recapture(&self, mv: Move) -> bool {
        self.theirs.is_some_and(|it| it.position.victim(it.mv).is_some() && it.mv.to() == mv.to())
    }

    /// Whether people still play from habit. A FEN's move number alone cannot be trusted with that.
    pub fn is_early(&self) -> bool {
        self.position.fullmove_number() <= 5 && self.phase() <= UpTo(1)
    }

    pub(super) fn phase(&self) -> Phase {
        let at_home = |side| {
            let home = Bitboard::relative_rank(side, 0) | Bitboard::relative_rank(side, 1);
            (self.position.by_color(side) & home).count()
        };
        let pieces = |side| self.position.non_pawn_pieces(side).count();
        let [at_home, pieces] = [Color::ALL.map(at_home), Color::ALL.map(pieces)].map(|[a, b]| a + b);
        UpTo(match (at_home, pieces) {
            (26.., _) => 0,
            (20.., _) => 1,
            (_, 9..) => 2,
            (_, 5..) => 3,
            _ => 4,
        })
    }

    /// The square as the mover sees it.
    pub(super) fn seen(&self, square: Square) -> Square {
        square.relative_to(self.position.side_to_move())
    }

    /// The inputs that all of the position's moves share.
    pub fn inputs(&self, elo: u32) -> Inputs {
        let (position, us) = (&self.position, self.position.side_to_move());
        let arrival = |it: Played| (it.position.mover(it.mv).kind(), self.seen(it.mv.to()));
        let men =
            position.placement().map(|(square, man)| (man.color() == us, man.kind(), self.seen(square)));

        let mut inputs = Inputs::starting_at(0);
        inputs.add_each((0..).zip(RATING_STEPS).filter(|&(_, step)| elo >= step).map(|it| UpTo::<9>(it.0)));
        inputs.add((self.phase(), us == Color::White));
        inputs.add(UpTo::steps(position.material_balance(us), [-700, -250, -50, 50, 250, 700]));
        inputs.add((position.in_check(), (position.castling_rooks() & position.by_color(us)).any()));
        inputs.add_each(men);
        inputs.add(self.theirs.map(arrival));
        inputs.add(self.ours.map(arrival));
        inputs.add_each(self.theirs.map(|it| self.seen(it.mv.from())));
        inputs
    }
}
