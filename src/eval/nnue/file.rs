//! The network file: a header, the weights in little-endian order, and a checksum of both.
//!
//! Version 3:
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | `BRATECNN` |
//! | 3 × 4 | Version, width (half the sums; a multiple of 32, up to 4,096), output buckets (up to 32) |
//! | 32 | The king bucket (below 32) of each square on files a to d, rank by rank |
//! | 4 | Flags: 1 for threat inputs, and 2 for pawn pairs |
//! | 2 each | Piece weights by bucket, piece, square and sum; then the biases |
//! | 1 each | Threat weights by target, attacker, square and sum |
//! | 1 each | Pawn pair weights by row (see `pawn_pairs.rs`) and sum |
//! | | Each head, as `src/eval/nnue/head.rs` lists its fields |
//! | 4 | CRC-32 of all before it |
//!
//! Piece weights lie within ±2 and the others within ±0.5, and 1.0 is 255. There are 8,448 rows for threats
//! and 1,680 for pawn pairs.
//! The output is the logit of the expected result, and 160 centipawns make one unit.
//!
//! Version 2 is the same without pawn pairs.
//!
//! Version 1 has one sum for each unit of width, which is clipped and squared (SCReLU), and neither threats nor their flag.
//! After its biases come 16-bit output weights by bucket, perspective and sum, and a 32-bit bias for each bucket.
//! The engine plays it as it is. The trainer converts it by doubling each sum,
//! which keeps its scores but for rounding.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytemuck::{Pod, bytes_of, cast_slice, cast_slice_mut};

use super::simd::I16x32;
use super::{Heads, Network, ScreluHead, Shape};
use crate::memory::HugeSlice;

const MAGIC: &[u8; 8] = b"BRATECNN";
const VERSION: u32 = 3;

// The weights are read and written as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"));

/// Why a file is not a usable network.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("it is not a Bratec network")]
    Foreign,
    #[error("it has format version {0}, and this Bratec reads versions 1 to {VERSION}")]
    Version(u32),
    #[error("it is cut short")]
    Cut,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for NetworkError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Cut } else { Self::Io(error) }
    }
}

impl Network {
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Self::read(File::open(path)?)
    }

    pub fn read(source: impl Read) -> Result<Self, NetworkError> {
        let mut reader = CheckedReader { source, checksum: crc32fast::Hasher::new() };
        let magic = reader.at_most(MAGIC.len())?;
        if magic != MAGIC {
            return Err(if MAGIC.starts_with(&magic) { NetworkError::Cut } else { NetworkError::Foreign });
        }
        let network = match reader.number()? {
            1 => reader.format_1()?,
            2 | 3 => reader.pairwise()?,
            other => return Err(NetworkError::Version(other)),
        };
        if reader.checksum.clone().finalize() != reader.number()? || !reader.at_most(1)?.is_empty() {
            return Err(NetworkError::Damaged("the checksum does not match"));
        }
        if !network.heads.are_in_range() {
            return Err(NetworkError::Damaged("an output weight is too large"));
        }
        Ok(network)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Shape { width, king_buckets, output_buckets, .. } = self.shape;
        let start = |version: u32, flags: &[u8]| {
            let numbers = [version, width as u32, output_buckets as u32];
            let header = [MAGIC, bytes_of(&numbers), &king_buckets, flags].concat();
            [&header, cast_slice(&self.pieces), cast_slice(&self.biases)].concat()
        };
        let mut bytes;
        match &self.heads {
            Heads::Screlu(heads) => {
                bytes = start(1, &[]);
                bytes.extend(heads.iter().flat_map(|head| cast_slice::<_, u8>(&head.weights)));
                bytes.extend(heads.iter().flat_map(|head| head.bias.to_le_bytes()));
            }
            Heads::Pairwise(heads) => {
                bytes = start(VERSION, &self.shape.input_flags().to_le_bytes());
                bytes.extend_from_slice(cast_slice(&self.threats));
                bytes.extend_from_slice(cast_slice(&self.pawn_pairs));
                for head in heads {
                    bytes.extend(
                        [cast_slice(&head.weights), bytes_of(&head.scales), bytes_of(&head.dense)].concat(),
                    );
                }
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

impl Heads {
    fn are_in_range(&self) -> bool {
        match self {
            Self::Screlu(heads) => {
                let range = -ScreluHead::MAX_WEIGHT..=ScreluHead::MAX_WEIGHT;
                heads.iter().flat_map(|head| cast_slice(&head.weights)).all(|weight| range.contains(weight))
            }
            Self::Pairwise(heads) => heads.iter().all(|head| {
                let dense = cast_slice::<_, f32>(std::slice::from_ref(&head.dense));
                dense.iter().chain(&head.scales.0).all(|weight| weight.is_finite())
            }),
        }
    }
}

/// Reads numbers, and sums up all that it has read.
struct CheckedReader<R> {
    source: R,
    checksum: crc32fast::Hasher,
}

impl<R: Read> CheckedReader<R> {
    fn format_1(&mut self) -> Result<Network, NetworkError> {
        let shape = self.shape()?;
        let row = shape.width / I16x32::LANES;
        let (mut pieces, mut biases) =
            (HugeSlice::zeroed(shape.piece_rows() * row)?, vec![I16x32::ZERO; row]);
        self.fill(&mut pieces)?;
        self.fill(&mut biases)?;
        let mut heads =
            vec![ScreluHead { weights: vec![I16x32::ZERO; 2 * row], bias: 0 }; shape.output_buckets];
        for head in &mut heads {
            self.fill(&mut head.weights)?;
        }
        for head in &mut heads {
            head.bias = self.number()?.cast_signed();
        }
        let (threats, pawn_pairs) = (HugeSlice::zeroed(0)?, HugeSlice::zeroed(0)?);
        Ok(Network { shape, biases, pieces, threats, pawn_pairs, heads: Heads::Screlu(heads) })
    }

    fn pairwise(&mut self) -> Result<Network, NetworkError> {
        let shape = self.shape()?;
        let mut network = Network::zeroed(shape.with_input_flags(self.number()?))?;
        self.fill(&mut network.pieces)?;
        self.fill(&mut network.biases)?;
        self.fill(&mut network.threats)?;
        self.fill(&mut network.pawn_pairs)?;
        for head in network.heads.pairwise_mut() {
            self.fill(&mut head.weights)?;
            self.fill(&mut head.scales.0)?;
            self.fill(std::slice::from_mut(&mut head.dense))?;
        }
        Ok(network)
    }

    fn shape(&mut self) -> Result<Shape, NetworkError> {
        let (width, output_buckets) = (self.number()? as usize, self.number()? as usize);
        let mut shape = Shape { width, output_buckets, ..Shape::default() };
        self.fill(&mut shape.king_buckets)?;
        if shape.is_valid() { Ok(shape) } else { Err(NetworkError::Damaged("its dimensions are impossible")) }
    }

    fn at_most(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.source.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        self.checksum.update(&bytes);
        Ok(bytes)
    }

    fn fill<T: Pod>(&mut self, numbers: &mut [T]) -> io::Result<()> {
        self.source.read_exact(cast_slice_mut(numbers))?;
        self.checksum.update(cast_slice(numbers));
        Ok(())
    }

    fn number(&mut self) -> io::Result<u32> {
        let mut number = [0];
        self.fill(&mut number).map(|()| number[0])
    }
}
