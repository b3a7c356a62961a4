//! The binary with too little memory, no room on the disk, or nobody to read what it says.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::pipe;
use std::process::{Command, Output};

use tempfile::TempDir;

const GAME: &str = "[Result \"1-0\"]\n\n1. e4 e5 2. Nf3 Nc6 1-0\n\n";

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), GAME).unwrap();
    fs::write(folder.path().join("suite.epd"), "7k/8/6K1/8/8/8/8/R7 w - - am Ra8\n").unwrap();
    folder
}

/// A shell script in which `$0` is the engine.
fn shell(folder: &TempDir, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.current_dir(folder).args(["-c", script, env!("CARGO_BIN_EXE_bratec")]);
    command
}

fn assert_fails(folder: &TempDir, script: &str, cause: &str) {
    let Output { status, stderr, .. } = shell(folder, script).output().unwrap();
    let said = String::from_utf8(stderr).unwrap();
    assert!(status.code() == Some(2) && said.contains(cause), "{script}: {status}: {said}");
}

#[test]
fn a_full_disk_is_named_and_leaves_every_file_as_it_was() {
    let folder = folder();
    fs::write(folder.path().join("old"), "old").unwrap();
    for (command, cause) in [
        ("book make games.pgn --min-games 1 --output old", "cannot write old"),
        ("review games.pgn --nodes 10 --output old", "cannot write old"),
        ("solve suite.epd --nodes 10 --failed old", "cannot write old"),
        ("perft 1 >/dev/full", "cannot write to standard output"),
    ] {
        assert_fails(&folder, &format!("ulimit -f 0; exec $0 {command}"), cause);
    }
    assert_eq!(fs::read_to_string(folder.path().join("old")).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_disk_that_fills_in_mid_write_leaves_no_half_record() {
    let folder = folder();
    // The limit is one block of 512 bytes.
    let collection = format!("{GAME:480}");
    fs::write(folder.path().join("games.pgn"), &collection).unwrap();
    assert_fails(
        &folder,
        "ulimit -f 1; echo e4 | $0 play --pgn games.pgn",
        "is printed above, but not saved: cannot write games.pgn",
    );
    assert_eq!(fs::read_to_string(folder.path().join("games.pgn")).unwrap(), collection);

    let solve = format!("exec $0 solve {} --nodes 10 --output run", "suite.epd ".repeat(9));
    assert_fails(&folder, &format!("ulimit -f 1; {solve}"), "cannot write run");
    assert!(shell(&folder, &solve).output().unwrap().status.success());
}

#[test]
fn files_are_written_even_if_nobody_reads_the_output() {
    let folder = folder();
    for command in ["review games.pgn --nodes 10 --html new", "solve suite.epd --nodes 10 --failed new"] {
        let (_, closed) = pipe().unwrap();
        assert!(shell(&folder, &format!("$0 {command}")).stdout(closed).output().unwrap().status.success());
        fs::remove_file(folder.path().join("new")).expect(command);
    }
}

#[test]
#[ignore = "an emulator needs more memory than these limits allow"]
fn a_memory_cap_is_named_and_what_fits_still_works() {
    let folder = folder();
    assert_fails(&folder, "ulimit -v 60000; echo uci | $0", "cannot start the engine");
    // Whatever the last stack leaves over.
    for kilobytes in (60_000..62_200).step_by(20) {
        let script = format!("ulimit -v {kilobytes}; RAYON_NUM_THREADS=99 $0 perft 3");
        assert_fails(&folder, &script, "cannot start threads");
    }
    let input = "Hash value 9999\nHash value 512\nHash value 400\nThreads value 999\n";
    let input: String = input.lines().map(|option| format!("setoption name {option}\nisready\n")).collect();
    let script = format!("ulimit -v 900000; printf '{input}go depth 8\n' | RAYON_NUM_THREADS=999 $0");
    let said = String::from_utf8(shell(&folder, &script).output().unwrap().stdout).unwrap();
    let refusals: Vec<_> = said.lines().filter_map(|line| line.strip_prefix("info string ")).collect();
    assert!(
        matches!(refusals[..], [hash, threads] if hash.contains("9999 MB") && threads.contains("999 cannot")),
        "{said}"
    );
    assert!(said.contains("bestmove"), "{said}");
}

#[test]
fn an_output_that_is_standard_output_is_added_to_and_holds_only_the_product() {
    let folder = folder();
    let script = "for i in 1 2; do $0 book make games.pgn --output /dev/stdout >> two.bin; done";
    assert!(shell(&folder, script).output().unwrap().status.success());
    let (winners_moves, bytes_each) = (2, 16);
    assert_eq!(fs::read(folder.path().join("two.bin")).unwrap().len(), 2 * winners_moves * bytes_each);
}
