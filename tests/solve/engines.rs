//! Other engines, played by a shell script, and signals.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::{Desk, pick};

/// Always plays `a1a2`, and misbehaves as the position's move number tells it to.
const SCRIPT: &str = r#"#!/bin/sh
while read -r line; do
    case $line in
        uci) printf 'id name Script\noption name Fatal type button\nuciok\n' ;;
        setoption*) exit 1 ;;
        isready) echo readyok ;;
        position*) mood=${line##* } ;;
        go*) case $mood in
            1) printf 'info depth 1 score cp 5 pv a1a2\nbestmove a1a2\n' ;;
            2) exit 1 ;;
            3) echo 'bestmove a1h8' ;;
            4) echo 'info depth 1 score cp 5 pv a1a2' ;;
            6) echo 'info depth 1 score cp 5 pv a1b1'; sleep 1; echo 'bestmove a1a2' ;;
            7) sleep 1; echo 'bestmove a1a2' ;;
        esac ;;
        stop) [ "$mood" = 4 ] && echo 'bestmove a1a2' ;;
        quit) exit ;;
    esac
done
"#;

fn desk(moods: &[u32]) -> Desk {
    let desk = Desk::new();
    // Another process makes the copy that runs: a file that we have open for writing cannot be run, and
    // the forks of other tests may still hold ours.
    desk.write("script", SCRIPT);
    let installed = Command::new("install").args(["script", "engine"]).current_dir(&desk.0).status();
    assert!(installed.unwrap().success());
    let lines = moods.iter().map(|mood| format!("7k/8/8/8/8/8/8/R3K3 w - - 0 {mood} bm Ra2\n"));
    desk.write("moods.epd", &lines.collect::<String>());
    desk
}

#[test]
fn an_engine_that_crashes_cheats_or_hangs_fails_only_that_position() {
    let lines = desk(&[2, 1, 3, 4, 5, 1]).json("moods.epd --engine ./engine --time 0.1", 0);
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
    let desk = desk(&[6, 7]);
    let lines = desk.json("moods.epd --engine ./engine --time 0.1", 0);
    assert_eq!(pick(&lines[0], "solved"), json!([false]));
    assert_eq!(pick(&lines[1], "solved error"), json!([false, "Script answered after the time limit"]));
    desk.refuses("moods.epd --engine ./engine --option Fatal=", "cannot set Fatal=: Script has exited");
}

#[test]
fn engines_stand_side_by_side() {
    let output = desk(&[1]).run("moods.epd --engine ./engine --engine ./engine --depth 1", 0).stdout;
    let text = String::from_utf8(output).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("moods.epd Script Script #2 solved 1/1 1/1"), "{text}");
}

#[test]
fn ctrl_c_drops_the_position_in_hand_and_keeps_the_rest() {
    let desk = desk(&[1, 4]);
    let arguments = "moods.epd --engine ./engine --time 600 --json --output run --failed earlier.epd";
    desk.write("earlier.epd", "the last run's list");
    let mut child = desk.command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    desk.refuses(&format!("{arguments} --resume"), "another run is writing run");
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let summary: Value = lines.next().unwrap().unwrap().parse().unwrap();
    assert_eq!(pick(&summary, "positions missing"), json!([1, 1]));
    assert_eq!((child.wait().unwrap().code(), desk.read("run").lines().count()), (Some(130), 2));
    assert_eq!(desk.read("earlier.epd"), "the last run's list");
}
