//! How Bratec and its companions handle text, files, terminals and child processes. `docs/files.md` tells
//! users the rules. Nothing here is promised to other programs.

mod backup;
pub mod encoding;
#[cfg(feature = "program")]
pub mod process;
mod stamp;
pub mod storage;
pub mod terminal;
