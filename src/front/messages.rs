//! What commands say on the standard streams.

use std::io::{self, Write};

pub use bratec_io::terminal::{printable, warn};

/// Writes to standard output. A command that `has_files` to write goes on when nobody reads any more.
pub fn print(text: &str, has_files: bool) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if has_files && error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
