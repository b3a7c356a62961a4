//! Where games start. Even games alone would never teach what a queen up is worth, or how to finish.

use std::path::Path;

use bratec::internals::chess::Setup;
use bratec::internals::front::openbench::read_book;
use bratec::{Color, Piece, PieceKind, Position, Square};
use fastrand::Rng;

pub struct Openings {
    book: Vec<Position>,
}

impl Openings {
    pub fn load(book: Option<&Path>) -> anyhow::Result<Self> {
        Ok(Self { book: book.map(read_book).transpose()?.unwrap_or_default() })
    }

    pub fn pick(&self, rng: &mut Rng) -> Position {
        let (start, random_plies) = match rng.u32(..100) {
            0..58 => (self.opening(rng), rng.u32(0..3)),
            58..72 => (Position::default(), rng.u32(2..9)),
            72..82 => (chess960(rng), rng.u32(0..4)),
            82..92 => (without_some_men(self.opening(rng), rng), rng.u32(0..2)),
            _ => (ending(rng), 0),
        };
        start.after_random_moves(random_plies, rng)
    }

    fn opening(&self, rng: &mut Rng) -> Position {
        rng.choice(&self.book).copied().unwrap_or_else(|| Position::default().after_random_moves(4, rng))
    }
}

fn chess960(rng: &mut Rng) -> Position {
    Setup::chess960(rng.usize(..960)).into_position().expect("every Chess960 start is legal")
}

/// Takes up to five men off the board, which leaves unusual and often lopsided material.
fn without_some_men(start: Position, rng: &mut Rng) -> Position {
    let mut men: Vec<_> = start.placement().filter(|(_, piece)| piece.kind() != PieceKind::King).collect();
    rng.shuffle(&mut men);
    let mut setup = Setup::from(&start);
    for &(square, _) in men.iter().take(rng.usize(1..=5)) {
        setup.board[square] = None;
    }
    setup.into_position().unwrap_or(start)
}

/// A few men of about equal worth for each side, scattered at random.
fn ending(rng: &mut Rng) -> Position {
    use PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
    const FORCES: [&[&[PieceKind]]; 4] = [
        &[&[]],
        &[&[Knight], &[Bishop], &[Rook], &[Pawn, Pawn]],
        &[&[Rook], &[Rook, Pawn], &[Knight, Bishop], &[Bishop, Bishop], &[Knight, Knight]],
        &[&[Queen], &[Rook, Rook], &[Rook, Knight], &[Rook, Bishop]],
    ];
    loop {
        let mut setup = Setup { side_to_move: Color::ALL[rng.usize(..2)], ..Setup::default() };
        let (forces, pawns) = (FORCES[rng.usize(..FORCES.len())], rng.usize(0..5));
        for color in Color::ALL {
            let pawns = std::iter::repeat_n(Pawn, pawns + rng.usize(..2));
            for kind in forces[rng.usize(..forces.len())].iter().copied().chain(pawns).chain([King]) {
                // The lower of two draws keeps most men in their own half.
                let ranks = if kind == Pawn { 1..7 } else { 0..8 };
                let rank = rng.u8(ranks.clone()).min(rng.u8(ranks));
                setup.board[Square::new(rng.u8(..8), rank).relative_to(color)] =
                    Some(Piece::new(color, kind));
            }
        }
        match setup.into_position() {
            Ok(position) if !position.in_check() => return position,
            _ => {}
        }
    }
}
