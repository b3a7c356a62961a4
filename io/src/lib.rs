//! How Bratec and its companions decode text, replace files and write to terminals. `docs/files.md` tells
//! users the rules. Nothing here is promised to other programs.

pub mod encoding;
mod stamp;
pub mod storage;
pub mod terminal;
