//! A position, and the questions that can be asked of it.

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Color, Keys, Move, Piece, PieceKind, Setup, Square, attacks};

/// A position that can be played from: each side has one king, and the side that has just moved is not
/// in check. It knows nothing of the moves that led to it; [`Game`](super::Game) does.
///
/// ```
/// let position: bratec::Position = "7k/8/6K1/8/8/8/8/R7 w - - 0 1".parse()?;
/// let mate = position.parse_move("Ra8")?;
/// assert!(position.after(mate).is_checkmate());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
// Every move copies a position. Whole cache lines are quick to copy, and can be read back at once.
#[repr(C, align(64))]
pub struct Position {
    pub(super) by_kind: [Bitboard; 6],
    pub(super) by_color: [Bitboard; 2],
    pub(super) board: [Option<Piece>; 64],
    pub(super) keys: Keys,
    pub(super) castling_rooks: Bitboard,
    pub(super) checkers: Bitboard,
    pub(super) pinned: Bitboard,
    pub(super) threats: Bitboard,
    pub(super) attacks: [Bitboard; 12],
    pub(super) side_to_move: Color,
    pub(super) en_passant: Option<Square>,
    pub(super) pseudo_legal_en_passant: Option<Square>,
    pub(super) halfmove_clock: u16,
    pub(super) fullmove_number: u32,
}

impl Default for Position {
    /// The starting position of standard chess.
    fn default() -> Self {
        Setup::chess960(Setup::STANDARD_NUMBER).into_position().expect("the starting position is legal")
    }
}

impl Position {
    /// The side whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// The piece on a square.
    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.board[square]
    }

    /// Plies since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    /// The number of the move to be played, from 1.
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_legal_moves() == 0
    }

    /// Whether the material alone rules out any mate: a lone minor piece, or bishops all on one colour.
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        if (self.by_kind[Pawn] | self.by_kind[Rook] | self.by_kind[Queen]).any() {
            return false;
        }
        let (knights, bishops) = (self.by_kind[Knight], self.by_kind[Bishop]);
        let on_both_colors =
            (bishops & Bitboard::DARK_SQUARES).any() && (bishops & !Bitboard::DARK_SQUARES).any();
        !(knights | bishops).several() || (knights.is_empty() && !on_both_colors)
    }
}

