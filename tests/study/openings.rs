//! Repertoires.

use serde_json::{Value, json};

use crate::client::{START, Study};
use crate::train::draw;
use crate::{REPERTOIRE, column, day, empty, ids};

pub fn add_repertoire(study: &Study) -> Value {
    study.send("add_repertoire?name=Mine&side=white", REPERTOIRE).unwrap()[1].clone()
}

/// The answers that the cards want, in their order.
fn drill(study: &Study) -> Vec<String> {
    let next = || {
        let card = draw(study, json!({ "repertoire": 1 }), 0);
        study.ask("answer", json!({ "card": card.get("id")?, "is_right": true }));
        card["exercise"]["solution"][0]["san"].as_str().map(String::from)
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn lines_are_drilled_one_after_the_other_without_the_bad_ones() {
    let (study, _folder) = empty();
    assert_eq!(add_repertoire(&study)["new"], 2);
    assert_eq!(drill(&study), ["e4", "Nf3", "Bc4", "c3", "d3", "c3", "Ba6"]);
    assert_eq!(add_repertoire(&study)["known"], 2);
    assert_eq!(study.ask("repertoires", day(0))[0]["training"]["unseen"], 0);
    let refusal = study.send("add_repertoire?name=Bad&side=black", "1. e4 e4 *").unwrap_err();
    assert_eq!(refusal, "Line 1: 'e4' is illegal here");
}

#[test]
fn the_audits_answers_can_be_added() {
    let (study, _folder) = empty();
    // What follows a move that is marked as bad is no hole.
    study.send("add_repertoire?name=Mine&side=white", "1. e4 e6 2. Ba6 (2. Qg4? Nf6 3. a3) *").unwrap();
    drill(&study);
    let findings = study.ask("audit", json!(1));
    assert_eq!(column(&findings["refuted"], "/refuted/san"), json!(["Ba6"]));
    let holes = [&findings["refuted"][0], &findings["unanswered"][0]];
    for hole in holes {
        let mut moves = column(&hole["line"]["moves"], "/uci");
        moves.as_array_mut().unwrap().push(hole["answer"]["uci"].clone());
        let path = json!({ "fen": START, "moves": moves });
        study.ask("extend", json!({ "repertoire": 1, "path": path, "refuted": hole["refuted"]["uci"] }));
    }
    let again = study.ask("audit", json!(1));
    assert_eq!(again["refuted"], json!([]));
    assert!(!column(&again["unanswered"], "/line").as_array().unwrap().contains(&holes[1]["line"]));
    assert_eq!(json!(drill(&study)), json!([holes[1]["answer"]["san"]]));
}

#[test]
fn each_game_shows_where_it_left_and_who_left() {
    let (study, _folder) = empty();
    add_repertoire(&study);
    let games = [
        "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. d3 d6 1-0",
        "1. Nf3 Nc6 2. e4 e5 3. Bc4 Bc5 4. d3 Nf6 5. O-O 0-1",
        "1. e4 d5 *",
        "1. e4 c5 2. c3 d5 *",
    ];
    study.send("add_games?player=P", games.map(|it| format!("[White \"P\"]\n\n{it}\n\n")).concat()).unwrap();
    let exits = study.ask("departures", json!(1));
    assert_eq!(column(&exits, "/leaver"), json!(["user", "opponent", "nobody"]));
    assert_eq!(exits[0]["record"], json!({ "games": 2, "wins": 1, "draws": 0, "losses": 1 }));
    assert_eq!(exits[0]["expected"][0]["san"], "c3");
    assert_eq!(ids(&study, json!({ "departure": exits[0]["name"] })), json!([4, 3]));
    let exit = &study.ask("game", json!({ "id": 5 }))["exit"];
    assert_eq!([&exit[0], &exit[1], &exit[2]["leaver"]], [&json!("Mine"), &json!(2), &json!("opponent")]);
}

#[test]
fn a_note_adds_no_move_to_a_repertoire() {
    let (study, _folder) = empty();
    add_repertoire(&study);
    let note = |mv| json!({ "id": 1, "path": { "fen": START, "moves": [mv] }, "edit": { "note": "Why?" } });
    assert_eq!(study.refusal("edit", note("a2a4")), "the move is not in the repertoire");
    study.ask("edit", note("e2e4"));
    assert!(study.get("api/export/1").contains("1. e4 {Why?} 1... e5"));
}
