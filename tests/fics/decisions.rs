//! Messages to decisions.

use std::time::Duration;

use bratec::internals::front::fics::bot::{Action, EngineCommand, Input};
use bratec::internals::front::fics::protocol::Dialect;
use shakmaty::Color;

use crate::game::MockGame;
use crate::harness::{Harness, NOTHING, sans_of};

fn lose_link(bot: &mut Harness) {
    bot.input(Input::Disconnected("reset".into()));
}

#[test]
fn the_same_board_twice_gives_one_move() {
    let mut bot = Harness::playing("", "");
    bot.hear(&bot.game.board());
    assert_eq!(bot.think("e4", 20), ["e2e4"]);
    let before = bot.actions.len();
    bot.hear(&bot.game.board());
    assert_eq!(bot.actions.len(), before);
}

#[test]
fn a_refused_or_missing_move_is_replaced() {
    let mut bot = Harness::playing("", "");
    bot.think("e4", 0);
    bot.hear(&format!("Illegal move (e2e4).\n{}", bot.game.board()));
    assert_eq!(bot.search().1.search_moves.len(), 19);
    let [other] = &bot.think("e4", 0)[..] else { panic!() };
    assert!(other != "e2e4" && bot.game.read_move(other).is_some());

    let mut bot = Harness::playing("", "");
    let [any] = &bot.think("", 0)[..] else { panic!() };
    assert!(bot.game.read_move(any).is_some());
}

#[test]
fn pondering_goes_on_after_a_hit_and_is_dropped_after_a_miss() {
    let mut bot = Harness::playing("[play]\nwhisper = true", "");
    assert_eq!(bot.think("e4 e5", 35), ["e2e4", "whisper +0.35 at depth 9: e4 e5"]);
    bot.show("e4");
    assert!(bot.search().1.ponder);
    bot.show("e5");
    assert_eq!(bot.count(&Action::Engine(EngineCommand::PonderHit)), 1);
    assert_eq!(bot.think("Nf3 Nc6", 0)[0], "g1f3");
    bot.show("Nf3");
    bot.show("d6");
    assert_eq!(bot.count(&Action::Engine(EngineCommand::Stop)), 1);
    assert_eq!(bot.think("Bb5", 0), NOTHING);
    assert_eq!(bot.think("d4", 0)[0], "d2d4");
}

#[test]
fn the_engine_gets_the_clock_less_the_margin_and_the_lag() {
    let mut bot = Harness::playing("", "");
    assert_eq!(bot.search().1.clock.unwrap().remaining, Duration::from_millis(178_200));
    bot.think("e4", 0);
    bot.wait(2);
    bot.show("e4");
    bot.show("e5");
    assert_eq!(bot.search().1.clock.unwrap().remaining, Duration::from_millis(160_200));
}

#[test]
fn a_minute_lasts_two_hundred_moves_and_an_empty_clock_still_allows_a_search() {
    let (mut bot, lag) = (Harness::online("", Dialect::Lasker), Duration::from_millis(30));
    let mut clock = Duration::from_secs(60);
    bot.game.seconds[0] = 60;
    bot.hear(&bot.game.start());
    for (ours, theirs) in [("Nf3", "Nf6"), ("Ng1", "Ng8")].into_iter().cycle().take(200) {
        let thought = bot.search().1.clock.unwrap().remaining / 22;
        clock = clock.checked_sub(thought + lag).expect("the flag fell");
        bot.game.seconds[0] = clock.as_secs() as i32;
        bot.think(ours, 0);
        bot.pass(lag);
        bot.show(ours);
        bot.show(theirs);
    }
    bot.game.seconds[0] = 0;
    bot.exchange("e4", 0, "e5");
    bot.pass(lag);
    assert_eq!(bot.count(&Action::Engine(EngineCommand::Stop)), 0);
}

#[test]
fn a_slow_engine_is_stopped_and_a_hung_or_dead_one_restarted() {
    let mut bot = Harness::playing("keepalive_seconds = 999", "e4 e5");
    bot.wait(201);
    assert_eq!(bot.count(&Action::Engine(EngineCommand::Stop)), 1);
    bot.wait(5);
    assert_eq!(bot.count(&Action::Engine(EngineCommand::Restart)), 1);
    assert_eq!(bot.think("Nf3", 0), ["g1f3"]);
    for _ in 0..4 {
        assert_eq!(bot.exit(), None);
        bot.input(Input::EngineDied);
    }
    assert!(bot.exit().unwrap().is_err() && bot.saved().len() == 1);
}

