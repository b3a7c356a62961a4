//! The front ends: one module for each command. They do not use each other.

pub mod bench;
pub mod book;
pub mod fics;
mod files;
pub mod mate;
pub mod perft;
pub mod play;
pub mod review;
pub mod solve;
pub mod tables;
pub mod uci;

use std::io::{self, Write};
use std::process::ExitCode;

/// How a command ends: with an exit status of its choice, or with an error for the user.
pub type Outcome = anyhow::Result<ExitCode>;

/// Reports an error on standard error. It exits with 2, as a usage error does; 1 is left for commands that
/// did their work but had to skip some input.
pub fn exit_code(outcome: Outcome) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        // Whoever closed the pipe has seen enough.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let _ = writeln!(io::stderr(), "bratec: {error:#}");
        ExitCode::from(2)
    })
}
