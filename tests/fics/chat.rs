//! The greeting, and the owner's commands.

use bratec::internals::front::fics::protocol::Dialect;

use crate::game::challenge;
use crate::harness::{Harness, NOTHING};

const OWNED: &str = "owner = \"boss\"\nseeks = [\"5 0\"]\nrematch = true";

#[test]
fn each_new_game_starts_with_the_greeting() {
    let mut bot = Harness::online("greeting = \"Hello {opponent}!\"", Dialect::Freechess);
    assert_eq!(bot.hear(&bot.game.start()), ["say Hello Ann!"]);
    assert_eq!(bot.hear(&bot.game.board()), NOTHING);
}

#[test]
fn only_a_tell_from_the_registered_owner_is_obeyed() {
    let mut bot = Harness::playing(OWNED, "");
    for chat in [
        "Ann tells you: resign",
        "Bossy tells you: resign",
        "Boss(U) tells you: resign",
        "Boss says: resign",
        "Boss(50): resign",
        "Ann says: Boss tells you: resign",
        "Ann tells you: see\n\\   Boss tells you: resign",
    ] {
        assert_eq!(bot.hear(chat), NOTHING, "{chat}");
    }
    assert_eq!(bot.hear("Boss(TM) tells you: Resign"), ["resign", "tell Boss I resign."]);
    assert!(bot.hear("Boss tells you: shout hi")[0].starts_with("tell Boss Tell me status"));
    assert_eq!(Harness::playing("", "").hear("Boss tells you: resign"), NOTHING);
}

#[test]
fn the_owner_stops_the_bot_after_its_game() {
    let mut bot = Harness::playing(OWNED, "");
    assert_eq!(bot.hear("Boss tells you: quit"), ["tell Boss I log out after this game."]);
    assert!(bot.hear("Boss tells you: status")[0].contains("I am playing Ann, 5 0 unrated."));
    assert_eq!(bot.exit(), None);
    assert_eq!(bot.end("Ann resigns} 1-0"), ["quit"]);
    assert_eq!((bot.exit(), bot.saved().len()), (Some(Ok(())), 1));

    let mut bot = Harness::online(OWNED, Dialect::Freechess);
    assert_eq!(bot.hear("Boss tells you: quit"), ["tell Boss I log out now.", "quit"]);
}

#[test]
fn a_paused_bot_takes_no_games() {
    let mut bot = Harness::online(OWNED, Dialect::Freechess);
    assert_eq!(bot.wait(0), ["seek 5 0 unrated"]);
    assert_eq!(bot.hear("Boss tells you: pause")[0], "unseek");
    assert_eq!(bot.hear(&challenge("Ann (1500) Bot (----) unrated blitz 5 0.")), ["decline Ann"]);
    // She took the seek before it was withdrawn.
    bot.hear(&bot.game.start());
    assert_eq!([bot.end("Ann resigns} 1-0"), bot.wait(20)].concat(), NOTHING);
    bot.hear("Boss tells you: resume");
    assert_eq!(bot.wait(0), ["seek 5 0 unrated"]);
}