#[test]
fn a_resumed_game_gets_its_history_and_a_repetition_is_claimed() {
    let mut bot = Harness::online("", Dialect::Lasker);
    bot.hear("1 player, who has an adjourned game with you, is online:\x07\nAnn  ");
    assert_eq!(bot.wait(0), ["match Ann"]);
    bot.game.play_all("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6");
    assert_eq!(bot.hear(&bot.game.start()), ["moves"]);
    bot.hear(&bot.game.move_list());
    assert_eq!(bot.think("e4", 0), NOTHING, "this search knew no history");
    assert_eq!(bot.search().0.moves().len(), 6);
    assert_eq!(bot.exchange("Ng1", 0, "Ng8"), ["f3g1", "draw"]);
}

#[test]
fn a_fallen_flag_is_called() {
    let mut bot = Harness::playing("", "e4 e5");
    bot.game.seconds[1] = 10;
    bot.think("Nf3", 0);
    bot.show("Nf3");
    assert_eq!(bot.wait(10), NOTHING);
    assert_eq!([bot.wait(1), bot.wait(1), bot.wait(1)].concat(), ["flag", "flag"]);
    bot.game.seconds[1] = -3;
    bot.show("Nc6");
    assert_eq!(bot.wait(0), ["flag"]);
}

#[test]
fn an_opponent_who_never_starts_is_left() {
    let mut bot = Harness::playing("keepalive_seconds = 999", "e4");
    assert_eq!(bot.wait(120), ["abort"]);
    bot.wait(120);
    assert_eq!(bot.count(&Action::HangUp), 1);
}

#[test]
fn a_game_without_a_board_is_left() {
    let mut bot = Harness::online("keepalive_seconds = 999", Dialect::Lasker);
    bot.hear(&bot.game.news("Creating unrated blitz match.}"));
    bot.wait(60);
    assert_eq!(bot.count(&Action::HangUp), 1);
}

#[test]
fn offers_are_answered_by_the_policy() {
    let generous = "[offers]\ndraw_from_move = 2\ntakeback = true\nabort = true\nadjourn = true";
    for (offer, consent) in [
        ("offers you a draw.", "draw"),
        ("would like to take back 2 half move(s).", "accept Ann"),
        ("would like to abort the game; type \"abort\" to accept.", "abort"),
        ("would like to adjourn the game; type \"adjourn\" to accept.", "adjourn"),
        ("requests to pause the game.", "decline Ann"),
    ] {
        for (config, answer) in [("", "decline Ann"), (generous, consent)] {
            let mut bot = Harness::playing(config, "");
            bot.exchange("e4", -5, "e5");
            assert_eq!(bot.hear(&format!("Eve {offer}\nAnn {offer}")), [answer]);
        }
    }
    let mut ahead = Harness::playing(generous, "");
    ahead.exchange("e4", 5, "e5");
    assert_eq!(ahead.hear("Ann offers you a draw."), ["decline Ann"]);
}

#[test]
fn a_takeback_rewinds_the_record() {
    let mut bot = Harness::playing("", "");
    bot.exchange("e4", 35, "e5");
    let earlier = bot.game.board();
    bot.exchange("Nf3", 0, "Nc6");
    bot.hear(&earlier);
    assert_eq!([bot.think("Bb5", 0), bot.think("d4", 0)].concat(), ["d2d4"]);
    bot.end("Ann forfeits on time} 1-0");
    let pgn = bot.saved()[0].to_string().replace('\n', " ");
    let moves = "1. e4 {[%eval 0.35,9] [%clk 0:05:00]} 1... e5 {[%clk 0:05:00] Ann forfeits on time} 1-0";
    for part in [moves, "[BlackElo \"1637\"]", "[TimeControl \"300+0\"]", "[Termination \"time forfeit\"]"] {
        assert!(pgn.contains(part), "{pgn}");
    }
}

#[test]
fn it_resigns_only_after_enough_bad_scores_in_a_row() {
    let mut bot = Harness::playing("[play]\nresign_below = -500\nresign_moves = 2", "");
    bot.exchange("e4", -600, "e5");
    bot.exchange("Nf3", -400, "Nc6");
    assert_eq!(bot.exchange("Bb5", -600, "a6"), ["f1b5"]);
    assert_eq!(bot.think("Ba4", -600), ["resign"]);
}

#[test]
fn a_variant_is_left_and_the_games_of_others_are_ignored() {
    let mut bot = Harness::online("games = 1", Dialect::Freechess);
    assert_eq!(bot.hear(&bot.game.start().replace("blitz", "atomic")), ["abort", "resign"]);
    bot.end("Game aborted on move 1} *");
    bot.hear(&bot.game.start());
    bot.hear("{Game 7 (Eve vs. Ann) Eve resigns} 0-1\n{Game 8 (Eve vs. Ann) Creating rated blitz match.}");
    assert!(bot.saved().is_empty());
    assert_eq!(bot.end("Ann resigns} 1-0"), ["quit"]);
    assert_eq!(bot.exit(), Some(Ok(())));
}

