//! `Save Hash`, `Load Hash` and `Autosave Hash`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use bratec::internals::client::Searcher;
use bratec::{Engine, Event, Game, Limits, Line};

/// The starting position at depth 6, in version 1 of the format.
const SAMPLE: &[u8] = include_bytes!("samples/analysis-1.hash");

/// Presses a button, and returns what the engine says.
fn press(engine: &mut Engine, button: &str, path: &Path) -> String {
    engine.set_option("HashFile", path.to_str().unwrap()).unwrap();
    engine.set_option(button, "").unwrap();
    match engine.events().recv().unwrap() {
        Event::Notice(text) => text,
        other => panic!("{other:?}"),
    }
}

fn analyse(engine: &mut Engine, depth: u32) -> Line {
    engine.analyse(&Game::default(), &Limits::depth(depth), Duration::MAX).unwrap().lines.remove(0)
}

#[test]
fn analysis_goes_on_where_it_stopped_in_any_table_and_after_a_new_game() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut first) = (folder.path().join("my analysis.hash"), Engine::new().unwrap());
    let before = analyse(&mut first, 10);
    assert!(press(&mut first, "Save Hash", &path).starts_with("saved"));
    for megabytes in ["1", "16", "23"] {
        let [mut engine, mut fresh] = [(); 2].map(|()| Engine::new().unwrap());
        engine.set_option("Hash", megabytes).unwrap();
        fresh.set_option("Hash", megabytes).unwrap();
        assert!(press(&mut engine, "Load Hash", &path).starts_with("loaded"));
        engine.new_game();
        let after = analyse(&mut engine, 10);
        assert_eq!((after.depth, after.score, after.pv[0]), (10, before.score, before.pv[0]));
        assert!(after.nodes * 10 <= before.nodes);
        assert_eq!(analyse(&mut engine, 11).depth, 11);
        engine.new_game();
        assert_eq!(analyse(&mut engine, 10).nodes, analyse(&mut fresh, 10).nodes);
    }
}

#[test]
fn a_mate_that_was_found_beside_the_tree_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let game = Game::new("rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ -".parse().unwrap());
    let line =
        |engine: &mut Engine, limits| engine.analyse(&game, &limits, Duration::MAX).unwrap().lines.remove(0);
    let (path, [mut first, mut second]) =
        (folder.path().join("mate.hash"), [(); 2].map(|()| Engine::new().unwrap()));
    let before = line(&mut first, Limits::nodes(300_000));
    press(&mut first, "Save Hash", &path);
    press(&mut second, "Load Hash", &path);
    let after = line(&mut second, Limits::depth(before.depth));
    assert!(before.score.mate_in_moves().is_some());
    assert_eq!((after.score, after.pv), (before.score, before.pv));
}

#[test]
fn every_line_of_a_multipv_analysis_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut first) = (folder.path().join("lines.hash"), Engine::new().unwrap());
    let lines = |engine: &mut Engine, count: usize, depth| {
        engine.set_option("MultiPV", &count.to_string()).unwrap();
        let lines = engine.analyse(&Game::default(), &Limits::depth(depth), Duration::MAX).unwrap().lines;
        (lines[0].nodes, Vec::from_iter(lines.iter().map(|line| (line.pv[0], line.score, line.depth))))
    };
    let (_, before) = lines(&mut first, 3, 8);
    press(&mut first, "Save Hash", &path);
    for count in 1..=4 {
        let mut engine = Engine::new().unwrap();
        press(&mut engine, "Load Hash", &path);
        let (nodes, after) = lines(&mut engine, count, 8);
        // A fourth line was never searched.
        assert!(if count <= 3 { nodes == 0 && after == before[..count] } else { nodes > 0 }, "{after:?}");
        let (_, deeper) = lines(&mut engine, count, 9);
        let moves: HashSet<_> = deeper.iter().filter(|line| line.2 == 9).map(|line| line.0).collect();
        assert_eq!(moves.len(), count);
    }
}

