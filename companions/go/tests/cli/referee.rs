//! The `match` command.

use std::fs;
use std::path::Path;

use crate::{PROGRAM, Run, SAMPLES, run};

const PASS: &str = "echo = pass; echo";

fn scripted(action_as_black: &str) -> String {
    format!("sh '{SAMPLES}/scripted.sh' '{action_as_black}'")
}

fn play(folder: &Path, first: &str, second: &str, options: &str) -> Run {
    let options = Vec::from_iter(options.split_whitespace());
    run(folder, &[&["match", first, second, "--size", "5"], &options[..]].concat())
}

#[test]
fn a_match_alternates_colours_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let engine = format!("'{PROGRAM}' --playouts 60 --no-resign --seed 1");
    assert!(play(folder.path(), &engine, &engine, "--games 1").output.starts_with("game 1: "));
    let output = play(folder.path(), &engine, &engine, "--games 2").output;
    assert!(output.starts_with("game 2: ") && output.contains("(second had Black)\ngames: 2\n"), "{output}");
    assert_eq!(output.contains("peak memory"), cfg!(target_os = "linux"));

    let scored = run(folder.path().join("match"), &["score", "game-0002.sgf"]).output;
    assert!(output.starts_with(&scored.trim().replace("game-0002.sgf", "game 2:")), "{scored}");
    let refused = play(folder.path(), &engine, &engine, "--games 3 --komi 1");
    assert!(!refused.succeeded && refused.errors.contains("another match"));
}

#[test]
fn a_fault_forfeits_that_game_only() {
    for (action, cause) in [
        ("exit 3", "Black exited"),
        ("sleep 600", "Black did not answer"),
        ("echo = A1; echo", "Black played A1, which is illegal"),
        ("echo = Z99; echo", "Black answered"),
        ("echo \\? tired; echo", "Black refused"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let timeout = if action.starts_with("sleep") { 2 } else { 60 };
        let options = format!("--games 2 --timeout {timeout}");
        let output = play(folder.path(), &scripted(action), &scripted(PASS), &options).output;
        assert!(
            output.starts_with(&format!("game 1: W+F, second wins (first had Black); {cause}")),
            "{output}"
        );
        assert!(output.contains("game 2: W+7.5, first wins") && output.ends_with("stopped: 1\n"), "{output}");
    }
}

#[test]
fn the_referee_counts_for_itself_and_flags_other_opinions() {
    let folder = tempfile::tempdir().unwrap();
    let output = play(folder.path(), &scripted(PASS), &scripted(PASS), "--games 1").output;
    assert!(output.starts_with("game 1: W+7.5, second wins (first had Black); disputed: first counts B+1"));
}

#[test]
fn a_missing_program_stops_the_match_without_a_result() {
    let folder = tempfile::tempdir().unwrap();
    let result = play(folder.path(), &scripted(PASS), "./absent", "");
    assert!(!result.succeeded && result.errors.contains("cannot start \"./absent\""));
    assert!(!folder.path().join("match/match.json").exists());
}

#[test]
fn results_of_format_version_1_still_open() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(Path::new(SAMPLES).join("match-v1.json"), folder.path().join("match.json")).unwrap();
    let output =
        play(folder.path(), "bratec-go --playouts 100", "bratec-go --playouts 20", "--games 2 --out .")
            .output;
    assert!(output.starts_with("games: 2\n") && output.contains("peak memory"), "{output}");
}
