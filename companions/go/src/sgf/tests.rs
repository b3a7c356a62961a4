use super::*;
use crate::rules::{Cell, Color, Move, Rules, at};

fn read(text: &str) -> Result<Game, Error> {
    games(text, Options::default()).next().unwrap().map(|(game, _)| game)
}

fn text_of(bytes: &[u8]) -> String {
    decode(bytes, None).0
}

fn moves(text: &str) -> String {
    let game = read(text).unwrap();
    game.moves().iter().map(|(color, mv)| format!("{}{mv} ", color.letter())).collect()
}

#[test]
fn the_ways_of_writing_one_game_read_alike() {
    for text in [
        "(;SZ[9];B[cc];W[gg];B[];W[tt])",
        "From: a friend (;-) enjoy\r\n( ;SZ [ 9 ]\r\n;B[cc]\r\n;W[gg];B[];W[])\r\n-- \r\n(signature)",
        "(;SZ[9](;B[cc](;W[gg](;B[];W[]))(;W[aa]))(;B[bb]))",
        r"(;SZ[9]C[a \] (;B[aa\]) \\];B[cc];W[gg]C[)];B[];W[])",
        "(;SiZe[9];Black[cc];White[gg];Black[tt];White[tt])",
        "(GM[1]SZ[9]KM[]RU[]AB[];B[cc];W[gg];B[];W[])",
    ] {
        assert_eq!(moves(text), "BC7 WG3 Bpass Wpass ", "{text}");
    }
}

#[test]
fn rectangles_serve_for_boards_and_for_stones() {
    let game = read("(;SZ[5:3]AB[aa:cb];AE[bb]AW[ec])").unwrap();
    assert_eq!(game.board().stones_of(Color::Black).count(), 5);
    assert_eq!((game.board()[at("A3")], game.board()[at("E1")]), (Cell::Black, Cell::White));
}

#[test]
fn komi_reads_as_servers_write_it() {
    for (properties, komi) in [
        ("KM[6,5]", 6.5),
        ("KM[-5.50]", -5.5),
        ("RU[chinese]KM[3.75]", 7.5),
        ("RU[Japanese]KM[275]", 5.5),
        ("KM[100]", 100.0),
        ("KM[6.5]KO[1]", 6.5),
        ("AP[foxwq]RU[Chinese]KM[375]", 7.5),
    ] {
        assert_eq!(read(&format!("(;{properties})")).unwrap().komi, komi);
    }
}

#[test]
fn katagos_rules_are_counted_by_the_nearest() {
    for (written, rules, is_exact) in [
        ("koSIMPLEscoreTERRITORYtaxSEKIsui0", Rules::Japanese, true),
        ("koSITUATIONALscoreAREAtaxNONEsui0whbN-1fpok1", Rules::Aga, true),
        ("koPOSITIONALscoreAREAtaxNONEsui0", Rules::NewZealand, true),
        ("koSIMPLEscoreAREAtaxALLsui0whbN", Rules::Chinese, false),
    ] {
        let (game, warnings) =
            games(&format!("(;HA[2]RU[{written}])"), Options::default()).next().unwrap().unwrap();
        assert_eq!((game.rules, warnings.is_empty()), (rules, is_exact), "{written}");
    }
}

#[test]
fn a_bracket_in_text_costs_no_move() {
    for comment in ["a [4k]: hi\nb [3k]: gg", "a[4k] b[3k]", "(a[4k]); b", ":] bye", "[", r"a [4k\]: hi"] {
        assert_eq!(moves(&format!("(;SZ[9];B[cc]C[{comment}];W[gg]C[x])")), "BC7 WG3 ", "{comment}");
    }
    assert!(read("(;SZ[9]C[a]?;B[cc];W[gg])").is_err());
}

#[test]
fn a_second_byte_is_not_mistaken_for_a_bracket_or_an_escape() {
    for declaration in ["CA[Shift_JIS]", "CA[UTF-8]", ""] {
        let text = format!("(;{declaration}SZ[9]C[これは黒の勝ちという評判の棋譜です。結果の表];B[cc])");
        assert_eq!(moves(&text_of(&Encoding::for_label(b"sjis").unwrap().encode(&text).0)), "BC7 ");
    }
}

#[test]
fn utf_16_reads_with_or_without_a_mark() {
    for text in ["\u{feff}(;SZ[9];B[cc])", "(;SZ[9];B[cc])"] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(moves(&text_of(&Vec::from_iter(text.encode_utf16().flat_map(order)))), "BC7 ");
        }
    }
}

