//! Text as records, through the csv crate.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use csv::ByteRecord;

use crate::data::table::cell::{RawCell, Record};
use crate::data::table::row::{CellLayout, Row};
use crate::request::Delimiter;

/// Small, because each jump past plain rows fills it again.
const BUFFER: usize = 512;

/// The characters that give a text its structure.
#[derive(Clone, Copy, PartialEq)]
pub struct Syntax {
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    pub quote: u8,
    pub comment: u8,
}

impl Syntax {
    pub const ARFF: Self = Self {
        delimiter: b',',
        quote: b'\'',
        comment: b'%',
    };

    pub fn csv(Delimiter(delimiter): Delimiter) -> Self {
        Self {
            delimiter,
            quote: b'"',
            comment: b'#',
        }
    }

    pub fn form(self) -> CellLayout {
        match self.delimiter {
            b' ' => CellLayout::Aligned,
            delimiter => CellLayout::Delimited(delimiter),
        }
    }

    /// The rows of `text` from `start` that are not comments.
    pub fn rows(self, text: &[u8], start: usize) -> impl Iterator<Item = Row> {
        let mut records = Records::new(text, self);
        let (mut offset, mut counted, mut number) = (start, 0, 1);
        std::iter::from_fn(move || {
            let mut comments = [Vec::new(), Vec::new()];
            // Some comments prove to be rows, so a row's span begins with those above it.
            let first = offset;
            loop {
                let line = records.read_at(offset)?;
                offset = line.span.end;
                if line.is_commented {
                    let words = line.words_of_comment(self);
                    if words
                        .iter()
                        .any(|word| word.contains(char::is_alphanumeric))
                    {
                        comments = [words, std::mem::take(&mut comments[0])];
                    }
                    continue;
                }
                number += memchr::memchr_iter(b'\n', &text[counted..line.span.start]).count();
                counted = line.span.start;
                let mut row = Row::new(line, first..offset, number);
                let written = String::from_utf8_lossy(&text[line.span.clone()]);
                row.as_written = written.trim().to_owned();
                row.comments = comments;
                return Some(row);
            }
        })
    }
}

/// One record, which a quoted cell may spread over several lines.
#[derive(Default)]
pub struct TextRecord {
    pub cells: ByteRecord,
    pub span: Range<usize>,
    /// Whether it starts with the comment mark.
    pub is_commented: bool,
}

impl TextRecord {
    fn words_of_comment(&self, syntax: Syntax) -> Vec<String> {
        let mut words: Vec<String> = (0..self.width()).map(|at| self.entry(at).text()).collect();
        if let Some(first) = words.first_mut() {
            let bare = first.trim_start_matches(char::from(syntax.comment));
            *first = RawCell::Text(bare.as_bytes()).text();
            if first.is_empty() && syntax.form() == CellLayout::Aligned {
                words.remove(0);
            }
        }
        while words.pop_if(|word| word.is_empty()).is_some() {}
        words
    }
}

impl Record for TextRecord {
    fn width(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    fn entry(&self, column: usize) -> RawCell<'_> {
        RawCell::Text(self.cells.get(column).unwrap_or_default())
    }
}

/// The text as the csv crate sees it. That knows one delimiter, so aligned text has spaces for tabs.
struct CsvInput<'a> {
    text: Cursor<&'a [u8]>,
    is_aligned: bool,
}

impl Read for CsvInput<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        if self.is_aligned {
            for byte in buffer[..length].iter_mut().filter(|byte| **byte == b'\t') {
                *byte = b' ';
            }
        }
        Ok(length)
    }
}

impl Seek for CsvInput<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.text.seek(position)
    }
}

pub struct Records<'a> {
    text: &'a [u8],
    syntax: Syntax,
    reader: csv::Reader<CsvInput<'a>>,
    padded: ByteRecord,
    line: TextRecord,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a [u8], syntax: Syntax) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(syntax.delimiter)
            .quote(syntax.quote)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(BUFFER)
            .from_reader(CsvInput {
                text: Cursor::new(text),
                is_aligned: syntax.form() == CellLayout::Aligned,
            });
        Self {
            text,
            syntax,
            reader,
            padded: ByteRecord::new(),
            line: TextRecord::default(),
        }
    }

    /// The first record at or after `offset`. A flexible reader of a slice has no way to fail.
    pub fn read_at(&mut self, offset: usize) -> Option<&TextRecord> {
        if offset != self.offset() {
            let mut position = csv::Position::new();
            position.set_byte(offset as u64);
            self.reader
                .seek_raw(SeekFrom::Start(offset as u64), position)
                .ok()?;
        }
        let start = offset
            + self.text[offset..]
                .iter()
                .position(|byte| !is_line_end(*byte))?;
        if !self.reader.read_byte_record(&mut self.line.cells).ok()? {
            return None;
        }
        let written = &self.text[start..self.offset()];
        self.line.span = start..self.offset();
        self.line.is_commented = written.trim_ascii_start().first() == Some(&self.syntax.comment);
        // A comment ends with its line, whatever quotes it opens.
        if self.line.is_commented
            && let Some(length) = written
                .trim_ascii_end()
                .iter()
                .position(|&b| is_line_end(b))
        {
            self.line.span.end = start + length;
            self.line.cells.clear();
        }
        if self.syntax.form() == CellLayout::Aligned {
            self.drop_padding();
        }
        Some(&self.line)
    }

    /// Leaves the words before any closing comment.
    fn drop_padding(&mut self) {
        std::mem::swap(&mut self.padded, &mut self.line.cells);
        self.line.cells.clear();
        for word in self.padded.iter().filter(|word| !word.is_empty()) {
            if word == [self.syntax.comment] && !self.line.cells.is_empty() {
                break;
            }
            self.line.cells.push_field(word);
        }
    }

    fn offset(&self) -> usize {
        self.reader.position().byte() as usize
    }
}

pub fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}
