//! The held-out rows, as a table whose numbers mean what the training table's do.

use std::path::Path;

use super::date::{self, DAYS_PER_YEAR};
use super::{Purpose, Table, load};
use crate::math::number::counted;
use crate::math::progress::Progress;
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;
use crate::request::{Holdout, Request, Source, TableOptions};

/// The rows that `--holdout` asks for. A share of them is removed from `training`.
pub fn held_out(
    training: &mut Table,
    request: &Request,
    purpose: Purpose,
    progress: &Progress,
) -> Result<Option<Table>> {
    let mut held = match &request.cost.holdout {
        None => return Ok(None),
        Some(Holdout::Share(share)) => take_share(training, *share, request.descent.seed)?,
        Some(Holdout::File(path)) => read(path, training, &request.table, purpose, progress)?,
    };
    for column in 0..held.columns.len() {
        recode(&mut held, training, column)?;
    }
    Ok(Some(held))
}

/// Both parts keep the order of their rows.
fn take_share(training: &mut Table, share: f64, seed: u64) -> Result<Table> {
    let rows = training.columns[0].len();
    let count = (share * rows as f64).round() as usize;
    if count == 0 || count == rows {
        refuse!(
            Field::Holdout,
            "--holdout {share} of {} leaves none to {}: give a {} share",
            counted(rows, "row"),
            if count == 0 { "hold out" } else { "fit" },
            if count == 0 { "larger" } else { "smaller" },
        );
    }
    // A Fisher–Yates shuffle, in u64 so that every platform draws the same rows.
    let mut is_held: Vec<bool> = (0..rows).map(|row| row < count).collect();
    let mut random = fastrand::Rng::with_seed(seed);
    for row in 1..rows {
        is_held.swap(row, random.u64(..=row as u64) as usize);
    }
    let part = |column: &[f64], side: bool| -> Vec<f64> {
        let rows = column.iter().zip(&is_held);
        rows.filter(|(_, is_held)| **is_held == side)
            .map(|(&value, _)| value)
            .collect()
    };
    let mut held = training.clone();
    let own_columns = training.columns.iter_mut().chain(&mut training.sigma);
    for (own, other) in own_columns.zip(held.columns.iter_mut().chain(&mut held.sigma)) {
        (*own, *other) = (part(own, false), part(own, true));
    }
    for column in 0..training.columns.len() {
        count_from_own_first_date(training, column);
    }
    Ok(held)
}

/// The earliest date may have been held out.
fn count_from_own_first_date(table: &mut Table, column: usize) {
    let Some(old) = table.details[column].first_date else {
        return;
    };
    let values = &mut table.columns[column];
    for value in values.iter_mut() {
        *value = date::days_of(old) + *value * DAYS_PER_YEAR;
    }
    let new = date::count_years(values).unwrap_or(old);
    table.details[column].first_date = Some(new);
    let [old, new] = [old, new].map(|first| date::note(&table.names[column], first));
    if let Some(note) = table.notes.iter_mut().find(|note| **note == old) {
        *note = new;
    }
}

/// The training table's columns, from another file.
fn read(
    path: &Path,
    training: &Table,
    options: &TableOptions,
    purpose: Purpose,
    progress: &Progress,
) -> Result<Table> {
    let columns = training.names.iter().zip(&training.details);
    let mut names: Vec<String> = columns
        .map(|(name, details)| match details.is_named {
            true => name.clone(),
            false => details.number.to_string(),
        })
        .collect();
    let is_workbook = path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("xlsx"));
    let options = TableOptions {
        y: names.pop(),
        x: names,
        sheet: options.sheet.clone().filter(|_| is_workbook),
        ..options.clone()
    };
    let source = Source::File(path.to_owned());
    match load(&source, &options, purpose, progress) {
        Ok(table) => Ok(table.expect("a file is a table")),
        Err(Error::Read { path, source, .. }) => {
            Err(Error::reading(&path)(source).about(Field::Holdout))
        }
        Err(error) => {
            // The columns were asked for through -x and -y, which the user need not have typed.
            let message = format!("--holdout {error}")
                .replace(" for -x:", ":")
                .replace(" for -y:", ":");
            Err(Error::data(message).about(Field::Holdout))
        }
    }
}

/// Counts a column's dates from the training table's first, and gives its words that table's codes.
fn recode(held: &mut Table, training: &Table, column: usize) -> Result<()> {
    let mismatch = |problem: String| {
        let message = format!(
            "--holdout {}: column '{}' {problem} in {}",
            held.origin, held.names[column], training.origin
        );
        Error::data(message).about(Field::Holdout)
    };
    let dates = [&*held, training].map(|table| table.details[column].first_date);
    let (own_words, words) = (&held.words[column], &training.words[column]);
    if dates[0].is_some() != dates[1].is_some() || own_words.is_empty() != words.is_empty() {
        return Err(mismatch("holds another kind of value than".to_owned()));
    }
    let mut codes = Vec::new();
    for word in own_words {
        let code = words
            .iter()
            .position(|known| known.to_lowercase() == word.to_lowercase());
        codes.push(code.ok_or_else(|| mismatch(format!("has '{word}', which is not")))? as f64);
    }
    for value in &mut held.columns[column] {
        if let [Some(own), Some(first)] = dates {
            *value += (date::days_of(own) - date::days_of(first)) / DAYS_PER_YEAR;
        } else if !codes.is_empty() {
            *value = codes[*value as usize];
        }
    }
    held.details[column].first_date = dates[1];
    held.words[column].clone_from(words);
    Ok(())
}
