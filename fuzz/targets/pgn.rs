//! A game that is read can be written, and reads back with its moves.

#![no_main]

use bratec::internals::notation::pgn;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for game in pgn::read(bytes).flatten() {
        let text = game.to_string();
        let again: Vec<_> = pgn::read(text.as_bytes()).collect();
        assert!(matches!(&again[..], [Ok(again)] if again.walk().count() == game.walk().count()), "{text}");
    }
});
