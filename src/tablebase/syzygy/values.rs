//! Reads one value of a compressed subtable of a Syzygy table.
//!
//! Values are stored in blocks of Huffman codes. A code names a symbol, and a symbol is either a value
//! or a pair of symbols, so that one code stands for a run of up to 256 values.

use std::ops::Range;

use crate::tablebase::TableError;
use crate::tablebase::bytes::Cursor;

const MAX_CODE_BITS: u8 = 32;
const MAX_RUN: u16 = 256;
/// In place of the second half of a pair, this marks a symbol that is a value.
const NO_SYMBOL: u16 = 0xfff;
const SPARSE_ENTRY_BYTES: usize = 6;

#[derive(Clone, Copy)]
struct Symbol {
    /// The two halves, or the value and [`NO_SYMBOL`].
    halves: [u16; 2],
    /// How many values it stands for.
    run: u16,
}

/// The codes of one length, which are consecutive numbers. Longer codes are smaller numbers.
#[derive(Clone, Copy)]
struct CodeClass {
    /// The lowest code, at the top of a word.
    floor: u64,
    first_symbol: u16,
    bits: u8,
}

/// The description of one subtable's blocks. The ranges are places in the file.
pub struct Blocks {
    /// The shortest codes first.
    classes: Vec<CodeClass>,
    /// For each first byte of a code, the first class that it could belong to.
    first_class: [u8; 256],
    symbols: Vec<Symbol>,
    block_bits: u8,
    blocks: u64,
    /// Lengths beyond the last block, to which the sparse index may point.
    padding: u64,
    /// The sparse index tells where the middle of each span of `1 << span_bits` values is.
    span_bits: u8,
    sparse_index: Range<usize>,
    lengths: Range<usize>,
    data: Range<usize>,
}

impl Blocks {
    /// Reads the description. The three `locate` steps follow, as the file interleaves its subtables.
    pub fn parse(header: &mut Cursor) -> Result<Self, TableError> {
        let [block_bits, span_bits, padding] = header.array()?;
        let blocks = header.u32()?.into();
        if block_bits > 16 || !(1..=32).contains(&span_bits) {
            return Err(TableError::Header);
        }
        let classes = parse_classes(header)?;
        let first_class = std::array::from_fn(|byte| {
            let highest_code = (byte as u64) << 56 | u64::MAX >> 8;
            classes.iter().take_while(|class| highest_code < class.floor).count() as u8
        });
        let symbols = parse_symbols(header)?;
        Ok(Self {
            classes,
            first_class,
            symbols,
            block_bits,
            blocks,
            padding: padding.into(),
            span_bits,
            sparse_index: 0..0,
            lengths: 0..0,
            data: 0..0,
        })
    }

    pub fn locate_sparse_index(&mut self, file: &mut Cursor, values: u64) -> Result<(), TableError> {
        self.sparse_index = file.skip(SPARSE_ENTRY_BYTES as u64 * values.div_ceil(1 << self.span_bits))?;
        Ok(())
    }

    pub fn locate_lengths(&mut self, file: &mut Cursor) -> Result<(), TableError> {
        self.lengths = file.skip(2 * (self.blocks + self.padding))?;
        Ok(())
    }

    pub fn locate_data(&mut self, file: &mut Cursor) -> Result<(), TableError> {
        file.align(64)?;
        self.data = file.skip(self.blocks << self.block_bits)?;
        Ok(())
    }

    /// The value with this index; `None` if the file contradicts itself.
    #[inline]
    pub fn value(&self, file: &[u8], index: u64) -> Option<u16> {
        let (block, offset) = self.find_block(file, index)?;
        let start = self.data.start + (block << self.block_bits);
        if start >= self.data.end {
            return None;
        }
        let (mut symbol, mut offset) = self.find_symbol(&file[start..], offset)?;
        while symbol.run > 1 {
            let [left, right] = symbol.halves.map(|half| self.symbols[usize::from(half)]);
            (symbol, offset) = if offset < left.run { (left, offset) } else { (right, offset - left.run) };
        }
        Some(symbol.halves[0])
    }

