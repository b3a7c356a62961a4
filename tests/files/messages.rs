//! What the commands say about files.

use crate::Folder;

#[test]
fn a_book_whose_keys_end_early_is_used_with_a_warning() {
    let (folder, book) = (Folder::new(), include_bytes!("../../books/bratec.bin"));
    for (length, is_cut) in [(book.len(), false), (book.len() / 32 * 16, true)] {
        folder.write("a.bin", &book[..length]);
        let [_, by_merge] = folder.run("book merge a.bin -o b.bin", "", 0);
        let [by_option, _] = folder.run("", "setoption name BookFile value a.bin\ngo depth 1\n", 0);
        for said in [by_merge, by_option] {
            assert_eq!(said.contains("a.bin: it seems to be cut short"), is_cut, "{said}");
        }
    }
}

#[cfg(unix)]
#[test]
fn control_and_direction_characters_do_not_reach_the_terminal() {
    use crate::{GAME, SUITE};

    const HOSTILE: &str = "a\x1b[2J\u{9b}\u{202e}\u{2067}\r\x07";
    let folder = Folder::new();
    let text = HOSTILE.replace('\r', "");
    folder.write(&format!("{HOSTILE}.pgn"), format!("[White \"{text}\"]\n{GAME} {{{text}}}\n1.e4 {text} e9"));
    folder.write(&format!("{HOSTILE}.epd"), format!("{}; id \"{text}\"\n{SUITE}{text} bm e4", SUITE.trim()));
    folder.write(&format!("{HOSTILE}.bin"), "mine");
    for (command, status) in [
        ("review @.pgn --nodes 10", 1),
        ("solve @.epd --nodes 10", 1),
        ("book make @.pgn -o @.bin", 1),
        ("book show @.bin", 0),
        ("book show @.epd", 2),
        ("tables check @", 2),
        ("mate @", 2),
        ("perft 1 @ @", 2),
        ("solve @.epd --time @", 2),
    ] {
        let said = folder.run(&command.replace('@', HOSTILE), "", status).concat();
        assert!(!said.contains(|c| !"a[2J".contains(c) && HOSTILE.contains(c)), "{command}: {said:?}");
    }
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded_where_no_shell_does_it() {
    let folder = Folder::new();
    folder.write("more.pgn", folder.read("games.pgn"));
    let said = folder.run("book make *.pgn -o book.bin", "", 0).concat();
    assert!(said.contains("from 2 games"), "{said}");
}
