//! A compressed table.

#![no_main]

use bratec::internals::tablebase::Tablebases;
use bratec_fuzz::{as_file, pawn_endings};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut tablebases = Tablebases::default();
    tablebases.set_gaviota_path(as_file("kpk.gtb.cp4", bytes).parent().unwrap().to_str().unwrap());
    for position in pawn_endings() {
        tablebases.dtm(&position);
    }
});
