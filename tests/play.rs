//! `bratec play`, driven through its standard input.

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use bratec::Color;
use bratec::internals::notation::pgn::{self, GameResult, PgnGame};

fn play(folder: &Path, arguments: &[&str], input: &str) -> String {
    let output =
        cargo_bin_cmd!("bratec").current_dir(folder).arg("play").args(arguments).write_stdin(input).unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn games(path: &Path) -> Vec<PgnGame> {
    pgn::read(fs::File::open(path).unwrap()).map(Result::unwrap).collect()
}

#[test]
fn a_game_with_a_slip_an_undo_and_a_resignation_is_saved_as_it_ended() {
    let folder = tempfile::tempdir().unwrap();
    let shown = play(folder.path(), &["--seed", "1"], "undo\ne5\ne2e4\nundo\nNf3\nresign\n");
    for expected in
        [" 1  R  N  B  Q  K  B  N  R\n", "no move of yours", "no pawn of yours can reach e5", "0-1"]
    {
        assert!(shown.contains(expected), "{shown}");
    }
    assert!(shown.is_ascii() && !shown.contains('\x1b'));
    play(folder.path(), &["--color", "black", "--elo", "600"], "");

    let [first] = &games(&folder.path().join("bratec-game-1.pgn"))[..] else { panic!() };
    assert_eq!((first.result, first.main_line.plies.len()), (GameResult::Win(Color::Black), 2));
    assert!(first.to_string().contains("1. Nf3 "));
    let [second] = &games(&folder.path().join("bratec-game-2.pgn"))[..] else { panic!() };
    assert_eq!((second.result, second.tags.get("WhiteElo")), (GameResult::Unknown, Some("600")));
}

#[test]
fn a_hint_finds_the_mate_and_the_game_joins_those_in_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    fs::write(&path, "1. d4 d5 1/2-1/2").unwrap();
    let arguments = ["--fen", "r7/8/8/8/8/6k1/8/7K b - - 0 1", "--pgn", "games.pgn"];
    let shown = play(folder.path(), &arguments, "hint\nRa1\n");
    assert!(shown.contains("Try Ra1#.") && shown.contains("Black mates: 0-1"), "{shown}");
    let results: Vec<_> = games(&path).iter().map(|game| game.result).collect();
    assert_eq!(results, [GameResult::Draw, GameResult::Win(Color::Black)]);
}
