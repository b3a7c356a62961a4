//! The `match` command.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{PROGRAM, Run, SAMPLES, run, run_in_shell};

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

#[test]
fn a_mistyped_option_stops_the_match_with_the_programs_own_words() {
    let folder = tempfile::tempdir().unwrap();
    let result = play(folder.path(), &scripted(PASS), &format!("'{PROGRAM}' --plyouts 5"), "");
    assert!(
        !result.succeeded && result.errors.contains("unexpected argument '--plyouts'"),
        "{}",
        result.errors
    );
    assert!(!folder.path().join("match/match.json").exists());
}

#[test]
fn a_program_that_has_played_forfeits_if_it_later_dies_on_starting() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("once.sh"), format!("mkdir started && exec {}", scripted(PASS))).unwrap();
    let output = play(folder.path(), "sh once.sh", &scripted(PASS), "--games 2").output;
    assert!(output.contains("game 2: B+F, second wins"), "{output}");
}

#[test]
fn a_flood_of_standard_error_does_not_block_a_program() {
    let folder = tempfile::tempdir().unwrap();
    let noisy = scripted(&format!("head -c 300000 /dev/zero >&2; {PASS}"));
    assert!(
        play(folder.path(), &noisy, &noisy, "--games 1 --timeout 60").output.starts_with("game 1: W+7.5")
    );
}

#[test]
fn games_of_unknown_origin_are_not_overwritten() {
    for name in ["game-0001.sgf", "game-0003.sgf"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), "mine").unwrap();
        let result = play(folder.path(), &scripted(PASS), &scripted(PASS), "--out .");
        assert!(!result.succeeded && result.errors.contains("would be overwritten"));
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "mine");
    }
}

#[test]
fn a_file_size_limit_is_named_and_the_match_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let player = scripted(PASS);
    let arguments = ["match", &player, &player, "--games", "9"];
    let result = run_in_shell(&folder, "ulimit -f 4; exec \"$@\"", &arguments);
    assert!(result.output.starts_with("game 1: ") && result.errors.contains("match.json: File too large"));
    assert!(!result.succeeded && !folder.path().join("match/.draft").exists());
    let output = run(&folder, &arguments).output;
    assert!(!output.contains("game 1: ") && output.contains("games: 9\n"), "{output}");
}

#[test]
fn a_stopped_referee_ends_its_programs_and_records_no_forfeit() {
    for signal in ["-INT", "-TERM"] {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let player = scripted("exec 3>pipe; sleep 60; echo survived >&3");
        let mut command = Command::new(PROGRAM);
        command.current_dir(&folder).args(["match", &player, &player]).stderr(Stdio::piped());
        let referee = command.spawn().unwrap();
        // This opens once Black is thinking, and ends once Black has gone.
        let mut pipe = fs::File::open(pipe).unwrap();
        let kill = format!("kill {signal} {}", referee.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let errors = String::from_utf8(referee.wait_with_output().unwrap().stderr).unwrap();
        assert!(errors.contains("stopped in game 1"), "{errors}");
        assert_eq!(pipe.read_to_end(&mut vec![]).unwrap(), 0);
        assert!(!folder.path().join("match/match.json").exists());
    }
}
