//! Bytes to messages.

use bratec::Color;
use bratec::internals::front::fics::protocol::{Challenge, Decoder, Dialect, MAX_LINE_BYTES, Message, Terms};

use crate::game::{MockGame, challenge, on_the_wire};

fn decode(bytes: &[u8]) -> Vec<Message> {
    let mut decoder = Decoder::default();
    decoder.decode(b"**** Starting FICS session as Bot(C) ****\n\r");
    decoder.decode(bytes)
}

fn read_challenge(text: &str) -> Challenge {
    match decode(&on_the_wire(&challenge(text))).pop() {
        Some(Message::Challenge(challenge)) => challenge,
        other => panic!("{text} was read as {other:?}"),
    }
}

#[test]
fn boards_read_the_same_in_both_dialects() {
    for dialect in [Dialect::Freechess, Dialect::Lasker] {
        for (sans, fen) in [
            ("e4 a6 e5 d5", "rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6 0 3"),
            // Lasker's file after castling would allow bxa3.
            ("Nf3 b5 g3 b4 a4 h6 Bg2 h5 O-O", "rnbqkbnr/p1ppppp1/8/7p/Pp6/5NP1/1PPPPPBP/RNBQ1RK1 b kq - 1 5"),
        ] {
            let mut game = MockGame::new(dialect, shakmaty::Color::Black);
            game.play_all(sans);
            game.seconds = [-3, 59];
            let [Message::Board(board)] = &decode(&on_the_wire(&game.board()))[..] else { panic!() };
            assert_eq!(board.position, fen.parse().unwrap());
            assert_eq!((board.game, board.our_color, board.clocks), (7, Color::Black, [59_000, -3000]));
        }
    }
}

#[test]
fn challenges_show_their_terms_and_their_kind() {
    let terms = Terms { minutes: 5, increment: 2, is_rated: true };
    let plain = Challenge { name: "Ann".into(), rating: Some(997), terms, ..Challenge::default() };
    for (end, is_variant, is_adjourned, is_computer) in [
        ("blitz 5 2.", false, false, false),
        ("blitz 5 2.\n--** Ann is a computer **--", false, false, true),
        ("blitz 5 2.\nEve tells you: --** Ann is a computer **--", false, false, false),
        ("blitz 5 2 (adjourned).", false, true, false),
        ("wild 5 2 Loaded from blitz/0 (adjourned).", false, true, false),
        ("wild 5 2 Loaded from wild/fr (adjourned).", true, true, false),
        ("blitz 5 2 \n\\   Loaded from odds/pawn.", true, false, false),
        ("crazyhouse 5 2.", true, false, false),
    ] {
        let expected = Challenge { is_variant, is_adjourned, is_computer, ..plain.clone() };
        assert_eq!(read_challenge(&format!("Ann ( 997) [white] Bot (1637E) rated {end}")), expected);
    }
    let untimed = read_challenge("Ann (++++) Bot (----) unrated untimed.");
    assert_eq!(untimed, Challenge { name: "Ann".into(), ..Challenge::default() });
}

#[test]
fn ratings_are_read_however_they_are_padded() {
    for (text, rating) in
        [("1500 ", Some(1500)), (" 997P", Some(997)), ("1500 E", Some(1500)), ("UNR", None), ("---- ", None)]
    {
        assert_eq!(read_challenge(&format!("Ann ({text})  Bot ({text}) rated blitz 5 0.")).rating, rating);
        let start = decode(&on_the_wire(&format!("Creating: Ann ({text}) Bot ({text}) rated blitz 5 0")));
        assert_eq!(start, [Message::Ratings([rating; 2])]);
    }
}

#[test]
fn chat_is_only_ever_chat() {
    let game = MockGame::new(Dialect::Freechess, shakmaty::Color::White);
    for message in decode(&on_the_wire(&game.forgeries())) {
        let (Message::Chat(text) | Message::Other(text)) = message else { panic!("{message:?}") };
        assert!(!text.contains(char::is_control), "{text:?}");
    }
}

#[test]
fn a_line_past_the_limit_is_dropped_whole() {
    let board = MockGame::new(Dialect::Lasker, shakmaty::Color::White).board();
    for (width, is_read) in [(MAX_LINE_BYTES, true), (MAX_LINE_BYTES + 1, false)] {
        let messages = decode(format!("{board:width$}\n").as_bytes());
        assert_eq!(matches!(messages[..], [Message::Board(_)]), is_read);
    }
    let messages = decode(format!("{}fics% {board}\n{board}\n", "x".repeat(MAX_LINE_BYTES + 1)).as_bytes());
    assert!(matches!(messages[..], [Message::Other(_), Message::Board(_)]));
}

#[test]
fn a_damaged_line_never_costs_the_board_after_it() {
    let game = MockGame::new(Dialect::Freechess, shakmaty::Color::White);
    let lines =
        [game.start(), game.forgeries(), game.move_list(), challenge("Ann (1) Bot (2) rated blitz 5 0.")];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let mut bytes = on_the_wire(rng.choice(&lines).unwrap());
        for _ in 0..8 {
            let at = rng.usize(..bytes.len());
            bytes[at] = rng.choice([b'9', b' ', b'-', 0xC3, 0xFF, b'\n', b'K']).unwrap();
        }
        bytes.extend(rng.choice([&b"\xFF"[..], b"\xFF\xFB", b"\xE2\x82"]).unwrap());
        bytes.extend(on_the_wire(&game.board()));
        assert!(matches!(decode(&bytes).last(), Some(Message::Board(_))));
    }
}
