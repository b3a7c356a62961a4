//! The live board, and what is kept of it.

use serde_json::{Value, json};

use crate::client::{START, Study, command};
use crate::{empty, with_season};

fn first(study: &Study, fen: &str, moves: &[&str], kind: &str) -> Value {
    study.look(fen, moves).find(|event| event["kind"] == kind).unwrap()
}

fn edit(id: Value, moves: &[&str], edit: Value) -> Value {
    json!({ "id": id, "path": { "fen": START, "moves": moves }, "edit": edit })
}

#[test]
fn a_move_gets_lines_a_verdict_with_arrows_and_the_threat() {
    let (study, _folder) = with_season();
    let moves = ["e2e4", "e7e5", "f1c4", "b8c6", "d1h5", "g8f6"];
    let lines = first(&study, START, &moves, "lines");
    assert_eq!(lines["lines"].as_array().unwrap().len(), 3);
    assert_eq!([&lines["lines"][0][0]["score"], &lines["lines"][0][1][0]["san"]], ["Mate in 1", "Qxf7#"]);
    let remark = &first(&study, START, &moves, "verdict")["judged"]["remark"];
    assert_eq!(remark["sign"], "??");
    assert!(remark["drawings"].to_string().contains(r#"["h5","f7"]"#), "{remark}");
    assert_eq!(first(&study, START, &moves[..5], "threat")["arrows"], json!([["h5", "f7"]]));
    let assessment = first(&study, START, &moves, "assessment");
    assert_eq!([&assessment["standing"], &assessment["best"][0]["san"]], ["White mates in 1.", "Qxf7#"]);

    let records = &first(&study, START, &moves[..2], "records")["records"];
    assert_eq!([&records[0][0]["san"], &records[0][1]["losses"]], [&json!("Nf3"), &json!(1)]);
    let illegal = json!({ "fen": START, "moves": ["e2e5"] });
    assert_eq!(study.refusal("position", illegal), "'e2e5' is illegal here");
}

#[test]
#[ignore = "needs outside data"]
fn the_tablebases_answer() {
    let (folder, data) = (tempfile::tempdir().unwrap(), std::env::var("BRATEC_TEST_DATA").unwrap());
    let study = Study::start(command(folder.path()).args(["--option", &format!("SyzygyPath={data}/syzygy")]));
    let answer = first(&study, "8/8/4k3/8/8/3K4/4P3/8 w - - 0 1", &[], "tablebase");
    assert_eq!(answer["text"], "Tablebase: White wins, with Kd4 or Ke4.");
}

#[test]
fn variations_and_notes_outlive_a_kill() {
    let (study, folder) = with_season();
    let note = "A {note} with <b>, ' and\nŽ";
    study.ask("edit", edit(json!(1), &["e2e4", "c7c5", "g1f3"], json!("add")));
    study.ask("edit", edit(json!(1), &["e2e4", "c7c5", "c2c3"], json!({ "note": note })));
    study.ask("edit", edit(json!(1), &["e2e4", "c7c6", "d2d4"], json!({ "note": "Gone" })));
    study.ask("edit", edit(json!(1), &["e2e4", "c7c6"], json!("remove")));
    let refusal = study.refusal("edit", edit(json!(1), &["e2e4"], json!("remove")));
    assert_eq!(refusal, "the moves of the game itself stay");
    let board = study.ask("edit", edit(Value::Null, &["d2d4"], json!("add")));
    drop(study);

    let study = Study::quick(folder.path());
    let game = study.ask("game", json!({ "id": 1 }));
    assert_eq!(game["notes"], json!([{ "path": ["e2e4", "c7c5", "c2c3"], "text": note }]));
    assert!(game["game"]["review"].is_object());
    let pgn = study.get("api/export/1").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        pgn.contains("(1... c5 2. Nf3 (2. c3 {A (note) with <b>, ' and Ž}))") && !pgn.contains("Gone"),
        "{pgn}"
    );
    assert_eq!(study.ask("boards", Value::Null)[0]["id"], board);
    assert!(study.get("api/export").contains("1. d4 *"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_page_costs_nothing() {
    use std::thread::sleep;
    use std::time::Duration;

    let (study, _folder) = empty();
    first(&study, START, &["e2e4"], "lines");
    let ticks = || study.proc_file("stat").split(' ').skip(13).take(2).collect::<Vec<_>>().join("+");
    // Left alone, the search would go on for longer than these tries take.
    let is_at_rest = (0..8).any(|_| {
        let before = ticks();
        sleep(Duration::from_millis(400));
        ticks() == before
    });
    assert!(is_at_rest);
}
