//! King and rook against king, solved here and stored as an uncompressed Gaviota table, so that the
//! tests that use it need no outside data.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use bratec::internals::chess::Setup;
use bratec::internals::tablebase::gaviota::Indexer;
use bratec::internals::tablebase::{Material, Tablebases};
use bratec::{Color, Piece, Position, Square};

/// A folder that holds only `krk.gtb`.
pub static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("solved tables");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("krk.gtb"), solve()).unwrap();
    folder
});

pub fn tablebases() -> Tablebases {
    let mut tablebases = Tablebases::default();
    tablebases.set_gaviota_path(FOLDER.to_str().unwrap());
    tablebases
}

/// Enough positions to cover all up to reflection.
fn positions() -> impl Iterator<Item = Position> {
    let triangle = Square::ALL.into_iter().filter(|king| king.rank() <= king.file() && king.file() < 4);
    let places = triangle
        .flat_map(|black| (0..64 * 64).map(move |at| [black, Square::ALL[at / 64], Square::ALL[at % 64]]));
    places.flat_map(|places| Color::ALL.map(|side_to_move| (places, side_to_move))).filter_map(
        |(places, side_to_move)| {
            let mut setup = Setup { side_to_move, ..Setup::default() };
            for (square, piece) in
                places.into_iter().zip([Piece::BlackKing, Piece::WhiteKing, Piece::WhiteRook])
            {
                setup.board[square] = Some(piece);
            }
            setup.into_position().ok().filter(|position| position.placement().count() == 3)
        },
    )
}

fn solve() -> Vec<u8> {
    const WHITE_MATES: u8 = 1;
    let indexer = Indexer::new(Material::from_name("krk", 3).unwrap());
    let per_side = indexer.positions() as usize;
    let entry = |position: &Position| {
        position.side_to_move() as usize * per_side + indexer.index(position, Color::White) as usize
    };

    let mut table = vec![0; 2 * per_side];
    let mut open = [Vec::new(), Vec::new()];
    for position in positions() {
        let moves = position.legal_moves();
        if position.is_checkmate() {
            table[entry(&position)] = WHITE_MATES;
        } else if !moves.is_empty() && moves.iter().all(|&mv| position.victim(mv).is_none()) {
            let successors: Vec<_> = moves.iter().map(|&mv| entry(&position.after(mv))).collect();
            open[position.side_to_move()].push((entry(&position), successors));
        }
    }
    for moves in 1..=16 {
        for (at, successors) in &open[Color::White] {
            if table[*at] == 0 && successors.iter().any(|&next| table[next] != 0) {
                table[*at] = (moves - 1) << 2 | WHITE_MATES;
            }
        }
        for (at, successors) in &open[Color::Black] {
            if table[*at] == 0 && successors.iter().all(|&next| table[next] != 0) {
                table[*at] = moves << 2 | WHITE_MATES;
            }
        }
    }
    table
}
