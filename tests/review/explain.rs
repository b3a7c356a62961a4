//! `bratec explain`, and the records that it shares with a review.

use std::fs;

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::{review, stdout_of};

const FORK: &str = "q3k3/5ppp/8/1N6/8/8/5PPP/4K3 w - - 0 14";
const SCHOLAR: &str = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3";

/// Standard output, or after a failure standard error.
fn explain(arguments: &[&str], status: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    let run = command.args(["explain", "--nodes", "3000"]).args(arguments).assert().code(status);
    let output = run.get_output();
    assert!(status == 0 || output.stdout.is_empty());
    String::from_utf8_lossy(if status == 0 { &output.stdout } else { &output.stderr }).into()
}

fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_position_gets_its_standing_its_threat_and_its_best_move() {
    let text = explain(&[SCHOLAR], 0);
    let [_standing, threat, best] = Vec::from_iter(text.lines())[..] else { panic!("{text}") };
    assert_eq!(threat, "White threatens mate in 1: 4.Qxf7#.");
    assert!(best.starts_with("The best move is 3...") && best.contains("mate on f7"), "{best}");
    assert!(explain(&["7k/5Q2/8/8/8/8/8/K7 b"], 0).contains("stalemate"));
}

#[test]
fn each_move_gets_a_verdict_however_it_is_typed() {
    let text = explain(&[FORK, "h3", "14.Nc7+"], 0);
    let [bad, good] = Vec::from_iter(text.lines())[..] else { panic!("{text}") };
    assert!(bad.starts_with("14.h3?? Blunder (-") && bad.contains("Misses 14.Nc7+, which forks"), "{bad}");
    assert!(good.starts_with("14.Nc7+! Best move (") && good.contains("It forks"), "{good}");
    assert_eq!(explain(&Vec::from_iter(FORK.split(' ').chain(["h2h3,", "14.", "Nc7"])), 0), text);
}

#[test]
fn a_bad_question_is_refused_before_any_answer() {
    for (arguments, cause) in [
        (&["startpos", "e4", "e5"][..], "each move must be one of White's in this position"),
        (&["8/8/8 w"], "bad FEN: the board has 3 ranks"),
        (&["7k/5Q2/8/8/8/8/8/K7 b", "Kg8"], "the game is over"),
    ] {
        let said = explain(arguments, 2);
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn reasons_are_data_with_the_same_fields_in_a_review() {
    let [alone] = &records(&explain(&["--json", FORK, "h3"], 0))[..] else { panic!() };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("moves.jsonl");
    stdout_of(review().args(["-", "--records"]).arg(&path), &format!("[FEN \"{FORK}\"]\n14. h3 Qa1+ *"));
    let [first, second] = &records(&fs::read_to_string(path).unwrap())[..] else { panic!() };
    for record in [alone, first] {
        assert_eq!([&record["fen"], &record["mark"], &record["move"]["uci"]], [FORK, "blunder", "h2h3"]);
        let fork = record["reasons"].as_array().unwrap().iter().find(|it| it["role"] == "missed").unwrap();
        assert_eq!([&fork["kind"], &fork["squares"]], [&json!("fork"), &json!(["e8", "a8"])]);
    }
    assert!(alone.as_object().unwrap().keys().all(|field| second.get(field).is_some()));
    assert_eq!([&second["game"], &second["ply"]], [1, 2]);
    assert!(second["better"][0].is_object() || second["sequel"][0].is_object(), "{second}");
}
