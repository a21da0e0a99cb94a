//! A file's bytes, and the formats that can be named but not read.

use std::io::{self, Read};

const SIGNATURES: [(&[u8], &str); 16] = [
    (b"<stata_dta>", "a Stata file"),
    (b"$FL2", "an SPSS file"),
    (b"$FL3", "an SPSS file"),
    (b"HEADER RECORD*******", "a SAS file"),
    (b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60", "a SAS file"),
    (b"MATLAB 5.0 MAT", "a MATLAB file"),
    (b"MATLAB 7.3 MAT", "a MATLAB file"),
    (b"\x89HDF", "an HDF5 file"),
    (b"\x93NUMPY", "a NumPy array (for costs, use --grid)"),
    (b"PAR1\x15", "a Parquet file"),
    (b"ARROW1\0", "an Arrow file"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"\x1f\x8b", "compressed with gzip, as R's data files are"),
    (b"%PDF-", "a PDF"),
    (b"<!DOCTYPE html", "a web page"),
    (b"<!doctype html", "a web page"),
];

pub fn read_stdin() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What a file is, if it starts as one of another program's does.
pub fn foreign_format(bytes: &[u8]) -> Option<&'static str> {
    // Before its tags, Stata began with a version, a byte order and a file type.
    if let [102..=115, 1 | 2, 1, 0, ..] = bytes {
        return Some("a Stata file");
    }
    let start = bytes.trim_ascii_start();
    let found = SIGNATURES
        .iter()
        .find(|(signature, _)| start.starts_with(signature));
    found.map(|&(_, format)| format)
}

/// Whether the file is a zip whose first member is a NumPy array.
pub fn is_npz(bytes: &[u8]) -> bool {
    // A zip member's header has 30 bytes, with the length of the name that follows at byte 26.
    let Some((header, rest)) = bytes.split_first_chunk::<30>() else {
        return false;
    };
    let name = rest.get(..usize::from(u16::from_le_bytes([header[26], header[27]])));
    header.starts_with(b"PK\x03\x04") && name.is_some_and(|name| name.ends_with(b".npy"))
}
