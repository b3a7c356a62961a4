//! The command from login to exit.

use bratec::internals::front::fics::protocol::Dialect;
use shakmaty::{CastlingMode, Color, Move, Position};

use crate::game::MockGame;
use crate::harness::sans_of;
use crate::server::{PASSWORD, Server};

const DIALECTS: [Dialect; 2] = [Dialect::Freechess, Dialect::Lasker];

/// Each side captures en passant, under-promotes and castles.
const SPECIAL_MOVES: &str =
    "e4 a6 e5 d5 exd6 h5 dxc7 h4 g4 hxg3 cxb8=N gxh2 d3 hxg1=B Nc3 e6 Be3 Be7 Qd2 Nf6 O-O-O O-O";
const SPECIAL_PLIES: usize = 22;

/// A UCI engine that knows only that game.
fn scripted_engine() -> String {
    let mut game = MockGame::new(Dialect::Lasker, Color::White);
    game.play_all(SPECIAL_MOVES);
    let moves: String =
        game.moves.iter().map(|mv| format!(" {}", mv.to_uci(CastlingMode::Standard))).collect();
    format!(
        r#"#!/bin/sh
while read -r line; do
    case $line in
        uci) echo uciok ;;
        isready) echo readyok ;;
        position*moves*) played=${{line#*moves}} ;;
        position*) played= ;;
        go*) game="{moves}"; set -- ${{game#"$played"}}; echo "bestmove $1" ;;
        quit) exit ;;
    esac
done
"#
    )
}

fn scripted_reply(game: &MockGame) -> Move {
    game.parse(SPECIAL_MOVES.split(' ').nth(game.moves.len()).unwrap())
}

fn random_reply(game: &MockGame) -> Move {
    fastrand::Rng::with_seed(game.moves.len() as u64).choice(game.position.legal_moves()).unwrap()
}

#[test]
fn a_relayed_engine_plays_every_special_move_with_both_colours() {
    for dialect in DIALECTS {
        let mut server = Server::start("games = 2\nengine = \"./engine\"", &[("engine", &scripted_engine())]);
        let mut session = server.log_in(dialect);
        for (color, result, then) in
            [(Color::White, "1-0", "seek 5 0 unrated"), (Color::Black, "0-1", "quit")]
        {
            let mut game = MockGame::new(dialect, color);
            session.play(&mut game, SPECIAL_PLIES, scripted_reply);
            session.say(&game.news(&format!("Ann resigns [White \"Eve\"]}} {result}")));
            session.expect(then);
        }
        drop(session);
        assert_eq!(server.exit_code(), Some(0));
        let games = server.games();
        let summaries = games.iter().map(|game| (game.tags.get("White").unwrap(), sans_of(game).join(" ")));
        assert_eq!(summaries.collect::<Vec<_>>(), ["Bot", "Ann"].map(|white| (white, SPECIAL_MOVES.into())));
        assert!(!server.log().contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn bratec_resumes_after_a_drop_and_plays_on_to_mate() {
    for dialect in DIALECTS {
        let mut server = Server::start("games = 1\nuser = \"Bot\"\n[play]\ndepth = 4", &[]);
        let mut game = MockGame::new(dialect, Color::White);
        let mut session = server.log_in(dialect);
        session.play(&mut game, 5, random_reply);
        // The answer shows that the bot has read all that came before.
        session.say("Ann offers you a draw.");
        session.expect("decline Ann");
        drop(session);

        let mut session = server.log_in(dialect);
        session.say("Notification: Ann, who has an adjourned game with you, has arrived.");
        session.expect("match Ann");
        session.play(&mut game, 400, random_reply);
        assert!(game.position.is_checkmate() && !game.is_bots_turn());
        session.say(&game.news("Ann checkmated} 1-0"));
        session.expect("quit");
        drop(session);

        assert_eq!(server.exit_code(), Some(0));
        let games = server.games();
        let saved: Vec<_> = games.iter().map(|game| (game.result.to_string(), sans_of(game))).collect();
        assert_eq!(saved, [("*".into(), game.sans[..5].to_vec()), ("1-0".into(), game.sans.clone())]);
        assert!(games[1].to_string().contains("[%eval #1,"));
        assert!(!server.log().contains(PASSWORD));
    }
}

#[test]
fn a_wrong_password_or_a_second_login_ends_it() {
    let mut server = Server::start("user = \"Bot\"", &[]);
    server.greet().say("**** Invalid password! ****");
    assert_eq!(server.exit_code(), Some(2));
    assert!(server.log().ends_with("bratec: wrong password for Bot\n"));

    let mut server = Server::start("user = \"Bot\"", &[]);
    let mut session = server.log_in(Dialect::Freechess);
    session.say("**** Bot has arrived - you can't both be logged in. ****");
    assert_eq!(server.exit_code(), Some(2));
    assert!(server.log().ends_with("bratec: Bot has logged in from somewhere else\n"));
}

#[test]
fn the_link_runs_through_a_helper_and_two_signals_end_a_game() {
    let helper =
        "#!/usr/bin/env bash\nexec 3<>\"/dev/tcp/$1/$2\"\necho helper ran >&2\ncat <&3 &\nexec cat >&3\n";
    let mut server = Server::start("via = \"./seal\"\n[play]\ndepth = 1", &[("seal", helper)]);
    let mut session = server.log_in(Dialect::Freechess);
    session.play(&mut MockGame::new(Dialect::Freechess, Color::White), 3, random_reply);
    server.interrupt("Logging out after this game");
    session.say("Ann offers you a draw.");
    session.expect("decline Ann");
    server.interrupt("The bot was stopped");
    session.expect("quit");
    drop(session);
    assert_eq!(server.exit_code(), Some(0));
    assert_eq!(sans_of(&server.games()[0]).len(), 3);
    assert!(server.log().contains("helper ran"));
}
