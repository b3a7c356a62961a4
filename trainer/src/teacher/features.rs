//! The teacher's inputs: each man by the square of the own king, and pairs of men. Two men are a pair if
//! one attacks or guards the other, or if they are pawns at most a file apart.

use arrayvec::ArrayVec;
use bratec::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use bratec::internals::chess::{Bitboard, attacks};
use bratec::{Color, Piece, PieceKind, Position, Square};

/// Both kings share a plane.
const PLANES: u16 = 11;
pub const PIECE_ROWS: usize = 32 * PLANES as usize * 64;
pub const THREAT_ROWS: usize = 59_808;
/// Any two of the 96 pawns that there can be.
pub const PAWN_PAIR_ROWS: usize = 96 * 95 / 2;
/// Thirty men with eight targets each; pawns pair up less often than that.
pub const MAX_PAIRS: usize = 256;

/// The kinds of men whose attacks are inputs, each with the kinds that count as its targets.
const TARGETS: [(PieceKind, &[PieceKind]); 5] = [
    (Pawn, &[Knight, Rook]),
    (Knight, &[Pawn, Knight, Bishop, Rook, Queen]),
    (Bishop, &[Pawn, Knight, Bishop, Rook]),
    (Rook, &[Pawn, Knight, Bishop, Rook]),
    (Queen, &[Pawn, Knight, Bishop, Rook, Queen]),
];

/// A piece on a square, as `64 * piece + square`.
pub type Man = u16;
const MEN: usize = 12 * 64;

#[inline(always)]
fn man(piece: Piece, square: Square) -> Man {
    64 * piece as u16 + square as u16
}

/// One side's view of the men: its own are White's, and its king is on the left half.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct View(u16);

impl View {
    #[inline(always)]
    pub fn new(color: Color, king: Square) -> Self {
        Self((if king.file() < 4 { 0 } else { 7 }) | ((64 + 56) * color as u16))
    }

    /// These rows see the men mirrored, and count the king's ranks from the eighth.
    #[inline(always)]
    pub fn piece_row(self, king: Square, man: Man) -> u16 {
        let (king, man) = ((king as u16 ^ self.0) % 64, man ^ self.0 ^ 7);
        let bucket = (7 - king / 8) * 4 + king % 8;
        (bucket * PLANES + (man / 64).min(PLANES - 1)) * 64 + man % 64
    }
}

/// The row of each pair of men.
pub struct PairRows(Vec<[u16; MEN]>);

impl PairRows {
    /// Numbers the pairs in the order of the file: the threats, and then the pawns.
    pub fn new() -> Self {
        let (mut rows, mut count) = (vec![[0; MEN]; MEN], 0);
        let mut number = |first: Man, second: Man, is_used: bool| {
            if is_used {
                rows[usize::from(first)][usize::from(second)] = count;
            }
            if is_used && first / 128 == second / 128 {
                rows[usize::from(second)][usize::from(first)] = count;
            }
            count += 1;
        };
        let squares = |kind| if kind == Pawn { !Bitboard::BACK_RANKS } else { Bitboard::ALL };
        let pieces = |kinds: &'static [PieceKind]| {
            Color::ALL.into_iter().flat_map(move |color| kinds.iter().map(move |&it| Piece::new(color, it)))
        };
        for (color, (kind, targets)) in Color::ALL.into_iter().flat_map(|color| TARGETS.map(|it| (color, it)))
        {
            let attacker = Piece::new(color, kind);
            for (target, from) in
                pieces(targets).flat_map(|it| squares(kind).into_iter().map(move |from| (it, from)))
            {
                for to in attacks::of(attacker, from, Bitboard::EMPTY) {
                    // Men of one kind attack each other, which counts once: for the one on the higher square.
                    number(
                        man(attacker, from),
                        man(target, to),
                        target.kind() != kind || from as u8 > to as u8,
                    );
                }
            }
        }
        let pawns = pieces(&[Pawn]).flat_map(|pawn| squares(Pawn).into_iter().map(move |it| man(pawn, it)));
        let pawns = Vec::from_iter(pawns);
        for (index, &pawn) in pawns.iter().enumerate() {
            pawns[..index].iter().for_each(|&other| number(pawn, other, true));
        }
        debug_assert_eq!(usize::from(count), THREAT_ROWS + PAWN_PAIR_ROWS);
        Self(rows)
    }

    #[inline(always)]
    pub fn get(&self, view: View, [first, second]: [Man; 2]) -> u16 {
        self.0[usize::from(first ^ view.0)][usize::from(second ^ view.0)]
    }
}

