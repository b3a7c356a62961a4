//! Finding games.

use bratec::internals::front::fics::bot::Action;
use bratec::internals::front::fics::protocol::Dialect;

use crate::game::challenge;
use crate::harness::{Harness, NOTHING};

#[test]
fn challenges_are_answered_by_the_rules() {
    let rules = "seeks = [\"1 0\"]\n[challenges]\nminutes = [3, 10]\nincrement = [0, 5]\nrated = false\n\
                 rating = [1200, 2000]\nwithout_rating = false\ncomputers = false\nblock = [\"eve\"]";
    let mut bot = Harness::online(rules, Dialect::Freechess);
    assert_eq!(bot.wait(0), ["seek 1 0 unrated manual"]);
    for (text, answer) in [
        ("Ann (1500) Bot (----) unrated blitz 5 0.", "accept Ann"),
        ("Ann (1500) Bot (----) unrated lightning 1 0.", "accept Ann"),
        ("Ann (2500) Bot (----) rated standard 30 0 (adjourned).", "accept Ann"),
        ("Ann (1500) Bot (----) unrated lightning 2 0.", "decline Ann"),
        ("Ann (1500) Bot (----) unrated blitz 5 6.", "decline Ann"),
        ("Ann (1500) Bot (----) rated blitz 5 0.", "decline Ann"),
        ("Ann (2001) Bot (----) unrated blitz 5 0.", "decline Ann"),
        ("Ann (++++) Bot (----) unrated blitz 5 0.", "decline Ann"),
        ("Ann (1500) Bot (----) unrated blitz 5 0.\n--** Ann is a computer **--", "decline Ann"),
        ("Ann (1500) Bot (----) unrated wild 5 0 Loaded from wild/fr.", "decline Ann"),
        ("Ann (1500 ) Bot (----) unrated blitz 5 0.", "accept Ann"),
        ("Ann wants a game.", "decline Ann"),
        ("Eve (1500) Bot (----) unrated blitz 5 0.", "decline Eve"),
    ] {
        assert_eq!(bot.hear(&challenge(text)), [answer], "{text}");
    }
}

#[test]
fn on_lasker_an_equal_seek_is_challenged() {
    let mut bot = Harness::online("seeks = [\"5 0\"]", Dialect::Lasker);
    assert_eq!(bot.wait(0), ["seek 5 0 unrated", "sought"]);
    let list = "  0    0 Bot   5   0 unrated blitz\n  1    0 Eve   5   1 unrated blitz\n  \
                2    0 Eve   5   0 unrated shogi\n  3 1500 Ann   5   0 unrated blitz";
    assert_eq!(bot.hear(list), ["match Ann 5 0 unrated"]);
}

#[test]
fn rematches_stop_at_the_limit_of_games_in_a_row() {
    let mut bot = Harness::playing("rematch = true\n[challenges]\ngames_in_a_row = 2", "");
    assert_eq!(bot.end("Ann resigns} 1-0"), ["match Ann 5 0 unrated"]);
    bot.hear(&bot.game.start());
    assert_eq!(bot.end("Ann resigns} 1-0"), NOTHING);
    let again = challenge("Ann (1500) Bot (----) unrated blitz 5 0.");
    assert_eq!(bot.hear(&again), ["decline Ann"]);
    bot.wait(1800);
    assert_eq!(bot.hear(&again), ["accept Ann"]);
}

#[test]
fn each_seek_is_logged_as_the_server_took_it() {
    let mut bot = Harness::online(r#"seeks = ["1 0 rated", "2 0", "3 0", "4 0"]"#, Dialect::Freechess);
    let before = bot.log().len();
    assert_eq!([bot.wait(0), bot.wait(1)].concat(), ["seek 1 0 rated"]);
    bot.hear("You are unregistered - setting to unrated.\nYour seek has been posted with index 5.");
    assert_eq!(bot.wait(0), ["seek 2 0 unrated"]);
    bot.hear("Too fast for you.");
    assert_eq!(bot.wait(3), ["seek 3 0 unrated"]);
    bot.hear("Sorry shouts: You can only lose.\nYour seek has been posted with index 6.");
    assert_eq!(bot.wait(0), ["seek 4 0 unrated"]);
    bot.hear("You can only have 3 active seeks.");
    assert_eq!(bot.wait(9), NOTHING);
    let expected = [
        "The server refuses the seek 1 0 rated: You are unregistered - setting to unrated.",
        "Seeking 1 0 unrated",
        "The server has not confirmed the seek 2 0 unrated (it said: Too fast for you.)",
        "Seeking 3 0 unrated",
        "The server refuses the seek 4 0 unrated: You can only have 3 active seeks.",
    ];
    assert_eq!(bot.log()[before..], expected);

    let mut bot = Harness::online(r#"seeks = ["1 0 rated"]"#, Dialect::Lasker);
    bot.wait(0);
    bot.hear("  0    0 Bot   1   0 unrated lightning");
    assert_eq!(bot.log().pop(), Some("Seeking 1 0 unrated"));
}

#[test]
fn a_challenge_that_is_updated_behind_our_accept_is_played_only_if_the_rules_allow() {
    for (most_minutes, is_played) in [(4, false), (5, true)] {
        let mut bot =
            Harness::online(&format!("[challenges]\nminutes = [3, {most_minutes}]"), Dialect::Freechess);
        assert_eq!(bot.hear(&challenge("Ann (1500) Bot (----) unrated blitz 3 0.")), ["accept Ann"]);
        bot.hear(&format!(
            "Ann updates the match request.\n{}",
            challenge("Ann (1500) Bot (----) unrated blitz 5 0.")
        ));
        let sent = bot.hear(&format!("{}\n{}", bot.game.start(), bot.game.board()));
        assert_eq!(sent, if is_played { &[][..] } else { &["abort", "resign"] });
        assert_eq!(bot.actions.iter().any(|action| matches!(action, Action::Engine(_))), is_played);
    }
}

#[test]
fn an_adjourned_game_is_asked_for_until_it_is_resumed_or_declined() {
    for end in ["Ann declines the match offer.", "No user named \"ann\" is logged in.", ""] {
        let mut bot = Harness::online("keepalive_seconds = 999", Dialect::Freechess);
        bot.hear("Notification: Ann, who has an adjourned game with you, has arrived.");
        for seconds in [0, 15, 30] {
            assert_eq!(bot.wait(seconds), ["match Ann"]);
            bot.hear("Ann is playing a game.");
            assert_eq!(bot.log().pop(), Some("Server: Ann is playing a game."));
            assert_eq!(bot.wait(0), NOTHING);
        }
        if end.is_empty() {
            bot.hear(&bot.game.start());
            bot.end("Ann resigns} 1-0");
        }
        bot.hear(end);
        assert_eq!(bot.wait(300), NOTHING, "{end}");
    }
}
