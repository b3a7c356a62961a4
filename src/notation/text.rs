//! Lines of text from files as people save them.
//!
//! UTF-16 and UTF-32 are recognised with or without a byte order mark. Any other line is UTF-8 if it can
//! be, and else Windows-1252, which includes Latin-1; so files joined from several sources read too.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

/// A line that is still going after this many bytes is no text, and may be endless.
const HOPELESS_LINE_BYTES: usize = 256 << 20;

/// The first bytes of gzip, zip, zstd, xz, 7z and bzip2 files.
const ARCHIVE_SIGNATURES: [&[u8]; 6] =
    [b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zX", b"7z\xbc\xaf", b"BZh9"];

/// The characters that Windows-1252 has for the bytes from 0x80, where Latin-1 has control codes.
const WINDOWS_1252: &str = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";

#[derive(Debug, thiserror::Error)]
pub enum TextError {
    #[error("the line is longer than the limit of {0} bytes")]
    LineTooLong(usize),
    /// Nothing follows this error.
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}

/// The lines of a text with their numbers, from 1. LF, CRLF and CR all end a line; byte order marks
/// vanish, and control characters become blanks.
pub struct Lines<'a> {
    /// `None` after the end or a failure.
    source: Option<BufReader<Box<dyn Read + Send + 'a>>>,
    max_bytes: usize,
    number: u64,
    bytes: Vec<u8>,
    after_carriage_return: bool,
    /// A line past the limit is reported at once, and its rest is skipped only if the caller goes on.
    inside_long_line: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + Send + 'a, max_bytes: usize) -> Self {
        Self {
            source: Some(BufReader::with_capacity(1 << 16, Box::new(source))),
            max_bytes,
            number: 0,
            bytes: Vec::new(),
            after_carriage_return: false,
            inside_long_line: false,
        }
    }

    fn next_line(&mut self) -> Result<Option<String>, TextError> {
        if self.number == 0 {
            self.recognise_encoding()?;
        }
        if std::mem::take(&mut self.inside_long_line) {
            self.skip_rest_of_line()?;
        }
        match self.read_bytes()? {
            _ if self.bytes.len() > self.max_bytes => Err(TextError::LineTooLong(self.max_bytes)),
            false if self.bytes.is_empty() => Ok(None),
            _ => Ok(Some(decode(&self.bytes))),
        }
    }

    fn recognise_encoding(&mut self) -> io::Result<()> {
        let Some(mut source) = self.source.take() else { return Ok(()) };
        let mut head = Vec::new();
        source.by_ref().take(4).read_to_end(&mut head)?;
        if ARCHIVE_SIGNATURES.iter().any(|signature| head.starts_with(signature)) {
            return Err(io::Error::other("the file is compressed: unpack it first"));
        }
        let layout = WideLayout::recognise(&head);
        let source = Cursor::new(head).chain(source);
        let narrow: Box<dyn Read + Send> = match layout {
            Some(layout) => Box::new(WideText { source, layout, pending: Cursor::default() }),
            None => Box::new(source),
        };
        self.source = Some(BufReader::with_capacity(1 << 16, narrow));
        Ok(())
    }

    fn skip_rest_of_line(&mut self) -> io::Result<()> {
        for _ in 0..HOPELESS_LINE_BYTES.div_ceil(self.max_bytes.max(1 << 16)) {
            self.read_bytes()?;
            if !std::mem::take(&mut self.inside_long_line) {
                return Ok(());
            }
        }
        Err(io::Error::other("the line has no end: this is not a text file"))
    }

    /// Reads up to the end of the line or just past the limit, and tells whether it met a line break.
    fn read_bytes(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        let Some(source) = &mut self.source else { return Ok(false) };
        while self.bytes.len() <= self.max_bytes {
            let available = match source.fill_buf() {
                Ok([]) => return Ok(false),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            };
            if std::mem::take(&mut self.after_carriage_return) && available[0] == b'\n' {
                source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', available);
            let length = end.unwrap_or(available.len());
            self.bytes.extend_from_slice(&available[..length]);
            self.after_carriage_return = available.get(length) == Some(&b'\r');
            source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
        self.inside_long_line = true;
        Ok(false)
    }
}

impl Iterator for Lines<'_> {
    type Item = (u64, Result<String, TextError>);

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.next_line().transpose();
        if matches!(line, None | Some(Err(TextError::Unreadable(_)))) {
            self.source = None;
        }
        self.number += 1;
        Some((self.number, line?))
    }
}