#[test]
fn a_loaded_file_outlasts_other_options_and_the_analysis_of_other_positions() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut engine) = (folder.path().join("old.hash"), Engine::new().unwrap());
    fs::write(&path, SAMPLE).unwrap();
    press(&mut engine, "Load Hash", &path);
    engine.set_option("Hash", "2").unwrap();
    engine.set_option("HashFile", "another.hash").unwrap();
    engine.set_option("Syzygy50MoveRule", "false").unwrap();
    let (quiet, in_check) = ("4k3/7p/8/8/8/8/P7/4K3 w - -", "4k3/7p/8/8/1b6/8/P7/4K3 w - -");
    let a_ply_before = "rnbqkb1r/pppppppp/5n2/8/8/8/PPPPPPPP/RNBQKBNR b KQkq -";
    for fen in [quiet, quiet, in_check, in_check, a_ply_before] {
        let (elsewhere, mut limits) = (Game::new(fen.parse().unwrap()), Limits::depth(3));
        limits.search_moves.extend(elsewhere.position().parse_move("Ng8").ok());
        engine.analyse(&elsewhere, &limits, Duration::MAX).unwrap();
        engine.new_game();
    }
    assert_eq!(analyse(&mut engine, 6).nodes, 0);
}

#[test]
fn version_1_still_loads_and_every_damage_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut engine) = (folder.path().join("old.hash"), Engine::new().unwrap());
    fs::write(&path, SAMPLE).unwrap();
    assert!(press(&mut engine, "Load Hash", &path).starts_with("loaded"));
    for at in (0..40).chain((40..SAMPLE.len()).rev().step_by(97)) {
        let mut flipped = SAMPLE.to_vec();
        flipped[at] ^= 4;
        for damaged in [&flipped, &SAMPLE[..at]] {
            fs::write(&path, damaged).unwrap();
            let answer = press(&mut engine, "Load Hash", &path);
            assert!(answer.starts_with("cannot load") && answer.contains("old.hash"), "{answer}");
        }
    }
    let line = analyse(&mut engine, 6);
    assert_eq!((line.depth, line.nodes), (6, 0));
}

#[test]
fn saving_overwrites_neither_other_files_nor_analysis_with_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut engine) = (folder.path().join("file"), Engine::new().unwrap());
    fs::write(&path, SAMPLE).unwrap();
    assert!(press(&mut engine, "Save Hash", &path).ends_with("holds no analysis"));
    assert_eq!(fs::read(&path).unwrap(), SAMPLE);
    analyse(&mut engine, 3);
    assert!(press(&mut engine, "Save Hash", &path).ends_with("file.bak"));
    assert_eq!(fs::read(path.with_extension("bak")).unwrap(), SAMPLE);
    fs::write(&path, "1. e4 *").unwrap();
    assert!(press(&mut engine, "Save Hash", &path).ends_with("is not overwritten"));
    assert_eq!(fs::read(&path).unwrap(), b"1. e4 *");
    assert!(press(&mut engine, "Save Hash", &folder.path().join("no/folder")).starts_with("cannot save"));
    assert!(press(&mut engine, "Save Hash", Path::new("")).ends_with("set HashFile first"));
}

fn autosaving(path: &Path) -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.set_option("Autosave Hash", "true").unwrap();
    engine.set_option("HashFile", path.to_str().unwrap()).unwrap();
    engine
}

#[test]
fn an_autosave_adds_to_the_file_and_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, ending) =
        (folder.path().join("my.hash"), Game::new("4k3/7p/8/8/8/8/P7/4K3 w".parse().unwrap()));
    let nodes_in_ending = |engine: &mut Engine| {
        engine.analyse(&ending, &Limits::depth(8), Duration::MAX).unwrap().lines[0].nodes
    };
    let [mut first, mut second] = [(); 2].map(|()| autosaving(&path));
    analyse(&mut first, 8);
    first.set_option("Hash", "2").unwrap();
    first.set_option("Clear Hash", "").unwrap();
    analyse(&mut first, 2);
    drop(first);
    assert!(nodes_in_ending(&mut second) > 0);
    second.new_game();
    second.set_option("HashFile", "").unwrap();
    drop(second);
    let mut third = autosaving(&path);
    assert_eq!((analyse(&mut third, 8).nodes, nodes_in_ending(&mut third)), (0, 0));
}

#[test]
fn an_autosave_leaves_a_file_that_it_cannot_read_and_names_a_bad_path_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let (path, cut) = (folder.path().join("my.hash"), &SAMPLE[..SAMPLE.len() - 1]);
    fs::write(&path, cut).unwrap();
    analyse(&mut autosaving(&path), 3);
    assert_eq!(fs::read(&path).unwrap(), cut);
    let said = autosaving(&folder.path().join("no/folder")).events().recv().unwrap();
    assert!(matches!(&said, Event::Notice(text) if text.starts_with("cannot save")), "{said:?}");
}
