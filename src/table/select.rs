//! Which columns are the features, and which the target.

use super::cell::is_near_number;
use super::dialect::{Column, Kind};
use super::{Fault, position};
use crate::request::{TableOptions, limits};

/// What the columns are wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose<'a> {
    Regression,
    /// The target may be text.
    Classification,
    /// One column per parameter, each known by any of several names.
    Path(&'a [Vec<String>]),
}

/// The headings, made distinct, with "column 3" where there is none.
pub fn names(columns: &[Column]) -> Vec<String> {
    let mut seen = std::collections::HashMap::new();
    let name = |(index, column): (usize, &Column)| {
        let times = *seen
            .entry(column.heading.clone())
            .and_modify(|times| *times += 1)
            .or_insert(1);
        match (column.heading.as_str(), times) {
            ("", _) => format!("column {}", index + 1),
            (heading, 1) => heading.to_owned(),
            (heading, _) => format!("{heading} ({times})"),
        }
    };
    columns.iter().enumerate().map(name).collect()
}

/// The indices of the columns to read, target last.
pub fn select(
    columns: &[Column],
    options: &TableOptions,
    purpose: Purpose,
) -> Result<Vec<usize>, Fault> {
    let table = Columns {
        columns,
        names: names(columns),
    };
    let numeric: Vec<usize> = (table.index_columns()..columns.len())
        .filter(|&index| columns[index].kind == Kind::Numbers)
        .collect();
    if let Purpose::Path(parameters) = purpose {
        return table.of_path(parameters, numeric);
    }
    let mut features = Vec::new();
    for list in &options.x {
        // A name may hold commas of its own.
        let whole = position(&table.names, list).is_some();
        for name in list.split(|c| c == ',' && !whole) {
            features.push(table.numeric("-x", table.find("-x", name)?)?);
        }
    }
    let classifies = purpose == Purpose::Classification;
    let target = match &options.y {
        Some(name) if classifies => table.find("-y", name)?,
        Some(name) => table.numeric("-y", table.find("-y", name)?)?,
        None if classifies
            && let Some(Column {
                kind: Kind::Text(_),
                ..
            }) = columns.last() =>
        {
            columns.len() - 1
        }
        None => table.default_target(
            numeric
                .iter()
                .copied()
                .filter(|index| !features.contains(index)),
        )?,
    };
    if features.is_empty() {
        features = numeric
            .into_iter()
            .filter(|&index| index != target)
            .collect();
    }
    if features.is_empty() {
        return Err(table.too_few());
    } else if features.len() > limits::FEATURES {
        return Err(Fault::new(format!(
            "has over {} features: choose some with -x",
            limits::FEATURES
        )));
    }
    features.push(target);
    match (1..features.len()).find(|&index| features[..index].contains(&features[index])) {
        Some(twice) => Err(Fault::new(format!(
            "-x and -y name column '{}' twice",
            table.names[features[twice]]
        ))),
        None => Ok(features),
    }
}

struct Columns<'a> {
    columns: &'a [Column],
    names: Vec<String>,
}

impl Columns<'_> {
    /// The number of row indices at the left; pandas adds one each time a table is saved.
    fn index_columns(&self) -> usize {
        let numeric = self
            .columns
            .iter()
            .filter(|column| column.kind == Kind::Numbers)
            .count();
        let is_index = |(position, column): &(usize, &Column)| match column
            .heading
            .to_lowercase()
            .replace([' ', '_', '.'], "")
            .as_str()
        {
            "" => *position == 0 && self.columns.iter().any(|column| !column.heading.is_empty()),
            "rownames" | "rowname" | "rowid" => true,
            // These can be the only x there is.
            "index" | "id" | "row" | "#" => *position == 0 && numeric > 2,
            heading => heading.starts_with("unnamed:0"),
        };
        self.columns.iter().enumerate().take_while(is_index).count()
    }

    /// The last numeric column, unless one after it was meant to be numbers.
    fn default_target(
        &self,
        mut candidates: impl DoubleEndedIterator<Item = usize>,
    ) -> Result<usize, Fault> {
        let target = candidates.next_back().ok_or_else(|| self.too_few())?;
        for (column, name) in self.columns.iter().zip(&self.names).skip(target) {
            if let Kind::Text(example) = &column.kind
                && is_near_number(example)
            {
                return Err(Fault::new(format!(
                    "column '{name}' holds text such as '{example}', not numbers: correct it, or name the target with -y"
                )));
            }
        }
        Ok(target)
    }

    fn listing(&self) -> String {
        let more = if self.names.len() > 40 { ", …" } else { "" };
        self.names[..self.names.len().min(40)].join(", ") + more
    }

    fn too_few(&self) -> Fault {
        let described = |(name, column): (&String, &Column)| match &column.kind {
            Kind::Numbers => format!("{name} (numbers)"),
            Kind::Text(example) | Kind::Dates(example) => format!("{name} ('{example}')"),
            Kind::Empty => format!("{name} (empty)"),
        };
        let found: Vec<_> = self
            .names
            .iter()
            .zip(self.columns)
            .take(12)
            .map(described)
            .collect();
        Fault::new(format!(
            "needs a numeric feature and a target, but has {}: check -x, -y and --delimiter",
            found.join(", ")
        ))
    }

    fn find(&self, option: &str, name: &str) -> Result<usize, Fault> {
        let Some(index) = position(&self.names, name) else {
            return Err(Fault::new(format!(
                "has no column '{name}' for {option}: it has {}",
                self.listing()
            )));
        };
        let heading = &self.columns[index].heading;
        let twin = self
            .columns
            .iter()
            .rposition(|column| column.heading == *heading)
            .filter(|&twin| twin != index);
        match twin {
            Some(twin) if heading.to_lowercase() == name.trim().to_lowercase() => {
                Err(Fault::new(format!(
                    "has two columns called '{heading}': give {option} the number, {} or {}",
                    index + 1,
                    twin + 1
                )))
            }
            _ => Ok(index),
        }
    }

    fn numeric(&self, option: &str, index: usize) -> Result<usize, Fault> {
        let holds = match &self.columns[index].kind {
            Kind::Numbers | Kind::Empty => return Ok(index),
            Kind::Dates(example) => {
                format!("dates, such as '{example}'; add a column of day or year numbers")
            }
            Kind::Text(example) if option == "-y" => {
                format!("text, such as '{example}'; for two classes add --loss logistic")
            }
            Kind::Text(example) => format!("text, such as '{example}'; choose a numeric column"),
        };
        Err(Fault::new(format!(
            "{option} needs numbers, but column '{}' holds {holds}",
            self.names[index]
        )))
    }

    fn of_path(
        &self,
        parameters: &[Vec<String>],
        numeric: Vec<usize>,
    ) -> Result<Vec<usize>, Fault> {
        let by_name = |aliases: &Vec<String>| {
            aliases
                .iter()
                .find_map(|alias| position(&self.names, alias))
        };
        match parameters.iter().map(by_name).collect() {
            Some(named) => Ok(named),
            None if numeric.len() == parameters.len()
                && parameters.iter().all(|aliases| by_name(aliases).is_none()) =>
            {
                Ok(numeric)
            }
            None => {
                let wanted: Vec<_> = parameters
                    .iter()
                    .map(|aliases| aliases[0].as_str())
                    .collect();
                Err(Fault::new(format!(
                    "--path needs one column for each of {}, but the file has {}",
                    wanted.join(", "),
                    self.listing()
                )))
            }
        }
    }
}
