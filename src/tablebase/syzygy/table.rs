//! One `.rtbw` or `.rtbz` file: its header, and the look-up of a position.
//!
//! A file has a subtable for each file of the leading pawn (a to d) and each stored side to move. WDL
//! stores both sides unless the material is symmetric; DTZ stores one.
//!
//! | In order | Content |
//! |---|---|
//! | Magic | Four bytes, and one of flags |
//! | For each pawn file | The digits of the leaders and of the other side's pawns; the men in index order |
//! | For each subtable | Flags; then a constant, or the description of its [`Blocks`] |
//! | DTZ maps | For each mapped subtable, four counted lists |
//! | Sparse indices | For each span's middle value, its block and offset |
//! | Lengths | Each block's values, less one |
//! | Blocks | Big-endian canonical Huffman codes |
//! | Checksum | See [`checksum`] |

use super::index::{Indexer, Pieces};
use super::values::Blocks;
use super::{Wdl, checksum};
use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Color, Piece, PieceKind, Position};
use crate::memory::MappedFile;
use crate::tablebase::bytes::Cursor;
use crate::tablebase::folders::{Format, TableFile};
use crate::tablebase::registry::EndgameTable;
use crate::tablebase::{Material, TableError};

const WDL_MAGIC: [u8; 4] = [0x71, 0xe8, 0x23, 0x5d];
const DTZ_MAGIC: [u8; 4] = [0xd7, 0x66, 0x0c, 0xa5];

/// The flags of a subtable. All but the last concern distances only.
mod flag {
    pub const BLACK_TO_MOVE: u8 = 1;
    pub const MAPPED: u8 = 2;
    pub const WINS_IN_PLIES: u8 = 4;
    pub const LOSSES_IN_PLIES: u8 = 8;
    pub const WIDE_MAPS: u8 = 16;
    pub const CONSTANT: u8 = 128;
}

enum Values {
    Constant(u16),
    Compressed(Box<Blocks>),
}

/// The positions with one side to move, and with the leading pawn on one file.
struct Subtable {
    indexer: Indexer,
    flags: u8,
    values: Values,
    /// From stored values to distances: for wins, losses, cursed wins and blessed losses.
    maps: [Vec<u16>; 4],
}

pub struct SyzygyTable {
    bytes: MappedFile,
    /// With the colours as stored, which need not be those of the name.
    material: Material,
    /// For how many sides to move there are subtables.
    sides: usize,
    /// By file, and then by side to move.
    subtables: Vec<Subtable>,
}

/// The size of a file, if a table can have it: a multiple of 64, and the checksum.
pub fn checked_size(file: &TableFile) -> Result<u64, TableError> {
    let size = file.size()?;
    if size % 64 == checksum::BYTES as u64 { Ok(size) } else { Err(TableError::WrongLength) }
}

impl EndgameTable for SyzygyTable {
    fn open(file: &TableFile) -> Result<Self, TableError> {
        checked_size(file)?;
        let bytes = file.map()?;
        let is_wdl = file.format == Format::SyzygyWdl;
        let sides = if is_wdl && !file.material.is_symmetric() { 2 } else { 1 };

        let mut cursor = Cursor::new(&bytes);
        if cursor.array()? != if is_wdl { WDL_MAGIC } else { DTZ_MAGIC } {
            return Err(TableError::WrongTable);
        }
        // The next byte repeats what the name tells.
        cursor.skip(1)?;
        let (material, indexers) = parse_indexers(&mut cursor, file.material, sides)?;
        cursor.align(2)?;
        let subtables = indexers.into_iter().map(|indexer| Subtable::parse(&mut cursor, indexer, is_wdl));
        let mut subtables = subtables.collect::<Result<Vec<_>, _>>()?;
        if !is_wdl {
            subtables.iter_mut().try_for_each(|subtable| subtable.parse_maps(&mut cursor))?;
            cursor.align(2)?;
        }
        locate_blocks(&mut cursor, &mut subtables)?;
        bytes.read_ahead(false);
        Ok(Self { bytes, material, sides, subtables })
    }

    #[inline]
    fn file(&self) -> &MappedFile {
        &self.bytes
    }

    fn verify(&self) -> Result<(), TableError> {
        self.bytes.read_ahead(true);
        let is_right = checksum::is_right(&self.bytes);
        self.bytes.read_ahead(false);
        if is_right { Ok(()) } else { Err(TableError::Checksum) }
    }
}

impl SyzygyTable {
    /// The stored result, which is too low at times if a capture is best.
    #[inline]
    pub fn wdl(&self, position: &Position, material: Material) -> Result<Wdl, TableError> {
        let (subtable, white) = self.subtable_for(position, material);
        let value = subtable.value(&self.bytes, position, white)?;
        Wdl::WORST_FIRST.get(usize::from(value)).copied().ok_or(TableError::Data)
    }

