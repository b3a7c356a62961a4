//! PGN that breaks the standard: the main line survives, and each guess is reported with its line.

use std::fs::File;
use std::sync::mpsc;

use bratec::internals::notation::pgn;
use bratec::internals::notation::text::{Source, Warnings};

/// The games as they are written back, on one line, and the warnings.
fn read(bytes: impl std::io::Read + Send) -> (String, Vec<String>) {
    let (sender, heard) = mpsc::channel();
    let warnings = Warnings::to(move |line, message| sender.send(format!("{line}: {message}")).unwrap());
    let games = pgn::read(Source { warnings, ..bytes.into() });
    let text: String =
        games.map(|game| game.map_or_else(|error| format!("{error} "), |game| game.to_string())).collect();
    (text.split_whitespace().collect::<Vec<_>>().join(" "), heard.into_iter().collect())
}

fn assert_reads(name: &str, (text, warnings): (String, Vec<String>), ending: &str, warned: &[&str]) {
    assert!(text.ends_with(ending), "{name}: {text} {warnings:?}");
    let is_right = warnings.len() == warned.len()
        && warnings.iter().zip(warned).all(|(said, start)| said.starts_with(start));
    assert!(is_right, "{name}: {warnings:?}");
}

#[test]
fn every_sample_reads_as_its_writer_meant() {
    for (name, ending, warned) in [
        (
            "bad-side-line",
            "2. Nf3 (2. Nc3 Nc6 {3. Bb6}) 2... d6 3. d4 *",
            &["6: 'Bb6' is illegal here; the rest"][..],
        ),
        ("bare-fen-line", r#"RNBQK2R w KQkq - 4 4"] 4. d3 h6 5. c3 d6 *"#, &["1: this FEN is taken"]),
        ("closing-words", "3. Nxg5 {Black resigns} 1-0", &["6: 'Black resigns' is not PGN"]),
        (
            "code-pages",
            "{Спокойное начало партии} 1... d5 *",
            &["1: the encoding is taken to be windows-1251"],
        ),
        ("continuation-variation", "3. Nxe5 (3. Nxe5 fxe5 4. Qh5+ g6 5. Qxe5+) 1-0", &["6: this variation"]),
        (
            "double-forfeit",
            r#""0-0"] * [Event "Harbour League"] [White "Fenn, Lou"] [Black "Garth, Mo"] [Result "1-0"] 1. e4 c5 2. c3 1-0"#,
            &[],
        ),
        ("half-zero-result", r#"[Result "1/2-0"] 1. e4 e6 2. d4 d5 *"#, &[]),
        (
            "lines-without-result",
            r#"1. e4 c5 * [Result "*"] 1. d4 Nf6 * [Result "*"] 1. c4 e6 *"#,
            &["2: the move numbers", "3: the move numbers"],
        ),
        ("nested-braces", "d5 {The engine prefers 1... e5 2. Nf3 (+0.25/18)} 2. exd5 Qxd5 *", &[]),
        ("other-signs", "Nc6 (2... -- 3. Qh5) 3. d3 *", &[]),
        ("pasted-characters", "1. e4 e5 2. Nf3 Nc6 *", &[]),
        ("promotion-in-brackets", "60. g8=Q Kd4 *", &[]),
        ("result-00-as-castling", r#"[Result "0-0"] 1. d4 d5 2. Nf3 Nf6 3. e3 e6 4. Bd3 c5 *"#, &[]),
        ("scid-symbols", "2. Nf3 $44 Nc6 3. Bb5 {↓} 3... a6 {forced} *", &["5: '↓ forced' is not PGN"]),
        (
            "tag-name-with-space",
            r#"Jo"] [WhiteElo "1620"] [BlackElo "1585"] [Result "*"] 1. e4 e5 2. Nc3 *"#,
            &["4: the tag 'White Elo'", "5: the tag"],
        ),
        ("variant-of-ordinary-chess", "1. e4 e5 2. Nf3 *", &[]),
        (
            "wrapped-tag",
            r#"division, autumn half"] [White "Alder, Kit"] [Black "Brook, Jo"] [Result "*"] 1. e4 e5 *"#,
            &["1: the tag is not closed"],
        ),
    ] {
        let file = File::open(format!("tests/samples/faults/pgn-{name}.pgn")).unwrap();
        assert_reads(name, read(file), ending, warned);
    }
}

#[test]
fn annotations_and_side_lines_never_cost_the_main_line() {
    for (text, ending, warned) in [
        (
            "1.e4 (1.d4 Ke7 (1...d5) 2.c4) e5",
            "1. e4 (1. d4 {Ke7 ( 1...d5 ) 2.c4}) 1... e5 *",
            &["1: 'Ke7'"][..],
        ),
        ("1.e4 f6 2.Qh5+ g6 (2... --) 3.d4", "g6 {2... --} 3. d4 *", &["1: a side in check"]),
        ("(1.d4 is dull) 1.e4", "{1.d4 is dull} 1. e4 *", &["1: a variation must follow"]),
        (
            "1.e4 e5 (2.Nf3) 2.f4 (2. ... exf4)",
            "e5 (1... e5 2. Nf3) 2. f4 (2. f4 exf4) *",
            &["1: this var"; 2],
        ),
        (
            "1.e4 (0:05) e5 (!)\n2.d4 0.25 $999",
            "1. e4 {0:05} 1... e5 $1 2. d4 {0.25 $999} *",
            &["1: '0:05'", "2: '0.25"],
        ),
        (
            "1.e4 [%clk 0:01] e5 [] 2.d4 [Nf3\nNc6] d5",
            "{[%clk 0:01]} 1... e5 {[]} 2. d4 {[Nf3 Nc6]} 2... d5 *",
            &["1: '[%clk"],
        ),
        (
            "1.e4) e5} 2.d4=∞ d5↓",
            "1. e4 {)} 1... e5 {)} 2. d4 $44 d5 {↓} *",
            &["1: the sign '↓'", "1: ') }'"],
        ),
        ("1.e4 with the initiative e5 2.d4", "{with the initiative} 1... e5 2. d4 *", &["1: 'with the"]),
        ("1.e4 e5 White resigns, fearing 2.Nf3 0-1", "e5 {White resigns fearing 2.Nf3} 0-1", &["1: 'White"]),
        ("1.e4 e5 and mate in 9 by Qh8 1-0", "e5 {and mate in 9 by Qh8} 1-0", &["1: 'and mate"]),
        ("1.e4 {a {b} c\n{d} e} e5 {:-{} 2.d4 {f}", "{a (b) c (d) e} 1... e5 {:-(} 2. d4 {f} *", &[]),
        ("[Event \"a\"]\nWon by forfeit 1-0", "{Won by forfeit} 1-0", &["2: 'Won by"]),
    ] {
        assert_reads(text, read(text.as_bytes()), ending, warned);
    }
}

#[test]
fn a_damaged_move_is_never_skipped_as_a_remark() {
    for (text, error) in [
        ("1.e4 e5 2.Nf a6 3.a4 *", "1: 'Nf' is not a move"),
        ("1.e4 PxP 2.d4 *", "1: 'PxP' is not a move"),
        ("1.e4 e5 2.Nf9 *", "1: 'Nf9' is not a move"),
        ("1.e4 e5 2.Кf3 *", "1: 'Кf3' is not a move (К is U+041A)"),
        ("1.e4 good 1...e5 2.Ke3 *", "1: 'Ke3' is illegal here"),
        ("[White\n1.e4 *", r#"1: '[White' is not a tag like [Name "value"]"#),
        ("[Variant \"Atomic odds\"] 1.e4", "1: the variant 'Atomic odds' is not supported"),
    ] {
        assert_eq!(read(text.as_bytes()), (error.into(), vec![]));
    }
}

#[test]
fn headers_numbers_and_results_read_as_they_are_typed() {
    const FEN: &str = "4k3/6P1/8/8/8/8/8/4K2R w K - 0 9";
    for (text, ending, warned) in [
        ("FEN: @ 9. g8 (N) Kd7 10.О‑О", "9. g8=N Kd7 10. O-O *", &["1: this FEN is taken"][..]),
        (
            "[Event \"a\"]\n@\n1.Rh2 Kd7\n1.Rh3",
            "9. Rh3 *",
            &["2: this FEN", "4: the move numbers", "4: this FEN"],
        ),
        (
            "1.d4 *\n@\n\n[Event \"a\"]\n1.e4",
            r#"[Event "a"] [Result "*"] 1. e4 *"#,
            &["2: this FEN does not fit"],
        ),
        ("4. d3 h6 5. c3", "1. d3 h6 2. c3 *", &["1: move 1 is numbered 4"]),
        ("1. e4 {a}\n1. e5 2. Nf3", "1... e5 2. Nf3 *", &[]),
        ("[Result \"0-0\"][FEN \"@\"] 9. 0-0", "9. O-O *", &[]),
        ("[Result \"0:0\"][FEN \"@\"] 9. 0-0 Kd7 0 - 0", "9. O-O Kd7 *", &[]),
        ("1.e4 0–½ 1.d4 1‑0", r#"[Result "0–½"] 1. e4 * [Result "1-0"] 1. d4 1-0"#, &[]),
        ("[Result \"1-0\"]\n1.e4 0-1", "1. e4 1-0", &["2: the moves end in 0-1"]),
        (
            "[Event \"a\n[White \"b]\nsee below\n[Black \"c\"\n1.e4",
            r#"[Event "a"] [White "b"] [Black "c"] [Result "*"] {see below} 1. e4 *"#,
            &["1: the tag", "2: the tag", "3: 'see below'", "4: the tag"],
        ),
        (
            "[Variant \"Standard Chess\"][Black Elo “9”] 1.e4",
            r#"[BlackElo "9"] [Result "*"] 1. e4 *"#,
            &["1: the tag"],
        ),
    ] {
        assert_reads(text, read(text.replace('@', FEN).as_bytes()), ending, warned);
    }
}

#[test]
fn an_oversized_comment_is_reported_at_its_first_line() {
    for filling in
        ["x\n".repeat(pgn::MAX_TOKEN_BYTES), format!("\n{}\n", "x".repeat(pgn::MAX_GAME_BYTES + 1))]
    {
        let (text, _) = read(format!("1.e4\n{{{filling}}} *").as_bytes());
        assert!(text.starts_with("2: a comment, tag or word is longer"), "{text}");
    }
}
