//! Adding a game or a chapter again.

use serde_json::{Value, json};

use crate::client::{START, Study};
use crate::{column, day, empty, ids, with_season};

/// The new chapters, and the known ones.
fn add_chapters(study: &Study, pgn: &str) -> [Value; 2] {
    let added = study.send("add_repertoire?name=Mine&side=white", pgn).unwrap();
    ["new", "known"].map(|count| added[1][count].clone())
}

fn assert_has(study: &Study, id: usize, part: &str) {
    let pgn = study.get(&format!("api/export/{id}")).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(pgn.contains(part), "{part} is not in {pgn}");
}

#[test]
fn an_updated_chapter_grows_and_a_replaced_move_stays_replaced() {
    let (study, _folder) = empty();
    add_chapters(&study, "1. e4 e5 2. Qh5 *");
    let path = json!({ "fen": START, "moves": ["e2e4", "e7e5", "g1f3"] });
    study.ask("extend", json!({ "repertoire": 1, "path": path, "refuted": "d1h5" }));
    let update = "1. e4 e5 2. Qh5! Nc6 *\n\n[Event \"Other\"]\n\n1. e4 e5 2. Qh5 d6 3. Bc4 *";
    assert_eq!(add_chapters(&study, update), [2, 0]);
    assert_eq!(add_chapters(&study, update), [0, 2]);
    assert_has(&study, 1, "2. Qh5 $2 (2. Nf3) 2... Nc6 *");
    let shelved = &study.ask("repertoires", day(0))[0];
    assert_eq!(column(&shelved["chapters"], "/1"), json!(["Chapter 1", "Other"]));
    assert_eq!(shelved["training"]["cards"], 2);
}

#[test]
fn signs_and_words_alone_are_worth_adding() {
    let (study, _folder) = empty();
    assert_eq!(add_chapters(&study, "[Event \"Intro\"] {My plans} *"), [1, 0]);
    assert_eq!(add_chapters(&study, "1. d4 *\n\n1. e4 e5 2. Qh5! *"), [2, 0]);
    assert_eq!(add_chapters(&study, "1. d4 *\n\n1. e4 e5 2. Qh5? {bad} *"), [1, 1]);
    for counts in [[1, 0], [0, 1]] {
        assert_eq!(add_chapters(&study, "1. e4 e5 2. Qh5? {too bad [%cal Rg8f6]} *"), counts);
    }
    assert_has(&study, 1, "{My plans} *");
    assert_has(&study, 3, "2. Qh5 $2 {bad [%cal Rg8f6] too} *");
    assert_eq!(add_chapters(&study, &study.get("api/export")), [0, 3]);
}

#[test]
fn a_game_gains_the_users_annotations_once() {
    let (study, _folder) = empty();
    for moves in ["1. e4 e5 2. Nf3 1-0", "1. e4 {my idea} e5 $5 (1... c5 2. c3 (2. d4)) 2. Nf3 1-0"] {
        study.send("add_games?player=White", moves).unwrap();
        study.await_reviews();
        let exported = study.get("api/export");
        study.send("add_games?player=White", moves).unwrap();
        assert_eq!(study.get("api/export"), exported);
    }
    for part in ["my idea", "e5 $5", "(1... c5 2. c3 (2. d4))"] {
        assert_has(&study, 1, part);
    }
}

#[test]
fn an_export_brings_back_only_what_the_user_wrote_in_it() {
    let (study, _folder) = with_season();
    let path = json!({ "fen": START, "moves": ["e2e4", "c7c5"] });
    study.ask("edit", json!({ "id": 1, "path": path, "edit": { "note": "A {note}" } }));
    let games = || [1, 2, 3, 4].map(|id| study.ask("game", json!({ "id": id })));
    let (before, exported) = (games(), study.get("api/export"));
    study.send("add_games", &exported).unwrap();
    assert_eq!(games(), before);
    study.send("add_games", exported.replace("A (note)", "A (note) More")).unwrap();
    assert_has(&study, 1, "(1... c5 {More A (note)})");
}

#[test]
fn a_wrong_side_is_put_right_with_its_result_and_exercises() {
    let (study, _folder) = empty();
    let add = |side: &str| {
        study
            .send(&format!("add_games?player={side}"), "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0")
            .unwrap();
        study.await_reviews();
        study.ask("decks", day(0))["all"]["cards"].clone()
    };
    assert_eq!(add("Black"), 1);
    assert_eq!(add("White"), 0);
    assert_eq!(ids(&study, json!({ "side": "white", "half_points": 2 })), json!([1]));
}