    /// The block that holds a value, and how many values precede it there.
    #[inline]
    fn find_block(&self, file: &[u8], index: u64) -> Option<(usize, u16)> {
        let (sparse_index, _) = file[self.sparse_index.clone()].as_chunks::<SPARSE_ENTRY_BYTES>();
        let (lengths, _) = file[self.lengths.clone()].as_chunks();
        let length = |block: usize| Some(i64::from(u16::from_le_bytes(*lengths.get(block)?)) + 1);

        let [block @ .., low, high] = *sparse_index.get((index >> self.span_bits) as usize)?;
        let span = 1 << self.span_bits;
        let mut block = u32::from_le_bytes(block) as usize;
        let mut offset = i64::from(u16::from_le_bytes([low, high])) + (index as i64 & (span - 1)) - span / 2;
        while offset < 0 {
            block = block.checked_sub(1)?;
            offset += length(block)?;
        }
        while offset >= length(block)? {
            offset -= length(block)?;
            block += 1;
        }
        Some((block, offset as u16))
    }

    /// The symbol that covers a value of the block, and how many values precede it in the symbol.
    #[inline]
    fn find_symbol(&self, block: &[u8], mut offset: u16) -> Option<(Symbol, u16)> {
        let mut words = block.as_chunks().0.iter().map(|&word| u64::from(u32::from_be_bytes(word)));
        let (mut window, mut missing_bits) = (words.next()? << 32, 32);
        loop {
            if missing_bits >= 32 {
                missing_bits -= 32;
                window |= words.next()? << missing_bits;
            }
            let candidates = self.classes.get(self.first_class[(window >> 56) as usize].into()..)?;
            let class = candidates.iter().find(|class| window >= class.floor)?;
            let number =
                usize::from(class.first_symbol) + ((window - class.floor) >> (64 - class.bits)) as usize;
            let symbol = *self.symbols.get(number)?;
            if offset < symbol.run {
                return Some((symbol, offset));
            }
            offset -= symbol.run;
            window <<= class.bits;
            missing_bits += class.bits;
        }
    }
}

fn parse_classes(header: &mut Cursor) -> Result<Vec<CodeClass>, TableError> {
    let [longest, shortest] = header.array()?;
    if shortest == 0 || shortest > longest || longest > MAX_CODE_BITS {
        return Err(TableError::Header);
    }
    let class = |bits| Ok(CodeClass { floor: 0, first_symbol: header.u16()?, bits });
    let mut classes = (shortest..=longest).map(class).collect::<Result<Vec<_>, TableError>>()?;

    // Each class starts where the prefixes of the longer codes end.
    let mut lowest_code = 0;
    for at in (0..classes.len() - 1).rev() {
        let longer_codes = classes[at].first_symbol.checked_sub(classes[at + 1].first_symbol);
        lowest_code = (lowest_code + u64::from(longer_codes.ok_or(TableError::Header)?)) / 2;
        classes[at].floor = lowest_code << (64 - classes[at].bits);
    }
    Ok(classes)
}

fn parse_symbols(header: &mut Cursor) -> Result<Vec<Symbol>, TableError> {
    let count = usize::from(header.u16()?);
    let (packed, _) = header.take(3 * count)?.as_chunks();
    header.skip(count as u64 % 2)?;
    let unpack = |&[low, middle, high]: &[u8; 3]| {
        let halves = [u16::from_le_bytes([low, middle]) & 0xfff, u16::from_le_bytes([middle, high]) >> 4];
        Symbol { halves, run: (halves[1] == NO_SYMBOL).into() }
    };
    let mut symbols: Vec<_> = packed.iter().map(unpack).collect();
    for number in 0..count {
        measure_run(&mut symbols, number, 0).ok_or(TableError::Header)?;
    }
    Ok(symbols)
}

/// Fills in the run of a symbol. Fails for one that is too long, or that contains itself.
fn measure_run(symbols: &mut [Symbol], number: usize, depth: u16) -> Option<u16> {
    let Symbol { halves: [left, right], mut run } = *symbols.get(number).filter(|_| depth <= MAX_RUN)?;
    if run == 0 {
        run = measure_run(symbols, left.into(), depth + 1)? + measure_run(symbols, right.into(), depth + 1)?;
        symbols[number].run = run;
    }
    (run <= MAX_RUN).then_some(run)
}
