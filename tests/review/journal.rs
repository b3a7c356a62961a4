//! Resuming, sharding and merging, which all give the files of an unbroken run.

use std::fs;
use std::path::Path;

use assert_cmd::Command;

use crate::SEASON;
use crate::files::folder_with;

const OUTPUTS: &str = "--output out.pgn --html out.html --puzzles puzzles.pgn";
const SEARCH: &str = "games.pgn --nodes 300 --jobs 1 --option Hash=1";

/// Standard output, and standard error.
fn run(folder: &Path, arguments: &str, status: i32) -> [String; 2] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    let run = command.current_dir(folder).arg("review").args(arguments.split(' ')).assert().code(status);
    [&run.get_output().stdout, &run.get_output().stderr].map(|text| String::from_utf8_lossy(text).into())
}

fn take_outputs(folder: &Path) -> [String; 3] {
    ["out.pgn", "out.html", "puzzles.pgn"].map(|name| {
        let text = fs::read_to_string(folder.join(name)).unwrap();
        fs::remove_file(folder.join(name)).unwrap();
        text
    })
}

#[test]
fn a_run_that_is_cut_anywhere_or_sharded_ends_in_the_same_files() {
    let folder = folder_with(SEASON);
    let folder = folder.path();
    run(folder, &format!("{SEARCH} {OUTPUTS} --journal whole"), 0);
    let (unbroken, journal) = (take_outputs(folder), fs::read(folder.join("whole")).unwrap());

    for length in [0, journal.len() / 2, journal.len() - 1] {
        fs::write(folder.join("out.pgn.journal"), &journal[..length]).unwrap();
        let [_, said] = run(folder, &format!("{SEARCH} {OUTPUTS} --resume"), 0);
        assert!(take_outputs(folder) == unbroken && !folder.join("out.pgn.journal").exists());
        assert_eq!(said.contains("Game 1 of 5"), length == 0, "{said}");
    }

    run(folder, &format!("{SEARCH} --shard 1/2 --output first.pgn"), 0);
    run(folder, &format!("{SEARCH} --shard 2/2 --journal second"), 0);
    run(folder, &format!("--merge second first.pgn second {OUTPUTS}"), 0);
    assert!(take_outputs(folder) == unbroken);
}

#[test]
fn a_line_that_is_missing_damaged_or_doubled_costs_only_its_game() {
    let folder = folder_with(SEASON);
    let folder = folder.path();
    let [unbroken, _] = run(folder, &format!("{SEARCH} --journal whole"), 0);
    let journal = fs::read_to_string(folder.join("whole")).unwrap();
    let lines: Vec<_> = journal.split_inclusive('\n').collect();
    for (second, searched) in [
        (String::new(), 1),
        (format!("{}\n", &lines[2][..40]), 1),
        (lines[2].replace("\"best\":\"", "\"best\":\"a1a1 "), 1),
        (lines[2].replace("\"number\":2", "\"number\":4"), 1),
        (lines[2].repeat(2), 0),
    ] {
        fs::write(folder.join("cut"), lines[..2].concat() + &second + &lines[3..].concat()).unwrap();
        let [games, said] = run(folder, &format!("{SEARCH} --journal cut --resume --output -"), 0);
        assert!(games == unbroken, "{said}");
        assert_eq!([said.matches("Game ").count(), said.matches("Game 2 of 5").count()], [searched; 2]);
    }
    fs::write(folder.join("shuffled"), [0, 5, 3, 1, 4, 2].map(|line| lines[line]).concat().trim_end())
        .unwrap();
    assert!(run(folder, "--merge shuffled", 0)[0] == unbroken);
}

#[test]
fn a_partial_merge_says_so_everywhere_and_keeps_the_whole_review() {
    let folder = folder_with(SEASON);
    let folder = folder.path();
    run(folder, &format!("{SEARCH} --output out.pgn"), 0);
    let whole = fs::read(folder.join("out.pgn")).unwrap();
    run(folder, &format!("{SEARCH} --shard 2/2 --journal second"), 0);
    let texts = run(folder, &format!("--merge second --player Pupil,Paula {OUTPUTS}"), 1);
    for text in texts.into_iter().chain(take_outputs(folder)) {
        assert!(text.contains("This review is partial: it has only 2 of 5 games."), "{text}");
    }
    assert_eq!(fs::read(folder.join("out.pgn.bak")).unwrap(), whole);
    assert!(run(folder, "--merge second --player Pupil,Paula --json", 1)[0].contains("\"missing_games\":3"));
}

#[test]
fn a_journal_is_never_lost_nor_mixed_with_another_run() {
    let folder = folder_with(SEASON);
    let folder = folder.path();
    run(folder, &format!("{SEARCH} --journal out.pgn.journal"), 0);
    let journal = fs::read_to_string(folder.join("out.pgn.journal")).unwrap();
    fs::write(folder.join("damaged"), journal.replace("\"best\":\"", "\"best\":\"a1a1 ")).unwrap();
    fs::write(folder.join("other.pgn"), "1. e4 *").unwrap();
    for (arguments, cause) in [
        (format!("{SEARCH} --journal out.pgn.journal"), "go on with it by --resume"),
        (format!("{SEARCH} --output out.pgn --resume --shard 1/2"), "it is shard 1/1"),
        (format!("other.pgn {SEARCH} --output out.pgn --resume"), "its games differ"),
        ("games.pgn --nodes 301 --output out.pgn --resume".into(), "it has 300 nodes a position"),
        (format!("{SEARCH} --resume"), "--resume needs"),
        (format!("{SEARCH} --html out.pgn.journal"), "it holds the journal of a review"),
        ("--merge games.pgn".into(), "it is no journal"),
        ("--merge damaged".into(), "damaged: line 2 is damaged"),
    ] {
        let [_, said] = run(folder, &arguments, 2);
        assert!(said.contains(cause), "{arguments}: {said}");
    }
    assert!(run(folder, &format!("{SEARCH} --output out.pgn"), 0)[1].contains("starting afresh"));
    assert_eq!(fs::read_to_string(folder.join("out.pgn.journal.bak")).unwrap(), journal);
}

#[cfg(unix)]
#[test]
fn an_interrupt_keeps_the_finished_games_and_writes_no_output() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = folder_with(&SEASON.repeat(200));
    let mut review = Command::new(env!("CARGO_BIN_EXE_bratec"));
    review.current_dir(&folder).arg("review").args(SEARCH.split(' ')).args(["--output", "out.pgn"]);
    let mut child = review.stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.starts_with("Game 1 of")));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(said.last().unwrap().contains("go on with --resume"));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!folder.path().join("out.pgn").exists());
    assert!(run(folder.path(), "--merge out.pgn.journal", 1)[0].contains("Hangs the queen"));
}

#[test]
fn a_journal_of_version_1_opens() {
    let [games, _] =
        run(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/review"), "--merge v1.journal", 0);
    let games = games.replace('\n', " ");
    assert_eq!(games.matches("Reviewed by").count(), 6);
    for words in
        ["Misses 30...Nc2+, which forks the king", "The only good move. It forks", "No move saves the game."]
    {
        assert!(games.contains(words), "{words}: {games}");
    }
}

#[test]
fn a_resumed_review_keeps_its_effort() {
    let folder = folder_with(SEASON);
    let [whole, _] = run(folder.path(), &format!("{SEARCH} --journal kept"), 0);
    assert!(run(folder.path(), "games.pgn --option Hash=1 --journal kept --resume", 0)[0] == whole);
}
