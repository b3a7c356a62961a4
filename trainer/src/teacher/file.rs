//! Stockfish's network file: a header, the input weights in LEB128, and the heads in little-endian order.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use bratec::internals::eval::nnue::kernels::SparseInputs;
use bratec::internals::eval::nnue::simd::{I8x64, I16x32};
use bratec::internals::memory::HugeSlice;
use bytemuck::{Pod, cast_slice_mut, pod_collect_to_vec, pod_read_unaligned};
use sha2::{Digest, Sha256};

use super::{BUCKETS, FEATURES, Head, ROW, Teacher, WIDTH};

const VERSION: u32 = 0x7af3_2f20;
/// Stockfish derives this from the kinds and sizes of the layers.
const SHAPE: u32 = 0x1c10_20f2;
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

        let mut biases = vec![0_i16; WIDTH];
        reader.leb128(WIDTH, |index, bias| biases[index] = bias as i16)?;
        let mut weights = HugeSlice::zeroed(FEATURES * ROW)?;
        let numbers = cast_slice_mut::<I16x32, i16>(&mut weights);
        reader.leb128(FEATURES * WIDTH, |index, weight| numbers[index] = weight as i16)?;
        let mut piece_squares = vec![[0; BUCKETS]; FEATURES];
        reader
            .leb128(FEATURES * BUCKETS, |index, weight| piece_squares.as_flattened_mut()[index] = weight)?;

        let heads = (0..BUCKETS).map(|_| reader.head()).collect::<Result<_, _>>()?;
        ensure!(reader.0.is_empty(), "it is damaged: it goes on after the last layer");
        Ok(Self { biases: pod_collect_to_vec(&biases), weights, piece_squares, heads })
    }
}

fn check_header(reader: &mut Reader) -> anyhow::Result<()> {
    ensure!(reader.value::<u32>()? == VERSION, "it is not a Stockfish network");
    ensure!(
        reader.value::<u32>()? == SHAPE,
        "it has another shape than the large network of Stockfish 17.1, such as nn-1c0000000000.nnue"
    );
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
    fn leb128(&mut self, count: usize, mut store: impl FnMut(usize, i32)) -> anyhow::Result<()> {
        const MARK: &[u8] = b"COMPRESSED_LEB128";
        const DAMAGE: &str = "it is damaged: a list of weights has the wrong length";
        ensure!(self.take(MARK.len())? == MARK, DAMAGE);
        let length = self.value::<u32>()?;
        let mut numbers = self.take(length as usize)?.split_inclusive(|byte| byte & 0x80 == 0);
        for index in 0..count {
            let (&last, rest) = numbers.next().and_then(<[u8]>::split_last).context(DAMAGE)?;
            let top = i32::from((last << 1).cast_signed() >> 1);
            store(index, rest.iter().rfold(top, |number, byte| number << 7 | i32::from(byte & 0x7f)));
        }
        ensure!(numbers.next().is_none(), DAMAGE);
        Ok(())
    }

    fn head(&mut self) -> anyhow::Result<Head> {
        let _layer_shapes = self.value::<u32>()?;
        Ok(Head {
            first_biases: self.value()?,
            first: self.matrix(WIDTH)?,
            second_biases: self.value()?,
            second: [self.matrix(32)?, self.matrix(32)?].map(|half| std::array::from_fn(|group| half[group])),
            output_bias: self.value()?,
            output: self.value()?,
        })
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
