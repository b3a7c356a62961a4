//! The PGN reader and writer.

use std::fs::{self, File};

use bratec::internals::notation::pgn::{self, GameResult, Nag, PgnGame, Variation};
use bratec::{Color, Position};

use crate::common;

/// Each game's movetext as it is written back, or its error.
fn rewritten(text: &str) -> Vec<String> {
    let movetext = |game: PgnGame| game.to_string().split_once("\n\n").unwrap().1.trim().replace('\n', " ");
    pgn::read(text.as_bytes()).map(|game| game.map_or_else(|error| error.to_string(), movetext)).collect()
}

fn only_game(text: &str) -> PgnGame {
    let [game] = pgn::read(text.as_bytes()).collect::<Vec<_>>().try_into().unwrap();
    game.unwrap()
}

#[test]
fn movetext_reads_as_people_write_it() {
    for (text, tidy) in [
        ("e2e4 e7e5 g1f3", "1. e4 e5 2. Nf3 *"),
        ("1.e4,e5 2 Nf3\u{a0}2…Nc6 ½–½", "1. e4 e5 2. Nf3 Nc6 1/2-1/2"),
        ("1.e4!? e5$2 2.Nf3+- N Nc6 ?! +/= 1-0", "1. e4 $5 e5 $2 2. Nf3 $18 $146 Nc6 $6 $14 1-0"),
        ("1.e4 f6 2.Qh5+!± g6*", "1. e4 f6 2. Qh5+ $1 $16 g6 *"),
        ("1.e4 -- 2.Nf3 Z0 3.Bc4 0000 4.0-0 0-1", "1. e4 -- 2. Nf3 -- 3. Bc4 -- 4. O-O 0-1"),
        ("1.e4 a6 2.e5 d5 3.exd6 e.p. *", "1. e4 a6 2. e5 d5 3. exd6 *"),
        ("{a} 1.e4 ; b}\n% c\n{d\\}e} {f\\} {} *", "{a} 1. e4 {b)} {d\\)e} {f\\} *"),
        (
            "1.e4({a} $142 1.d4(1.c4)d5 1-0)()e5 1-0 {b}",
            "1. e4 ({a} 1. d4 $142 (1. c4) 1... d5 {1-0}) 1... e5 {b} 1-0",
        ),
        ("[Result \"0-1\"] 1.e4", "1. e4 0-1"),
        ("1.e4 {as in\n[Event \"Old\"]\n1.d4} *", "1. e4 {as in  [Event \"Old\"] 1.d4} *"),
    ] {
        assert_eq!(rewritten(text), [tidy], "{text}");
    }
}

#[test]
fn games_part_at_results_and_tags() {
    let text = "; about\n1.e4 1-0 1.d4 0-1\n\n{next}\n[Event \"a\"]\n\n[Site \"b\"]\n1.c4\n\
        [Event \"c\"]\n[Event \"d\"]\n1.f4 * *\n\n{the end}";
    assert_eq!(
        rewritten(text),
        ["{about} 1. e4 1-0", "1. d4 0-1", "{next} 1. c4 *", "*", "1. f4 {the end} *"]
    );
}

#[test]
fn titles_and_remarks_between_games_become_comments() {
    let text = "My games (2024)\n-----\n[Event \"a\"] 1.e4 1 - 0 Black resigns\n\n1.d4 1/2 - 1/2";
    assert_eq!(rewritten(text), ["{My games (2024)} {-----} 1. e4 {Black resigns} 1-0", "1. d4 1/2-1/2"]);
    assert!(rewritten("1. Sf3 Sf6 2. Sc3 d5 1-0\n\n1.e4 *")[0].starts_with("1: 'Sf3' does not start with"));
    assert_eq!(rewritten("1.e9 e5 2.Nf3 *"), ["1: 'e9' is not a move"]);
    assert!(only_game("[Result \"+/-\"] *").to_string().contains("[Result \"+/-\"]"));
}

