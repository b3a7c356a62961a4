//! Bytes to text: `chardetng` names the encoding unless the user has, and `encoding_rs` decodes.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// So much of a file's start is read to detect its encoding. A database may have its first accent far down.
const HEAD_BYTES: u64 = 32 << 20;
/// The detector races through ASCII and is slow from there on, so it gets only this much more.
const SAMPLE_BYTES: usize = 256 << 10;
const BUFFER_BYTES: usize = 64 << 10;

/// The flag of every command that reads text files.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "program", derive(clap::Args))]
pub struct EncodingFlag {
    /// The encoding of the files read, such as windows-1250 [default: detected]
    #[cfg_attr(feature = "program", arg(long, value_name = "NAME", value_parser = parse_label))]
    pub encoding: Option<&'static Encoding>,
}

#[cfg(feature = "program")]
fn parse_label(label: &str) -> Result<&'static Encoding, &'static str> {
    // Python's spellings, such as latin-1 and utf_8, are as well known as the web's.
    [label.replace('_', "-"), label.replace(['-', '_'], "")]
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
        .ok_or("expected an encoding such as utf-8, utf-16le, latin1, windows-1250, windows-1251 or gbk")
}

/// The encoding that a text is read in.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub encoding: &'static Encoding,
    is_guess: bool,
}

impl Choice {
    /// For a text that starts with `head`. A byte order mark outranks the encoding given.
    pub fn new(head: &[u8], given: Option<&'static Encoding>) -> Self {
        let known = Encoding::for_bom(head).map(|(encoding, _)| encoding).or(given);
        let encoding = known.unwrap_or_else(|| detect(head));
        Self { encoding, is_guess: known.is_none() && encoding != UTF_8 }
    }

    /// What the user should hear about a piece of the decoded text. Once for a file is enough.
    pub fn doubt(self, text: &str) -> Option<String> {
        let name = self.encoding.name();
        if text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            Some(format!("some bytes are not text in {name}; name the right encoding with --encoding"))
        } else if self.is_guess && !text.is_ascii() {
            Some(format!("the encoding is taken to be {name}; if it is another, name it with --encoding"))
        } else {
            None
        }
    }
}

fn detect(head: &[u8]) -> &'static Encoding {
    let end = Encoding::iso_2022_jp_ascii_valid_up_to(head) + SAMPLE_BYTES;
    let is_whole = head.len() < end.min(HEAD_BYTES as usize);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(&head[..end.min(head.len())], is_whole);
    detector.guess(None, Utf8Detection::Allow)
}

/// The bytes that a [`Choice`] is made by.
pub fn read_head(bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    bytes.take(HEAD_BYTES).read_to_end(&mut head).map(|_| head)
}

/// A text of any length as UTF-8. What does not decode becomes U+FFFD.
pub fn reader<'a>(
    mut bytes: impl Read + Send + 'a,
    given: Option<&'static Encoding>,
) -> io::Result<(Box<dyn BufRead + Send + 'a>, Choice)> {
    let head = read_head(&mut bytes)?;
    let choice = Choice::new(&head, given);
    let text =
        DecodeReaderBytesBuilder::new().encoding(Some(choice.encoding)).build(Cursor::new(head).chain(bytes));
    Ok((Box::new(BufReader::with_capacity(BUFFER_BYTES, text)), choice))
}

/// A whole text without its zero bytes, and the doubt about it, if any.
pub fn decode(bytes: &[u8], given: Option<&'static Encoding>) -> (String, Option<String>) {
    let choice = Choice::new(bytes, given);
    let (text, ..) = choice.encoding.decode(bytes);
    (text.replace('\0', ""), choice.doubt(&text))
}

#[cfg(all(test, feature = "program"))]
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
            for padding in [0, BUFFER_BYTES - 9, 8 * SAMPLE_BYTES] {
                let text = " ".repeat(padding) + text;
                let (read, doubt) = decode(&encoding.encode(&text).0, None);
                assert_eq!(read.trim(), text.trim());
                let streamed =
                    io::read_to_string(reader(&*encoding.encode(&text).0, None).unwrap().0).unwrap();
                assert_eq!(streamed.trim(), text.trim());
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
        assert_eq!(
            doubt.unwrap(),
            "some bytes are not text in UTF-8; name the right encoding with --encoding"
        );
    }
}
