//! Seeded positions with given material.

use bratec::internals::chess::Setup;
use bratec::internals::tablebase::Material;
use bratec::{CastlingStyle, Color, Piece, PieceKind, Position, Square};
use fastrand::Rng;
use shakmaty::{CastlingMode, Chess, PositionError};

/// A legal position in which `white` has the men that the material gives to White.
pub fn random_position(material: Material, white: Color, rng: &mut Rng) -> Position {
    loop {
        let mut setup = Setup { side_to_move: Color::ALL[rng.usize(..2)], ..Setup::default() };
        for piece in material.pieces() {
            let owner = if piece.color() == Color::White { white } else { !white };
            setup.board[Square::ALL[rng.usize(..64)]] = Some(Piece::new(owner, piece.kind()));
        }
        if let Some(position) =
            setup.into_position().ok().filter(|it| it.placement().count() == material.men())
        {
            return position;
        }
    }
}

/// Positions of each ending in turn, with either side as the stronger. Where both sides have pawns,
/// every other position allows a capture en passant.
pub fn sample(endings: &[Material], count: usize, seed: u64) -> Vec<Position> {
    let mut rng = Rng::with_seed(seed);
    let mut draw = |material: Material| {
        let has_pawn = |color| material.count(color, PieceKind::Pawn) > 0;
        let wants_en_passant = Color::ALL.into_iter().all(has_pawn) && rng.bool();
        loop {
            let position = random_position(material, Color::ALL[rng.usize(..2)], &mut rng);
            if !wants_en_passant {
                return position;
            }
            let mut successors = position.legal_moves().into_iter().map(|mv| position.after(mv));
            if let Some(next) = successors.find(|next| next.en_passant().is_some()) {
                return next;
            }
        }
    };
    endings.iter().cycle().take(count).map(|&material| draw(material)).collect()
}

pub fn up_to_four_men() -> Vec<Material> {
    [Material::all(3), Material::all(4)].concat()
}

pub fn for_shakmaty(position: &Position) -> Chess {
    let fen: shakmaty::fen::Fen = position.fen(CastlingStyle::Standard).parse().unwrap();
    fen.into_position(CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).unwrap()
}
