//! The network file: a header, the weights in little-endian order, and a checksum of both.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{MAX_OUTPUT_WEIGHT, Shape, Weights};

const MAGIC: &[u8; 8] = b"BRATECNN";
const VERSION: u32 = 1;

/// Why a file is not a usable network.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("it is not a Bratec network")]
    Foreign,
    #[error("it has format version {0}, and this Bratec reads version {VERSION}")]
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

impl Weights {
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Self::read(File::open(path)?)
    }

    pub fn read(source: impl Read) -> Result<Self, NetworkError> {
        let mut reader = CheckedReader { source, checksum: crc32fast::Hasher::new() };
        let magic = reader.at_most(MAGIC.len())?;
        if magic != MAGIC {
            return Err(if MAGIC.starts_with(&magic) { NetworkError::Cut } else { NetworkError::Foreign });
        }
        match reader.number()? {
            VERSION => {}
            other => return Err(NetworkError::Version(other)),
        }
        let (width, output_buckets) = (reader.number()? as usize, reader.number()? as usize);
        let shape = Shape { width, output_buckets, king_buckets: reader.list(1, std::convert::identity)?[0] };
        if !shape.is_valid() {
            return Err(NetworkError::Damaged("its dimensions are impossible"));
        }
        let weights = Self {
            shape,
            input: reader.list(shape.features() * width, i16::from_le_bytes)?,
            hidden_biases: reader.list(width, i16::from_le_bytes)?,
            output: reader.list(output_buckets * 2 * width, i16::from_le_bytes)?,
            output_biases: reader.list(output_buckets, i32::from_le_bytes)?,
        };
        if reader.checksum.clone().finalize() != reader.number()? || !reader.at_most(1)?.is_empty() {
            return Err(NetworkError::Damaged("the checksum does not match"));
        }
        if weights.output.iter().any(|weight| !(-MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT).contains(weight)) {
            return Err(NetworkError::Damaged("an output weight is too large"));
        }
        Ok(weights)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        let numbers = [VERSION, self.shape.width as u32, self.shape.output_buckets as u32];
        bytes.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(self.shape.king_buckets);
        for list in [&self.input, &self.hidden_biases, &self.output] {
            bytes.extend(list.iter().flat_map(|weight| weight.to_le_bytes()));
        }
        bytes.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

/// Reads little-endian numbers, and sums up all that it has read.
struct CheckedReader<R> {
    source: R,
    checksum: crc32fast::Hasher,
}

impl<R: Read> CheckedReader<R> {
    fn at_most(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length)?;
        self.source.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        self.checksum.update(&bytes);
        Ok(bytes)
    }

    fn list<T, const N: usize>(
        &mut self,
        count: usize,
        decode: impl Fn([u8; N]) -> T,
    ) -> Result<Vec<T>, NetworkError> {
        let bytes = self.at_most(count * N)?;
        if bytes.len() < count * N {
            return Err(NetworkError::Cut);
        }
        Ok(bytes.as_chunks().0.iter().copied().map(decode).collect())
    }

    fn number(&mut self) -> Result<u32, NetworkError> {
        Ok(self.list(1, u32::from_le_bytes)?[0])
    }
}
