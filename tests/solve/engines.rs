//! Other engines, played by a shell script, and signals.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::{Folder, pick};

/// Always plays `a1a2`, and misbehaves as the position's move number tells it to.
const SCRIPT: &str = r#"#!/bin/sh
while read -r line; do
    case $line in
        uci) printf 'id name Script\noption name Fatal type button\nuciok\n' ;;
        setoption*) exit 1 ;;
        isready) echo readyok ;;
        position*) mode=${line##* } ;;
        go*) case $mode in
            1) printf 'info depth 1 score cp 5 pv a1a2\nbestmove a1a2\n' ;;
            2) exit 1 ;;
            3) echo 'bestmove a1h8' ;;
            4) echo 'info depth 1 score cp 5 pv a1a2' ;;
            6) echo 'info depth 1 score cp 5 pv a1b1'; sleep 1; echo 'bestmove a1a2' ;;
            7) sleep 1; echo 'bestmove a1a2' ;;
            8) while :; do printf 'info depth 1 nodes 5 score cp 5 pv a1a2\ninfo string busy\n'; sleep 0.05; done ;;
            9) (echo started; exec sleep 120) > held ;;
        esac ;;
        stop) [ "$mode" = 4 ] && echo 'bestmove a1a2' ;;
        quit) exit ;;
    esac
done
"#;

fn folder(modes: &[u32]) -> Folder {
    let folder = Folder::new();
    // Another process makes the copy that runs: a file that we have open for writing cannot be run, and
    // the forks of other tests may still hold ours.
    folder.write("script", SCRIPT);
    let installed = Command::new("install").args(["script", "engine"]).current_dir(&folder.0).status();
    assert!(installed.unwrap().success());
    let lines = modes.iter().map(|mode| format!("7k/8/8/8/8/8/8/R3K3 w - - 0 {mode} bm Ra2\n"));
    folder.write("modes.epd", &lines.collect::<String>());
    folder
}

#[test]
fn an_engine_that_crashes_cheats_or_hangs_fails_only_that_position() {
    let lines = folder(&[2, 1, 3, 4, 5, 1]).json("modes.epd --engine ./engine --time 0.1", 0);
    let outcomes: Value = lines[..6].iter().map(|line| pick(line, "solved error")).collect();
    let expected = json!([
        [false, "Script has exited"],
        [true, null],
        [false, "Script gave no legal move"],
        [true, null],
        [false, "Script does not answer"],
        [true, null],
    ]);
    assert_eq!((outcomes, &lines[6]["errors"]), (expected, &json!(3)));
}

#[test]
fn a_late_answer_counts_for_nothing_and_a_fatal_option_is_named() {
    let folder = folder(&[6, 7]);
    let lines = folder.json("modes.epd --engine ./engine --time 0.1", 0);
    assert_eq!(pick(&lines[0], "solved"), json!([false]));
    assert_eq!(pick(&lines[1], "solved error"), json!([false, "Script answered after the time limit"]));
    folder.refuses("modes.epd --engine ./engine --option Fatal=", "cannot set Fatal=: Script has exited");
}

#[test]
fn engines_stand_side_by_side() {
    let output = folder(&[1]).run("modes.epd --engine ./engine --engine ./engine --depth 1", 0).stdout;
    let text = String::from_utf8(output).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("modes.epd Script Script #2 solved 1/1 1/1"), "{text}");
}

#[test]
fn ctrl_c_drops_the_position_in_hand_and_keeps_the_rest() {
    let folder = folder(&[1, 4]);
    let arguments = "modes.epd --engine ./engine --time 600 --json --output run --failed earlier.epd";
    folder.write("earlier.epd", "the last run's list");
    let mut child = folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    folder.refuses(&format!("{arguments} --resume"), "another run is writing run");
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let summary: Value = lines.next().unwrap().unwrap().parse().unwrap();
    assert_eq!(pick(&summary, "positions missing"), json!([1, 1]));
    assert_eq!((child.wait().unwrap().code(), folder.read("run").lines().count()), (Some(130), 2));
    assert_eq!(folder.read("earlier.epd"), "the last run's list");
}

#[test]
fn an_engine_that_repeats_itself_has_hung() {
    let lines = folder(&[8, 1]).json("modes.epd --engine ./engine --nodes 1000 --patience 0.2", 0);
    assert_eq!(pick(&lines[0], "solved error"), json!([false, "Script does not answer"]));
    assert_eq!(lines[1]["solved"], true);
}

#[test]
fn a_hung_engine_dies_with_its_wrapper_however_the_run_ends() {
    for (limit, signals, status) in [("0.1", "", 0), ("600", "kill -INT $0; sleep 0.5; kill $0", 130)] {
        let folder = folder(&[9]);
        assert!(Command::new("mkfifo").arg("held").current_dir(&folder.0).status().unwrap().success());
        let mut solve = folder.command(&format!("modes.epd --engine ./engine --time {limit}"));
        let mut solve = solve.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // The pipe stays open for as long as the wrapper's child lives.
        let mut held = BufReader::new(File::open(folder.0.path().join("held")).unwrap()).lines();
        assert_eq!(held.next().unwrap().unwrap(), "started");
        let start = Instant::now();
        Command::new("sh").args(["-c", signals, &solve.id().to_string()]).status().unwrap();
        assert_eq!(solve.wait().unwrap().code(), Some(status));
        assert!(held.next().is_none() && start.elapsed() < Duration::from_secs(100), "it slept to its end");
    }
}

#[test]
fn an_option_for_one_engine_overrides_that_for_all() {
    let (folder, pair) = (folder(&[1]), "modes.epd --depth 1 --engine self --engine self");
    let lines =
        folder.json(&format!("{pair} --option 2:hash=2 --option Hash=1 --option 2:Tactical=false"), 0);
    assert_eq!(lines[2]["options"], json!({"Threads": "1", "Tactical": "true", "Hash": "1"}));
    assert_eq!(lines[3]["options"], json!({"Threads": "1", "Tactical": "false", "hash": "2"}));
    folder.refuses(&format!("{pair} --option 3:Hash=1"), "Hash is for engine 3, but this run has 2");
    folder.refuses(&format!("{pair} --engine ./engine --option 3:Hash=1"), "Script has no option 'Hash'");
}
