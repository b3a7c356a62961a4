//! The EPD reader.

use std::fs::{self, File};

use bratec::internals::notation::epd::{self, Record};
use bratec::{Move, Position};

use crate::common;

const BOARD: &str = "r3k2r/1P6/8/3pP3/2p5/1P3N2/8/RN2K2R";

/// What a line comes to, in one tidy spelling.
fn understood(line: &str) -> String {
    let Record { position, id, goal, .. } = match epd::parse_line(&line.replace('@', BOARD)) {
        Ok(Some(record)) => record,
        Ok(None) => return "passed over".into(),
        Err(error) => return error.to_string(),
    };
    let list =
        |opcode, moves: &[Move]| moves.iter().map(|&mv| format!("{opcode} {}", position.san(mv))).collect();
    let parts: [Vec<String>; 5] = [
        list("bm", &goal.best),
        list("am", &goal.avoid),
        goal.mate.iter().map(|moves| format!("dm {moves}")).collect(),
        goal.points.iter().map(|&(mv, points)| format!("{}={points}", position.san(mv))).collect(),
        id.iter().map(|id| format!("id {id}")).collect(),
    ];
    parts.concat().join("; ")
}

#[test]
fn one_record_reads_in_many_spellings() {
    for line in [
        r#"@ w KQkq d6 bm O-O exd6; am Ng5; id "A.1";"#,
        r#"@ W KQkq d6 0 1 id "A.1";bm 0-0!, e5xd6 e.p.;am Nf3-g5 ?"#,
        "@ w KQkq d6 - ; bm e1g1 e5d6 am f3g5 id A.1",
        "@ w KQkq d6 id A.1 BM: 1.O-O!! or 1. ed6 $1 AM ♘g5?? c0 I am sure",
        "A.1: @ w KQkq d6 bm=O-O {best} e5 x d6 (mate in 9); amNf3 - g5; id A.1 % not Ke2",
        "@ w KQkq d6 id A.1; am:Ng5; bm O-O exd6N # but not Ke2",
        "12. @ w KQkq d6; bm O-O/exd6; am Ng5; A.1; noop 4; # bm Ke2",
        r#"@ w KQkq d6 bm "O-O exd6" c7 "x; am Ke2" am Ng5(?) id “A.1” // bm Ke2"#,
        r#""@ w KQkq d6 bm O-O; bm exd6; am Ng5; id ""A.1"";""#,
        r#"@ w KQkq d6 bm O-O exd6; pv O-O Kd7; ce +M2; D4 17; c1 diff=10; id "A.1; am Ng5"#,
    ] {
        assert_eq!(understood(line), "bm O-O; bm exd6; am Ng5; id A.1", "{line}");
    }
}

