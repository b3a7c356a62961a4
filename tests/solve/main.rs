//! `bratec solve`, as a user runs it.

#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod engines;
mod result_files;

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};

const SUITE: &str = r#"A small suite
7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id "mate";
7k/8/6K1/8/8/8/8/R7 w - - am Ra8; id "perverse";
7k/8/5K2/8/8/8/8/R7 w - - dm 2; id "mate in two";
4k3/8/8/3q4/4P3/8/8/4K3 w - - bm exd5; c0 "exd5=10, e5=1"; id "Greed.001";
4k3/8/8/3q4/4P3/8/8/4K3 w - - bm e5; c0 "e5=10, exd5=3"; id "Greed.002";
4k3/8/8/8/4P3/8/8/4K3 w - - 0 1
"#;

/// A folder with the suite in it, in which commands run.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("suite.epd", SUITE);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
        command.current_dir(&self.0).arg("solve").args(arguments.split(' '));
        command
    }

    fn run(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {output:?}");
        output
    }

    fn json(&self, arguments: &str, status: i32) -> Vec<Value> {
        let output = self.run(&format!("--json {arguments}"), status).stdout;
        String::from_utf8(output).unwrap().lines().map(|line| line.parse().unwrap()).collect()
    }

    fn refuses(&self, arguments: &str, cause: &str) {
        let message = String::from_utf8(self.run(arguments, 2).stderr).unwrap();
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

/// Some fields of a JSON line.
fn pick(line: &Value, fields: &str) -> Value {
    fields.split(' ').map(|field| line[field].clone()).collect()
}

/// All that does not depend on the clock.
fn timeless(lines: &[Value]) -> Vec<Value> {
    lines.iter().map(|line| pick(line, "id move solved depth score nodes points positions")).collect()
}

#[test]
fn each_kind_of_goal_is_judged_and_summed_up() {
    let folder = Folder::new();
    let lines = folder.json("suite.epd --nodes 5000 --failed failed.epd", 0);
    let verdicts: Value = lines[..6].iter().map(|line| line["solved"].clone()).collect();
    assert_eq!(verdicts, json!([true, false, true, true, false, null]));
    assert_eq!(
        pick(&lines[0], "id fen move mate"),
        json!(["mate", "7k/8/6K1/8/8/8/8/R7 w - - 0 1", "a1a8", 1])
    );
    assert_eq!(pick(&lines[6], "fen positions solved unjudged skipped"), json!([null, 6, 3, 1, 0]));
    assert_eq!(lines[6]["themes"], json!([{"name": "Greed", "points": 13, "max_points": 20}]));
    let failed: Vec<_> = [2, 5].map(|index| SUITE.lines().nth(index).unwrap()).into();
    assert_eq!(folder.read("failed.epd").lines().collect::<Vec<_>>(), failed);
}

#[test]
fn bad_lines_are_named_and_the_rest_is_solved() {
    let folder = Folder::new();
    folder.write("suite.epd", &SUITE.replace("am Ra8", "am Qa8"));
    let mut command = folder.command("- --depth 3");
    let output = command.stdin(fs::File::open(folder.0.path().join("suite.epd")).unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "stdin:3: am: 'Qa8' is illegal here\n");
    let text = String::from_utf8(output.stdout).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("mate ok Ra8# #1/") && text.contains("skipped lines 1"), "{text}");
}

#[test]
fn usage_errors_name_their_cause_and_harm_no_file() {
    let folder = Folder::new();
    folder.write("prose.txt", "Nothing to solve here.\n");
    for (arguments, cause) in [
        ("absent.epd", "cannot read absent.epd"),
        ("prose.txt", "prose.txt has no positions"),
        ("suite.epd --time 1 --nodes 1", "cannot be used with"),
        ("suite.epd --time nan", "a number of seconds"),
        ("suite.epd --shard 0/2", "I from 1 to N"),
        ("suite.epd --option Wings=2", "an option 'Wings'"),
        ("suite.epd --engine ./absent", "cannot start ./absent"),
        ("suite.epd --failed ./suite.epd", "it is also an input"),
        ("suite.epd --output new --failed ./new", "another output has the same name"),
        ("suite.epd --failed -", "a file's name is needed"),
        ("suite.epd --output prose.txt", "prose.txt exists"),
        ("suite.epd --output prose.txt --resume", "no result file"),
    ] {
        folder.refuses(arguments, cause);
    }
    let suite = fs::File::open(folder.0.path().join("suite.epd")).unwrap();
    let through_stdin = folder.command("- --failed suite.epd").stdin(suite).output().unwrap();
    assert!(String::from_utf8(through_stdin.stderr).unwrap().contains("it is also an input"));
    assert_eq!((folder.read("suite.epd").as_str(), folder.read("prose.txt").len()), (SUITE, 23));
}

