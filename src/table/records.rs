//! Delimited text as records, through the csv crate.

use csv::ByteRecord;

use crate::request::Delimiter;

pub const SPACES: Delimiter = Delimiter(b' ');

/// Reads records, passing over blank lines, and those that start with the `comment` mark.
pub struct Records<'a> {
    reader: csv::Reader<&'a [u8]>,
    aligned: bool,
    padded: ByteRecord,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a [u8], delimiter: Delimiter, comment: Option<u8>) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter.0)
            .has_headers(false)
            .flexible(true)
            .comment(comment)
            .from_reader(text);
        Self {
            reader,
            aligned: delimiter == SPACES,
            padded: ByteRecord::new(),
        }
    }

    /// Fills `record`, or returns false at the end. A flexible reader of a slice has no way to fail.
    #[inline]
    pub fn read(&mut self, record: &mut ByteRecord) -> bool {
        if !self.aligned {
            return self.reader.read_byte_record(record).unwrap_or(false);
        }
        if !self
            .reader
            .read_byte_record(&mut self.padded)
            .unwrap_or(false)
        {
            return false;
        }
        record.clear();
        let words = self
            .padded
            .iter()
            .flat_map(|field| field.split(|&byte| byte == b'\t'));
        record.extend(
            words
                .filter(|word| !word.is_empty())
                .take_while(|word| *word != b"#"),
        );
        true
    }

    /// The offset just past the last record read.
    pub fn offset(&self) -> usize {
        self.reader.position().byte() as usize
    }
}

/// The number of the line on which a record ends at `offset`.
pub fn line_ending_at(text: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..offset.saturating_sub(1)]).count() + 1
}
