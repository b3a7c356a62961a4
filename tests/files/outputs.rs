//! No slip in the name of an output costs a file.

use crate::{Folder, GAME, SUITE};

#[test]
fn a_foreign_file_is_kept_under_a_free_name() {
    let folder = Folder::new();
    folder.run("book make games.pgn -o book.bin", "", 0);
    for (number, (command, name)) in (1..).zip([
        ("review games.pgn --nodes 10 --output", "a.pgn"),
        ("review games.pgn --nodes 10 --html", "b.bin"),
        ("solve suite.epd --nodes 10 --failed", "c.epd"),
        ("book make games.pgn -o", "d.epd"),
        ("book merge book.bin -o", "e.bin"),
    ]) {
        folder.write(name, format!("work {number}"));
        folder.write(&format!("{name}.bak"), "older");
        let [_, said] = folder.run(&format!("{command} {name}"), "", 0);
        assert!(said.contains(&format!("the earlier {name} is kept as {name}.2.bak")), "{said}");
        assert_eq!(folder.read(&format!("{name}.2.bak")), format!("work {number}").as_bytes());
        assert_eq!(folder.read(&format!("{name}.bak")), b"older");
        assert!(!folder.read(name).starts_with(b"work"));

        let [_, said] = folder.run(&format!("{command} {name}"), "", 0);
        assert!(!said.contains("is kept"), "{said}");
    }
}

#[test]
fn the_log_ruins_no_book_or_games_and_backs_up_other_text_once() {
    let folder = Folder::new();
    folder.run("book make games.pgn -o book.bin", "", 0);
    let book = folder.read("book.bin");
    let log_to = |name: &str| {
        let [said, _] = folder.run("", &format!("setoption name Debug Log File value {name}\nisready\n"), 0);
        said
    };
    assert!(log_to("book.bin").contains("cannot write book.bin: it is not text"));
    assert!(log_to("games.pgn").contains("cannot write games.pgn: it holds games"));
    assert!(log_to("suite.epd").contains("the earlier suite.epd is kept as suite.epd.bak"));
    assert!(!log_to("suite.epd").contains("is kept"));
    let kept = ["book.bin", "games.pgn", "suite.epd.bak"].map(|name| folder.read(name));
    assert_eq!(kept, [book, GAME.into(), SUITE.into()]);
}

#[test]
fn the_null_device_takes_an_output_and_no_file_is_made() {
    let (folder, device) = (Folder::new(), if cfg!(windows) { "NUL" } else { "/dev/null" });
    for command in ["review games.pgn --nodes 10 --output", "book make games.pgn -o"] {
        folder.run(&format!("{command} {device}"), "", 0);
    }
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn an_output_of_another_command_is_kept_however_often_the_slip_is_repeated() {
    let folder = Folder::new();
    folder.write("other.pgn", "1. d4 d5 1-0");
    folder.run("book make games.pgn -o a.bin", "", 0);
    folder.run("book make other.pgn -o b.bin", "", 0);
    folder.run("review games.pgn --nodes 10 --output k.pgn", "", 0);
    let before = ["a.bin", "k.pgn"].map(|name| folder.read(name));
    for _ in 0..3 {
        folder.run("book merge -o a.bin b.bin", "", 0);
        folder.run("book show b.bin --pgn k.pgn", "", 0);
    }
    assert_eq!(["a.bin.bak", "k.pgn.bak"].map(|name| folder.read(name)), before);
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 8);
}

#[test]
fn a_log_keeps_the_encoding_of_its_file() {
    let folder = Folder::new();
    folder.write("notes.txt", b"R\xe9ti and Gr\xfcnfeld\n");
    folder.run("", "setoption name Debug Log File value notes.txt\nsetoption name M\u{fc}ller\n", 0);
    assert!(folder.read("notes.txt").windows(6).any(|bytes| bytes == b"M\xfcller"));
}
