//! Lines from a person or a program, whatever bytes they hold.

use std::io::{BufRead, Read};

const MAX_LINE_BYTES: u64 = 4096;

/// The next line, trimmed, or `None` at the end of the input. An overlong line is cut and ends in `...`,
/// which no command accepts.
pub fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    let length =
        input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&length| length > 0)?;
    if length as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        bytes.extend(b"...");
    }
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned())
}