/// UTF-8 if it can be, and else Windows-1252. Control characters become blanks.
pub fn decode(bytes: &[u8]) -> String {
    let is_plain = bytes.iter().fold(true, |plain, byte| plain & (b' '..=b'~').contains(byte));
    let printable = |symbol: char| match symbol {
        '\u{feff}' | '\u{200b}' => None,
        _ if symbol.is_control() => Some(' '),
        _ => Some(symbol),
    };
    let widen = |&byte: &u8| match byte {
        0x80..0xa0 => WINDOWS_1252.chars().nth(usize::from(byte - 0x80)).unwrap_or(' '),
        _ => char::from(byte),
    };
    match str::from_utf8(bytes) {
        Ok(text) if is_plain => text.to_owned(),
        Ok(text) => text.chars().filter_map(printable).collect(),
        Err(_) => {
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            bytes.iter().map(widen).filter_map(printable).collect()
        }
    }
}

#[derive(Clone, Copy)]
struct WideLayout {
    unit_bytes: usize,
    big_endian: bool,
}

impl WideLayout {
    /// Knows a byte order mark, or the zeros that pad characters from Latin-1.
    fn recognise(head: &[u8]) -> Option<Self> {
        let (unit_bytes, big_endian) = match head {
            [0xff, 0xfe, 0, 0] | [1..=0xff, 0, 0, 0] => (4, false),
            [0, 0, 0xfe, 0xff] | [0, 0, 0, 1..=0xff] => (4, true),
            [0xff, 0xfe, ..] | [1..=0xff, 0, 1..=0xff, 0] => (2, false),
            [0xfe, 0xff, ..] | [0, 1..=0xff, 0, 1..=0xff] => (2, true),
            _ => return None,
        };
        Some(Self { unit_bytes, big_endian })
    }
}

/// UTF-16 or UTF-32, read as UTF-8.
struct WideText<R> {
    source: R,
    layout: WideLayout,
    pending: Cursor<Vec<u8>>,
}

impl<R: Read> WideText<R> {
    fn next_unit(&mut self) -> io::Result<Option<u32>> {
        let bytes = &mut [0; 4][..self.layout.unit_bytes];
        match self.source.read_exact(bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
            other => other?,
        }
        if !self.layout.big_endian {
            bytes.reverse();
        }
        Ok(Some(bytes.iter().fold(0, |unit, &byte| unit << 8 | u32::from(byte))))
    }

    fn convert_some(&mut self) -> io::Result<String> {
        let mut text = String::new();
        while text.len() < 1 << 12
            && let Some(unit) = self.next_unit()?
        {
            if let 0xd800..0xdc00 = unit {
                let pair = [unit, self.next_unit()?.unwrap_or(unit)].map(|half| half as u16);
                text += &String::from_utf16_lossy(&pair);
            } else {
                text.push(char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER));
            }
        }
        Ok(text)
    }
}

impl<R: Read> Read for WideText<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.pending.fill_buf()?.is_empty() {
            self.pending = Cursor::new(self.convert_some()?.into_bytes());
        }
        self.pending.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: impl Read + Send) -> Vec<String> {
        Lines::new(source, 20).map(|(_, line)| line.unwrap_or_else(|error| error.to_string())).collect()
    }

    /// Hands out one byte at a time, as a slow pipe might.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    #[test]
    fn every_encoding_and_line_break_gives_the_same_lines() {
        for mark in ["", "\u{feff}"] {
            for line_break in ["\n", "\r\n", "\r"] {
                let text = mark.to_owned() + &["Réti 𝄞", "", "a\tb\0"].join(line_break);
                let encodings: [Vec<u8>; 5] = [
                    text.bytes().collect(),
                    text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                    text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                    text.chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
                    text.chars().map(u32::from).flat_map(u32::to_be_bytes).collect(),
                ];
                for bytes in encodings {
                    assert_eq!(read(&bytes[..]), ["Réti 𝄞", "", "a b "]);
                    assert_eq!(read(Trickle(&bytes)), ["Réti 𝄞", "", "a b "]);
                }
            }
        }
    }

    #[test]
    fn each_line_is_utf8_or_windows_1252() {
        assert_eq!(read(&b"R\xe9ti \x96 \x8aoln \x9f\nR\xc3\xa9ti\n"[..]), ["Réti – Šoln Ÿ", "Réti"]);
    }

    #[test]
    fn a_long_line_costs_only_itself() {
        let too_long = "the line is longer than the limit of 20 bytes";
        for length in [21, 300_000] {
            let text = format!("{}\r\n{}\r\nlast", "x".repeat(20), "x".repeat(length));
            assert_eq!(read(text.as_bytes()), [&"x".repeat(20), too_long, "last"]);
        }
    }

    #[test]
    fn what_is_no_text_is_refused() {
        assert_eq!(read(&b"\x1f\x8b\x08\0\n\n"[..]), ["the file is compressed: unpack it first"]);
        assert_eq!(read(io::repeat(0))[1..], ["the line has no end: this is not a text file"]);
    }
}