#[test]
fn mates_points_and_bare_positions_read() {
    for (line, meaning) in [
        ("@ w - - bm #4; Duals(2); 00:00;", "dm 4"),
        ("@ w - - bm #-3", "dm -3"),
        ("@ b – – bm c3 cxb3 dm 16", "bm c3; bm cxb3; dm 16"),
        ("@ w - - am Nd2; bm e6", "bm e6"),
        ("@ w bm e6", "bm e6"),
        (r#"@ w - - bm e6; c0 "e6=10, b8=Q+=3";"#, "bm e6; e6=10; b8=Q+=3"),
        (r#"@ w - - c0 "e6=2 Ng5=10""#, "bm Ng5; e6=2; Ng5=10"),
        (r#"@ w - - bm e6; c0 "diff=10"; id "a \"b\"""#, "bm e6; id a \"b\""),
        ("@ w - - 0 1; draw", ""),
        ("@ w - - dm 0; id a", "id a"),
    ] {
        assert_eq!(understood(line), meaning, "{line}");
    }
    let record = epd::parse_line(&format!("{BOARD} w Kq - hmvc 7; fmvn 30;")).unwrap().unwrap();
    assert_eq!(record.position.to_string(), format!("{BOARD} w Kq - 7 30"));
}

#[test]
fn a_fen_reads_as_it_is_pasted() {
    let fen = format!("{BOARD} b Kq - 3 9");
    for text in [
        format!("[FEN \"{fen}\"]"),
        format!("FEN: “{}”", fen.replace('-', "‑")),
        fen.replace(' ', "_"),
        format!("https://lichess.org/editor/{}?color=white", fen.replace(' ', "_")),
        format!("lichess.org/analysis/standard/{}#4", fen.replace(' ', "%20")),
        format!(
            "https://www.chess.com/analysis?fen={}&flip=false",
            fen.replace(' ', "+").replace('/', "%2F")
        ),
    ] {
        assert_eq!(text.parse::<Position>().map(|it| it.to_string()).as_ref(), Ok(&fen), "{text}");
        let record = epd::parse_line(&format!("{text} bm c3;")).unwrap().unwrap();
        assert_eq!((record.position.to_string(), record.goal.best.len()), (fen.clone(), 1), "{text}");
    }
    for name in ["epd-dm-zero", "fen-as-pasted"] {
        let mut records = epd::read(File::open(format!("tests/samples/faults/{name}.epd")).unwrap());
        assert!(records.next().unwrap().1.unwrap().goal.is_empty());
    }
}

#[test]
fn titles_and_comments_are_passed_over() {
    let titles =
        ["", " \t", "# @ w - - bm e6;", "; a", "% a", "// a", "----", "Part 2", "I am a suite, 1/2/2003"];
    for line in titles.into_iter().chain(["https://example.org/b/n/suite.epd", "fen,bm,id"]) {
        assert_eq!(understood(line), "passed over", "{line}");
    }
}

#[test]
fn errors_name_the_cause() {
    for (line, message) in [
        ("@ w - - bm Nd2;", "bm: 'Nd2' is ambiguous: it could be Nbd2 or Nfd2"),
        ("@ w - - bm Nbd2; am Nd2;", "am: 'Nd2' is ambiguous: it could be Nbd2 or Nfd2"),
        ("@ w - - am Qd2;", "am: 'Qd2' is illegal here"),
        ("@ w - - bm e6 best;", "bm: 'best' is not a move"),
        (r#"@ w - - bm e6; c0 "e6=10, e7=1""#, "c0: 'e7' is illegal here"),
        ("@ w - - bm ; id a", "bm names no move"),
        ("@ w - - 1 1 Ke2 dm 21", "the move 'Ke2' has no opcode such as bm before it"),
        ("@ b - - c3 dm 21", "the move 'c3' has no opcode such as bm before it"),
        ("@ w - - bn e6;", "the move 'e6' has no opcode such as bm before it"),
        ("@ w - - 0 1 1. e6", "the move 'e6' has no opcode such as bm before it"),
        ("@ w - - bm e6;@ w - - bm Ng5;", "the line holds a second position; a line break is missing"),
        ("@ w - - dm soon", "'soon' is not a number of moves to mate"),
        ("@ w - - bm e6; am e6", "e6 is both a best move and a move to avoid"),
        ("@ bm e6", "the side to move is missing"),
        ("@ w KX - bm e6", "'KX' is not a valid set of castling rights"),
        ("@/8 w - - bm e6", "the board has 9 ranks, not 8"),
        ("8/8/8 w - -", "the line does not start with a position"),
        ("nothing here bm e4;", "the line does not start with a position"),
        ("k7/8/1Q6/8/8/8/8/K7 b - - bm Kb8", "the side to move has no legal move"),
    ] {
        assert_eq!(understood(line), message, "{line}");
    }
}

#[test]
fn damaged_lines_never_panic() {
    let sample = format!(r#"{BOARD} w KQkq d6 0 1 bm 1.O-O #3; am Ng5; c0 "e6=10, Ng5=1"; id "é";"#);
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..5000 {
        let mut symbols: Vec<char> = sample.chars().collect();
        for _ in 0..3 {
            let at = rng.usize(..symbols.len());
            symbols[at] = rng.choice("\"“;#/\\=.…$-0 é♘".chars().collect::<Vec<_>>()).unwrap();
        }
        refused += usize::from(epd::parse_line(&String::from_iter(symbols)).is_err());
    }
    assert!((1000..5000).contains(&refused));
}

/// The number of records in a folder, and its bad lines.
fn survey(folder: &str) -> (usize, Vec<String>) {
    let (mut records, mut faults) = (0, Vec::new());
    for entry in fs::read_dir(common::test_data(folder)).unwrap().map(Result::unwrap) {
        for (line, record) in epd::read(File::open(entry.path()).unwrap()) {
            match record {
                Ok(_) => records += 1,
                Err(error) => faults.push(format!("{}:{line}: {error}", entry.file_name().display())),
            }
        }
    }
    faults.sort();
    (records, faults)
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn real_files_read_but_for_their_wrong_lines() {
    assert_eq!(survey("suites"), (4792, vec![]));
    assert_eq!(survey("perft"), (1088, vec![]));
    let wrong = [
        "blass-no-semicolons.epd:20: the move 'Be2' has no opcode such as bm before it",
        "bt2450-wrong-lines.epd:4: bm: 'Qf7' is illegal here",
        "crafty-typos.epd:7: there is a pawn on a8",
        "fortresses-nul-bytes.epd:10: White has 35 men, more than 16",
        "fortresses-nul-bytes.epd:8: White has 24 men, more than 16",
        "fortresses-nul-bytes.epd:9: White has 33 men, more than 16",
    ];
    assert_eq!(survey("epd-in-the-wild"), (247, wrong.map(String::from).into()));
}

#[test]
fn a_name_may_stand_before_the_position() {
    assert_eq!(understood("WAC.001\t@ w KQkq -\tbm Ng5;"), "bm Ng5");
}
