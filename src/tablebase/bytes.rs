//! Reads the little-endian fields of a header, none of which is trusted.

use std::ops::Range;

use super::TableError;

/// A place in a file that moves forwards.
pub struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// Passes over `len` bytes and tells where they are.
    pub fn skip(&mut self, len: u64) -> Result<Range<usize>, TableError> {
        if len > self.remaining() as u64 {
            return Err(TableError::WrongLength);
        }
        let start = self.at;
        self.at += len as usize;
        Ok(start..self.at)
    }

    pub fn align(&mut self, to: usize) -> Result<(), TableError> {
        self.skip((self.at.wrapping_neg() % to) as u64).map(drop)
    }

    pub fn remaining(&self) -> usize {
        self.bytes.len() - self.at
    }

    pub fn take(&mut self, len: usize) -> Result<&'a [u8], TableError> {
        Ok(&self.bytes[self.skip(len as u64)?])
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], TableError> {
        self.take(N)?.try_into().map_err(|_| TableError::WrongLength)
    }

    pub fn u8(&mut self) -> Result<u8, TableError> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, TableError> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, TableError> {
        self.array().map(u32::from_le_bytes)
    }
}
