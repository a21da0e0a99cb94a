//! Formats that are recognised by their first lines: Weka's ARFF and Eurostat's TSV.

use crate::data::table::fault::Fault;
use crate::data::table::header::Header;

/// The attributes of an ARFF file; `None` for any other text.
pub fn arff_header(text: &[u8]) -> Result<Option<Header>, Fault> {
    let mut headings = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        offset += line.len();
        match line.trim_ascii_start() {
            [] | [b'%', ..] => continue,
            [b'@', ..] => {}
            _ => break,
        }
        let line = String::from_utf8_lossy(line.trim_ascii());
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        if keyword.eq_ignore_ascii_case("@attribute") {
            headings.push(attribute_name(rest.trim()).to_owned());
        } else if keyword.eq_ignore_ascii_case("@data") && !headings.is_empty() {
            if text[offset..].trim_ascii_start().starts_with(b"{") {
                return Err(Fault::new("is a sparse ARFF file: save it as CSV"));
            }
            return Ok(Some(Header {
                headings,
                first_row: 0,
                body: offset,
            }));
        }
    }
    Ok(None)
}

fn attribute_name(declaration: &str) -> &str {
    let name = match declaration.strip_prefix(['\'', '"']) {
        Some(quoted) => quoted.split(&declaration[..1]).next(),
        None => declaration.split([' ', '\t', '{']).next(),
    };
    name.unwrap_or(declaration)
}

/// Eurostat follows a value with letters, as in "44 p" for provisional. Elsewhere those could be units,
/// so they are dropped only under its corner cell, which ends in `\time`.
pub fn without_eurostat_flags(text: &[u8]) -> Option<Vec<u8>> {
    let first_line = text.split(|&byte| byte == b'\n').next()?;
    let corner = &first_line[..memchr::memchr(b'\t', first_line)?];
    memchr::memmem::find(&corner.to_ascii_lowercase(), b"\\time")?;

    let mut bare = Vec::with_capacity(text.len());
    for line in text.split(|&byte| byte == b'\n') {
        let mut cells = line.split(|&byte| byte == b'\t');
        bare.extend(cells.next().unwrap_or_default());
        for cell in cells {
            bare.push(b'\t');
            bare.extend(cell.trim_ascii().iter().take_while(|&&byte| byte != b' '));
        }
        bare.push(b'\n');
    }
    Some(bare)
}