#[test]
fn a_bad_game_is_named_by_its_line_and_costs_only_itself() {
    let deep = format!("1.e4 {}", "(1.d4 ".repeat(100_000));
    let long_comment = format!("1.e4 {{{}}} *", "x".repeat(pgn::MAX_TOKEN_BYTES + 1));
    let long_line = "x".repeat(pgn::MAX_GAME_BYTES + 1);
    let long_game = format!("{{{}}}\n", "x".repeat(pgn::MAX_TOKEN_BYTES)).repeat(9) + "*";
    for (bad, message) in [
        ("1.e4\ne4 *", "4: 'e4' is illegal here"),
        ("Dear Sir", "3: 'Dear' is not a move"),
        ("1.e4 f6 2.Qh5+ -- *", "3: a side in check cannot pass"),
        ("1.e4 {oops\n1-0", "3: the comment that starts here is never closed"),
        ("1.e4 (1.d4\n1-0", "3: the variation that starts here is never closed"),
        ("(1.e4) *", "3: a variation must follow the move that it replaces"),
        ("[FEN \"8/8 w\"] *", "3: bad FEN tag: the board has 2 ranks, not 8"),
        ("[Variant \"Atomic\"] 1.e4 *", "3: the variant 'Atomic' is not supported"),
        (&deep, "3: variations are nested deeper than the limit of 256"),
        (&long_comment, "3: a comment, tag or word is longer than the limit of 1048576 bytes"),
        (&long_line, "3: the line is longer than the limit of 8388608 bytes"),
        (&long_game, "10: the game is longer than the limit of 8388608 bytes"),
    ] {
        let text = format!("1.a3 *\n[Event \"bad\"]\n{bad}\n\n[Event \"good\"]\n1.b3 {{fine}} *");
        assert_eq!(rewritten(&text), ["1. a3 *", message, "1. b3 {fine} *"]);
    }
}

#[test]
fn chess960_is_recognised_without_its_tag() {
    let game = only_game("[FEN \"4k3/8/8/8/8/8/8/5KR1 w K - 0 1\"] 1. O-O *");
    assert!(game.to_string().contains("[Variant \"Chess960\"]"));
    let game = only_game("[FEN \"4k3/8/8/8/8/8/8/5KR1 w K - 0 1\"] 1. Rg2 *");
    assert!(game.to_string().contains("[FEN \"4k3/8/8/8/8/8/8/5KR1 w - - 0 1\"]"));
}

#[test]
fn users_text_cannot_forge_a_tag_or_a_move() {
    let forgery = "x\"]\n[Result \"0-1\"]\r\n} 1. d4 {\x1b\\";
    let mut game = PgnGame::new(Position::default());
    game.tags.set("White", forgery);
    game.main_line.comments.push(forgery.into());
    game.result = GameResult::Win(Color::White);
    let read = only_game(&game.to_string());
    assert_eq!(read.tags.get("White"), Some(forgery.replace(char::is_control, " ").as_str()));
    assert_eq!((read.tags.iter().count(), read.main_line.plies.len(), read.result), (7, 0, game.result));
}

fn annotated_game(seed: u64) -> PgnGame {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut game = PgnGame::from(&common::random_game(seed, 120));
    let positions: Vec<_> = game.walk().map(|(position, _)| position).collect();
    for (ply, position) in game.main_line.plies.iter_mut().zip(positions) {
        match rng.u8(..8) {
            0 => ply.nags.push(Nag(rng.u8(..))),
            1 => ply.comments.push("[%clk 0:01:00] (a; b)\nč".into()),
            2 => {
                ply.variations.extend(position.legal_moves().into_iter().map(|mv| Variation::from_iter([mv])))
            }
            _ => {}
        }
    }
    game
}

#[test]
fn what_is_written_reads_back() {
    for game in (0..60).map(annotated_game) {
        let text = game.to_string();
        let read = only_game(&text);
        assert_eq!((read.start, &read.main_line, read.result), (game.start, &game.main_line, game.result));
        assert_eq!(read.to_string(), text);
        assert!(text.lines().all(|line| line.len() < 80));
    }
}

#[test]
fn damaged_text_never_panics_and_what_survives_can_be_written() {
    let (mut rng, sample) = (fastrand::Rng::with_seed(1), annotated_game(1).to_string().into_bytes());
    let mut survivors = 0;
    for _ in 0..2000 {
        let mut bytes = sample[..rng.usize(1..600)].to_vec();
        for _ in 0..rng.usize(..4) {
            let at = rng.usize(..bytes.len());
            bytes[at] = rng.choice(*b"[]{}()\"\\;%$*!?+-.01 \n\0\xa0\xbd\xe9").unwrap();
        }
        for game in pgn::read(&bytes[..]).flatten() {
            assert_eq!(only_game(&game.to_string()).walk().count(), game.walk().count());
            survivors += 1;
        }
    }
    assert!(survivors > 100);
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn real_files_read_and_survive_writing() {
    let mut games = 0;
    for entry in fs::read_dir(common::test_data("pgn")).unwrap() {
        let path = entry.unwrap().path();
        for game in pgn::read(File::open(&path).unwrap()) {
            let game = game.unwrap_or_else(|error| panic!("{}:{error}", path.display()));
            let text = game.to_string();
            let read = only_game(&text);
            assert!(read.walk().map(|(at, _)| at).eq(game.walk().map(|(at, _)| at)));
            assert_eq!(read.to_string(), text);
            games += 1;
        }
    }
    assert_eq!(games, 11_150);
}
