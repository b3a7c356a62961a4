//! What the fuzz targets share. `CONTRIBUTING.md` says how to run them.

use std::path::PathBuf;
use std::sync::LazyLock;

use bratec::Position;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// A position with castling, en passant, promotions and ambiguous moves.
pub fn busy_position() -> Position {
    "r3k2r/1P6/8/3pP3/2p5/1P3N2/8/RN2K2R w KQkq d6 0 1".parse().unwrap()
}

/// Positions of king and pawn against king, with either side to move.
pub fn pawn_endings() -> impl Iterator<Item = Position> {
    let boards =
        ["8/8/4k3/8/8/4K3/4P3/8", "k7/8/P7/K7/8/8/8/8", "8/6P1/8/8/8/8/1k6/7K", "8/2p5/8/8/5K2/8/8/k7"];
    boards.into_iter().flat_map(|board| ["w", "b"].map(|side| format!("{board} {side}").parse().unwrap()))
}

/// Puts the bytes in a file of this name, for readers that take a path.
pub fn as_file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Mends the CRC-32 at the end, or no changed file would get past it.
pub fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}
