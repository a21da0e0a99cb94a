//! The steps that every source shares: profile the columns, select some, and convert them to numbers.

use super::cell::Record;
use super::column::{ColumnProfile, Kind, Role};
use super::convert::{Converter, ReadColumns, Skipped, is_non_data_row};
use super::date;
use super::fault::Fault;
use super::loaded::{ColumnDetails, Table};
use super::matrix;
use super::purpose::Purpose;
use super::row::{CellLayout, Row};
use super::select::{Selection, select};
use crate::math::progress::Progress;
use crate::request::{Sigma, TableOptions};

/// The options and purpose of one read.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub options: &'a TableOptions,
    pub purpose: Purpose<'a>,
    pub progress: &'a Progress,
}

impl Job<'_> {
    /// Whether the table has a header, if `--header` or the layout of a matrix says.
    pub fn has_header(&self, sample: &[Row]) -> Option<bool> {
        let is_matrix = self.purpose == Purpose::Grid
            && sample
                .iter()
                .find(|row| row.has_value())
                .is_some_and(|row| {
                    let texts = row.texts[..row.filled_width()].iter();
                    matrix::is_header(texts.map(String::as_str), self.options)
                });
        self.options.header.or(is_matrix.then_some(true))
    }
}

/// The rows of a source below its header.
pub trait Body {
    fn form(&self) -> CellLayout;

    /// Passes the rows to `scan` in order, until every column is decided.
    fn walk(&self, scan: &mut ColumnScan);

    fn read(&self, converter: &Converter, progress: &Progress) -> Result<ReadColumns, Fault>;
}

/// A scan of all rows, for columns whose type or role the sample could not decide.
pub struct ColumnScan<'a> {
    form: CellLayout,
    columns: &'a mut [ColumnProfile],
    undecided: Vec<usize>,
}

impl ColumnScan<'_> {
    fn run(body: &impl Body, columns: &mut [ColumnProfile], undecided: Vec<usize>) {
        if !undecided.is_empty() {
            body.walk(&mut ColumnScan {
                form: body.form(),
                columns,
                undecided,
            });
        }
    }

    /// Returns whether any column is still undecided.
    pub fn visit(&mut self, record: &impl Record) -> bool {
        // A title among the rows must not count as a word of a column that has no numbers.
        let could_be_title = self.undecided.iter().any(|&index| {
            self.columns[index].kind != Kind::Numbers && !record.entry(index).text().is_empty()
        });
        if !(could_be_title && is_non_data_row(record, self.columns, self.form)) {
            self.undecided
                .retain(|&index| !self.columns[index].update_from(record.entry(index)));
        }
        !self.undecided.is_empty()
    }
}

pub fn extract(
    body: &impl Body,
    mut columns: Vec<ColumnProfile>,
    job: Job,
) -> Result<Table, Fault> {
    // Sorted data may be blank or constant for longer than the sample.
    let blank_or_constant = (0..columns.len()).filter(|&index| match columns[index].role {
        Role::Constant(_) => job.options.x.is_empty() || job.options.y.is_none(),
        Role::Margin => false,
        _ => columns[index].kind == Kind::Empty,
    });
    let undecided = blank_or_constant.collect();
    ColumnScan::run(body, &mut columns, undecided);

    let selection = select(&columns, job.options, job.purpose)?;
    let used = &selection.used;
    // The second word of a column, or the date that shows which part is the day, may come late too.
    let unsettled = used
        .iter()
        .copied()
        .filter(|&index| columns[index].words().len() == 1 || columns[index].kind == Kind::Dates);
    let undecided = unsettled.collect();
    ColumnScan::run(body, &mut columns, undecided);
    for &index in used {
        let column = &mut columns[index];
        if let Kind::Words(words) = &mut column.kind {
            // The later word is coded as 1.
            words.truncate(2);
            words.sort_by_key(|word| {
                let rank = column.word_order.iter().position(|listed| listed == word);
                (rank, word.to_lowercase())
            });
        }
    }

    let converter = Converter {
        form: body.form(),
        columns: &columns,
        used,
        costs: selection.costs.clone(),
        sigma: selection.sigma,
        purpose: job.purpose,
    };
    let values = body.read(&converter, job.progress)?;
    if selection.costs.len() > 1 {
        return matrix::to_rows(&columns, values.columns);
    }
    let mut table = assemble(&columns, selection, values)?;
    if let Some(Sigma::Constant(sigma)) = job.options.sigma {
        table.sigma = Some(vec![sigma; table.columns[0].len()]);
    }
    Ok(table)
}

fn assemble(
    columns: &[ColumnProfile],
    mut selection: Selection,
    values: ReadColumns,
) -> Result<Table, Fault> {
    let mut table = Table {
        columns: values.columns,
        has_target: selection.has_target,
        file_names: columns.iter().map(|column| column.name.clone()).collect(),
        skipped: values.skipped.rows,
        notes: selection.notes,
        ..Table::default()
    };
    if selection.sigma.is_some() {
        selection.used.pop();
        table.sigma = table.columns.pop();
    }
    if !selection.costs.is_empty() && !selection.has_target {
        selection.used.pop();
        table.path_costs = table.columns.pop();
    }
    for (place, &index) in selection.used.iter().enumerate() {
        let ColumnProfile {
            name,
            kind,
            heading,
            ..
        } = &columns[index];
        let is_target = selection.has_target && place + 1 == selection.used.len();
        let mut first_date = None;
        match kind {
            Kind::Dates => {
                first_date = date::count_years(&mut table.columns[place]);
                table
                    .notes
                    .extend(first_date.map(|first| date::note(name, first)));
            }
            Kind::Words(_) if is_target => {}
            Kind::Words(words) => {
                let codes = words
                    .iter()
                    .enumerate()
                    .map(|(code, word)| format!("{code} = {word}"));
                let codes: Vec<String> = codes.collect();
                table.notes.push(format!("{name}: {}", codes.join(", ")));
            }
            Kind::Numbers if columns[index].has_times => {
                table.notes.push(format!("{name} is in hours: 1:30 is 1.5"));
            }
            Kind::Numbers | Kind::Empty => {}
        }
        table.words.push(columns[index].words().to_vec());
        table.names.push(name.clone());
        table.details.push(ColumnDetails {
            number: index + 1,
            is_named: !heading.is_empty(),
            first_date,
        });
    }
    if table.columns.iter().all(Vec::is_empty) {
        let names = table.names.join(", ");
        return Err(Fault::new(format!(
            "has no row with a value in each of {names}"
        )));
    }
    table.warning = warn_if_sparse(&table, &values.skipped);
    Ok(table)
}

/// If most rows were skipped, says which column lacks the most values.
fn warn_if_sparse(table: &Table, skipped: &Skipped) -> Option<String> {
    let kept = table.columns[0].len();
    if skipped.rows <= kept {
        return None;
    }
    let (name, &gaps) = table
        .names
        .iter()
        .zip(&skipped.gaps)
        .max_by_key(|(_, gaps)| **gaps)?;
    let cause = match gaps {
        0 => "the others have too few cells".to_owned(),
        _ => format!("column '{name}' has no value in {gaps}; -x and -y choose other columns"),
    };
    Some(format!(
        "the fit uses only {kept} of {} rows: {cause}",
        kept + skipped.rows
    ))
}
