//! How a program knows its own output again. Books and test suites have no room for a signature, and a
//! signature would outlast the user's edits; so a checksum is kept beside the contents, in an extended
//! attribute or an NTFS stream. Where the file system has neither, no file is known again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

/// The CRC-32 of the job that wrote a file, the file's length and its CRC-32.
#[derive(PartialEq, Eq)]
pub struct Stamp(Vec<u8>);

impl Stamp {
    pub fn of(mut file: &File, job: &str) -> io::Result<Self> {
        file.rewind()?;
        let (mut reader, mut checksum) = (BufReader::with_capacity(1 << 16, file), crc32fast::Hasher::new());
        while let bytes @ [_, ..] = reader.fill_buf()? {
            checksum.update(bytes);
            let length = bytes.len();
            reader.consume(length);
        }
        let (job, length) = (Self::prefix(job), file.metadata()?.len());
        Ok(Self(format!("{job}{length} {:08x}", checksum.finalize()).into()))
    }

    pub fn is_of(&self, job: &str) -> bool {
        self.0.starts_with(Self::prefix(job).as_bytes())
    }

    fn prefix(job: &str) -> String {
        format!("{:08x} ", crc32fast::hash(job.as_bytes()))
    }
}

#[cfg(unix)]
impl Stamp {
    const ATTRIBUTE: &str = "user.bratec";

    pub fn found_on(path: &Path) -> Option<Self> {
        xattr::get(path, Self::ATTRIBUTE).ok()?.map(Self)
    }

    pub fn put_on(&self, path: &Path) -> io::Result<()> {
        xattr::set(path, Self::ATTRIBUTE, &self.0)
    }
}

#[cfg(windows)]
impl Stamp {
    pub fn found_on(path: &Path) -> Option<Self> {
        std::fs::read(Self::stream(path).ok()?).ok().map(Self)
    }

    pub fn put_on(&self, path: &Path) -> io::Result<()> {
        std::fs::write(Self::stream(path)?, &self.0)
    }

    /// Absolute, since a name of one letter and a colon would be a drive.
    fn stream(path: &Path) -> io::Result<std::ffi::OsString> {
        let mut name = std::path::absolute(path)?.into_os_string();
        name.push(":bratec");
        Ok(name)
    }
}
