//! Bytes to text. This must come before parsing: in Shift JIS, GBK and Big5 the second byte of a
//! character can be that of `]` or `\`.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Enough of a file to guess its encoding from.
const SAMPLE_BYTES: usize = 1 << 16;
/// East Asian characters of UTF-8 for each broken one: far more than another encoding spells by chance.
const WHOLE_PER_BROKEN: usize = 3;

pub fn decode(bytes: &[u8]) -> String {
    let encoding = match bytes {
        [1..=127, 0, 1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, 0, 1..=127, ..] => UTF_16BE,
        // Editors convert to UTF-8 and leave `CA` as it was. The escapes of ISO-2022 only look like UTF-8.
        _ if is_mostly_utf_8(bytes) && !(bytes.is_ascii() && bytes.contains(&0x1b)) => UTF_8,
        _ => declared(bytes)
            .filter(|encoding| encoding.output_encoding() != UTF_8)
            .unwrap_or_else(|| guess(bytes)),
    };
    // A byte order mark overrules the choice.
    encoding.decode(bytes).0.into_owned()
}

/// Servers cut names off in the middle of a character. Read in another encoding, such a file loses brackets.
fn is_mostly_utf_8(bytes: &[u8]) -> bool {
    let (mut whole, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        whole += chunk.valid().chars().filter(|symbol| symbol.len_utf8() >= 3).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    whole >= WHOLE_PER_BROKEN * broken
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    Encoding::for_label(bytes[start..].split(|&byte| byte == b']').next()?)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let plain = bytes.iter().take_while(|&&byte| byte.is_ascii() && byte != 0x1b).count();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(&bytes[plain..bytes.len().min(plain + SAMPLE_BYTES)], false);
    detector.guess(None, Utf8Detection::Allow)
}
