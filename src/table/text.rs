//! A file's bytes as delimited text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use calamine::{Data, Reader};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::Fault;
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
    let outcomes = parallel::map(parallel::HEAVY, bytes.chunks_mut(PIECE).enumerate(), |(index, piece)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((index * PIECE) as u64))?;
        file.read_exact(piece)
    });
    outcomes.into_iter().collect::<io::Result<()>>().map(|()| bytes)
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let start = memchr::memrchr(b'\n', &bytes[..Encoding::ascii_valid_up_to(bytes)]).unwrap_or(0);
    let end = bytes.len().min(start + DETECTION_SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// Whether the file starts as a zip (xlsx, ods) or a compound document (xls) does.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// A sheet as CSV with one line per row, so that a line number is a row number.
/// Without a name, it is the first sheet that holds two rows of numbers.
pub fn sheet_as_csv(bytes: &[u8], wanted: Option<&str>) -> Result<String, Fault> {
    let broken = |error| Fault::new(format!("is not a readable workbook ({error}): save it as .xlsx or CSV"));
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(broken)?;
    let names = workbook.sheet_names();
    let candidates = match wanted {
        None => 0..names.len(),
        Some(wanted) => match super::position(&names, wanted) {
            Some(index) => index..index + 1,
            None => {
                return Err(Fault::new(format!("has no --sheet '{wanted}': it has {}", names.join(", "))));
            }
        },
    };
    for name in &names[candidates] {
        let cells = workbook.worksheet_range(name).map_err(broken)?;
        let numeric = |row: &&[Data]| {
            row.iter().any(|cell| super::cell::read(text_of(cell).as_bytes(), None).is_numeric())
        };
        if wanted.is_none() && cells.rows().filter(numeric).nth(1).is_none() {
            continue;
        }
        let blank_rows = cells.start().map_or(0, |(row, _)| row as usize);
        let mut writer = csv::Writer::from_writer(vec![b'\n'; blank_rows]);
        for row in cells.rows() {
            writer.write_record(row.iter().map(text_of)).map_err(Fault::new)?;
        }
        return String::from_utf8(writer.into_inner().map_err(Fault::new)?).map_err(Fault::new);
    }
    Err(Fault::new("has no sheet with rows of numbers"))
}

fn text_of(cell: &Data) -> String {
    match cell {
        Data::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        other => other.to_string().replace(['\r', '\n'], " "),
    }
}
