//! The schedule of exercises.

use bratec::internals::study::Store;
use serde_json::{Value, json};

use crate::client::Study;
use crate::{day, empty, with_season};

pub fn draw(study: &Study, deck: Value, days: u64) -> Value {
    study.ask("card", json!({ "deck": deck, "day": day(days), "wants_more": false }))["card"].clone()
}

#[test]
fn errors_come_newest_first_and_a_missed_one_comes_back_sooner() {
    let (study, _folder) = with_season();
    let missed = draw(&study, json!({}), 0);
    assert_eq!([&missed["error"][0]["san"], &missed["exercise"]["solution"][0]["san"]], ["h4", "e8=N+"]);
    assert_eq!(study.ask("answer", json!({ "card": missed["id"], "is_right": false })), 1);
    while let card = draw(&study, json!({}), 0)
        && !card.is_null()
    {
        assert!(study.ask("answer", json!({ "card": card["id"], "is_right": true })).as_i64() > Some(1));
    }
    let (today, tomorrow) = (&study.ask("decks", day(0))["all"], study.ask("decks", day(1)));
    assert!(today["done_today"] == today["cards"] && today["due"] == 0, "{today}");
    assert_eq!([&tomorrow["decks"][0]["name"], &tomorrow["all"]["due"]], [&json!("Forks"), &json!(1)]);
    assert_eq!(draw(&study, json!({ "theme": "Forks" }), 1)["id"], missed["id"]);
    assert!(draw(&study, json!({ "theme": "Stalemates" }), 1).is_null());
}

#[test]
fn intervals_grow_with_each_right_answer_and_fall_back_after_a_wrong_one() {
    let (_, folder) = with_season();
    let (store, mut now) = (Store::open(folder.path()).unwrap(), 1_800_000_000);
    let days = [true, true, true, false].map(|is_right| {
        let days = store.answer(1, is_right, now).unwrap();
        now += days * 86_400;
        days
    });
    assert!(days[..3].is_sorted_by(|a, b| 2 * a < *b) && days[3] < days[1], "{days:?}");
}

#[test]
fn only_so_many_new_ones_come_in_a_day_unless_more_are_wanted() {
    let (study, _folder) = empty();
    let line = |file| format!("1. e4 {file}6 2. d4 *\n\n1. e4 {file}5 2. Nc3 *\n\n");
    study.send("add_repertoire?name=Wide&side=white", ('a'..='h').map(line).collect::<String>()).unwrap();
    for _ in 0..15 {
        study.ask("answer", json!({ "card": draw(&study, json!({}), 0)["id"], "is_right": true }));
    }
    assert!(draw(&study, json!({}), 0).is_null());
    let more = study.ask("card", json!({ "deck": {}, "day": day(0), "wants_more": true }));
    assert!(more["card"].is_object() && more["training"]["unseen"] == 2, "{more}");
}

#[test]
fn an_exercise_and_its_history_stay_until_the_last_game_with_the_error_goes() {
    let (study, _folder) = empty();
    let game = |name| format!("[Black \"{name}\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0");
    for name in ["A", "B", "C"] {
        study.send(&format!("add_games?player={name}"), game(name)).unwrap();
        study.await_reviews();
    }
    let card = draw(&study, json!({}), 0)["id"].clone();
    study.ask("answer", json!({ "card": card, "is_right": false }));
    study.ask("remove_game", json!(1));
    study.ask("forget_player", json!("B"));
    assert_eq!(study.ask("decks", day(1))["all"]["due"], 1);
    assert_eq!(draw(&study, json!({}), 1)["id"], card);
    study.ask("remove_game", json!(3));
    assert_eq!(study.ask("decks", day(1))["all"]["cards"], 0);
}