#[test]
fn a_board_that_does_not_follow_loses_no_moves() {
    let mut bot = Harness::playing("", "");
    bot.exchange("e4", 0, "e5");
    bot.game = MockGame::new(Dialect::Lasker, Color::White);
    assert_eq!(bot.show("d4 d5 c4 e6"), ["moves"]);
    assert_eq!(sans_of(bot.saved()[0]), ["e4", "e5"]);
}

#[test]
fn the_first_interrupt_finishes_the_game_and_the_second_leaves() {
    for is_impatient in [false, true] {
        let mut bot = Harness::playing("", "");
        assert_eq!(bot.input(Input::Interrupt), NOTHING);
        assert_eq!(bot.exchange("e4", 0, "e5"), ["e2e4"]);
        assert_eq!(
            if is_impatient { bot.input(Input::Interrupt) } else { bot.end("Ann resigns} 1-0") },
            ["quit"]
        );
        assert_eq!((bot.exit(), sans_of(bot.saved()[0]).len()), (Some(Ok(())), 2));
    }
}

#[test]
fn waits_between_tries_double_up_to_five_minutes() {
    let mut bot = Harness::connected("");
    for (tries, seconds) in (1..).zip([1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]) {
        lose_link(&mut bot);
        bot.wait(seconds - 1);
        assert_eq!(bot.count(&Action::Connect), tries);
        bot.wait(1);
        assert_eq!(bot.count(&Action::Connect), tries + 1);
    }
}

#[test]
fn silence_is_probed_and_then_taken_for_a_dead_link() {
    let mut bot = Harness::online("", Dialect::Lasker);
    let mut chatter = || [bot.hear("Eve shouts: hello"), bot.wait(30)].concat();
    assert_eq!((0..20).flat_map(|_| chatter()).collect::<Vec<_>>(), ["date"], "against the idle logout");
    bot.wait(1);
    bot.hear("Local time - noon");
    assert_eq!([bot.wait(60), bot.wait(59)].concat(), ["date"]);
    assert_eq!(bot.count(&Action::HangUp), 0);
    bot.wait(1);
    assert_eq!(bot.count(&Action::HangUp), 1);
}

#[test]
fn a_name_in_use_is_fatal_unless_it_may_be_our_own_lost_session() {
    let (config, sorry) = ("user = \"Bot\"", "*** Sorry Bot is already logged in ***");
    let mut first = Harness::connected(config);
    first.hear(sorry);
    assert_eq!(first.exit(), Some(Err("Bot is already logged in".into())));

    let mut returning = Harness::online(config, Dialect::Lasker);
    lose_link(&mut returning);
    returning.wait(1);
    returning.hear(sorry);
    assert_eq!((returning.exit(), returning.count(&Action::HangUp)), (None, 2));
}

#[test]
fn barred_guests_end_the_first_login_and_only_delay_a_later_one() {
    let barred = "Due to abuse problems, guest connections have been prevented.";
    let mut first = Harness::connected("");
    first.receive(b"login: ");
    first.hear(barred);
    assert_eq!(first.exit(), Some(Err(format!("the server refuses guests: {barred}"))));

    let mut returning = Harness::online("", Dialect::Freechess);
    lose_link(&mut returning);
    returning.wait(1);
    returning.hear(barred);
    assert!(returning.exit().is_none() && returning.log().pop().unwrap().contains(barred));
}

#[test]
fn a_login_that_fails_in_unknown_words_is_logged_with_them() {
    let mut bot = Harness::connected("");
    bot.receive(b"Welcome\n\rlogin: ");
    bot.hear("We are full.");
    lose_link(&mut bot);
    assert_eq!(bot.log().pop(), Some("No connection: reset (it said: We are full.). Trying again in 1 s"));
}

#[test]
fn a_lost_link_is_saved_with_the_result_that_the_server_gives_it() {
    let forfeit = "Game 7: A disconnection will be considered a forfeit.";
    for (notice, sans, result, termination) in [
        ("", "e4 e5", "*", "unterminated"),
        (forfeit, "e4", "*", "unterminated"),
        (forfeit, "e4 e5", "0-1", "abandoned"),
        (forfeit, "e4 f6 d4 g5 Qh5", "1-0", "normal"),
    ] {
        let mut bot = Harness::playing("games = 1", sans);
        bot.hear(notice);
        lose_link(&mut bot);
        let game = bot.saved()[0];
        assert_eq!((&*game.result.to_string(), game.tags.get("Termination")), (result, Some(termination)));
        assert_eq!(bot.exit().is_some(), result != "*");
    }
}
