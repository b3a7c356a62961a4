//! Jobs, shards, resuming and merging.

use serde_json::json;

use crate::{Folder, SUITE, pick, timeless};

#[test]
fn results_do_not_depend_on_jobs_shards_or_order() {
    let folder = Folder::new();
    let whole = timeless(&folder.json("suite.epd --nodes 3000", 0));
    assert_eq!(timeless(&folder.json("suite.epd --nodes 3000 --jobs 3", 0)), whole);
    for shard in 1..=2 {
        assert_eq!(
            folder.json(&format!("suite.epd --nodes 3000 --shard {shard}/2 --output {shard}"), 0).len(),
            4
        );
    }
    assert_eq!(timeless(&folder.json("--merge 2 1 2 --output both", 0)), whole);
    assert_eq!(timeless(&folder.json("--merge both", 0)), whole);
    assert_eq!(folder.json("--merge 1 --failed failed.epd", 1)[3]["missing"], 3);
    assert!(folder.read("failed.epd").starts_with("# This merge is partial: it has only 3 of 6 results.\n"));

    folder.write(
        "reversed.epd",
        &SUITE.lines().take(6).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join("\n"),
    );
    let reversed = timeless(&folder.json("reversed.epd --nodes 3000", 0));
    assert!(reversed[..5].iter().rev().eq(&whole[..5]));
}

#[test]
fn a_run_that_was_cut_in_mid_line_goes_on_and_repeats_nothing() {
    let (folder, arguments) = (Folder::new(), "suite.epd --nodes 3000 --output run --resume");
    let whole = timeless(&folder.json(arguments, 0));
    let stored = folder.read("run");
    let kept: usize = stored.split_inclusive('\n').take(3).map(str::len).sum();
    folder.write("run", &stored[..kept + 40]);
    assert_eq!(timeless(&folder.json(arguments, 0)), whole[2..]);
    assert!(folder.read("run").starts_with(&stored[..kept]));
    assert_eq!(timeless(&folder.json(arguments, 0)), whole[6..]);
    assert_eq!(folder.read("run").lines().count(), 7);
}

#[test]
fn a_file_with_other_settings_is_refused_and_kept() {
    let folder = Folder::new();
    folder.run("suite.epd --depth 1 --output run", 0);
    folder.run("suite.epd --depth 2 --output other", 0);
    let stored = folder.read("run");
    folder.refuses("--merge run other", "its limit is depth 2, not depth 1");
    for (settings, cause) in [
        ("--depth 2", "its limit is depth 1, not depth 2"),
        ("--depth 1 --hash 2", "Hash=2"),
        ("--depth 1 --stop-early", "--stop-early differs"),
        ("--depth 1 --shard 1/2", "it is shard 1/1"),
    ] {
        folder.refuses(&format!("suite.epd --output run --resume {settings}"), cause);
    }
    folder.write("suite.epd", &SUITE.replace("dm 2", "dm 3"));
    folder.refuses("suite.epd --output run --resume --depth 1", "differ in name, order or content");
    assert_eq!(folder.read("run"), stored);
    folder.write("run", &stored.replace("\"version\":1", "\"version\":2"));
    folder.refuses("--merge run", "from a later Bratec");
}

#[test]
fn a_doubled_line_counts_once_and_a_damaged_one_is_searched_again() {
    let (folder, arguments) = (Folder::new(), "suite.epd --nodes 3000 --output run --resume");
    let whole = timeless(&folder.json(arguments, 0));
    let stored = folder.read("run");
    folder.write("run", &format!("{stored}{}\n", stored.lines().nth(2).unwrap()));
    assert_eq!(timeless(&folder.json(arguments, 0)), whole[6..]);
    folder.write("run", &stored.replace("\"id\":\"mate\"", ""));
    assert_eq!(folder.json("--merge run", 1)[5]["missing"], 1);
    assert_eq!(timeless(&folder.json(arguments, 0)), [whole[0].clone(), whole[6].clone()]);
}

#[test]
fn a_file_of_version_1_still_opens() {
    let folder = Folder::new();
    folder.write("old", include_str!("../samples/solve-v1.jsonl"));
    assert_eq!(pick(&folder.json("--merge old", 0)[2], "positions solved points"), json!([2, 2, 10]));
}
