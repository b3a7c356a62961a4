//! Without the checksum, as large files are read.

#![no_main]

use bratec::internals::tablebase::folders::{Format, find_tables};
use bratec::internals::tablebase::syzygy::Syzygy;
use bratec_fuzz::{as_file, pawn_endings};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The signature at the start decides which of the two names fits.
    let [path, _] = ["KPvK.rtbw", "KPvK.rtbz"].map(|name| as_file(name, bytes));
    let files = find_tables(path.parent().unwrap().to_str().unwrap(), &Format::SYZYGY, &mut Vec::new());
    let tables = Syzygy::new(files, 0);
    for position in pawn_endings() {
        tables.wdl(&position);
        tables.dtz(&position, bratec::internals::tablebase::Wdl::Win);
    }
});