/// Where the men stand.
#[derive(Clone, Copy)]
pub struct Placement {
    mailbox: [Option<Piece>; 64],
    kinds: [Bitboard; 6],
    white: Bitboard,
    occupied: Bitboard,
}

impl Placement {
    pub const EMPTY: Self = Self {
        mailbox: [None; _],
        kinds: [Bitboard::EMPTY; _],
        white: Bitboard::EMPTY,
        occupied: Bitboard::EMPTY,
    };

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        Self {
            mailbox: *position.mailbox(),
            kinds: std::array::from_fn(|kind| position.by_kind(PieceKind::ALL[kind])),
            white: position.by_color(Color::White),
            occupied: position.occupied(),
        }
    }

    #[inline(always)]
    pub fn changed_squares(&self, other: &Self) -> Bitboard {
        (0..6).fold(self.white ^ other.white, |all, kind| all | self.kinds[kind] ^ other.kinds[kind])
    }

    #[inline(always)]
    pub fn men_on(&self, squares: Bitboard) -> impl Iterator<Item = Man> {
        (squares & self.occupied).into_iter().map(|square| self.man_on(square))
    }

    #[inline(always)]
    fn man_on(&self, square: Square) -> Man {
        man(self.mailbox[square].unwrap_or(Piece::WhitePawn), square)
    }
}

pub type Pairs = ArrayVec<[Man; 2], MAX_PAIRS>;

/// The men and their pairs.
#[derive(Clone)]
pub struct Board {
    pub placement: Placement,
    /// For the man on each square, those that it forms a pair with. Each pair stands here once.
    partners: [Bitboard; 64],
}

impl Board {
    pub const EMPTY: Self = Self { placement: Placement::EMPTY, partners: [Bitboard::EMPTY; _] };

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mut board = Self { placement: Placement::of(position), ..Self::EMPTY };
        // Spelled out, so that each loop is compiled for its kind.
        board.find_partners(TARGETS[0]);
        board.find_partners(TARGETS[1]);
        board.find_partners(TARGETS[2]);
        board.find_partners(TARGETS[3]);
        board.find_partners(TARGETS[4]);
        board
    }

    #[inline(always)]
    fn find_partners(&mut self, (kind, targets): (PieceKind, &[PieceKind])) {
        let Placement { kinds, white, occupied, .. } = self.placement;
        let others = targets.iter().fold(Bitboard::EMPTY, |all, &target| all | kinds[target]) & !kinds[kind];
        let mut earlier = Bitboard::EMPTY;
        for from in kinds[kind] {
            let color = Color::ALL[usize::from(!white.contains(from))];
            self.partners[from] = if kind == Pawn {
                let file = Bitboard::file(from.file());
                attacks::pawn(color, from) & others | (file | file.east() | file.west()) & earlier
            } else {
                attacks::of(Piece::new(Color::White, kind), from, occupied) & (others | earlier)
            };
            earlier |= from;
        }
    }

    pub fn count_pairs(&self) -> usize {
        self.partners.iter().map(|it| it.count() as usize).sum()
    }

    /// Lists the pairs that this board has and `other` lacks.
    #[inline(always)]
    pub fn list_pairs_beyond(&self, other: &Self, pairs: &mut Pairs) {
        let changed = self.placement.changed_squares(&other.placement);
        let (mut new, mut left) = ([0; 64], 0_u64);
        for (from, new) in new.iter_mut().enumerate() {
            let has_changed = Bitboard((changed.0 >> from & 1).wrapping_neg());
            *new = (self.partners[from] & (!other.partners[from] | changed | has_changed)).0;
            left |= u64::from(*new != 0) << from;
        }
        pairs.clear();
        // One loop for all men has only one end to mispredict.
        while left != 0 {
            let from = Square::from_index(left.trailing_zeros());
            let to = Square::from_index(new[from].trailing_zeros());
            pairs.push([self.placement.man_on(from), self.placement.man_on(to)]);
            new[from] &= new[from].wrapping_sub(1);
            left &= left - u64::from(new[from] == 0);
        }
    }
}
