//! The game against Bratec.

use serde_json::{Value, json};

use crate::client::Study;
use crate::openings::add_repertoire;
use crate::{column, empty};

fn act(study: &Study, table: &Value, action: Value) -> Value {
    study.ask("spar", json!({ "plies": table["moves"].as_array().unwrap().len(), "action": action }))
}

fn mv(uci: &str, milliseconds: u64) -> Value {
    json!({ "move": { "uci": uci, "milliseconds": milliseconds } })
}

#[test]
fn a_game_has_clocks_and_take_backs_and_outlives_a_kill() {
    let (study, folder) = empty();
    let table = study.ask("challenge", json!({ "side": "white", "level": 800, "clock": [60, 2] }));
    let table = act(&study, &table, mv("e2e4", 10_000));
    assert_eq!(study.refusal("spar", json!({ "plies": 1, "action": mv("e7e5", 0) })), "it is not your move");
    let table = act(&study, &table, json!("reply"));
    assert!(study.refusal("spar", json!({ "plies": 0, "action": mv("d2d4", 0) })).contains("another page"));
    drop(study);

    let study = Study::quick(folder.path());
    assert_eq!(study.ask("lobby", Value::Null)["table"], table);
    assert_eq!(table["clocks"][0], 52_000);
    let table = act(&study, &table, json!("take-back"));
    assert_eq!([&table["moves"], &table["clocks"]], [&json!([]), &json!([60_000, 60_000])]);
    assert_eq!(act(&study, &table, mv("d2d4", 61_000))["ending"], "White loses on time");
}

#[test]
fn finished_games_join_the_others_and_set_the_level() {
    let (study, _folder) = empty();
    let level = || study.ask("lobby", Value::Null)["suggested_level"][0].clone();
    study.send("add_games?player=P", "[Black \"P\"]\n[BlackElo \"1512\"]\n\n1. e4 *").unwrap();
    assert_eq!(level(), 1500);
    let table = study.ask("challenge", json!({ "side": "white", "level": 1500 }));
    act(&study, &act(&study, &table, mv("e2e4", 0)), json!("resign"));
    assert_eq!(level(), 1400);

    // A win from a won position says nothing of the player.
    let table =
        study.ask("challenge", json!({ "side": "white", "level": 2800, "fen": "7k/8/6K1/8/8/8/8/R7 w" }));
    assert_eq!(study.ask("hint", Value::Null)["step"]["san"], "Ra8#");
    assert_eq!(act(&study, &table, mv("a1a8", 0))["ending"], "White mates");
    assert_eq!(level(), 1400);
    study.await_reviews();
    let games = json!(study.games(json!({ "side": "white" })));
    assert_eq!(column(&games, "/heading/players"), json!([["P", "Bratec"], ["P", "Bratec"]]));
    assert!(study.refusal("challenge", json!({ "side": "white", "level": 5 })).contains("600 to 2800"));
}

#[test]
fn bratec_plays_into_the_repertoire_and_says_when_the_user_leaves_it() {
    let (study, _folder) = empty();
    add_repertoire(&study);
    let table = study.ask("challenge", json!({ "side": "white", "level": 1200, "repertoire": 1 }));
    let table = act(&study, &act(&study, &table, mv("e2e4", 0)), json!("reply"));
    assert!(
        ["e5", "c5", "e6"].contains(&table["moves"][1]["san"].as_str().unwrap()) && table["aside"].is_null()
    );
    let table = act(&study, &table, mv("h2h4", 0));
    assert!(table["aside"].as_str().unwrap().starts_with("h4 leaves your repertoire, which has "));
    assert!(study.get("api/export").contains("2. h4 *"));
}
