//! A file's bytes as UTF-8, with a line feed in every line end.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::data::table::fault::{CellPlace, Fault};
use crate::math::parallel;
use crate::request::Encoding;

/// The detector reads this many bytes, from the line of the first that is not ASCII.
const DETECTION_SAMPLE: usize = 1 << 16;
/// Text has no zero among this many of its first bytes.
const BINARY_SAMPLE: usize = 4096;
/// Bytes that each thread checks.
const PIECE: usize = 1 << 20;

pub fn decode(bytes: &[u8], given: Option<Encoding>) -> Result<Cow<'_, [u8]>, Fault> {
    let text = match given {
        Some(Encoding(encoding)) => decode_as(encoding, bytes),
        None if is_ascii(bytes) => Cow::Borrowed(bytes),
        None => decode_as(detect(bytes), bytes),
    };
    if let Some(at) = memchr::memchr(0, &text[..text.len().min(BINARY_SAMPLE)]) {
        let line = memchr::memchr_iter(b'\n', &text[..at]).count() + 1;
        let mut message =
            "has a NUL byte, which is not text: remove it, or save the table as CSV (UTF-8) or .xlsx".to_owned();
        if given.is_none() {
            message += ". If the file is UTF-16, add --encoding utf-16le";
        }
        return Err(Fault::new(message).at(CellPlace::Line(line)));
    }
    if text.trim_ascii_end().contains(&b'\n') {
        return Ok(text);
    }
    let with_line_feeds = text
        .iter()
        .map(|&byte| if byte == b'\r' { b'\n' } else { byte });
    Ok(with_line_feeds.collect())
}

fn is_ascii(bytes: &[u8]) -> bool {
    let pieces = parallel::map(bytes.len() / 8, bytes.chunks(PIECE), <[u8]>::is_ascii);
    !pieces.contains(&false)
}

fn detect(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    let ascii = &bytes[..encoding_rs::Encoding::ascii_valid_up_to(bytes)];
    let start = memchr::memrchr2(b'\n', b'\r', ascii).unwrap_or(0);
    let end = bytes.len().min(start + DETECTION_SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// A byte-order mark overrides `encoding`.
fn decode_as<'a>(encoding: &'static encoding_rs::Encoding, bytes: &'a [u8]) -> Cow<'a, [u8]> {
    match encoding.decode(bytes).0 {
        Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
        Cow::Owned(text) => Cow::Owned(text.into_bytes()),
    }
}