#[doc(hidden)]
impl Position {
    /// Plies without a capture or pawn move that draw the game.
    pub const FIFTY_MOVES: u16 = 100;

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[Color::White] | self.by_color[Color::Black]
    }

    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.by_color[color]
    }

    #[inline(always)]
    pub fn by_kind(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind]
    }

    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.by_color[color] & self.by_kind[kind]
    }

    /// The squares of each piece.
    #[inline(always)]
    pub fn by_piece(&self) -> [Bitboard; 12] {
        let mut pieces = [Bitboard::EMPTY; 12];
        for piece in Piece::ALL {
            pieces[piece] = self.pieces(piece.color(), piece.kind());
        }
        pieces
    }

    /// The piece on each square.
    #[inline(always)]
    pub fn mailbox(&self) -> &[Option<Piece>; 64] {
        &self.board
    }

    /// Every piece with its square, from a1 to h8.
    pub fn placement(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().filter_map(|square| Some((square, self.board[square]?)))
    }

    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_index(self.pieces(color, King).0.trailing_zeros())
    }

    /// The knights, bishops, rooks and queens of one side.
    #[inline(always)]
    pub fn non_pawn_pieces(&self, color: Color) -> Bitboard {
        self.by_color[color] & !(self.by_kind[Pawn] | self.by_kind[King])
    }

    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_kind[Bishop] | self.by_kind[Queen]
    }

    #[inline(always)]
    pub fn orthogonal_sliders(&self) -> Bitboard {
        self.by_kind[Rook] | self.by_kind[Queen]
    }

    /// Equal for positions that count as a repetition of each other.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.keys.whole
    }

    #[inline(always)]
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    /// The rooks, of both sides, that may still castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The square on which a pawn can legally capture en passant.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// Like [`Self::en_passant`], but also if the capture would leave the king in check.
    pub fn pseudo_legal_en_passant(&self) -> Option<Square> {
        self.pseudo_legal_en_passant
    }

    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// The squares that the opponent attacks, also through the mover's king.
    #[inline(always)]
    pub fn threats(&self) -> Bitboard {
        self.threats
    }

    /// For each piece, the squares that any piece like it attacks.
    #[inline(always)]
    pub fn attacks(&self) -> &[Bitboard; 12] {
        &self.attacks
    }

    #[inline(always)]
    pub fn attacked_by(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.attacks[Piece::new(color, kind)]
    }

    /// The pieces of both sides that attack `square`, if the sliders are stopped by `occupied`.
    #[inline(always)]
    pub fn attackers_to(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::White, square) & self.pieces(Color::Black, Pawn)
            | attacks::pawn(Color::Black, square) & self.pieces(Color::White, Pawn)
            | attacks::knight(square) & self.by_kind[Knight]
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.orthogonal_sliders()
            | attacks::king(square) & self.by_kind[King]
    }

    /// The piece that makes a legal move.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Piece {
        self.board[mv.from()].expect("a legal move starts at a piece")
    }

    /// What a legal move captures.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<PieceKind> {
        if mv.is_castling() { None } else { self.board[mv.victim_square()].map(Piece::kind) }
    }

    /// Whether a legal move captures or makes a queen.
    #[inline(always)]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.by_color[!self.side_to_move].contains(mv.to())
            || mv.is_en_passant()
            || mv.promotion() == Some(Queen)
    }

    /// Whether the moving piece itself gives check. Far cheaper than playing the move, but blind to
    /// discovered checks and to the rook in castling.
    #[inline(always)]
    pub fn gives_direct_check(&self, mv: Move) -> bool {
        let them = !self.side_to_move;
        let king = self.king(them);
        let (bishop, rook) = (attacks::diagonals(king), attacks::orthogonals(king));
        // Looking up every kind is quicker than a branch on the mover's.
        let squares =
            [attacks::pawn(them, king), attacks::knight(king), bishop, rook, bishop | rook, Bitboard::EMPTY];
        squares[mv.promotion().unwrap_or(self.mover(mv).kind())].contains(mv.to())
            & (attacks::between(king, mv.to()) & (self.occupied() ^ mv.from())).is_empty()
    }

    /// Whether a legal move gives a direct or a discovered check. Only castling and en passant are missed.
    #[inline(always)]
    pub fn gives_check(&self, mv: Move) -> bool {
        let king = self.king(!self.side_to_move);
        let snipers =
            self.snipers(self.side_to_move, king) & attacks::ray(king, mv.from()) & !Bitboard::of(mv.from());
        let occupied = (self.occupied() ^ mv.from()) | mv.to();
        let is_uncovered = |sniper| (attacks::between(king, sniper) & occupied).is_empty();
        self.gives_direct_check(mv) | (snipers.into_iter().any(is_uncovered) && !mv.is_castling())
    }

    /// One side's sliders that would attack `square` on an empty board.
    #[inline(always)]
    pub fn snipers(&self, color: Color, square: Square) -> Bitboard {
        self.by_color[color]
            & (attacks::diagonals(square) & self.diagonal_sliders()
                | attacks::orthogonals(square) & self.orthogonal_sliders())
    }

    /// The squares beside one side's king that none of its men holds, and no enemy attacks as the men stand.
    #[inline(always)]
    pub fn flights(&self, color: Color) -> Bitboard {
        let closed = PieceKind::ALL
            .into_iter()
            .fold(self.by_color[color], |all, kind| all | self.attacked_by(!color, kind));
        attacks::king(self.king(color)) & !closed
    }

    /// One side's pawns that no enemy pawn can stop.
    pub fn passed_pawns(&self, color: Color) -> Bitboard {
        self.pieces(color, Pawn) & !self.pieces(!color, Pawn).passed_pawn_span(!color)
    }

    /// Whether the fifty-move rule draws the game. Mate comes first.
    #[inline(always)]
    pub fn is_fifty_move_draw(&self) -> bool {
        self.halfmove_clock >= Self::FIFTY_MOVES && !self.is_checkmate()
    }
}
