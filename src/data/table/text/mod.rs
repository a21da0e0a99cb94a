//! Delimited and aligned text.

mod decode;
mod records;

mod delimiter;
mod exports;
mod plain;

mod chunks;

use chunks::Lines;
use records::Syntax;

use super::column;
use super::extract::{Job, extract};
use super::fault::Fault;
use super::header::Header;
use super::loaded::Table;
use super::row::{self, Row};
use super::totals::{self, CLOSING_ROWS};

pub fn read(bytes: &[u8], job: Job) -> Result<Table, Fault> {
    let decoded = decode::decode(bytes, job.options.encoding)?;
    let unflagged = exports::without_eurostat_flags(&decoded);
    let text = unflagged.as_deref().unwrap_or(&decoded);

    let arff = exports::arff_header(text)?;
    let syntax = match (&arff, job.options.delimiter) {
        (Some(_), _) => Syntax::ARFF,
        (None, Some(delimiter)) => Syntax::csv(delimiter),
        (None, None) => Syntax::csv(delimiter::likeliest(text)),
    };
    let start = arff.as_ref().map_or(0, |header| header.body);
    let sample: Vec<Row> = row::sample(syntax.rows(text, start)).collect();
    let header = match arff {
        Some(header) => header,
        None => Header::find(&sample, syntax.form(), job.has_header(&sample))?,
    };

    let last_lines = memchr::memrchr_iter(b'\n', text)
        .nth(CLOSING_ROWS)
        .unwrap_or(0);
    let between = |from: usize, to: usize| {
        // Reading a slice spares counting the lines above it.
        syntax.rows(&text[from..to], 0).map(move |mut row| {
            row.span = from + row.span.start..from + row.span.end;
            row
        })
    };
    let data = &sample[header.first_row..];
    let last_rows = between(last_lines.max(header.body), text.len());
    let totals = totals::closing(last_rows, data, between);
    let end = totals.first().map_or(text.len(), |row| row.span.start);

    let data = &data[..data.partition_point(|row| row.span.start < end)];
    totals::refuse_subtotals(data)?;
    let columns = column::describe(&header.headings, data, syntax.form(), job.options.decimal);
    let body = Lines {
        text: &text[..end],
        start: header.body,
        syntax,
    };
    let mut table = extract(&body, columns, job)?;
    table.notes.extend(totals::note(totals.len()));
    Ok(table)
}
