//! Reading, making and merging Polyglot books.

mod common;

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};

use bratec::internals::book::{self, Book, Builder, Choice, Entry, Filter, Overlap, Weighting};
use bratec::{CastlingStyle, Color, Position};
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

const EVERYTHING: Filter = Filter {
    max_plies: 30,
    min_games: 1,
    min_rating: 0,
    side: None,
    with_variations: false,
    checks_whole_games: true,
};

fn after(moves: &str) -> Position {
    moves.split_whitespace().fold(Position::default(), |at, text| at.after(at.parse_move(text).unwrap()))
}

fn made(pgn: &str, filter: Filter, weighting: Weighting) -> Book {
    let (mut builder, mut bytes) = (Builder::new(filter), Vec::new());
    builder.add_pgn(pgn.as_bytes(), |error| panic!("{error}"));
    builder.finish(weighting).write(&mut bytes).unwrap();
    Book::from_bytes(bytes).unwrap()
}

fn listed(book: &Book, position: &Position) -> String {
    let moves = book.moves(position).unwrap().into_iter();
    moves.map(|known| format!("{}={}", position.san(known.mv), known.weight)).collect::<Vec<_>>().join(" ")
}

/// The bytes of a book of one position, whose moves are spelled out like `e2e4`.
fn handmade(position: &Position, moves: &[(&str, u16)]) -> Vec<u8> {
    let square = |name: &[u8]| u16::from(name[0] - b'a') + 8 * u16::from(name[1] - b'1');
    let entries = moves.iter().map(|&(text, weight)| {
        let promotion = text[4..].chars().next().map_or(0, |letter| " nbrq".find(letter).unwrap() as u16);
        let code = square(&text.as_bytes()[2..]) | square(text.as_bytes()) << 6 | promotion << 12;
        [&book::key(position).to_be_bytes()[..], &code.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
    });
    entries.flatten().collect()
}

#[test]
fn keys_agree_with_shakmaty() {
    let mut compared = 0;
    for seed in 0..200 {
        let game = common::random_game(seed, 150);
        let fen: shakmaty::fen::Fen = game.start().fen(CastlingStyle::Chess960).parse().unwrap();
        let mut theirs: Chess = fen.into_position(CastlingMode::Chess960).unwrap();
        for (ours, mv) in common::positions(&game)[1..].iter().zip(game.moves()) {
            let mv: shakmaty::uci::UciMove = mv.uci(CastlingStyle::Chess960).parse().unwrap();
            theirs.play_unchecked(mv.to_move(&theirs).unwrap());
            assert_eq!(
                book::key(ours),
                theirs.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0,
                "{ours}"
            );
            compared += 1;
        }
    }
    assert!(compared > 25_000);
}

#[test]
fn a_pinned_pawn_still_counts_for_en_passant() {
    let key = |square| book::key(&format!("8/8/8/K2pP2r/8/8/8/7k w - {square}").parse().unwrap());
    assert_ne!(key("d6"), key("-"));
}

#[test]
fn only_legal_moves_come_out() {
    let position = "8/1P4k1/8/8/8/8/8/R3K2R w KQ".parse().unwrap();
    let moves = [("e1h1", 9), ("e1c1", 8), ("b7b8n", 7), ("b7b8", 6), ("a1a1", 5), ("e2e4", 4), ("e1h1", 1)];
    assert_eq!(
        listed(&Book::from_bytes(handmade(&position, &moves)).unwrap(), &position),
        "O-O=10 O-O-O=8 b8=N=7"
    );
    let position = "6k1/8/8/8/8/8/6K1/4R3 w".parse().unwrap();
    assert_eq!(listed(&Book::from_bytes(handmade(&position, &[("e1h1", 1)])).unwrap(), &position), "Rh1=1");
}

#[test]
fn moves_are_picked_in_proportion_to_weight() {
    let (start, mut rng) = (Position::default(), fastrand::Rng::with_seed(1));
    let book = Book::from_bytes(handmade(&start, &[("a2a3", 0), ("d2d4", 1), ("e2e4", 3)])).unwrap();
    let moves = book.moves(&start).unwrap();
    let picks: Vec<_> =
        (0..4000).map(|_| start.san(Choice::Weighted.pick(&moves, &mut rng).unwrap())).collect();
    let count = |san| picks.iter().filter(|&pick| pick == san).count();
    assert!((2900..3100).contains(&count("e4")) && count("a3") == 0);
    assert_eq!(Choice::Heaviest.pick(&moves, &mut rng), start.parse_move("e4").ok());
    for choice in [Choice::Weighted, Choice::Heaviest] {
        assert_eq!(choice.pick(&moves[2..], &mut rng), None);
    }
}

#[test]
fn damaged_books_are_refused() {
    for (bytes, cause) in [
        (vec![], "no entries"),
        (vec![0; 64], "no entries"),
        (vec![1; 40], "its 40 bytes are not a multiple of 16"),
        ([[2; 16], [1; 16]].concat(), "out of order"),
    ] {
        assert!(Book::from_bytes(bytes).err().unwrap().to_string().ends_with(cause));
    }
    assert_eq!(Book::open(std::env::temp_dir()).err().unwrap().to_string(), "it is not a regular file");
}

#[test]
fn a_large_book_is_read_in_place_and_may_shrink() {
    let (folder, start) = (tempfile::tempdir().unwrap(), Position::default());
    let path = folder.path().join("large.bin");
    let mut file = File::create(&path).unwrap();
    file.seek(SeekFrom::Start(64 << 20)).unwrap();
    file.write_all(&handmade(&start, &[("e2e4", 1)])).unwrap();
    let book = Book::open(&path).unwrap();
    assert_eq!(listed(&book, &start), "e4=1");
    fs::write(&path, "").unwrap();
    assert!(book.moves(&start).is_err());
}

#[test]
fn filters_and_weightings_shape_the_book() {
    let pgn = "[WhiteElo \"2500\"] 1.e4 e5 (1...c5) (1...f6?) 2.Nf3 1-0 \n 1.e4 e6 1/2-1/2 \n 1.d4 d5 0-1 \n\
        1.Nf3 Nf6 2.Ng1 Ng8 3.Nf3 -- 4.a3 *";
    let both_plies = |filter, weighting| {
        let book = made(pgn, filter, weighting);
        format!("{} | {}", listed(&book, &after("")), listed(&book, &after("e4")))
    };
    assert_eq!(both_plies(EVERYTHING, Weighting::Results), "e4=3 Nf3=1 | e6=1");
    assert_eq!(both_plies(EVERYTHING, Weighting::Uniform), "Nf3=1 d4=1 e4=1 | e5=1 e6=1");
    for (filter, expected) in [
        (EVERYTHING, "e4=2 Nf3=1 d4=1 | e5=1 e6=1"),
        (Filter { max_plies: 1, ..EVERYTHING }, "e4=2 Nf3=1 d4=1 | "),
        (Filter { min_games: 2, ..EVERYTHING }, "e4=2 | "),
        (Filter { min_rating: 2500, ..EVERYTHING }, "e4=1 | "),
        (Filter { side: Some(Color::Black), with_variations: true, ..EVERYTHING }, " | c5=1 e5=1 e6=1"),
    ] {
        assert_eq!(both_plies(filter, Weighting::Games), expected);
    }
    assert_eq!(listed(&made(pgn, EVERYTHING, Weighting::Games), &after("Nf3").after_null_move()), "");
}

#[test]
fn a_bad_move_after_the_last_ply_matters_only_on_request() {
    for (checks_whole_games, games) in [(false, 1), (true, 0)] {
        let mut builder = Builder::new(Filter { max_plies: 2, checks_whole_games, ..EVERYTHING });
        builder.add_pgn("1.e4 e5 2.Ke3 * 1.e4 e4 *".as_bytes(), drop);
        assert_eq!(builder.games(), games);
    }
}

#[test]
fn merging_adds_weights_or_prefers_the_first_book() {
    let start = Position::default();
    let header = Entry { key: 0, code: 1, weight: 1, learn: 1 }.to_bytes().to_vec();
    let books = [
        Book::from_bytes([header, handmade(&start, &[("e2e4", 65_535), ("a2a3", 0), ("h2h3", 1)])].concat())
            .unwrap(),
        Book::from_bytes(handmade(&start, &[("e2e4", 65_535), ("d2d4", 1000)])).unwrap(),
        made("1.c4 c5 0-1", EVERYTHING, Weighting::Results),
    ];
    for (overlap, entries, expected) in [
        (Overlap::AddWeights, 5, "e4=65535 d4=500 h3=1 a3=0"),
        (Overlap::PreferFirst, 4, "e4=65535 h3=1 a3=0"),
    ] {
        let mut bytes = Vec::new();
        assert_eq!(book::merge(&books, overlap, &mut bytes).unwrap(), entries);
        let merged = Book::from_bytes(bytes).unwrap();
        assert_eq!(
            (listed(&merged, &start), listed(&merged, &after("c4"))),
            (expected.into(), "c5=2".into())
        );
    }
}
