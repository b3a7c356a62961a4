//! One `.gtb` or `.gtb.cp4` file: a byte for each position, with White to move and then with Black.

use std::io::Read;

use lzma_rust2::LzmaReader;

use super::Dtm;
use super::cache::BlockCache;
use super::index::Indexer;
use crate::chess::{Color, Position};
use crate::memory::MappedFile;
use crate::tablebase::bytes::Cursor;
use crate::tablebase::folders::{Format, TableFile};
use crate::tablebase::registry::EndgameTable;
use crate::tablebase::{Material, TableError};

pub const BLOCK_ENTRIES: usize = 16 * 1024;
/// Ten words, of which the ninth tells where the list of blocks ends.
const HEADER_BYTES: usize = 40;

pub struct GaviotaTable {
    bytes: MappedFile,
    material: Material,
    indexer: Indexer,
    /// For each side to move.
    entries: usize,
    is_compressed: bool,
}

impl EndgameTable for GaviotaTable {
    fn open(file: &TableFile) -> Result<Self, TableError> {
        let indexer = Indexer::new(file.material);
        let table = Self {
            bytes: file.map()?,
            material: file.material,
            entries: indexer.positions() as usize,
            indexer,
            is_compressed: file.format == Format::GaviotaCompressed,
        };
        let length = if table.is_compressed { table.check_header()? } else { 2 * table.entries };
        if table.bytes.len() == length { Ok(table) } else { Err(TableError::WrongLength) }
    }

    #[inline]
    fn file(&self) -> &MappedFile {
        &self.bytes
    }

    /// The format has no checksum, but damage nearly always breaks the decompression.
    fn verify(&self) -> Result<(), TableError> {
        let blocks = if self.is_compressed { 2 * self.blocks_per_side() } else { 0 };
        (0..blocks).try_for_each(|block| self.unpack(block).map(drop))
    }
}

impl GaviotaTable {
    /// The stored distance, which knows nothing of en passant; `None` if the table calls the position illegal.
    pub fn dtm(
        &self,
        position: &Position,
        material: Material,
        cache: &BlockCache,
    ) -> Result<Option<Dtm>, TableError> {
        let white = if material == self.material { Color::White } else { Color::Black };
        let mover = if position.side_to_move() == white { Color::White } else { Color::Black };
        let index = self.indexer.index(position, white) as usize;
        let entry = if self.is_compressed {
            let block = mover as usize * self.blocks_per_side() + index / BLOCK_ENTRIES;
            cache.entry((self.material, block), index % BLOCK_ENTRIES, || self.unpack(block))?
        } else {
            self.bytes[mover as usize * self.entries + index]
        };
        Ok(decode(entry, mover))
    }

    fn blocks_per_side(&self) -> usize {
        self.entries.div_ceil(BLOCK_ENTRIES)
    }

    /// Returns the length that the file should have.
    fn check_header(&self) -> Result<usize, TableError> {
        let blocks = 2 * self.blocks_per_side();
        let mut header = Cursor::new(&self.bytes);
        header.skip(32)?;
        if header.u32()? as usize != HEADER_BYTES + 4 * (blocks + 1) {
            return Err(TableError::WrongTable);
        }
        self.block_start(blocks)
    }

    fn block_start(&self, block: usize) -> Result<usize, TableError> {
        let mut list = Cursor::new(&self.bytes);
        list.skip((HEADER_BYTES + 4 * block) as u64)?;
        Ok(list.u32()? as usize)
    }

    fn unpack(&self, block: usize) -> Result<Vec<u8>, TableError> {
        let entries = BLOCK_ENTRIES.min(self.entries - block % self.blocks_per_side() * BLOCK_ENTRIES);
        let packed = self.bytes.get(self.block_start(block)?..self.block_start(block + 1)?);
        packed.and_then(|packed| decompress(packed, entries)).ok_or(TableError::Data)
    }
}

/// A block is a byte to pass over, a zero for "no filter", and an LZMA stream with its usual header.
fn decompress(packed: &[u8], len: usize) -> Option<Vec<u8>> {
    let (&[_, 0, properties, _, _, _, _, stated_len @ ..], stream) = packed.split_first_chunk::<15>()? else {
        return None;
    };
    if u64::from_le_bytes(stated_len) != len as u64 {
        return None;
    }
    let mut reader =
        LzmaReader::new_with_props(stream, len as u64, properties, BLOCK_ENTRIES as u32, None).ok()?;
    reader.set_relaxed_end_condition(false);
    let mut entries = vec![0; len];
    reader.read_exact(&mut entries).ok()?;
    Some(entries)
}

/// The low two bits tell who mates, and the others in how many moves. The two codes that would be left
/// over for draws and illegal positions extend the range.
pub fn decode(entry: u8, mover: Color) -> Option<Dtm> {
    const DRAW_OR_LONG_WIN: u8 = 0;
    const ILLEGAL_OR_LONG_LOSS: u8 = 3;
    const LONG: u16 = 63;
    let moves = u16::from(entry >> 2);
    Some(match (entry & 3, moves) {
        (DRAW_OR_LONG_WIN, 0) => Dtm::Draw,
        (ILLEGAL_OR_LONG_LOSS, 0) => return None,
        // The longest loss of all has no other code left.
        (DRAW_OR_LONG_WIN, LONG) if mover == Color::Black => Dtm::MatedIn(2 * (2 * LONG + 1)),
        (DRAW_OR_LONG_WIN, _) => Dtm::MateIn(2 * (moves + LONG) + 1),
        (ILLEGAL_OR_LONG_LOSS, _) => Dtm::MatedIn(2 * (moves + LONG)),
        (winner, _) if Color::ALL[usize::from(winner - 1)] == mover => Dtm::MateIn(2 * moves + 1),
        _ => Dtm::MatedIn(2 * moves),
    })
}
