//! A server may send anything, in pieces of any size.

#![no_main]

use bratec::internals::front::fics::protocol::Decoder;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut decoder = Decoder::default();
    for piece in bytes.chunks(97) {
        decoder.decode(piece);
    }
});
