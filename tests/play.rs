//! `bratec play`, driven through its standard input.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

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
    assert!(shown.contains("Try Ra1#. It gives mate") && shown.contains("Black mates: 0-1"), "{shown}");
    let results: Vec<_> = games(&path).iter().map(|game| game.result).collect();
    assert_eq!(results, [GameResult::Draw, GameResult::Win(Color::Black)]);
}

#[test]
fn a_saved_game_goes_on_in_its_file_with_its_side_level_and_clock() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    fs::write(&path, "1. d4 d5 1/2-1/2").unwrap();
    let arguments =
        ["--color", "black", "--elo", "900", "--clock", "60+30", "--instant", "--pgn", "games.pgn"];
    assert!(play(folder.path(), &arguments, "h6\nquit\n").contains("[you 60:00, Bratec 60:"));
    let before = games(&path).pop().unwrap();

    let shown = play(folder.path(), &["--resume", "games.pgn", "--instant"], "a6\nresign\n");
    assert!(
        shown.contains("You play Black against Bratec at 900 Elo") && shown.contains("[you 60:2"),
        "{shown}"
    );
    let [first, after] = &games(&path)[..] else { panic!("{shown}") };
    assert_eq!((first.result, after.result), (GameResult::Draw, GameResult::Win(Color::White)));
    assert_eq!((&after.main_line.plies[..3], after.main_line.plies.len()), (&before.main_line.plies[..], 5));
    let refusal = cargo_bin_cmd!("bratec").args(["play", "--resume"]).arg(&path).output().unwrap();
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("has no unfinished game"));
}

#[test]
fn a_game_from_elsewhere_goes_on_in_a_new_file() {
    let folder = tempfile::tempdir().unwrap();
    let text = "[White \"Anna\"]\n\n1. e4 {as always} e5 *\n";
    fs::write(folder.path().join("club.pgn"), text).unwrap();
    play(folder.path(), &["--resume", "club.pgn"], "Nf3\n");
    assert_eq!(fs::read_to_string(folder.path().join("club.pgn")).unwrap(), text);
    let saved = fs::read_to_string(folder.path().join("bratec-game-1.pgn")).unwrap();
    assert!(saved.contains("Anna") && saved.contains("1. e4 {as always} 1... e5 2. Nf3 "), "{saved}");
}

#[test]
fn the_flag_falls_while_nothing_is_typed() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    command.current_dir(folder.path()).args(["play", "--clock", "0.002"]).stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let _open_input = child.stdin.take();
    let shown = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(shown.contains("White loses on time: 0-1"), "{shown}");
    let game = games(&folder.path().join("bratec-game-1.pgn")).pop().unwrap();
    assert_eq!(
        (game.result, game.tags.get("Termination")),
        (GameResult::Win(Color::Black), Some("time forfeit"))
    );
}

#[test]
fn a_draw_is_taken_when_it_suits_bratec() {
    let folder = tempfile::tempdir().unwrap();
    for (fen, side, expected) in [
        ("4k3/pp6/8/8/8/8/PP6/R3K3 w - - 0 9", "white", "Draw by agreement: 1/2-1/2"),
        ("r3k3/pp6/8/8/8/8/PP6/4K3 w - - 0 50", "white", "Bratec declines"),
        ("8/1n6/4k3/8/8/4K3/8/3B4 b - - 19 60", "white", "Bratec offers a draw"),
    ] {
        let shown =
            play(folder.path(), &["--fen", fen, "--color", side, "--elo", "2400", "--seed", "1"], "draw\n");
        assert!(shown.contains(expected), "{shown}");
    }
}

#[test]
fn a_repertoire_is_followed_and_the_review_names_the_blunder() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.pgn"), "1. f3 e5 2. Kf2 (2. g4?? Qh4#) *").unwrap();
    let shown = play(folder.path(), &["--book", "mine.pgn"], "f3\ng4\nreview\n");
    for expected in
        ["1... e5 (book)", "which has Kf2.", "Qh4# (book)", "Type review", "2.g4??  Allows", "1 blunder"]
    {
        assert!(shown.contains(expected), "{expected}: {shown}");
    }
}

#[test]
fn a_file_never_gets_a_second_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let (path, original) = (folder.path().join("club.pgn"), include_bytes!("samples/faults/play-latin1.pgn"));
    fs::write(&path, original).unwrap();
    play(folder.path(), &["--resume", "club.pgn", "--pgn", "club.pgn"], "Nf3\n");
    play(folder.path(), &["--resume", "club.pgn"], "h3\n");
    let bytes = fs::read(&path).unwrap();
    assert!(bytes.starts_with(original));
    assert_eq!(bytes.windows(6).filter(|name| name == b"M\xfcller").count(), 2);
    assert_eq!(games(&path).iter().map(|game| game.main_line.plies.len()).collect::<Vec<_>>(), [2, 6]);
}

#[test]
fn a_person_named_bratec_is_not_the_engine() {
    let folder = tempfile::tempdir().unwrap();
    let text = include_str!("samples/faults/play-person-named-bratec.pgn");
    fs::write(folder.path().join("club.pgn"), text).unwrap();
    assert!(play(folder.path(), &["--resume", "club.pgn"], "Nf3\n").contains("White against Bratec at 1200"));
    assert_eq!(fs::read_to_string(folder.path().join("club.pgn")).unwrap(), text);
    assert_eq!(games(&folder.path().join("bratec-game-1.pgn"))[0].tags.get("White"), Some("Bratec, Janez"));
}

#[cfg(unix)]
#[test]
fn the_command_to_go_on_has_the_book_and_suits_the_shell() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Ann's book.pgn"), "1. e4 e5 *").unwrap();
    let shown = play(folder.path(), &["--book", "Ann's book.pgn"], "e4\n");
    assert!(shown.contains(r"bratec play --resume bratec-game-1.pgn --book 'Ann'\''s book.pgn'"), "{shown}");
}

#[cfg(unix)]
#[test]
fn a_game_that_cannot_be_saved_is_reported_at_once_and_printed_at_an_interrupt() {
    use std::io::{BufRead, BufReader, Write};

    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new("sh");
    command.current_dir(&folder).args(["-c", "ulimit -f 0; exec \"$0\" play", env!("CARGO_BIN_EXE_bratec")]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"e4\n").unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(
        said.next().unwrap().unwrap().starts_with("The game is not saved: cannot write bratec-game-1.pgn")
    );
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stdout).unwrap().contains("\n\n1. e4 "));
}

#[test]
fn an_endless_line_ends_the_game_which_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let input = format!("e4\n{}", "\0".repeat(100_000));
    let run = cargo_bin_cmd!("bratec").current_dir(&folder).arg("play").write_stdin(input).assert().code(2);
    assert!(
        String::from_utf8_lossy(&run.get_output().stderr).contains("longer than the limit of 65536 bytes")
    );
    assert_eq!(games(&folder.path().join("bratec-game-1.pgn"))[0].main_line.plies.len(), 2);
}

#[test]
fn why_judges_any_move_without_playing_it_and_threat_names_the_danger() {
    let folder = tempfile::tempdir().unwrap();
    let fen = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3";
    let arguments = ["--fen", fen, "--color", "black"];
    let shown = play(folder.path(), &arguments, "threat\nWhy not Nf6?\nwhy Ke6\nwhy\nfen\nquit\n");
    for answer in
        ["White threatens mate in 1: 4.Qxf7#.", "3...Nf6?? Blunder", "is illegal", "not moved yet", fen]
    {
        assert!(shown.contains(answer), "{answer}: {shown}");
    }
}
