//! An unchecked arrangement of pieces, and the one step that turns it into a [`Position`].

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Color, Keys, Piece, Position, Square};
use crate::cpu::Level;

const MAX_MEN: u32 = 16;

/// The fields of a FEN, which may describe anything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub board: [Option<Piece>; 64],
    pub side_to_move: Color,
    pub castling_rooks: Bitboard,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u16,
    pub fullmove_number: u32,
}

/// Why an arrangement of pieces cannot be played from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A side has no king, or several.
    #[error("{0} has {1} kings")]
    Kings(Color, u32),
    /// A side has more than sixteen men.
    #[error("{0} has {1} men, more than {MAX_MEN}")]
    TooManyMen(Color, u32),
    /// A pawn stands on the first or eighth rank.
    #[error("there is a pawn on {0}")]
    PawnOnBackRank(Square),
    /// The king of this side could be captured.
    #[error("{0} is in check but not to move")]
    OpponentInCheck(Color),
}

impl Default for Setup {
    /// An empty board with White to move.
    fn default() -> Self {
        Self {
            board: [None; 64],
            side_to_move: Color::White,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }
}

impl Setup {
    /// The number of the standard starting position among those of Chess960.
    pub const STANDARD_NUMBER: usize = 518;

    /// The Chess960 start with this Scharnagl number, taken modulo 960.
    pub fn chess960(number: usize) -> Self {
        let bishops = [number % 4 * 2 + 1, number / 4 % 4 * 2];
        let mut free: Vec<usize> = (0..8).filter(|file| !bishops.contains(file)).collect();
        let mut kinds = [Bishop; 8];
        kinds[free.remove(number / 16 % 6)] = Queen;
        let mut knight_pairs = (0..5).flat_map(|left| (left + 1..5).map(move |right| [right, left]));
        for slot in knight_pairs.nth(number / 96 % 10).expect("five files hold ten pairs") {
            kinds[free.remove(slot)] = Knight;
        }
        for (file, kind) in free.into_iter().zip([Rook, King, Rook]) {
            kinds[file] = kind;
        }

        let mut setup = Self::default();
        for color in Color::ALL {
            for (file, kind) in (0..).zip(kinds) {
                let home = Square::new(file, 0).relative_to(color);
                setup.board[home] = Some(Piece::new(color, kind));
                setup.board[home.offset(color.forward())] = Some(Piece::new(color, Pawn));
                if kind == Rook {
                    setup.castling_rooks |= home;
                }
            }
        }
        setup
    }

    /// Checks the setup. Castling and en passant rights that the board contradicts are dropped.
    pub fn into_position(self) -> Result<Position, SetupError> {
        let mut position = Position {
            by_kind: Default::default(),
            by_color: Default::default(),
            board: [None; 64],
            keys: Keys::default(),
            castling_rooks: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            threats: Bitboard::EMPTY,
            attacks: Default::default(),
            side_to_move: self.side_to_move,
            en_passant: None,
            pseudo_legal_en_passant: None,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number.max(1),
        };
        for square in Square::ALL {
            if let Some(piece) = self.board[square] {
                position.put(piece, square);
            }
        }
        check_placement(&position)?;

        if self.side_to_move == Color::Black {
            position.keys.toggle_side();
        }
        position.castling_rooks = usable_castling_rooks(&position, self.castling_rooks);
        position.keys.toggle_castling(position.castling_rooks);
        Level::best().dispatch(
            #[inline(always)]
            |level| position.find_attacks(level),
        );
        position.find_checks_and_pins();
        position.find_threats();
        if let Some(square) = self.en_passant.filter(|&square| follows_double_step(&position, square)) {
            position.offer_en_passant(square);
        }
        Ok(position)
    }
}

impl From<&Position> for Setup {
    fn from(position: &Position) -> Self {
        Self {
            board: position.board,
            side_to_move: position.side_to_move,
            castling_rooks: position.castling_rooks,
            en_passant: position.pseudo_legal_en_passant,
            halfmove_clock: position.halfmove_clock,
            fullmove_number: position.fullmove_number,
        }
    }
}

fn check_placement(position: &Position) -> Result<(), SetupError> {
    for color in Color::ALL {
        let (kings, men) = (position.pieces(color, King).count(), position.by_color(color).count());
        if kings != 1 {
            return Err(SetupError::Kings(color, kings));
        }
        if men > MAX_MEN {
            return Err(SetupError::TooManyMen(color, men));
        }
    }
    if let Some(square) = (position.by_kind(Pawn) & Bitboard::BACK_RANKS).first() {
        return Err(SetupError::PawnOnBackRank(square));
    }
    let us = position.side_to_move;
    if (position.attackers_to(position.king(!us), position.occupied()) & position.by_color(us)).any() {
        return Err(SetupError::OpponentInCheck(!us));
    }
    Ok(())
}

/// At most one rook on each side of a king that stands on its back rank.
fn usable_castling_rooks(position: &Position, claimed: Bitboard) -> Bitboard {
    let mut usable = Bitboard::EMPTY;
    for color in Color::ALL {
        let (king, back_rank) = (position.king(color), Bitboard::relative_rank(color, 0));
        if back_rank.contains(king) {
            let rooks = claimed & back_rank & position.pieces(color, Rook);
            let outermost =
                [rooks.first().filter(|&rook| rook < king), rooks.last().filter(|&rook| rook > king)];
            usable |= outermost.into_iter().flatten().collect::<Bitboard>();
        }
    }
    usable
}

fn follows_double_step(position: &Position, skipped: Square) -> bool {
    let (us, skipped) = (position.side_to_move, Bitboard::of(skipped));
    (skipped & Bitboard::relative_rank(us, 5)).any()
        && (skipped.forward(!us) & position.pieces(!us, Pawn)).any()
        && ((skipped | skipped.forward(us)) & position.occupied()).is_empty()
}
