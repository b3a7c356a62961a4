//! `bratec fics`: the protocol and the decisions without I/O, and the command against a server on loopback.

mod chat;
#[path = "../common/mod.rs"]
mod common;
mod configuration;
mod decisions;
mod game;
mod harness;
mod lobby;
mod protocol;
mod recordings;
#[cfg(unix)]
mod server;
#[cfg(unix)]
mod sessions;
