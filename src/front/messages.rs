//! What commands say on the standard streams.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes to standard output. A command that `has_files` to write goes on when nobody reads any more.
pub fn print(text: &str, has_files: bool) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if has_files && error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// One line on standard error, in one write. The work goes on even if nobody listens.
pub fn warn(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}
