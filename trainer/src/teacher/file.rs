//! Stockfish's network file: a header, the weights of the features, and the heads. Lists of numbers wider
//! than a byte are in LEB128, but for the heads, which are little-endian.

use std::convert::identity;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use bratec::internals::eval::nnue::kernels::SparseInputs;
use bratec::internals::eval::nnue::simd::{I8x64, I16x32};
use bratec::internals::memory::HugeSlice;
use bytemuck::{Pod, cast_slice_mut, pod_read_unaligned};
use sha2::{Digest, Sha256};

use super::features::{PAWN_PAIR_ROWS, PIECE_ROWS, PairRows, THREAT_ROWS};
use super::head::{Head, Layer, NEURONS};
use super::{BUCKETS, ROW, SUMS, Teacher, Weights};

const VERSION: u32 = 0x6a44_8afa;
const VERSION_OF_STOCKFISH_17: u32 = 0x7af3_2f20;
/// Stockfish derives this from the kinds and sizes of the layers.
const SHAPE: u32 = 0xa85b_2205;
const WANTED: &str = "Stockfish 19's network, nn-1a298aa575a0.nnue";
/// Even at three bytes a weight the file would be smaller.
const MAX_BYTES: u64 = 256 << 20;

impl Teacher {
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let load = || {
            let (mut file, mut bytes) = (File::open(path)?, Vec::new());
            // The header comes first, so that a large foreign file is refused quickly.
            file.by_ref().take(8).read_to_end(&mut bytes)?;
            check_header(&mut Reader(&bytes))?;
            file.take(MAX_BYTES).read_to_end(&mut bytes)?;
            let teacher = Self::read(&mut Reader(&bytes[8..]))?;
            check_name(path, &bytes).map(|()| teacher)
        };
        load().with_context(|| format!("cannot use {} as the teacher", path.display()))
    }

    fn read(reader: &mut Reader) -> anyhow::Result<Self> {
        let description = reader.value::<u32>()?;
        reader.take(description as usize)?;
        let _layer_shape = reader.value::<u32>()?;

        let mut biases = [I16x32::ZERO; ROW];
        reader.leb128(cast_slice_mut(&mut biases), |bias| bias as i16)?;
        let mut pairs = Weights::zeroed(THREAT_ROWS + PAWN_PAIR_ROWS)?;
        for rows in [0..THREAT_ROWS, THREAT_ROWS..THREAT_ROWS + PAWN_PAIR_ROWS] {
            let bytes = cast_slice_mut(&mut pairs.rows[rows.start * ROW..rows.end * ROW]);
            bytes.copy_from_slice(reader.take(rows.len() * SUMS)?);
            reader.leb128(pairs.plain[rows].as_flattened_mut(), identity)?;
        }
        let mut pieces = Weights::zeroed(PIECE_ROWS)?;
        reader.leb128(cast_slice_mut(&mut pieces.rows), |weight| weight as i16)?;
        reader.leb128(pieces.plain.as_flattened_mut(), identity)?;

        let heads = (0..BUCKETS).map(|_| reader.head()).collect::<Result<_, _>>()?;
        ensure!(reader.0.is_empty(), "it is damaged: it goes on after the last layer");
        Ok(Self { biases, pieces, pairs, pair_rows: PairRows::new(), heads })
    }
}

impl<W: Pod> Weights<W> {
    fn zeroed(rows: usize) -> io::Result<Self> {
        Ok(Self { rows: HugeSlice::zeroed(rows * ROW)?, plain: HugeSlice::zeroed(rows)? })
    }
}

fn check_header(reader: &mut Reader) -> anyhow::Result<()> {
    let version = reader.value::<u32>()?;
    ensure!(
        version != VERSION_OF_STOCKFISH_17,
        "it is a network of an older Stockfish, such as 17.1; use {WANTED}"
    );
    ensure!(version == VERSION, "it is not a Stockfish network");
    ensure!(reader.value::<u32>()? == SHAPE, "it has another shape than {WANTED}");
    Ok(())
}

/// The file holds no checksum, but Stockfish's networks are named after the start of their SHA-256.
fn check_name(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let digits =
        path.file_stem().and_then(|stem| stem.to_str()?.strip_prefix("nn-")).filter(|it| it.len() == 12);
    let Some(promised) = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok()) else {
        return Ok(());
    };
    let found = Sha256::digest(bytes)[..6].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    ensure!(found == promised, "it is damaged: its SHA-256 starts with {found:012x}, unlike its name");
    Ok(())
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> anyhow::Result<&'a [u8]> {
        self.0.split_off(..length).context("it is cut short")
    }

    fn value<T: Pod>(&mut self) -> anyhow::Result<T> {
        self.take(size_of::<T>()).map(pod_read_unaligned)
    }

    /// Reads a list of signed numbers, seven bits to a byte.
    fn leb128<T>(&mut self, list: &mut [T], narrow: impl Fn(i32) -> T) -> anyhow::Result<()> {
        const MARK: &[u8] = b"COMPRESSED_LEB128";
        const DAMAGE: &str = "it is damaged: a list of weights has the wrong length";
        ensure!(self.take(MARK.len())? == MARK, DAMAGE);
        let length = self.value::<u32>()?;
        let mut numbers = self.take(length as usize)?.split_inclusive(|byte| byte & 0x80 == 0);
        for item in list {
            let (&last, rest) = numbers.next().and_then(<[u8]>::split_last).context(DAMAGE)?;
            let top = i32::from((last << 1).cast_signed() >> 1);
            *item = narrow(rest.iter().rfold(top, |number, byte| number << 7 | i32::from(byte & 0x7f)));
        }
        ensure!(numbers.next().is_none(), DAMAGE);
        Ok(())
    }

    fn head(&mut self) -> anyhow::Result<Head> {
        let _layer_shapes = self.value::<u32>()?;
        let (first, second) = (self.layer(SUMS)?, self.layer(2 * NEURONS)?);
        Ok(Head { first, second, output_bias: self.value()?, output: self.value()? })
    }

    fn layer(&mut self, inputs: usize) -> anyhow::Result<Layer> {
        Ok(Layer { biases: self.value()?, weights: [self.matrix(inputs)?, self.matrix(inputs)?] })
    }

    /// The weights of sixteen neurons, which the file holds neuron by neuron.
    fn matrix(&mut self, inputs: usize) -> anyhow::Result<Vec<I8x64>> {
        let mut matrix = vec![I8x64::ZERO; inputs / SparseInputs::GROUP];
        for (index, &weight) in self.take(16 * inputs)?.iter().enumerate() {
            cast_slice_mut(&mut matrix)[SparseInputs::weight_index(index % inputs, index / inputs)] = weight;
        }
        Ok(matrix)
    }
}
