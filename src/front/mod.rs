//! The front ends: one module for each command. They do not use each other, and share only `arguments`,
//! `files`, `games`, `journal`, `messages`, `page` and `player`.

pub mod arguments;
pub mod bench;
pub mod book;
pub mod explain;
pub mod fics;
pub mod files;
pub mod games;
pub mod help;
mod journal;
pub mod mate;
mod messages;
pub mod openbench;
mod page;
pub mod perft;
pub mod play;
mod player;
pub mod review;
pub mod solve;
#[cfg(feature = "study")]
pub mod study;
pub mod tables;
pub mod uci;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

/// How a command ends: with an exit status of its choice, or with an error for the user.
pub type Outcome = anyhow::Result<ExitCode>;

/// Reports an error on standard error. It exits with 2, as a usage error does; 1 is left for commands that
/// did their work but had to skip some input.
pub fn exit_code(outcome: Outcome) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        // Whoever closed the pipe has seen enough.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        // Every error of a file has been given the file's name on its way here.
        let is_full =
            |error: &io::Error| matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::FileTooLarge);
        let is_nameless = error.chain().next().and_then(|error| error.downcast_ref()).is_some_and(is_full);
        let place = if is_nameless { "cannot write to standard output: " } else { "" };
        messages::warn(format_args!("bratec: {place}{error:#}"));
        ExitCode::from(2)
    })
}
