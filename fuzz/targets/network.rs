//! A network that is accepted can evaluate.

#![no_main]

use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::Network;
use bratec_fuzz::{busy_position, with_checksum};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(network) = Network::read(&with_checksum(bytes)[..]) else { return };
    let position = busy_position();
    let scores: Vec<_> =
        Level::available().into_iter().map(|level| network.evaluate_afresh(level, &position, None)).collect();
    assert!(scores.iter().all(|&score| score == scores[0]));
});