#[test]
fn faults_are_named() {
    for (text, cause) in [
        ("hello", "no SGF game"),
        ("(;SZ[9]\n;B[cc]", "line 2: the file ends"),
        ("(;C[open", "no closing"),
        ("(;SZ[9];B[cc]?)", "expected a property"),
        ("(;GM[4])", "not a game of Go"),
        ("(;SZ[25])", "SZ[25]"),
        ("(;KM[NaN])", "komi"),
        ("(;HA[-1])", "HA[-1]"),
        ("(;RU[house])", "unknown rules"),
        ("(;SZ[9];B[jj])", "B[jj]"),
        ("(;SZ[9];B[cc];W[cc])", "move 2 at C7"),
        ("(;SZ[2]AB[aa:bb])", "without a liberty"),
        (&format!("(;SZ[9]{}", "(".repeat(20_000)), "nest deeper"),
        (&format!("(;SZ[9]{})", ";".repeat(20_000)), "longer than"),
        (&format!("(;B{})", "[]".repeat(300_000)), "200000 values"),
    ] {
        let message = read(text).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_bad_game_does_not_hide_the_rest_of_a_collection() {
    let text = "(;SZ[9];B[zz])(;SZ[9])\n(;SZ[9]?(;B[aa])\n(;B[bb]))(;SZ[9];B[cc])";
    assert_eq!(
        Vec::from_iter(games(text, Options::default()).map(|game| game.is_ok())),
        [false, true, false, true]
    );
}

#[test]
fn damaged_text_never_panics() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let mut bytes = b"(;GM[1]SZ[5:4]CA[GBK]KM[6.5]HA[2]AB[aa:bb]\n(;W[cc]C[\\]];B[])\n(;W[dd]))".to_vec();
        for _ in 0..3 {
            let place = rng.usize(..bytes.len());
            bytes[place] = *rng.choice(b"()[];:\\\n 09atzB\0\xe9\xff").unwrap();
        }
        assert!(games(&text_of(&bytes), Options::default()).count() >= 1);
    }
}

#[test]
fn a_written_game_reads_back_whatever_the_names() {
    let mut game = Game::new(Size::new(9, 7).unwrap(), Rules::NewZealand, 0.5);
    game.place_handicap(&[at("C3"), at("G5")]).unwrap();
    game.play(Color::White, Move::Play(at("J7"))).unwrap();
    game.play(Color::Black, Move::Pass).unwrap();
    let copy = read(&write(&game, &[("PB", "a];B[aa]\\")])).unwrap();
    assert_eq!((copy.moves_since(&game), copy.handicap), (Some(&[][..]), 2));
}

#[test]
fn the_next_game_is_found_after_any_fault_however_it_opens() {
    let too_deep = "(".repeat(20_000);
    for fault in ["?", &too_deep, &";".repeat(20_000), &format!("C{}", "[]".repeat(200_001))] {
        for next in ["(;SZ[9])", "(\r\n;\r\nGM[1])", "(;RU[Chinese])"] {
            let text = format!("(;SZ[9]{fault};B[aa])\n{next}");
            let readable = Vec::from_iter(games(&text, Options::default()).map(|game| game.is_ok()));
            assert_eq!(readable, [false, true], "{fault:.5} {next}");
        }
    }
}

#[test]
fn a_name_cut_off_inside_a_character_swallows_nothing() {
    for declaration in ["CA[UTF-8]", "CA[GB2312]", ""] {
        let start = format!("(;{declaration}PB[围棋高手]PW[天下第一人]KM[6.5]C[黑棋胜");
        let bytes = [&start.as_bytes()[..start.len() - 2], b"];B[cc])"].concat();
        let game = read(&text_of(&bytes)).unwrap();
        assert_eq!((game.komi, game.moves().len()), (6.5, 1), "{declaration}");
    }
}

#[test]
fn the_record_says_whose_turn_it_is() {
    for text in ["(;AB[aa]PL[W])", "(;PL[2])", "(;B[aa];W[bb];PL[w])", "(;PL[B];B[aa])"] {
        assert_eq!(read(text).unwrap().to_move(), Color::White, "{text}");
    }
    let before_first_move = Options { max_moves: 0, ..Options::default() };
    assert_eq!(
        games("(;AB[aa];W[bb])", before_first_move).next().unwrap().unwrap().0.to_move(),
        Color::White
    );
}

#[test]
fn a_value_that_never_closes_is_reported_once() {
    assert_eq!(games(&"(;GM[".repeat(100), Options::default()).count(), 1);
}
