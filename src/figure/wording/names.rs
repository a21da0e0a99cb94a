//! What a figure calls its columns and symbols, once the user's renames are applied.

use std::collections::BTreeMap;

use super::catalogue::Catalogue;
use crate::analysis::Analysis;
use crate::analysis::descent::Method;
use crate::figure::markup::{self, Run};
use crate::math::formula::Formula;
use crate::math::number::{SUBSCRIPTS, digit_among};
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Look, Rename};

/// A refusal lists this many of the names that there are.
const LISTED: usize = 12;
/// The characters of a file's name that a label shows.
const LONGEST_FILE_NAME: usize = 30;

/// Each is markup.
#[derive(Debug)]
pub struct Names {
    pub cost: String,
    pub rate: String,
    /// One for each parameter.
    pub symbols: Vec<String>,
    /// The inputs, then the target.
    pub columns: Vec<ColumnName>,
    /// The label of each recorded path, by its file's name without the extension.
    pub paths: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct ColumnName {
    /// As the data has it.
    key: String,
    /// Its place in the file, from 1.
    number: usize,
    pub name: String,
    /// Whether the file or the user has named it.
    pub is_named: bool,
    /// Whether its name says more than "x" or "column 1" would.
    pub is_telling: bool,
}

impl Names {
    pub fn new(analysis: &Analysis, look: &Look, catalogue: &Catalogue) -> Result<Self> {
        let parameters = &analysis.parameters;
        let mut names = Self {
            cost: cost_name(analysis),
            rate: markup::variable("α"),
            symbols: (0..parameters.count())
                .map(|index| parameter_name(&parameters.symbol(index)))
                .collect(),
            columns: columns(analysis, catalogue),
            paths: recorded_paths(analysis),
        };
        for rename in &look.renames {
            if let Err(unknown) = names.rename(rename, analysis)
                && !look.shares_renames
            {
                return Err(unknown);
            }
        }
        Ok(names)
    }

    pub fn column(&self, key: &str) -> Option<&ColumnName> {
        self.columns.iter().find(|column| column.key == key)
    }

    fn rename(&mut self, Rename { old, new }: &Rename, analysis: &Analysis) -> Result<()> {
        let new = typed_name(new);
        let parameter = analysis.parameters.find(old);
        if let Some(index) = self.find_column(|column| column.key == *old) {
            self.columns[index].rename(new);
        } else if old == "J" && parameter.is_none_or(|index| analysis.parameters.key(index) != "J")
        {
            self.cost = new;
        } else if let Some(index) =
            self.find_column(|column| is_called(old, &column.key, column.number))
        {
            self.columns[index].rename(new);
        } else if let Some(index) = parameter {
            self.symbols[index] = new;
        } else if old == "alpha" || old == "α" {
            self.rate = new;
        } else if let Some(label) = self.paths.get_mut(old) {
            *label = new;
        } else if !is_unused_column(old, analysis) {
            let parameters = (0..self.symbols.len()).map(|index| analysis.parameters.key(index));
            let columns = self.columns.iter().map(|column| column.key.clone());
            let known: Vec<String> = parameters
                .take(LISTED)
                .chain(columns.take(LISTED))
                .chain(self.paths.keys().cloned())
                .collect();
            refuse!(
                Field::Rename,
                "--rename: this figure has no '{old}'; use J, alpha, {}",
                known.join(", ")
            );
        }
        Ok(())
    }

    fn find_column(&self, is_wanted: impl Fn(&ColumnName) -> bool) -> Option<usize> {
        self.columns.iter().position(is_wanted)
    }
}

impl ColumnName {
    fn rename(&mut self, name: String) {
        self.name = name;
        self.is_named = true;
        self.is_telling = true;
    }
}

/// The letter that all the costs have, or else J.
fn cost_name(analysis: &Analysis) -> String {
    let letter = analysis.studies[0].cost_letter(&analysis.plan);
    let is_shared = analysis
        .studies
        .iter()
        .all(|it| it.cost_letter(&analysis.plan) == letter);
    match letter {
        "χ²" if is_shared => markup::variable("χ") + "²",
        "ℓ" => markup::maths("\\ell"),
        _ => markup::variable("J"),
    }
}

fn columns(analysis: &Analysis, catalogue: &Catalogue) -> Vec<ColumnName> {
    let Some(data) = &analysis.data else {
        return Vec::new();
    };
    let mut columns = Vec::new();
    let keys = data.features.iter().chain([&data.target]);
    for (key, details) in keys.zip(&data.details) {
        let name = if !details.is_named {
            catalogue.column(&details.number.to_string())
        } else if markup::is_letter(key) {
            markup::variable(key)
        } else {
            markup::literal(key)
        };
        columns.push(ColumnName {
            key: key.clone(),
            number: details.number,
            name,
            is_named: details.is_named,
            is_telling: details.is_named && key != "x",
        });
    }
    columns
}

fn recorded_paths(analysis: &Analysis) -> BTreeMap<String, String> {
    let mut labels = BTreeMap::new();
    for descent in analysis.studies.iter().flat_map(|study| &study.descents) {
        if let Method::Recorded(name) = &descent.method {
            let short: String = name.chars().take(LONGEST_FILE_NAME).collect();
            labels.insert(name.clone(), markup::literal(&short));
        }
    }
    labels
}

/// A manifest's defaults may rename a column that only some of its figures show.
fn is_unused_column(name: &str, analysis: &Analysis) -> bool {
    let in_file = analysis.data.iter().flat_map(|data| &data.file_names);
    (1..)
        .zip(in_file)
        .any(|(number, key)| is_called(name, key, number))
}

fn is_called(name: &str, key: &str, number: usize) -> bool {
    key.to_lowercase() == name.to_lowercase() || name.parse() == Ok(number)
}

/// A letter is italic and a word upright, as in typed maths, and `v_max` has a subscript.
fn parameter_name(symbol: &str) -> String {
    if is_variable(symbol) {
        return markup::variable(symbol);
    }
    match Formula::parse(symbol, Field::Function) {
        Ok(formula) if formula.names() == [symbol] && symbol.contains('_') => {
            markup::maths(&formula.latex(&|_| None))
        }
        _ => markup::literal(symbol),
    }
}

fn is_variable(name: &str) -> bool {
    markup::is_letter(name.trim_end_matches(SUBSCRIPTS))
}

/// A lone letter, with any subscript, is a variable. All else is words, or maths between dollars.
fn typed_name(text: &str) -> String {
    if is_variable(text) {
        markup::variable(text)
    } else {
        markup::typed(text)
    }
}

/// A name as it is written inside a formula.
pub fn latex(name: &str) -> String {
    let mut latex = String::from("{");
    for run in markup::runs(name) {
        match run {
            Run::Maths(source) => latex += source,
            Run::Words(words) => latex += &format!("\\text{{{}}}", escaped(words)),
            Run::Variable(variable) => {
                let stem = variable.trim_end_matches(SUBSCRIPTS);
                latex += stem;
                let digits = variable[stem.len()..]
                    .chars()
                    .filter_map(|subscript| digit_among(SUBSCRIPTS, subscript));
                if stem.len() < variable.len() {
                    latex += &format!("_{{{}}}", digits.collect::<String>());
                }
            }
        }
    }
    latex + "}"
}

fn escaped(words: &str) -> String {
    let mut escaped = String::new();
    for character in words.chars() {
        match character {
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            other => escaped.push(other),
        }
    }
    escaped
}
