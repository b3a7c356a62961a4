//! Any line reads as some command.

#![no_main]

use bratec::internals::front::uci::command::Command;
use bratec_fuzz::busy_position;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let position = busy_position();
    if let Command::Go(go) = Command::parse(line) {
        assert!(go.limits(&position).0.search_moves.iter().all(|&mv| position.is_legal(mv)));
    }
});
