//! Text from files as people save them, for the readers of [`pgn`](crate::pgn) and [`epd`](crate::epd).
//!
//! ```
//! use bratec::text::{Encoding, Source, Warnings};
//!
//! let source = Source {
//!     encoding: Encoding::for_label(b"windows-1250"),
//!     warnings: Warnings::to(|line, message| eprintln!("{line}: {message}")),
//!     ..Source::from(&b"[White \"Dvo\xf8\xe1k\"] 1. e4 *"[..])
//! };
//! let game = bratec::pgn::read(source).next().unwrap()?;
//! assert_eq!(game.tags.get("White"), Some("Dvořák"));
//! # Ok::<(), bratec::pgn::PgnError>(())
//! ```

use std::io::{self, BufRead, ErrorKind, Read};
use std::sync::Arc;

pub use bratec_io::encoding::Encoding;
use bratec_io::encoding::{self, Choice};
use bratec_io::terminal::is_direction_control;

/// A line that is still going after this many bytes is no text, and may be endless.
const HOPELESS_LINE_BYTES: usize = 256 << 20;

/// The first bytes of gzip, zip, zstd, xz, 7z and bzip2 files.
const ARCHIVE_SIGNATURES: [&[u8]; 6] =
    [b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zX", b"7z\xbc\xaf", b"BZh9"];

/// Why a line cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    #[error("the line is longer than the limit of {0} bytes")]
    LineTooLong(usize),
    /// Nothing follows this error.
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}

/// Bytes to be read as text. Any reader converts into one, whose encoding is detected and whose warnings
/// go unheard.
pub struct Source<'a> {
    pub bytes: Box<dyn Read + Send + 'a>,
    /// `None` to detect it. A byte order mark outranks it.
    pub encoding: Option<&'static Encoding>,
    pub warnings: Warnings,
}

impl<'a, R: Read + Send + 'a> From<R> for Source<'a> {
    fn from(bytes: R) -> Self {
        Self { bytes: Box::new(bytes), encoding: None, warnings: Warnings::default() }
    }
}

/// Where a reader reports what it has guessed or dropped.
#[derive(Clone, Default)]
pub struct Warnings(Option<Arc<Listener>>);

type Listener = dyn Fn(u64, &str) + Send + Sync;

impl Warnings {
    /// `listener` hears the line's number and the message.
    pub fn to(listener: impl Fn(u64, &str) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    pub(super) fn report(&self, line: u64, message: &str) {
        if let Some(listener) = &self.0 {
            listener(line, message);
        }
    }
}

/// The lines of a text with their numbers, from 1. LF, CRLF and CR all end a line; invisible characters
/// vanish, and control characters become blanks.
#[doc(hidden)]
pub struct Lines<'a> {
    /// `None` after the end or a failure.
    source: Option<Box<dyn BufRead + Send + 'a>>,
    /// Why the source could not be opened, until that is reported.
    failure: Option<io::Error>,
    /// `None` once the encoding has been doubted.
    choice: Option<Choice>,
    warnings: Warnings,
    max_bytes: usize,
    number: u64,
    bytes: Vec<u8>,
    after_carriage_return: bool,
    /// A line past the limit is reported at once, and its rest is skipped only if the caller goes on.
    inside_long_line: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Into<Source<'a>>, max_bytes: usize) -> Self {
        let Source { bytes, encoding, warnings } = source.into();
        let (source, choice, failure) =
            match encoding::reader(Unpacked { bytes, is_checked: false }, encoding) {
                Ok((source, choice)) => (Some(source), Some(choice), None),
                Err(failure) => (None, None, Some(failure)),
            };
        Self {
            source,
            failure,
            choice,
            warnings,
            max_bytes,
            number: 0,
            bytes: Vec::new(),
            after_carriage_return: false,
            inside_long_line: false,
        }
    }

    fn next_line(&mut self) -> Result<Option<String>, TextError> {
        if let Some(failure) = self.failure.take() {
            return Err(failure.into());
        } else if std::mem::take(&mut self.inside_long_line) {
            self.skip_rest_of_line()?;
        }
        match self.read_bytes()? {
            _ if self.bytes.len() > self.max_bytes => Err(TextError::LineTooLong(self.max_bytes)),
            false if self.bytes.is_empty() => Ok(None),
            _ => Ok(Some(self.text())),
        }
    }

    fn text(&mut self) -> String {
        let text = str::from_utf8(&self.bytes).expect("the decoder yields UTF-8");
        if is_plain(&self.bytes) {
            return text.to_owned();
        }
        if let Some(doubt) = self.choice.and_then(|choice| choice.doubt(text)) {
            self.choice = None;
            self.warnings.report(self.number + 1, &doubt);
        }
        visible(text)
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

/// One line by itself, as a protocol sends it. Control characters become blanks.
#[doc(hidden)]
pub fn decode(bytes: &[u8]) -> String {
    visible(&encoding::decode(bytes, None).0)
}

fn is_plain(bytes: &[u8]) -> bool {
    // Without an early exit, the loop is vectorised.
    bytes.iter().fold(true, |plain, byte| plain & (b' '..=b'~').contains(byte))
}

fn visible(text: &str) -> String {
    let is_invisible =
        |symbol| "\0\u{ad}\u{200b}\u{2060}\u{feff}".contains(symbol) || is_direction_control(symbol);
    let symbols = text.chars().filter(|&symbol| !is_invisible(symbol));
    symbols.map(|symbol| if symbol.is_control() { ' ' } else { symbol }).collect()
}

/// Refuses an archive by its first bytes, which would else be read as a text full of faults.
struct Unpacked<R> {
    bytes: R,
    is_checked: bool,
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        let is_first = !std::mem::replace(&mut self.is_checked, true);
        if is_first && ARCHIVE_SIGNATURES.iter().any(|signature| buffer[..length].starts_with(signature)) {
            return Err(io::Error::other("the file is compressed: unpack it first"));
        }
        Ok(length)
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
        for line_break in ["\n", "\r\n", "\r"] {
            let text = ["\u{feff}Réti 𝄞", "", "a\tb\0\u{202e}"].join(line_break);
            let encodings: [Vec<u8>; 4] = [
                text.bytes().collect(),
                text.bytes().skip(3).collect(),
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ];
            for bytes in encodings {
                assert_eq!(read(&bytes[..]), ["Réti 𝄞", "", "a b"]);
                assert_eq!(read(Trickle(&bytes)), ["Réti 𝄞", "", "a b"]);
            }
        }
    }

    #[test]
    fn the_encoding_is_doubted_once_at_the_first_line_that_shows_it() {
        let (sender, heard) = std::sync::mpsc::channel();
        let warnings = Warnings::to(move |line, _| sender.send(line).unwrap());
        let source = Source { warnings, ..b"a\tb\nR\xe9ti\nGr\xfcnfeld"[..].into() };
        assert_eq!(Lines::new(source, 20).last().unwrap().1.unwrap(), "Grünfeld");
        assert_eq!(Vec::from_iter(heard), [2]);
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
