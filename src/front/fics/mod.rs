//! `bratec fics`: a bot for FICS and the chess servers descended from it.
//!
//! [`protocol`] turns bytes into messages, and [`bot`] turns messages into actions. Neither does I/O; the
//! driver carries both ways between them, the link, the engine and the PGN file.

mod archive;
mod arguments;
pub mod bot;
pub mod config;
mod driver;
mod link;
mod password;
pub mod protocol;

use std::fmt::Display;
use std::process::ExitCode;
use std::time::SystemTime;

pub use arguments::Arguments;

use super::Outcome;

pub fn run(arguments: &Arguments) -> Outcome {
    driver::Driver::new(arguments.to_config()?)?.run()?;
    Ok(ExitCode::SUCCESS)
}

fn log(text: impl Display) {
    super::messages::warn(format_args!("{} {text}", humantime::format_rfc3339_seconds(SystemTime::now())));
}
