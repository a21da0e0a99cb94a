//! Which columns are the features, and which the target.

use std::ops::Range;

use super::cell;
use super::column::{ColumnProfile, Kind, Role, position};
use super::date;
use super::fault::Fault;
use super::matrix;
use super::purpose::Purpose;
use crate::request::field::Field;
use crate::request::{Sigma, TableOptions, limits};

/// The most column names that a message or a note lists.
const MOST_LISTED: usize = 40;
/// The most columns that a message describes.
const MOST_DESCRIBED: usize = 12;

#[derive(Default)]
pub struct Selection {
    /// The indices of the columns to read: the features, and then any target.
    pub used: Vec<usize>,
    pub has_target: bool,
    /// The columns of a grid's or a path's costs, which may have gaps. They come last in `used`.
    pub costs: Range<usize>,
    /// The column that `--sigma` names. It comes last in `used`.
    pub sigma: Option<usize>,
    /// Notes on the columns that were left out.
    pub notes: Vec<String>,
}

pub fn select(
    columns: &[ColumnProfile],
    options: &TableOptions,
    purpose: Purpose,
) -> Result<Selection, Fault> {
    let mut selector = ColumnSelector {
        columns,
        names: columns.iter().map(|column| column.name.clone()).collect(),
        options,
        sigma: None,
    };
    if !matches!(purpose, Purpose::Path(_) | Purpose::Grid) {
        selector.sigma = selector.given_sigma()?;
    }
    match purpose {
        Purpose::Regression => selector.for_fit(&[], Target::Number),
        Purpose::Classification => selector.for_fit(&[], Target::Class),
        Purpose::Model { words, classifies } => {
            let target = if classifies {
                Target::Class
            } else {
                Target::Number
            };
            selector.for_fit(words, target)
        }
        Purpose::Function { words } => {
            let has_target = options.y.is_some() || words.iter().any(|word| word == "y");
            let target = if has_target {
                Target::Variable
            } else {
                Target::None
            };
            selector.for_fit(words, target)
        }
        Purpose::Path(parameters) => selector.for_path(parameters),
        Purpose::Grid => selector.for_grid(),
    }
}

/// What a fit wants as its target.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Number,
    /// Numbers or two words.
    Class,
    /// The `y` of a function: numbers or two words, with or without features.
    Variable,
    None,
}

struct ColumnSelector<'a> {
    columns: &'a [ColumnProfile],
    names: Vec<String>,
    options: &'a TableOptions,
    sigma: Option<usize>,
}

