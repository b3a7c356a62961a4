//! `study add` and `study export`, and the sample of each version of the store.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use bratec::internals::study::Store;
use bratec::pgn;
use serde_json::{Value, json};

use crate::client::{Study, command};
use crate::{SEASON, day, empty, ids};

/// The exit status, the output and the messages.
fn run(folder: &Path, arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::from_std(command(folder));
    let output =
        command.args(arguments.split('|')).args(["--nodes", "2000"]).write_stdin(input).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

#[test]
fn games_are_added_once_and_come_out_annotated() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments, input| run(folder.path(), arguments, input);
    assert!(run("export", "").2.contains("there is no study in"));
    assert!(run("add|-", SEASON).2.contains("say with --player"));
    assert!(run("add|-|--player|Pupl", SEASON).2.contains("the nearest names are 'Pupil, Paula'"));
    assert_eq!(run("add|-|--player|Paula Pupil", SEASON).1, "Games added: 4, there already: 0\n");
    let exported = run("export", "").1;
    assert_eq!(pgn::read(exported.as_bytes()).filter(Result::is_ok).count(), 4);
    assert!(exported.contains("Misses 30...Nc2+") && exported.contains("[%clk 0:00:59]"), "{exported}");

    let with_bad_game = format!("1. e5 *\n\n{exported}");
    let (status, stdout, stderr) = run("add|-", &with_bad_game);
    assert_eq!((status, stdout.as_str()), (1, "Games added: 0, there already: 4\n"));
    assert_eq!(stderr, "stdin:1: 'e5' is illegal here\n");
    assert_eq!(run("export", "").1, exported);
}

#[test]
fn games_can_be_added_beside_a_running_server() {
    let (study, folder) = empty();
    assert_eq!(run(folder.path(), "add|-|--player|Paula Pupil", SEASON).0, 0);
    assert_eq!(study.ask("report", json!({}))["overall"]["games"], 4);
}

#[test]
fn a_store_of_version_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("study.sqlite"), include_bytes!("v1.sqlite")).unwrap();
    let exported = run(folder.path(), "export", "").1;
    for part in [
        "Misses 30...Nc2+",
        "(1... c5 {My note})",
        "[Repertoire \"Mine\"]",
        "1. d4 *",
        "1. c4 {[%clk 0:04:58]} *",
    ] {
        assert!(exported.contains(part), "{part} is not in {exported}");
    }
    let card: Value = serde_json::from_str(&run(folder.path(), "export|--training", "").1).unwrap();
    assert_eq!([&card["theme"], &card["answers"][0]["right"]], [&json!("Forks"), &json!(false)]);

    // Another coach made its summaries, so they are made again.
    assert_eq!(Store::open(folder.path()).unwrap().waiting_count().unwrap(), 4);
    let study = Study::quick(folder.path());
    study.await_reviews();
    assert_eq!(ids(&study, json!({ "row": "Forks" })), json!([4, 2]));
    assert_eq!(study.ask("repertoires", day(0))[0]["training"]["cards"], 7);
    assert_eq!(study.send("add_games", SEASON).unwrap()["known"], 4);
}
