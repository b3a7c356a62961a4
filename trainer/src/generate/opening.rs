//! Where games start. Even games alone would never teach what a queen up is worth, or how to finish.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use bratec::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use bratec::internals::chess::{Setup, see_value};
use bratec::internals::front::files::Decoding;
use bratec::internals::front::openbench::read_book;
use bratec::internals::notation::pgn::{self, PgnGame};
use bratec::{Color, Piece, PieceKind, Position, Square};
use fastrand::Rng;

pub struct Openings {
    books: Vec<Vec<Position>>,
}

impl Openings {
    pub fn load(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let read = |path: &PathBuf| {
            if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pgn")) {
                positions_of_games(path)
            } else {
                read_book(path)
            }
        };
        Ok(Self { books: paths.iter().map(read).collect::<Result<_, _>>()? })
    }

    /// The teacher's games seldom last to an ending, so many of them start in one.
    pub fn pick_with_endings(&self, rng: &mut Rng) -> Position {
        match rng.u32(..100) {
            0..4 => ending(rng),
            4..16 => uneven_ending(rng),
            16..26 => simplified(self.opening(rng), rng),
            _ => self.pick(rng),
        }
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

    /// An opening in which one side has given a piece for something less near the enemy king.
    pub fn after_sacrifice(&self, rng: &mut Rng) -> Option<Position> {
        let (start, attacker) = (self.opening(rng), Color::ALL[rng.usize(..2)]);
        let (mut setup, king) = (Setup::from(&start), start.king(!attacker));
        let given = rng.choice(Vec::from_iter(start.non_pawn_pieces(attacker)))?;
        let mut budget = see_value(setup.board[given].take()?.kind()) - see_value(Pawn);
        let mut defenders = Vec::from_iter(start.by_color(!attacker) ^ king);
        defenders.sort_by_cached_key(|&square| square.distance(king) + rng.u8(..3));
        for square in defenders.into_iter().take(rng.usize(1..5)) {
            let taken = setup.board[square].take_if(|man| see_value(man.kind()) <= budget);
            budget -= taken.map_or(0, |man| see_value(man.kind()));
        }
        setup.into_position().ok()
    }

    fn opening(&self, rng: &mut Rng) -> Position {
        let position = rng.choice(&self.books).and_then(|book| rng.choice(book));
        position.copied().unwrap_or_else(|| Position::default().after_random_moves(4, rng))
    }
}

pub fn read_games(path: &Path) -> anyhow::Result<impl Iterator<Item = anyhow::Result<PgnGame>>> {
    let games = pgn::read(Decoding::default().open(path)?);
    Ok(games.map(move |game| game.map_err(|error| anyhow!("{}:{error}", path.display()))))
}

/// Every third position of the games, which gives both sides the move.
fn positions_of_games(path: &Path) -> anyhow::Result<Vec<Position>> {
    let mut positions = Vec::new();
    for game in read_games(path)? {
        positions.extend(game?.walk().map(|(position, _)| position).step_by(3));
    }
    ensure!(!positions.is_empty(), "{} holds no moves", path.display());
    Ok(positions)
}

/// Trades most pieces and some pawns, which leaves an ending with a natural pawn structure.
fn simplified(start: Position, rng: &mut Rng) -> Position {
    let mut setup = Setup::from(&start);
    for kind in [Pawn, Knight, Bishop, Rook, Queen] {
        let [mut white, mut black] = Color::ALL.map(|color| Vec::from_iter(start.pieces(color, kind)));
        rng.shuffle(&mut white);
        rng.shuffle(&mut black);
        let percent = if kind == Pawn { 30 } else { 70 };
        for (white, black) in white.into_iter().zip(black).filter(|_| rng.u32(..100) < percent) {
            (setup.board[white], setup.board[black]) = (None, None);
        }
    }
    setup.into_position().unwrap_or(start)
}

/// Few men, and one side a pawn or a piece up. Many such endings are drawn all the same.
fn uneven_ending(rng: &mut Rng) -> Position {
    const KINDS: [PieceKind; 8] = [Pawn, Pawn, Pawn, Knight, Bishop, Rook, Rook, Queen];
    let mut weaker = vec![KINDS[rng.usize(..KINDS.len())]];
    weaker.extend(std::iter::repeat_n(Pawn, rng.usize(..3) / 2 + rng.usize(..3) / 2));
    let mut stronger = weaker.clone();
    stronger.push(KINDS[rng.usize(..5)]);
    if rng.u32(..3) == 0 {
        weaker[0] = KINDS[rng.usize(..KINDS.len())];
    }
    loop {
        if let Some(position) = scatter([&stronger, &weaker], rng) {
            return position;
        }
    }
}

/// Puts each side's king and these men anywhere. None if a king is attacked.
fn scatter(forces: [&[PieceKind]; 2], rng: &mut Rng) -> Option<Position> {
    let mut setup = Setup { side_to_move: Color::ALL[rng.usize(..2)], ..Setup::default() };
    for color in Color::ALL {
        for &kind in forces[color].iter().chain(&[King]) {
            let rank = if kind == Pawn { rng.u8(1..7) } else { rng.u8(..8) };
            setup.board[Square::new(rng.u8(..8), rank)] = Some(Piece::new(color, kind));
        }
    }
    setup.into_position().ok().filter(|position| !position.in_check())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sacrifice_costs_one_piece_and_brings_back_at_least_a_pawn_less() {
        let (start, mut rng) = (Position::default(), Rng::with_seed(1));
        let openings = Openings { books: vec![vec![start]] };
        let positions = Vec::from_iter((0..200).filter_map(|_| openings.after_sacrifice(&mut rng)));
        assert!(positions.len() > 100);
        let mut trades = 0;
        for position in positions {
            let mut losses = Color::ALL.map(|color| {
                let gone = start
                    .placement()
                    .filter(|&(square, man)| man.color() == color && !position.occupied().contains(square));
                gone.fold((0, 0), |(worth, men), (_, man)| (worth + see_value(man.kind()), men + 1))
            });
            losses.sort_unstable();
            let [(taken, _), (given, men)] = losses;
            assert!(men == 1 && given >= see_value(Knight) && given - taken >= see_value(Pawn), "{position}");
            trades += usize::from(taken > 0);
        }
        assert!(trades > 50, "the sacrifices take nothing");
    }
}