impl ColumnSelector<'_> {
    /// `words` are the names in a formula, if there is one.
    fn for_fit(&self, words: &[String], wanted: Target) -> Result<Selection, Fault> {
        let mut features = self.given_features()?;
        let is_given = !features.is_empty();
        let mut target = self.given_target(wanted)?;
        if wanted == Target::Variable && target.is_none() {
            target = self.named("y").filter(|y| !features.contains(y));
        }
        let mut uses_positions = false;
        let mut mentioned = Vec::new();
        for word in words {
            match self.named(word) {
                Some(_) if is_given && is_positional(word) => {}
                Some(index) if Some(index) == target || features.contains(&index) => {}
                Some(index) => mentioned.push(self.usable(index, Field::X)?),
                None => uses_positions |= is_positional(word),
            }
        }
        mentioned.sort_unstable();
        mentioned.dedup();
        features.extend(mentioned);

        let is_target_chosen = target.is_none() && wanted != Target::None;
        if is_target_chosen {
            target = Some(self.default_target(&features, wanted)?);
        }
        let needs_features = features.is_empty() && wanted != Target::Variable;
        let are_features_chosen = !is_given && (uses_positions || needs_features);
        if are_features_chosen {
            let mut usual = self.default_features(target.or_else(|| self.implied_target()))?;
            features.retain(|feature| !usual.contains(feature));
            usual.append(&mut features);
            features = usual;
        }
        if features.len() > limits::FEATURES {
            let message = format!(
                "has over {} features: choose some with -x",
                limits::FEATURES
            );
            return Err(Fault::new(message).about(Field::X));
        }

        let mut selection = Selection {
            used: features.into_iter().chain(target).collect(),
            has_target: target.is_some(),
            ..Selection::default()
        };
        self.refuse_repeats(&selection.used)?;
        if let Some(sigma) = self.sigma {
            if selection.used.contains(&sigma) {
                let message = format!(
                    "--sigma names column '{}', which the fit already uses: choose another",
                    self.names[sigma]
                );
                return Err(Fault::new(message).about(Field::Sigma));
            }
            selection.used.push(sigma);
            selection.sigma = Some(sigma);
        }
        if are_features_chosen {
            selection.notes.extend(self.note_left_out(&selection.used));
        }
        if are_features_chosen || is_target_chosen {
            selection
                .notes
                .extend(self.note_uncertainties(&selection.used));
            selection
                .notes
                .extend(self.note_not_numbers(&selection.used));
        }
        if is_target_chosen && wanted == Target::Number {
            selection
                .notes
                .extend(self.hint_of_classes(&selection.used));
        }
        Ok(selection)
    }

    fn given_features(&self) -> Result<Vec<usize>, Fault> {
        let mut features = Vec::new();
        for list in &self.options.x {
            // A name may hold commas of its own.
            let is_one_name = position(&self.names, list).is_some();
            for name in list.split(|c| c == ',' && !is_one_name) {
                features.push(self.usable(self.find(name, Field::X)?, Field::X)?);
            }
        }
        Ok(features)
    }

    fn given_target(&self, wanted: Target) -> Result<Option<usize>, Fault> {
        let Some(name) = &self.options.y else {
            return Ok(None);
        };
        let index = self.find(name, Field::Y)?;
        let column = &self.columns[index];
        if wanted == Target::Class && column.kind != Kind::Dates {
            return Ok(Some(index));
        }
        self.usable(index, Field::Y)?;
        let problem = match &column.kind {
            Kind::Dates => "dates, which can only be a feature: name it with -x".to_owned(),
            Kind::Words(words) if wanted == Target::Number => {
                let remedy = match words.len() {
                    1 | 2 => "for two classes add --loss logistic",
                    _ => "choose a column of numbers",
                };
                format!("text, such as '{}': {remedy}", words[0])
            }
            Kind::Words(_) | Kind::Numbers | Kind::Empty => return Ok(Some(index)),
        };
        let message = format!(
            "-y needs numbers, but column '{}' holds {problem}",
            column.name
        );
        Err(Fault::new(message).about(Field::Y))
    }

    fn given_sigma(&self) -> Result<Option<usize>, Fault> {
        let Some(Sigma::Column(name)) = &self.options.sigma else {
            return Ok(None);
        };
        let index = self.find(name, Field::Sigma)?;
        if self.columns[index].kind != Kind::Numbers {
            let message = format!(
                "--sigma needs numbers, but names {}",
                describe(&self.columns[index])
            );
            return Err(Fault::new(message).about(Field::Sigma));
        }
        Ok(Some(index))
    }

    /// The columns that may be used without being named.
    fn selectable(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.columns.len()).filter(|&index| {
            Some(index) != self.sigma
                && !matches!(
                    self.columns[index].role,
                    Role::RowIndex | Role::Hidden | Role::Margin
                )
        })
    }

    fn numeric(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.selectable()
            .filter(|&index| self.columns[index].kind == Kind::Numbers)
    }

    /// The last numeric column, unless one after it was meant to be numbers.
    fn default_target(&self, features: &[usize], wanted: Target) -> Result<usize, Fault> {
        let last_words = self.last_words(features);
        if let Some(last) = last_words.filter(|_| wanted == Target::Class) {
            return Ok(last);
        }
        let mut candidates = self.numeric().filter(|index| !features.contains(index));
        let has_features = !features.is_empty() || wanted == Target::Variable;
        let last = self
            .last_measured(features, has_features)
            .or_else(|| candidates.next_back());
        for index in self.selectable().filter(|&index| Some(index) > last) {
            if !features.contains(&index) {
                self.refuse_malformed_numbers(index, "name the target with -y")?;
            }
        }
        let last = last.or(last_words.filter(|_| wanted == Target::Variable));
        let last = last.ok_or_else(|| self.too_few_columns())?;
        // Some tables put y before their x.
        let y = candidates.find(|&index| self.names[index].eq_ignore_ascii_case("y"));
        Ok(
            y.filter(|_| is_positional(&self.names[last].to_lowercase()))
                .unwrap_or(last),
        )
    }

    /// The last numeric column that is not auxiliary or a time, if that leaves a feature.
    fn last_measured(&self, features: &[usize], has_features: bool) -> Option<usize> {
        let is_main =
            |&index: &usize| !self.columns[index].is_auxiliary() && !features.contains(&index);
        let last = self
            .numeric()
            .filter(is_main)
            .rfind(|&index| !self.columns[index].has_times)?;
        let leaves_feature =
            self.selectable()
                .filter(is_main)
                .any(|index| match self.columns[index].kind {
                    Kind::Numbers => index < last,
                    Kind::Dates => true,
                    Kind::Words(_) | Kind::Empty => false,
                });
        (has_features || leaves_feature).then_some(last)
    }

    /// The last column, if it holds words and is not among `used`.
    fn last_words(&self, used: &[usize]) -> Option<usize> {
        let last = self.selectable().next_back()?;
        (!self.columns[last].words().is_empty() && !used.contains(&last)).then_some(last)
    }

    /// x means the same columns whether or not a function uses y, unless that leaves none.
    fn implied_target(&self) -> Option<usize> {
        let target = self.default_target(&[], Target::Number).ok()?;
        let mut others = self.numeric().filter(|&index| index != target);
        others
            .any(|index| self.columns[index].role == Role::Measurement)
            .then_some(target)
    }

    /// The measurements; failing those a date, then times, and failing that any numbers.
    fn default_features(&self, target: Option<usize>) -> Result<Vec<usize>, Fault> {
        let others = self.selectable().filter(|&index| Some(index) != target);
        let mut measurements = Vec::new();
        let mut dates = Vec::new();
        let mut times = Vec::new();
        let mut identifiers = Vec::new();
        let mut auxiliary = Vec::new();
        for index in others {
            match (&self.columns[index].kind, self.columns[index].role) {
                (Kind::Numbers, _) if self.columns[index].is_auxiliary() => auxiliary.push(index),
                (Kind::Numbers, _) if self.columns[index].has_times => times.push(index),
                (Kind::Numbers, Role::Measurement) => measurements.push(index),
                (Kind::Numbers, _) => identifiers.push(index),
                (Kind::Dates, _) => dates.push(index),
                (Kind::Words(words), _) if words.iter().all(|word| cell::has_stray_sign(word)) => {
                    self.refuse_malformed_numbers(index, "name the features with -x")?;
                }
                (Kind::Words(_) | Kind::Empty, _) => {}
            }
        }
        dates.truncate(1);
        [measurements, dates, times, identifiers, auxiliary]
            .into_iter()
            .find(|features| !features.is_empty())
            .ok_or_else(|| self.too_few_columns())
    }

    /// A column of text such as 12kg must not be passed over as if it held names.
    fn refuse_malformed_numbers(&self, index: usize, remedy: &str) -> Result<(), Fault> {
        let column = &self.columns[index];
        let Some(example) = column
            .words()
            .first()
            .filter(|word| cell::is_malformed_number(word))
        else {
            return Ok(());
        };
        let encoding = if cell::has_stray_sign(example) {
            ". If the file shows another sign there, name its --encoding, such as windows-1252"
        } else {
            ""
        };
        Err(Fault::new(format!(
            "column '{}' holds text such as '{example}', not numbers: correct it, or {remedy}{encoding}",
            column.name
        )))
    }

    /// Refuses a column that was asked for, if its text is more than two words.
    fn usable(&self, index: usize, field: Field) -> Result<usize, Fault> {
        let column = &self.columns[index];
        let words = column.words();
        if words.len() > 2 && words.iter().all(|word| date::resembles(word)) {
            let message = format!(
                "column '{}' holds dates or times such as '{}': write them as 2024-01-31 or 2024-01-31 09:30",
                column.name, words[0]
            );
            return Err(Fault::new(message).about(field));
        }
        // Two ranges, such as 18-25 and 26-40, make classes; two prices do not.
        if words.len() > 2 || words.iter().any(|word| cell::has_stray_sign(word)) {
            self.refuse_malformed_numbers(index, &format!("give {field} another column"))
                .map_err(|fault| fault.about(field))?;
        }
        Ok(index)
    }

    /// The column that a formula's word names. Unlike an option's, its case counts.
    fn named(&self, word: &str) -> Option<usize> {
        self.names.iter().position(|name| name == word)
    }

    fn find(&self, name: &str, field: Field) -> Result<usize, Fault> {
        let Some(index) = position(&self.names, name) else {
            let message = format!(
                "has no column '{name}' for {field}: it has {}",
                list(&self.names)
            );
            return Err(Fault::new(message).about(field));
        };
        let heading = &self.columns[index].heading;
        let twin = self
            .columns
            .iter()
            .rposition(|column| column.heading == *heading);
        match twin {
            Some(twin) if twin != index && heading.to_lowercase() == name.trim().to_lowercase() => {
                let message = format!(
                    "has two columns called '{heading}': give {field} the number, {} or {}",
                    index + 1,
                    twin + 1
                );
                Err(Fault::new(message).about(field))
            }
            _ => Ok(index),
        }
    }

    fn refuse_repeats(&self, used: &[usize]) -> Result<(), Fault> {
        for (place, &index) in used.iter().enumerate() {
            if used[..place].contains(&index) {
                let message = format!("-x and -y name column '{}' twice", self.names[index]);
                return Err(Fault::new(message).about(Field::X));
            }
        }
        Ok(())
    }

    fn described_columns(&self) -> String {
        let described: Vec<String> = self
            .columns
            .iter()
            .take(MOST_DESCRIBED)
            .map(describe)
            .collect();
        described.join(", ")
    }

    fn too_few_columns(&self) -> Fault {
        let two_words = self
            .selectable()
            .find(|&index| self.columns[index].words().len() == 2);
        let has_dates = self
            .columns
            .iter()
            .flat_map(ColumnProfile::words)
            .any(|word| date::resembles(word));
        let has_numbers = self.numeric().next().is_some();
        let remedy = if let Some(hint) = self.hint_of_classes(&[]).filter(|_| has_numbers) {
            hint
        } else if let Some(index) = two_words.filter(|_| has_numbers && !has_dates) {
            format!("to code two words as 0 and 1, add -x {}", index + 1)
        } else if has_dates {
            "write dates as 2024-01-31".to_owned()
        } else {
            "check -x, -y and --delimiter".to_owned()
        };
        Fault::new(format!(
            "needs a numeric feature and a target, but has {}: {remedy}",
            self.described_columns()
        ))
    }

    fn hint_of_classes(&self, used: &[usize]) -> Option<String> {
        let column = &self.columns[self.last_words(used)?];
        let [first, second] = column.words() else {
            return None;
        };
        Some(format!(
            "--loss logistic makes {} ({first} or {second}) the target",
            column.name
        ))
    }

    fn note_left_out(&self, used: &[usize]) -> Option<String> {
        let mut reasons = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            let reason = match column.role {
                _ if used.contains(&index) => continue,
                Role::Identifier => "an identifier",
                Role::Constant(_) => "constant",
                Role::Codes => "codes",
                Role::Hidden => "hidden",
                Role::Measurement if column.kind == Kind::Dates => "dates",
                Role::Measurement if column.has_times => "times",
                Role::Measurement | Role::Uncertainty | Role::RowIndex | Role::Margin => {
                    continue;
                }
            };
            reasons.push(format!("{} ({reason})", column.name));
        }
        (!reasons.is_empty()).then(|| format!("left out unless -x names them: {}", list(&reasons)))
    }

    fn note_uncertainties(&self, used: &[usize]) -> Option<String> {
        let names: Vec<String> = self
            .selectable()
            .filter(|index| self.columns[*index].role == Role::Uncertainty && !used.contains(index))
            .map(|index| self.names[index].clone())
            .collect();
        (!names.is_empty()).then(|| {
            format!(
                "left out as uncertainties, which --sigma can use: {}",
                list(&names)
            )
        })
    }

    fn note_not_numbers(&self, used: &[usize]) -> Option<String> {
        let names: Vec<String> = self
            .selectable()
            .filter(|index| !used.contains(index))
            .map(|index| &self.columns[index])
            .filter(|column| matches!(column.kind, Kind::Words(_) | Kind::Empty))
            .filter(|column| !column.heading.is_empty())
            .map(|column| column.name.clone())
            .collect();
        (!names.is_empty()).then(|| format!("not numbers, so not used: {}", list(&names)))
    }

    fn for_path(&self, parameters: &[Vec<String>]) -> Result<Selection, Fault> {
        let named: Vec<usize> = parameters
            .iter()
            .filter_map(|aliases| {
                aliases
                    .iter()
                    .find_map(|alias| position(&self.names, alias))
            })
            .collect();
        let cost = position(&self.names, "cost")
            .filter(|index| !named.contains(index) && self.columns[*index].kind == Kind::Numbers);
        let used = if named.is_empty() {
            self.parameters(parameters.len(), cost)
        } else {
            named
        };
        let is_numeric = used
            .iter()
            .all(|&index| self.columns[index].words().is_empty());
        if used.len() != parameters.len() || !is_numeric {
            let wanted: Vec<&str> = parameters
                .iter()
                .map(|aliases| aliases[0].as_str())
                .collect();
            return Err(Fault::new(format!(
                "--path needs one column of numbers for each of {}, but the file has {}",
                wanted.join(", "),
                list(&self.names)
            )));
        }
        Ok(Selection {
            used: used.into_iter().chain(cost).collect(),
            costs: cost.map_or(0..0, |cost| cost..cost + 1),
            ..Selection::default()
        })
    }

    /// `-x` and `-y` choose from a wider table. Otherwise the last numeric column is the cost.
    fn for_grid(&self) -> Result<Selection, Fault> {
        let headings = self.columns.iter().map(|column| column.heading.as_str());
        if matrix::is_header(headings, self.options) {
            return Ok(Selection {
                used: (0..self.columns.len()).collect(),
                has_target: true,
                costs: 1..self.columns.len(),
                ..Selection::default()
            });
        }
        let mut used = self.given_features()?;
        let cost = self.given_target(Target::Number)?;
        let cost = cost.or_else(|| self.numeric().rfind(|index| !used.contains(index)));
        if used.is_empty() {
            used = self.parameters(2, cost);
        }
        used.extend(cost);
        self.refuse_repeats(&used)?;
        let has_words = |&index: &usize| self.columns[index].kind != Kind::Numbers;
        if cost.is_none() || !(2..=3).contains(&used.len()) || used.iter().any(has_words) {
            return Err(Fault::new(format!(
                "--grid needs one or two columns of parameters and then the cost, but the file has {}: choose them with -x and -y",
                self.described_columns()
            )));
        }
        Ok(Selection {
            used,
            has_target: true,
            costs: cost.map_or(0..0, |cost| cost..cost + 1),
            ..Selection::default()
        })
    }

    /// The numeric columns besides `cost`, without identifiers if there are more than `most`.
    fn parameters(&self, most: usize, cost: Option<usize>) -> Vec<usize> {
        let mut numeric: Vec<usize> = self.numeric().filter(|&at| Some(at) != cost).collect();
        if numeric.len() > most {
            numeric.retain(|&index| self.columns[index].role != Role::Identifier);
        }
        numeric
    }
}

/// Whether a word is x, x1, x2 and so on.
fn is_positional(word: &str) -> bool {
    word.strip_prefix('x')
        .is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

fn describe(column: &ColumnProfile) -> String {
    let holds = match &column.kind {
        _ if column.role == Role::Hidden => "hidden".to_owned(),
        _ if column.role == Role::RowIndex => "a row index".to_owned(),
        Kind::Numbers => "numbers".to_owned(),
        Kind::Dates => "dates".to_owned(),
        Kind::Words(words) => format!("'{}'", words[0]),
        Kind::Empty => "empty".to_owned(),
    };
    format!("{} ({holds})", column.name)
}

fn list(names: &[String]) -> String {
    let more = if names.len() > MOST_LISTED {
        ", …"
    } else {
        ""
    };
    names[..names.len().min(MOST_LISTED)].join(", ") + more
}