#[test]
fn a_long_mate_that_is_not_found_leaves_some_of_the_limit_to_find_a_move() {
    let folder = Folder::new();
    folder.write("one.epd", "rnb1kbnr/ppp1pppp/8/3q4/4P3/8/PPP2PPP/RNBQKBNR w KQkq - dm 20");
    let output = folder.run("one.epd --nodes 80000", 0);
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "");
    let line = &folder.json("one.epd --nodes 80000", 0)[0];
    folder.write("plain.epd", "rnb1kbnr/ppp1pppp/8/3q4/4P3/8/PPP2PPP/RNBQKBNR w KQkq - bm exd5");
    let plain_depth = folder.json("plain.epd --nodes 4000", 0)[0]["depth"].as_u64().unwrap();
    assert!(line["depth"].as_u64().unwrap() >= plain_depth && line["nodes"] == 80_000, "{line}");
}

#[test]
fn stopping_early_ends_a_position_that_is_right() {
    let folder = Folder::new();
    folder.write("one.epd", "rnb1kbnr/ppp1pppp/8/3q4/4P3/8/PPP2PPP/RNBQKBNR w KQkq - bm exd5 Qxd5");
    assert_eq!(
        pick(&folder.json("one.epd --depth 60 --stop-early=2", 0)[0], "solved depth"),
        json!([true, 7])
    );
}

#[test]
fn a_rating_needs_the_official_limit_or_is_called_an_estimate() {
    let folder = Folder::new();
    folder.write("bt2630.epd", &"7k/8/8/8/8/8/6q1/7K w - - am Kxg2\n".repeat(30));
    let rating =
        |more| pick(&folder.json(&format!("bt2630.epd --hash 1 {more}"), 0)[30], "rating rating_is_estimate");
    folder.refuses("bt2630.epd --depth 2 --estimate-rating", "cannot be used with");
    assert_eq!(rating("--time 0.001"), json!([null, false]));
    assert_eq!(rating("--time 0.001 --estimate-rating"), json!([1730, true]));
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA and Stockfish"]
fn stockfish_runs_beside_bratec() {
    let folder = Folder::new();
    folder.write("bk.epd", &fs::read_to_string(common::test_data("suites/bk.epd")).unwrap());
    let lines = folder.json("bk.epd --nodes 5000 --engine self --engine /usr/games/stockfish", 0);
    for (summary, name) in lines[48..].iter().zip(["Bratec", "Stockfish"]) {
        assert!(summary["engine"].as_str().unwrap().starts_with(name));
        assert!(summary["solved"].as_u64().unwrap() >= 5 && summary["errors"] == 0, "{summary}");
    }
    assert_eq!(lines.len(), 50);
}

#[test]
fn a_mate_does_not_count_towards_the_mean_depth() {
    let lines = Folder::new().json("suite.epd --nodes 5000", 0);
    let (summary, attempts) = lines.split_last().unwrap();
    let depth = |line: &Value| line["depth"].as_f64().unwrap();
    let unmated: Vec<_> = attempts.iter().filter(|line| line["mate"].is_null()).map(depth).collect();
    assert!((1..attempts.len()).contains(&unmated.len()));
    assert!((depth(summary) - unmated.iter().sum::<f64>() / unmated.len() as f64).abs() < 1e-9);
}

#[test]
fn a_shard_is_neither_replaced_by_failures_nor_merged_alone_without_a_word() {
    let folder = Folder::new();
    folder.run("suite.epd --nodes 10 --shard 1/2 --output run", 0);
    folder.refuses("suite.epd --nodes 10 --failed run", "it holds the results of a run");
    assert!(String::from_utf8(folder.run("--merge run", 1).stderr).unwrap().contains("only 3 of 6 results"));
}
