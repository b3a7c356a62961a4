//! The binary, as a client or a person at the prompt meets it.

use assert_cmd::Command;
use bratec::Engine;

/// Pipes the input in, and expects a clean exit at its end.
fn dialogue(input: impl Into<Vec<u8>>) -> Vec<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    let assert =
        command.write_stdin(input).timeout(std::time::Duration::from_secs(120)).assert().success().stderr("");
    String::from_utf8(assert.get_output().stdout.clone()).unwrap().lines().map(String::from).collect()
}

fn starting<'a>(lines: &'a [String], prefix: &str) -> Vec<&'a str> {
    lines.iter().filter_map(|line| line.strip_prefix(prefix)).collect()
}

#[test]
fn nothing_is_said_before_the_greeting() {
    let lines = dialogue("xboard\nprotover 2\n\u{feff}uci\r\nisready\n");
    assert!(lines[0].starts_with("id name Bratec"));
    assert_eq!(lines[lines.len() - 2..], ["uciok", "readyok"]);
}

#[test]
fn the_manual_names_every_option() {
    let manual = include_str!("../docs/uci.md");
    let offered = Engine::options().iter().map(|option| option.name());
    // Search parameters, under the `tune` feature, are in lower case.
    for name in offered.filter(|name| name.starts_with(char::is_uppercase)) {
        assert!(manual.contains(&format!("`{name}`")), "docs/uci.md lacks {name}");
    }
}

#[test]
fn piped_searches_finish_in_turn_and_an_endless_one_stops_at_the_end_of_input() {
    let lines = dialogue("go depth 9\nposition startpos moves e2e4\ngo depth 8\ngo infinite\n");
    let answers: Vec<_> = (0..lines.len()).filter(|&index| lines[index].starts_with("bestmove")).collect();
    assert_eq!(answers.len(), 3);
    assert!(lines[answers[0] - 1].starts_with("info depth 9 "));
    assert!(lines[answers[1] - 1].starts_with("info depth 8 "));
}

#[test]
fn bad_input_is_named_and_play_goes_on() {
    let mut input = b"\xff\xfe\0\n".to_vec();
    input.extend(
        b"position fen 8/8/8/8/8/8/8/8 w - - 0 1\nposition startpos moves e2e4 e2e4\nposition\n\
          setoption name Hash value -5\nsetoption name Hash value 1048576\nsetoption name Nonsense value 1\n\
          setoption name Parallel Search value both\nsetoption name EvalFile value Cargo.toml\ngo depth deep\n",
    );
    let lines = dialogue(input);
    let causes = [
        "White has 0 kings",
        "'e2e4' is illegal",
        "position needs 'startpos'",
        "'-5' is not a whole number from 1 to 1048576",
        "keeping 16 MB",
        "no option 'Nonsense'",
        "'both' is not YBW or LazySMP",
        "Cargo.toml: it is not a Bratec network",
        "depth needs a number, not 'deep'",
    ];
    let notices = starting(&lines, "info string ");
    assert_eq!(notices.len(), causes.len(), "{notices:?}");
    for (notice, cause) in notices.iter().zip(causes) {
        assert!(notice.contains(cause), "{notice}");
    }
    assert_eq!(starting(&lines, "bestmove").len(), 1);
}

#[test]
fn trivial_positions_do_not_flood() {
    for fen in ["7k/8/6K1/8/8/8/8/R7 w - - 0 1", "7k/8/8/8/8/8/8/K7 w - - 0 1"] {
        let lines = dialogue(format!("position fen {fen}\ngo depth 200\n"));
        assert!(lines.len() < 50, "{} lines", lines.len());
        assert!(lines[lines.len() - 2].starts_with("info depth 200 "));
    }
}

#[test]
fn perft_lists_every_move_and_the_total() {
    let lines = dialogue("go perft 3\n");
    assert_eq!((lines.len(), starting(&lines, "e2e4: ")), (22, vec!["600"]));
    assert_eq!(lines[21], "Nodes searched: 8902");

    let assert = Command::new(env!("CARGO_BIN_EXE_bratec")).args(["perft", "6"]).assert().success();
    assert!(assert.get_output().stdout.ends_with(b"Nodes searched: 119060324\n"));
}

#[test]
fn castling_is_written_in_the_style_that_the_client_chose() {
    let search = "position fen 2rkr3/2p1p3/8/8/8/8/8/R3K3 w Q - 0 1\ngo depth 3 searchmoves e1a1\n";
    assert_eq!(starting(&dialogue(search), "bestmove "), ["e1c1"]);
    let lines = dialogue(format!("setoption name UCI_Chess960 value true\n{search}d\n"));
    assert_eq!(starting(&lines, "bestmove "), ["e1a1"]);
    assert_eq!(starting(&lines, "Fen: "), ["2rkr3/2p1p3/8/8/8/8/8/R3K3 w A - 0 1"]);
}

#[test]
fn eval_names_its_source_and_chances_are_shown_on_request() {
    let lines = dialogue(
        "eval\nsetoption name Evaluation value Classical\neval\nsetoption name UCI_ShowWDL value true\n\
         position fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1\neval\ngo depth 2\n",
    );
    let sources: Vec<_> =
        starting(&lines, "Final evaluation").iter().filter_map(|it| it.split('(').nth(1)).collect();
    assert_eq!(sources, ["network)", "classical)", "known endgame)"]);
    assert!(lines[lines.len() - 2].contains("score mate 1 wdl 1000 0 0 nodes"));
}
