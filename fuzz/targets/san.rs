//! Only legal moves are read.

#![no_main]

use bratec_fuzz::busy_position;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let position = busy_position();
    assert!(
        position
            .parse_move(text)
            .into_iter()
            .chain(position.parse_uci_move(text))
            .all(|mv| position.is_legal(mv))
    );
});
