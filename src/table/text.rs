//! A file's bytes as text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::parallel;

/// Bytes of a file to a thread.
const PIECE: usize = 1 << 22;

/// The detector reads this many bytes, from the line of the first that is not ASCII.
const DETECTION_SAMPLE: usize = 1 << 16;

/// Most of reading a large file is the first touch of fresh memory, which threads can share.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let length = std::fs::metadata(path)?.len() as usize;
    if length < 2 * PIECE {
        return std::fs::read(path);
    }
    let mut bytes = vec![0; length];
    let outcomes = parallel::map(
        parallel::HEAVY,
        bytes.chunks_mut(PIECE).enumerate(),
        |(index, piece)| {
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start((index * PIECE) as u64))?;
            file.read_exact(piece)
        },
    );
    outcomes
        .into_iter()
        .collect::<io::Result<()>>()
        .map(|()| bytes)
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let start = memchr::memrchr(b'\n', &bytes[..Encoding::ascii_valid_up_to(bytes)]).unwrap_or(0);
    let end = bytes.len().min(start + DETECTION_SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}
