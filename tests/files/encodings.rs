//! The commands read any encoding, and say when they are unsure of it.

use crate::{Folder, SUITE};

#[test]
fn the_flag_overrules_the_guess_and_bad_bytes_cost_one_warning() {
    let folder = Folder::new();
    folder.write("games.pgn", b"[White \"R\xe9ti\"]\n[Black \"Gr\xfcnfeld\"]\n1. e4 1-0\n".repeat(2));
    folder.write("suite.epd", [SUITE.trim().as_bytes(), b"; id R\xe9ti\n"].concat().repeat(2));
    for command in ["review games.pgn --nodes 10", "solve suite.epd --nodes 10", "book make games.pgn -o b"] {
        for (flag, name, warning) in [
            ("", "Réti", Some(":1: the encoding is taken to be windows-1252")),
            ("--encoding cp1251", "Rйti", None),
            ("--encoding utf-8", "R\u{fffd}ti", Some(":1: some bytes are not text in UTF-8")),
        ] {
            let [printed, said] = folder.run(&format!("{command} {flag}"), "", 0);
            assert!(printed.contains(name) || printed.contains("from 2 games"), "{printed}");
            assert_eq!(said.matches("--encoding").count(), usize::from(warning.is_some()), "{said}");
            assert!(said.contains(warning.unwrap_or_default()), "{said}");
        }
    }
}
