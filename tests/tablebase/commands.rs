//! `bratec tables probe` and `bratec tables check`.

use std::fs;

use crate::{common, folder, solved};

/// The exit status, and the output followed by the errors, with single blanks between words.
fn tablebases(arguments: &[&str]) -> (i32, Vec<String>) {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_bratec"))
        .arg("tables")
        .args(arguments)
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    (output.status.code().unwrap(), lines.collect())
}

#[test]
fn probe_lists_every_move_with_the_best_first() {
    let (status, lines) =
        tablebases(&["probe", "8/8/8/8/8/8/R7/1k1K4 b - - 0 1", "--path", solved::FOLDER.to_str().unwrap()]);
    assert_eq!(status, 0);
    assert_eq!(lines, ["Black to move: draw", "", "move uci result dtz dtm", "Kxa2 b1a2 draw - -"]);
    let (_, lines) =
        tablebases(&["probe", "k7/8/1K6/8/8/8/8/7R", "w", "-", "-", "-p", solved::FOLDER.to_str().unwrap()]);
    assert_eq!((lines.len(), lines[3].as_str()), (3 + 20, "Rh8# h1h8 win - 1"));
}

#[test]
fn probe_says_why_it_has_no_answer() {
    let cases = [
        ("k7/8/1K6/8/8/8/8/7Q b - - 0 1", 2, "no table for KQvK in"),
        ("k7/8/8/8/8/8/8/4K2R w K - 0 1", 2, "castling rights"),
        ("k7/8/8/8/8/8/8/7R w - - 0 1", 2, "White has 0 kings"),
        ("k6R/8/1K6/8/8/8/8/8 b - - 0 1", 0, "White mates"),
    ];
    for (fen, expected_status, cause) in cases {
        let (status, lines) = tablebases(&["probe", fen, "--path", solved::FOLDER.to_str().unwrap()]);
        assert!(status == expected_status && lines[0].contains(cause), "{fen}: {status} {lines:?}");
    }
}

#[test]
fn check_tells_sound_from_damaged_and_missing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    assert_eq!(tablebases(&["check", path]).0, 2);
    fs::write(folder.path().join("kqk.gtb.cp4"), "").unwrap();
    let (status, lines) = tablebases(&["check", path, solved::FOLDER.to_str().unwrap()]);
    assert_eq!(status, 1);
    assert_eq!(
        lines[..4],
        ["Gaviota, 3 men: 1 of 5", "sound: KRvK", "damaged: KQvK", "missing: KBvK KNvK KPvK"]
    );
    assert!(lines[4].ends_with("kqk.gtb.cp4 is left out: it is empty"));
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn probe_shows_both_distances() {
    let fen = "8/2K5/4B3/3N4/8/8/4k3/8 b - - 0 1";
    let (status, lines) =
        tablebases(&["probe", fen, "--syzygy", &folder("syzygy"), "--gaviota", &folder("gaviota")]);
    assert_eq!((status, lines[0].as_str()), (0, "Black to move: loss"));
    assert!(lines[3] == "Kd3 e2d3 loss 53 54", "{lines:?}");
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn check_finds_one_changed_bit_unless_it_is_quick() {
    let (status, lines) = tablebases(&["check", &folder("syzygy"), &folder("syzygy-5man")]);
    assert_eq!(
        (status, &lines[1..4]),
        (
            0,
            &["Syzygy WDL, 4 men: 30 of 30", "Syzygy WDL, 5 men: 1 of 110", "sound: KBNvKN"]
                .map(String::from)[..]
        )
    );

    for name in ["syzygy-5man/KBNvKN.rtbw", "gaviota/kpk.gtb.cp4"] {
        let (folder, file) = (tempfile::tempdir().unwrap(), common::test_data(name));
        let mut bytes = fs::read(&file).unwrap();
        bytes[20_000] ^= 1;
        fs::write(folder.path().join(file.file_name().unwrap()), bytes).unwrap();
        let path = folder.path().to_str().unwrap();
        assert_eq!(
            [tablebases(&["check", path]).0, tablebases(&["check", "--quick", path]).0],
            [1, 0],
            "{name}"
        );
    }
}
