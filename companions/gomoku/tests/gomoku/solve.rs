//! `pbrain-bratec solve` on files.

use std::path::{Path, PathBuf};

use bratec_gomoku::limit::Limit;
use bratec_gomoku::rules::Colour;
use bratec_gomoku::solver::{Method, Solver, Verdict};

use crate::{position, program};

const OPEN_THREE: &str = "id\tto_move\tblack\twhite\nthree\tw\t0,0\t5,5 6,5 7,5\n";

/// Whether it succeeds, its output, and its errors.
fn solve_file(path: &Path, options: &[&str]) -> (bool, String, String) {
    let run = program().arg("solve").arg(path).args(options).output().unwrap();
    (run.status.success(), String::from_utf8(run.stdout).unwrap(), String::from_utf8(run.stderr).unwrap())
}

fn solve(content: impl AsRef<[u8]>) -> (bool, String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    solve_file(file.path(), &["--time", "0.5"])
}

#[test]
fn files_are_read_however_they_were_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{OPEN_THREE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [
        OPEN_THREE.into(),
        utf16,
        format!("\u{feff}{OPEN_THREE}\n\t\t\t\n").replace('\n', "\r\n").into(),
        format!("My puzzles\n\n{OPEN_THREE}# the end").replace('\n', "\r").into(),
        OPEN_THREE.replace('\t', ";").into(),
        OPEN_THREE.replace("three\tw", "three\t\"w\n\n\"").into(),
        "White,note,ID,To move,Black\n\"5,5 6,5  7,5\",x, three ,White,\"0,0\"".into(),
    ] {
        let (success, output, errors) = solve(content);
        assert!(success && output.starts_with("three\twin by VCF\t"), "{output}{errors}");
        assert!(output.ends_with("\t4,5 3,5 8,5\nsolved 1/1\n"), "{output}");
    }
}

#[test]
fn the_encoding_is_detected_or_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"id;to_move;black;white\nCaf\xe9;w;0,0;5,5 6,5 7,5").unwrap();
    for (options, id, is_doubted) in [(&[][..], "Café", true), (&["--encoding", "cp1251"], "Cafй", false)] {
        let (_, output, errors) = solve_file(file.path(), options);
        assert!(output.starts_with(id) && errors.contains("--encoding") == is_doubted, "{output}{errors}");
    }
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_size_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a"), OPEN_THREE).unwrap();
    let script = ["-c", "ulimit -f 0; exec $0 solve a >b", env!("CARGO_BIN_EXE_pbrain-bratec")];
    let run = assert_cmd::Command::new("sh").current_dir(&folder).args(script).assert().code(1);
    assert!(run.get_output().stderr.starts_with(b"cannot write the output: File too large"));
}

#[test]
fn bad_rows_are_named_and_the_others_solved() {
    let rows = "a\tx\t\t\nb\tb\t15,0\t\nc\tb\t1,1\t1,1\nd\tb\t1;1\t\n\"e\tb\nf\tb\t0,0 1,0 2,0 3,0 4,0\t\n";
    let (success, output, errors) = solve(OPEN_THREE.replacen('\n', &format!("\n{rows}"), 1));
    assert!(!success && output.ends_with("solved 1/7\n"), "{output}");
    for expected in [
        "line 2: to_move must be b or w, not \"x\"",
        "line 3: black: 15,0 is off the 15x15 board",
        "line 4: white: 1,1 is already taken",
        "line 5: black: \"1;1\" is not a point",
        "line 6: the row ends before the column to_move",
        "line 7: Black has five in a row already",
    ] {
        assert!(errors.contains(expected), "{errors}");
    }
}

#[test]
fn a_lost_position_is_not_solved() {
    let (success, output, _) = solve("id\tto_move\tblack\twhite\nlost\tb\t0,0\t5,5 6,5 7,5 8,5\n");
    assert!(
        success && output.starts_with("lost\tnothing found") && output.ends_with("solved 0/1\n"),
        "{output}"
    );
}

#[test]
fn bad_files_are_explained() {
    for ((success, _, errors), expected) in [
        (solve("id\tblack\twhite\n"), "missing: to_move"),
        (solve(""), "missing: id, to_move, black, white"),
        (solve("id\tto_move\tblack\twhite\tblack\n"), "the column black twice"),
        (solve(vec![b'\n'; 17 << 20]), "larger than 16 MiB"),
        (solve_file(Path::new("absent.tsv"), &[]), "absent.tsv: "),
    ] {
        assert!(!success && errors.contains(expected), "{errors}");
    }
}

fn published(name: &str) -> PathBuf {
    let folder =
        std::env::var_os("BRATEC_TEST_DATA").expect("BRATEC_TEST_DATA names the folder of test data");
    Path::new(&folder).join("gomoku").join(name)
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn every_published_vcf_is_solved_by_a_shortest_line() {
    let (_, output, errors) = solve_file(&published("vcf.tsv"), &[]);
    assert!(output.ends_with("solved 84/84\n"), "{output}{errors}");
    for (row, verdict) in
        std::fs::read_to_string(published("vcf.tsv")).unwrap().lines().skip(1).zip(output.lines())
    {
        let plies = |row: &str| row.rsplit('\t').next().unwrap().split(' ').count();
        assert!(verdict.contains("win by VCF") && plies(verdict) == plies(row), "{verdict}");
    }
}

/// Limited by nodes, so that the result is the same on every machine.
#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn the_published_vcts_are_solved_and_none_by_fours() {
    let mut solver = Solver::new(64 << 20);
    let mut solved = 0;
    for row in std::fs::read_to_string(published("vct.tsv")).unwrap().lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        let mover = if cells[1] == "b" { Colour::Black } else { Colour::White };
        match solver.solve(&position(cells[2], cells[3]), mover, &mut Limit::nodes(1_500_000)) {
            Verdict::Win(Method::Fours, _) | Verdict::Refused => panic!("{row}"),
            Verdict::Win(..) => solved += 1,
            Verdict::NoWin | Verdict::Undecided => {}
        }
    }
    println!("solved {solved}");
    assert!(solved >= 95, "{solved}");
}
