//! A record names only legal moves.

#![no_main]

use bratec::internals::notation::epd;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for record in epd::read(bytes).filter_map(|(_, record)| record.ok()) {
        assert!(record.goal.best.iter().chain(&record.goal.avoid).all(|&mv| record.position.is_legal(mv)));
    }
});
