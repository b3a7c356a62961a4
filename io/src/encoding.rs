//! Bytes to text: `chardetng` names the encoding unless the user has, and `encoding_rs` decodes.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

const SAMPLE_BYTES: u64 = 1 << 18;
const ISO_2022_ESCAPE: u8 = 0x1b;
const BUFFER_BYTES: usize = 1 << 16;

/// The flag of every command that reads text files.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "arguments", derive(clap::Args))]
pub struct EncodingFlag {
    /// The encoding of the files read, such as windows-1250 [default: detected]
    #[cfg_attr(feature = "arguments", arg(long, value_name = "NAME", value_parser = parse_label))]
    pub encoding: Option<&'static Encoding>,
}

#[cfg(feature = "arguments")]
fn parse_label(label: &str) -> Result<&'static Encoding, &'static str> {
    // Python's spellings, such as latin-1 and utf_8, are as well known as the web's.
    [label.replace('_', "-"), label.replace(['-', '_'], "")]
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
        .ok_or("expected an encoding such as utf-8, utf-16le, latin1, windows-1250, windows-1251 or gbk")
}

/// A text as UTF-8. A byte order mark outranks the encoding given, and what does not decode becomes U+FFFD.
pub struct Decoder<'a> {
    reader: BufReader<Box<dyn Read + Send + 'a>>,
    given: Option<&'static Encoding>,
    /// Chosen where ASCII ends, which in a large database may be far from its start.
    chosen: Option<&'static Encoding>,
    is_guess: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: impl Read + Send + 'a, given: Option<&'static Encoding>) -> Self {
        let reader = BufReader::with_capacity(BUFFER_BYTES, Box::new(bytes) as _);
        Self { reader, given, chosen: None, is_guess: false }
    }

    /// What the user should hear about a piece of the decoded text. Once for a file is enough.
    pub fn doubt(&self, text: &str) -> Option<String> {
        let name = self.chosen.unwrap_or(UTF_8).name();
        if text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            Some(format!("some bytes are not text in {name}; name the right encoding with --encoding"))
        } else if self.is_guess && !text.is_ascii() {
            Some(format!("the encoding is taken to be {name}; if it is another, name it with --encoding"))
        } else {
            None
        }
    }

    fn choose_encoding(&mut self) -> io::Result<()> {
        let mut rest = std::mem::replace(&mut self.reader, BufReader::new(Box::new(io::empty())));
        let mut sample = Vec::new();
        rest.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        let known = Encoding::for_bom(&sample).map(|(encoding, _)| encoding).or(self.given);
        let encoding = known.unwrap_or_else(|| guess(&sample));
        (self.chosen, self.is_guess) = (Some(encoding), known.is_none() && encoding != UTF_8);
        let text =
            DecodeReaderBytesBuilder::new().encoding(self.chosen).build(Cursor::new(sample).chain(rest));
        self.reader = BufReader::with_capacity(BUFFER_BYTES, Box::new(text));
        Ok(())
    }
}

/// One line of UTF-8 settles it, so that a stray byte further on garbles only itself.
fn guess(sample: &[u8]) -> &'static Encoding {
    let ascii = Encoding::ascii_valid_up_to(sample);
    let line_length = sample[ascii..].iter().take_while(|byte| !b"\r\n".contains(byte)).count();
    let (first, rest) = sample.split_at(sample.len().min(ascii + line_length + 1));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(first, false);
    if rest.is_empty() || detector.guess(None, Utf8Detection::Allow) != UTF_8 {
        detector.feed(rest, sample.len() < SAMPLE_BYTES as usize);
    }
    detector.guess(None, Utf8Detection::Allow)
}

impl BufRead for Decoder<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.chosen.is_none() && self.reader.buffer().is_empty() {
            let bytes = self.reader.fill_buf()?;
            if self.given.is_some() || !bytes.is_ascii() || bytes.contains(&ISO_2022_ESCAPE) {
                self.choose_encoding()?;
            }
        }
        self.reader.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.reader.consume(amount);
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

/// The encoding of a whole text. One in ASCII counts as UTF-8.
pub fn detect(mut bytes: impl Read) -> io::Result<&'static Encoding> {
    let (mut detector, mut piece) = (EncodingDetector::new(Iso2022JpDetection::Allow), Vec::new());
    // The detector races through ASCII, and is slow from there on.
    for _ in 0..2 {
        loop {
            piece.clear();
            if bytes.by_ref().take(SAMPLE_BYTES).read_to_end(&mut piece)? == 0 {
                detector.feed(&[], true);
                return Ok(detector.guess(None, Utf8Detection::Allow));
            } else if detector.feed(&piece, false) {
                break;
            }
        }
    }
    Ok(detector.guess(None, Utf8Detection::Allow))
}

/// A whole text without its zero bytes, and the doubt about it, if any.
pub fn decode(bytes: &[u8], given: Option<&'static Encoding>) -> (String, Option<String>) {
    let (mut decoder, mut text) = (Decoder::new(bytes, given), String::new());
    decoder.read_to_string(&mut text).expect("memory is readable, and the decoder yields UTF-8");
    let doubt = decoder.doubt(&text);
    (text.replace('\0', ""), doubt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_pages_are_recognised_however_late_they_show() {
        for (label, text) in [
            ("latin-1", "[White \"Réti, Richard\"]\n[Black \"Grünfeld, Ernst\"]"),
            ("latin-1", "1. e4 e5 ½-½"),
            ("cp1250", "[White \"Dvořák, Jiří\"]\n{Černý ztrácí pěšce}"),
            ("windows_1251", "[White \"Соколов, Илья\"]"),
            ("utf8", "[White \"Réti\"]"),
        ] {
            let encoding = parse_label(label).unwrap();
            for padding in [0, BUFFER_BYTES - 9, 2 * SAMPLE_BYTES as usize] {
                let text = " ".repeat(padding) + text;
                let (read, doubt) = decode(&encoding.encode(&text).0, None);
                assert_eq!(read.trim(), text.trim());
                assert_eq!(doubt.is_some_and(|doubt| doubt.contains(encoding.name())), encoding != UTF_8);
            }
        }
    }

    #[test]
    fn a_byte_order_mark_outranks_the_flag_and_the_flag_the_guess() {
        let given = parse_label("windows-1251").ok();
        assert_eq!(decode(b"R\xe9ti", given), ("Rйti".into(), None));
        assert_eq!(decode(b"\xff\xfeR\0\xe9\0", given), ("Ré".into(), None));
        assert_eq!(decode(b"\xef\xbb\xbfR\xc3\xa9", given), ("Ré".into(), None));
        assert_eq!(decode(b"\0R\0e", parse_label("utf-16be").ok()), ("Re".into(), None));
    }

    #[test]
    fn bytes_that_do_not_decode_name_the_flag() {
        let (text, doubt) = decode(b"R\xe9ti", Some(UTF_8));
        assert_eq!(text, "R\u{fffd}ti");
        assert_eq!(decode(b"R\xc3\xa9ti\n\xff", None), ("Réti\n\u{fffd}".into(), doubt.clone()));
        assert_eq!(
            doubt.unwrap(),
            "some bytes are not text in UTF-8; name the right encoding with --encoding"
        );
    }
}
