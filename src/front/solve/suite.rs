//! The positions of one EPD file.

use std::path::Path;

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};

use crate::front::{files, messages};
use crate::notation::epd::{self, Record};

pub struct Suite {
    pub info: SuiteInfo,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuiteInfo {
    /// Without the folder, so that a run can go on from elsewhere.
    pub name: String,
    pub positions: usize,
    pub skipped: usize,
    /// CRC-32 of the good lines and their numbers.
    checksum: u32,
}

pub struct Problem {
    /// The index of its file on the command line.
    pub suite: usize,
    pub line: u64,
    pub record: Record,
}

impl Suite {
    /// Reads a file, and reports its bad lines.
    pub fn load(index: usize, path: &Path, decoding: files::Decoding) -> anyhow::Result<Self> {
        let (mut problems, mut skipped, mut checksum) = (Vec::new(), 0, crc32fast::Hasher::new());
        let shown = files::input_name(path);
        for (line, record) in epd::read(decoding.open(path)?) {
            match record {
                Ok(record) => {
                    checksum.update(&line.to_le_bytes());
                    checksum.update(record.text.as_bytes());
                    problems.push(Problem { suite: index, line, record });
                }
                Err(error) if error.is_fatal() => bail!("cannot read {shown}: {error}"),
                Err(error) => {
                    messages::warn(format_args!("{shown}:{line}: {error}"));
                    skipped += 1;
                }
            }
        }
        ensure!(problems.len() + skipped > 0, "{shown} has no positions in EPD or FEN");
        let name = files::input_name(path.file_name().map_or(path, Path::new));
        let info = SuiteInfo { name, positions: problems.len(), skipped, checksum: checksum.finalize() };
        Ok(Self { info, problems })
    }
}