    /// The stored plies before the zeroing move; `None` if the table holds only the other side to move.
    pub fn dtz(&self, position: &Position, material: Material, wdl: Wdl) -> Result<Option<u16>, TableError> {
        let (subtable, white) = self.subtable_for(position, material);
        if subtable.has(flag::BLACK_TO_MOVE) == (position.side_to_move() == white) && !material.is_symmetric()
        {
            return Ok(None);
        }
        let (map, in_plies) = match wdl {
            Wdl::Win => (0, subtable.has(flag::WINS_IN_PLIES)),
            Wdl::Loss => (1, subtable.has(flag::LOSSES_IN_PLIES)),
            Wdl::CursedWin => (2, false),
            Wdl::BlessedLoss | Wdl::Draw => (3, false),
        };
        let mut distance = subtable.value(&self.bytes, position, white)?;
        if subtable.has(flag::MAPPED) {
            distance = *subtable.maps[map].get(usize::from(distance)).ok_or(TableError::Data)?;
        }
        Ok(Some(if in_plies { distance } else { distance.saturating_mul(2) }))
    }

    /// The subtable that holds a position, and the side that has White's men of the table.
    #[inline]
    fn subtable_for(&self, position: &Position, material: Material) -> (&Subtable, Color) {
        let white = match material {
            _ if material.is_symmetric() => position.side_to_move(),
            _ if material == self.material => Color::White,
            _ => Color::Black,
        };
        let file = self.subtables[0].indexer.leading_file(position, white);
        let side = usize::from(self.sides == 2 && position.side_to_move() != white);
        (&self.subtables[file * self.sides + side], white)
    }
}

impl Subtable {
    fn parse(header: &mut Cursor, indexer: Indexer, is_wdl: bool) -> Result<Self, TableError> {
        let flags = header.u8()?;
        let values = if flags & flag::CONSTANT != 0 {
            let value = header.u8()?;
            Values::Constant(if is_wdl { value.into() } else { 0 })
        } else {
            Values::Compressed(Box::new(Blocks::parse(header)?))
        };
        Ok(Self { indexer, flags, values, maps: Default::default() })
    }

    fn parse_maps(&mut self, header: &mut Cursor) -> Result<(), TableError> {
        if !self.has(flag::MAPPED) {
            return Ok(());
        }
        let is_wide = self.has(flag::WIDE_MAPS);
        if is_wide {
            header.align(2)?;
        }
        let mut next = || if is_wide { header.u16() } else { header.u8().map(u16::from) };
        for map in &mut self.maps {
            *map = (0..next()?).map(|_| next()).collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    #[inline]
    fn value(&self, file: &[u8], position: &Position, white: Color) -> Result<u16, TableError> {
        match &self.values {
            Values::Constant(value) => Ok(*value),
            Values::Compressed(blocks) => {
                blocks.value(file, self.indexer.index(position, white)).ok_or(TableError::Data)
            }
        }
    }
}

/// The stored material and each subtable's order of the men. A byte holds one nibble for each side to move.
fn parse_indexers(
    header: &mut Cursor,
    named: Material,
    sides: usize,
) -> Result<(Material, Vec<Indexer>), TableError> {
    let sides_with_pawns = Color::ALL.into_iter().filter(|&color| named.count(color, Pawn) > 0).count();
    let mut indexers = Vec::new();
    for file in 0..if sides_with_pawns > 0 { 4 } else { 1 } {
        let (digits, codes) = (header.take(sides_with_pawns.max(1))?, header.take(named.men())?);
        for side in 0..sides {
            let nibble = |byte: &u8| usize::from(byte >> (4 * side) & 15);
            let pieces = codes.iter().map(nibble).map(decode_piece).collect::<Option<Pieces>>();
            let pieces = pieces.filter(|pieces| is_ending(pieces, named)).ok_or(TableError::WrongTable)?;
            indexers.push(Indexer::new(pieces, &digits.iter().map(nibble).collect::<Vec<_>>(), file)?);
        }
    }
    let stored = |indexer: &Indexer| indexer.pieces().iter().copied().collect::<Material>();
    let material = stored(&indexers[0]);
    if indexers.iter().any(|indexer| stored(indexer) != material) {
        return Err(TableError::Header);
    }
    Ok((material, indexers))
}

/// 1 to 6 are White's pawn to king, and 9 to 14 are Black's.
fn decode_piece(code: usize) -> Option<Piece> {
    Some(Piece::new(Color::ALL[code / 8], *PieceKind::ALL.get((code % 8).checked_sub(1)?)?))
}

fn is_ending(pieces: &[Piece], named: Material) -> bool {
    Color::ALL.into_iter().all(|color| pieces.contains(&Piece::new(color, King)))
        && pieces.iter().copied().collect::<Material>().normalized() == named
}

/// The sparse indices of all subtables come first, then all block lengths, then all blocks, then the checksum.
fn locate_blocks(file: &mut Cursor, subtables: &mut [Subtable]) -> Result<(), TableError> {
    let compressed = subtables.iter_mut().filter_map(|subtable| match &mut subtable.values {
        Values::Constant(_) => None,
        Values::Compressed(blocks) => Some((blocks, subtable.indexer.positions())),
    });
    let mut compressed: Vec<_> = compressed.collect();
    compressed.iter_mut().try_for_each(|(blocks, values)| blocks.locate_sparse_index(file, *values))?;
    compressed.iter_mut().try_for_each(|(blocks, _)| blocks.locate_lengths(file))?;
    compressed.iter_mut().try_for_each(|(blocks, _)| blocks.locate_data(file))?;
    file.align(64)?;
    if file.remaining() == checksum::BYTES { Ok(()) } else { Err(TableError::WrongLength) }
}
