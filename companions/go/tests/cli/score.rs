//! The scorer and the `score` command.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Engine, SAMPLES, run};

#[test]
fn the_count_follows_the_rules_and_ignores_the_recorded_result() {
    assert_eq!(run(SAMPLES, &["score", "seki.sgf"]).output, "seki.sgf W+28.5\n");
    assert_eq!(run(SAMPLES, &["score", "--rules", "chinese", "seki.sgf"]).output, "seki.sgf W+31.5\n");
}

#[test]
fn servers_files_are_counted_and_each_guess_is_reported() {
    for (name, result, warning) in [
        ("katago-rules", "B+1.5", ""),
        ("komi-in-hundredths", "B+2.5", "line 1: KM[650] is taken as a komi of 6.5"),
        ("komi-in-ko", "B+1.5", "line 5: KO[7.5] is taken as a komi of 7.5"),
        ("quarter-point-komi", "B+1.5", "line 1: KM[375] is taken as a komi of 7.5 under Chinese rules"),
        ("unescaped-bracket", "B+2.5", "line 1: PB[Heron[4k]] has a"),
    ] {
        let scored = run(SAMPLES, &["score", &format!("sgf-{name}.sgf")]);
        assert_eq!(scored.output, format!("sgf-{name}.sgf {result}\n"));
        assert!(
            scored.errors.contains(warning) && scored.errors.is_empty() == warning.is_empty(),
            "{}",
            scored.errors
        );
    }
}

#[test]
fn a_missing_komi_and_bytes_that_do_not_decode_are_reported() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a\u{202e}.sgf"), b"(;SZ[3]PB[Ren\xe9];B[bb])").unwrap();
    let scored = run(&folder, &["score", "--encoding", "utf-8", "a\u{202e}.sgf"]);
    assert_eq!(scored.output, "a\\u{202e}.sgf B+8\n");
    assert!(scored.errors.contains("with --encoding") && scored.errors.contains("no komi was found"));
}

#[test]
fn eyes_in_seki_count_as_area_but_not_as_territory() {
    let mut engine = Engine::ours("");
    engine.set_up(".X.O.OX.. XXXOOOX.. OOOXXXX.. ..OX..... ..OX..... ..OX..... ..OX.....", 0.0);
    assert_eq!(
        engine.ask_sorted("final_status_list seki"),
        ["A6", "B6", "B7", "C6", "D6", "D7", "E6", "F6", "F7"]
    );
    assert_eq!(engine.ask("final_score"), "B+20");
    assert!(engine.ask("bratec-territory").starts_with("1 1 0 -1 -1 -1 1"));
    engine.ask("kgs-rules japanese");
    assert_eq!(engine.ask("final_score"), "B+18");
    assert!(engine.ask("bratec-territory").starts_with("0 1 0 -1 0 -1 1"));
}

#[test]
fn a_seki_that_rests_on_a_false_eye_stands() {
    let mut engine = Engine::ours("");
    engine.set_up("....... ....... ...OOOO ...OOXX ..OOXX. ..OXXOX ..OX.O.", 0.0);
    assert_eq!(engine.ask("final_status_list dead"), "");
    assert!(engine.ask_sorted("final_status_list seki").contains(&"F1".into()));
}

#[test]
fn the_board_shows_territory_and_dead_stones() {
    let output = run(SAMPLES, &["score", "--board", "seki.sgf"]).output;
    assert!(
        output.contains("\n 7 x @ x X O o o # o\n") && output.contains("\n 1 . O O O . X O o o\n"),
        "{output}"
    );
}

#[test]
fn json_gives_every_point_an_owner() {
    let game: Value = serde_json::from_str(&run(SAMPLES, &["score", "--json", "seki.sgf"]).output).unwrap();
    assert_eq!((&game["result"], &game["dead"]), (&json!("W+28.5"), &json!(["B7", "H7"])));
    assert_eq!(game["stones"][2], json!([0, -1, 0, 1, -1, 0, 0, 1, 0]));
    assert_eq!(game["owner"][2], json!([1, 1, 1, 1, -1, -1, -1, -1, -1]));
    assert_eq!(game["owner"][8], json!([0, -1, -1, -1, 0, 1, -1, -1, -1]));
}

#[test]
fn a_file_name_stays_text_in_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(Path::new(SAMPLES).join("seki.sgf"), folder.path().join("a&b.sgf")).unwrap();
    let picture = run(&folder, &["score", "--svg", "a&b.sgf"]).output;
    assert!(picture.starts_with("<svg ") && picture.contains(">W+28.5 a&amp;b.sgf</text>"));
    assert_eq!(picture.matches(" dead\"").count(), 2);
}

#[test]
fn a_bad_file_is_named_and_the_others_are_scored() {
    let folder = tempfile::tempdir().unwrap();
    let good = fs::read_to_string(Path::new(SAMPLES).join("seki.sgf")).unwrap();
    fs::write(folder.path().join("mixed.sgf"), format!("(;SZ[21]){good}")).unwrap();
    fs::File::create(folder.path().join("huge.sgf")).unwrap().set_len(17 << 20).unwrap();
    let result = run(&folder, &["score", "missing.sgf", "huge.sgf", "mixed.sgf"]);
    assert_eq!((result.succeeded, &*result.output), (false, "mixed.sgf W+28.5\n"));
    for message in ["missing.sgf: ", "huge.sgf: the file is larger", "mixed.sgf: game 1: SZ[21]"] {
        assert!(result.errors.contains(message), "{}", result.errors);
    }
}

#[cfg(unix)]
#[test]
fn output_that_cannot_be_written_is_named_and_lost_warnings_stop_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["score", "missing.sgf", &format!("{SAMPLES}/seki.sgf")];
    let result = crate::run_in_shell(&folder, "ulimit -f 0; exec \"$@\" >results", &arguments);
    assert!(!result.succeeded && result.errors.contains("cannot write the output: File too large"));
    let result = crate::run_in_shell(&folder, "ulimit -f 0; exec \"$@\" 2>errors", &arguments);
    assert!(!result.succeeded && result.output.ends_with("seki.sgf W+28.5\n"));
}

/// The share of a folder's games whose count equals the result that their players agreed on.
fn share_of_exact_results(board: &str) -> f64 {
    let folder =
        Path::new(&std::env::var("BRATEC_TEST_DATA").expect("BRATEC_TEST_DATA is not set")).join("go");
    let index = fs::read_to_string(folder.join("index.tsv")).unwrap();
    let rows = index.lines().filter(|row| row.starts_with(board)).map(|row| Vec::from_iter(row.split('\t')));
    let (files, results): (Vec<&str>, Vec<&str>) = rows.map(|row| (row[0], row[4])).unzip();
    let scored = run(&folder, &[&["score"], &files[..]].concat());
    assert!(scored.succeeded, "{}", scored.errors);
    let is_exact =
        |(line, result): &(&str, &str)| line.ends_with(&format!(" {}", result.trim_end_matches(".0")));
    let exact = scored.output.lines().zip(results).filter(is_exact).count();
    println!("{board}: {exact} of {} exact", files.len());
    exact as f64 / files.len() as f64
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn real_games_on_9x9_are_counted_exactly() {
    assert!(share_of_exact_results("9x9") >= 0.95);
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn real_games_on_19x19_are_counted_exactly() {
    assert!(share_of_exact_results("19x19") >= 0.80);
}
