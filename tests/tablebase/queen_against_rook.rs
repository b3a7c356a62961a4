//! The ending that Bratec solves for itself, against the Syzygy table.

use bratec::internals::tablebase::{Material, queen_against_rook};
use bratec::{Game, PieceKind, Position};
use shakmaty::Chess;
use shakmaty_syzygy::Tablebase;

use crate::{endings, folder};

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn the_queens_best_moves_shorten_the_distance_to_the_win() {
    let mut tables = Tablebase::<Chess>::new();
    tables.add_directory(folder("syzygy")).unwrap();
    let plies =
        |position: &Position| tables.probe_dtz(&endings::for_shakmaty(position)).unwrap().ignore_rounding().0;
    let ending = Material::all(4).into_iter().find(|it| it.to_string() == "KQvKR").unwrap();
    let mut positions = endings::sample(&[ending], 2_000, 1);
    // The last few moves are the search's.
    positions.retain(|it| it.pieces(it.side_to_move(), PieceKind::Queen).any() && plies(it) > 8);
    assert!(positions.len() > 300);
    for position in positions {
        let ranked = queen_against_rook::rank_root_moves(&Game::new(position), true).unwrap();
        let best = ranked.iter().max_by_key(|it| it.rank).unwrap().mv;
        assert_eq!(-plies(&position.after(best)), plies(&position) - 1, "{position}");
    }
}
