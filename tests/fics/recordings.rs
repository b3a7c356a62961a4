//! Traffic recorded from a Lasker server.

use bratec::internals::front::fics::protocol::{Decoder, Message};

use crate::common::test_data;
use crate::harness::{Harness, sans_of};

/// For each recording, what client A and client B are told, apart from boards.
const RECORDINGS: [(&str, [&str; 2]); 9] = [
    (
        "01-login-guest",
        ["AskName AskReturn Done Lasker Command", "AskName Refused AskName Refused AskName AskReturn Done"],
    ),
    ("02-seek-and-game", ["seek seek seek start refused 16-moves chat 1-0", "start refused chat 1-0"]),
    (
        "03-match-and-mate",
        ["Unavailable challenge start 0-1", "challenge challenge challenge Command start 0-1 Command"],
    ),
    (
        "04-offers",
        [
            "start Draw 1/2-1/2 start * start *",
            "challenge start Draw Draw Takeback Takeback Abort Pause 1/2-1/2 challenge start Abort * \
             challenge start Abort *",
        ],
    ),
    (
        "05-promotion",
        [
            "start Command 0-1 start 0-1 start 0-1 start 0-1",
            "challenge start 0-1 challenge start 0-1 challenge start 0-1 challenge start 0-1",
        ],
    ),
    (
        "06-repetition-stalemate",
        [
            "start 1/2-1/2 start 1/2-1/2 start 1/2-1/2",
            "challenge start 1/2-1/2 challenge start 1/2-1/2 challenge start 1/2-1/2",
        ],
    ),
    ("07-flag", ["start 0-1", "challenge start 0-1"]),
    ("08-guest-disconnect", ["start *", "challenge start"]),
    (
        "09-registered-adjourn",
        [
            "AskName AskPassword WrongPassword AskName AskPassword Done seek challenge start * Command resume start start \
             6-moves AskName AskPassword Done RegHuman start start 0-1 Displaced",
            "AskName AskPassword Done start Adjourn * start start * RegBot resume start start 0-1",
        ],
    ),
];

/// One client's reads; `None` where it connects.
fn reads(recording: &str, client: char) -> Vec<Option<Vec<u8>>> {
    let text = std::fs::read_to_string(test_data(&format!("fics/{recording}.txt"))).unwrap();
    let read = |line: &str| match line.strip_prefix(&format!("{client}< ")) {
        Some(data) => Some(Some(unescape(data.strip_suffix('|').unwrap()))),
        None => (line == format!("# {client} connects")).then_some(None),
    };
    text.lines().filter_map(read).collect()
}

fn unescape(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (byte, length) = match escape.as_bytes()[0] {
            b'n' => (b'\n', 1),
            b'r' => (b'\r', 1),
            b'x' => (u8::from_str_radix(&escape[1..3], 16).unwrap(), 3),
            other => (other, 1),
        };
        bytes.extend(plain.bytes().chain([byte]));
        rest = &escape[length..];
    }
    [&bytes, rest.as_bytes()].concat()
}

fn summarise(message: &Message) -> Option<String> {
    Some(match message {
        Message::Login(login) => format!("{login:?}").split('(').next()?.into(),
        Message::Displaced => "Displaced".into(),
        Message::Dialect(dialect) => format!("{dialect:?}"),
        Message::Challenge(challenge) if challenge.is_variant => "variant".into(),
        Message::Challenge(challenge) => if challenge.is_adjourned { "resume" } else { "challenge" }.into(),
        Message::Seek(_) => "seek".into(),
        Message::AdjournedOpponents(names) => names.join(" "),
        Message::Start(game) => if game.is_chess() { "start" } else { "variant" }.into(),
        Message::MoveList(moves) => format!("{}-moves", moves.len()),
        Message::MoveRefused => "refused".into(),
        Message::Offer(_, offer) => format!("{offer:?}"),
        Message::End(ending) => ending.result.to_string(),
        Message::Chat(_) => "chat".into(),
        Message::Refused(_, refusal) => format!("{refusal:?}").split('(').next()?.into(),
        Message::SeekPosted | Message::DisconnectionForfeits(_) => panic!("Lasker does not say {message:?}"),
        Message::Ratings(_) | Message::Board(_) | Message::Other(_) => return None,
    })
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn every_recording_gives_the_right_messages_wherever_it_is_split() {
    for (index, client) in ['A', 'B'].into_iter().enumerate() {
        let mut decoder = Decoder::default();
        for (recording, expected) in RECORDINGS {
            let mut summary = Vec::new();
            for read in reads(recording, client) {
                let Some(read) = read else {
                    decoder = Decoder::default();
                    continue;
                };
                let before = decoder.clone();
                let messages = decoder.decode(&read);
                for (start, end) in (0..read.len()).map(|at| read.split_at(at)) {
                    let mut split = before.clone();
                    assert_eq!([split.decode(start), split.decode(end)].concat(), messages);
                }
                let boards = messages.iter().filter(|message| matches!(message, Message::Board(_)));
                assert_eq!(boards.count(), read.windows(4).filter(|&mark| mark == b"<12>").count());
                summary.extend(messages.iter().filter_map(summarise));
            }
            summary.dedup_by(|a, b| a == "chat" && b == "chat");
            assert_eq!(summary.join(" "), expected[index], "{recording}, client {client}");
        }
    }
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn the_bot_keeps_the_score_of_every_recorded_game() {
    let mut bot = Harness::connected("");
    for read in RECORDINGS[..8].iter().flat_map(|(recording, _)| reads(recording, 'A')).flatten() {
        bot.receive(&read);
    }
    let games: Vec<String> = bot.saved().into_iter().map(|game| sans_of(game).join(" ")).collect();
    assert_eq!(games.len(), 14);
    assert_eq!(games[0], "e4 a6 e5 d5 exd6 Nc6 dxc7 Bg4 Nf3 Qd7 Be2 e6 O-O Nf6 c8=N Rxc8");
    assert_eq!(games[2], "d4 d5 Nc3 Nc6 Bf4 Bf5 Qd2 Qd7 O-O-O O-O-O");
    for (game, end) in games[5..].iter().zip(["hxg2", "bxa8=R", "bxa8=Q", "bxa8=Q gxh1=B"]) {
        assert!(game.ends_with(end), "{game}");
    }
}
