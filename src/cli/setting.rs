//! One key of a manifest, turned into the flag of the same name.

use clap::{Arg, ArgAction, Args, FromArgMatches};
use jplot::Field;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::flags::FigureFlags;

/// A key is taken for a misspelling of a flag from this Jaro similarity on.
const SIMILAR: f64 = 0.7;

/// A key with the command-line words that it stands for.
#[derive(Clone)]
pub struct Setting {
    pub key: String,
    pub words: Vec<String>,
    /// The file and line, for messages.
    pub place: String,
}

impl Setting {
    pub fn is(&self, field: Field) -> bool {
        self.key == field.key()
    }

    pub fn is_among(&self, fields: &[Field]) -> bool {
        fields.iter().any(|&field| self.is(field))
    }
}

/// The parser of a figure's flags. It fails with a message.
pub struct Flags(clap::Command);

impl Flags {
    pub fn new() -> Self {
        let command = clap::Command::new("")
            .no_binary_name(true)
            .disable_help_flag(true);
        Self(FigureFlags::augment_args(command))
    }

    pub fn parse(&mut self, settings: &[Setting]) -> Result<FigureFlags, String> {
        // The data file follows `--`, and so must come last.
        let (data, options): (Vec<_>, Vec<_>) =
            settings.iter().partition(|setting| setting.is(Field::Data));
        let words = options
            .into_iter()
            .chain(data)
            .flat_map(|setting| &setting.words);
        let matches = self
            .0
            .try_get_matches_from_mut(words)
            .map_err(first_paragraph)?;
        FigureFlags::from_arg_matches(&matches).map_err(first_paragraph)
    }

    /// `written` is the value as the file has it. The setting is parsed alone, so that a mistake is named by its own line.
    pub fn setting(
        &mut self,
        key: &str,
        value: &DeValue,
        written: &str,
        place: String,
    ) -> Result<Setting, String> {
        let flag = self.find(key)?;
        let words =
            words(flag, value, written).map_err(|wanted| format!("'{key}' must be {wanted}"))?;
        let setting = Setting {
            key: key_of(flag).to_owned(),
            words,
            place,
        };
        self.parse(std::slice::from_ref(&setting))?;
        Ok(setting)
    }

    fn find(&self, key: &str) -> Result<&Arg, String> {
        let wanted = key.replace('_', "-");
        if let Some(flag) = self.0.get_arguments().find(|flag| key_of(flag) == wanted) {
            return Ok(flag);
        }
        let scored = self
            .0
            .get_arguments()
            .map(|flag| (strsim::jaro(key_of(flag), key), key_of(flag)));
        Err(match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((score, name)) if score > SIMILAR => {
                format!("unknown key '{key}': did you mean '{name}'?")
            }
            _ => format!("unknown key '{key}': keys are the long options of `jplot --help`"),
        })
    }
}

fn key_of(flag: &Arg) -> &str {
    flag.get_long().unwrap_or(flag.get_id().as_str())
}

/// clap's message, without its advice on a command line.
fn first_paragraph(error: clap::Error) -> String {
    let message = error.to_string();
    let paragraph = message.trim_start_matches("error: ").split("\n\n").next();
    paragraph
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// Fails with what the value should have been.
fn words(flag: &Arg, value: &DeValue, written: &str) -> Result<Vec<String>, &'static str> {
    let values: Option<Vec<String>> = match (flag.get_action(), value) {
        (ArgAction::SetTrue, DeValue::Boolean(true)) => {
            return Ok(vec![format!("--{}", key_of(flag))]);
        }
        (ArgAction::SetTrue, DeValue::Boolean(false)) => return Ok(Vec::new()),
        (ArgAction::SetTrue, _) => return Err("true or false"),
        (_, DeValue::Table(table)) => named_values(flag, table),
        (_, DeValue::Array(ends)) if takes_interval(flag) && starts_with_number(ends) => {
            interval(ends).map(|interval| vec![interval])
        }
        (ArgAction::Append, DeValue::Array(items)) => {
            items.iter().map(|item| spelled(item.get_ref())).collect()
        }
        _ => spelled(value).map(|value| vec![value]),
    };
    let values = values.ok_or("text, a number or a list of those")?;
    if key_of(flag) != Field::Delimiter.key()
        && values
            .iter()
            .any(|value| has_lost_backslash(value, written))
    {
        return Err("in single quotes to keep its backslashes, as in '$\\theta$'");
    }
    let prefix = match (flag.get_long(), flag.get_short()) {
        (Some(long), _) => format!("--{long}="),
        (None, Some(short)) => format!("-{short}="),
        (None, None) => return Ok([vec!["--".to_owned()], values].concat()),
    };
    Ok(values
        .iter()
        .map(|value| format!("{prefix}{value}"))
        .collect())
}

/// How the flag's help writes its value, such as `NAME=VALUE`.
fn syntax(flag: &Arg) -> &str {
    let names = flag.get_value_names().unwrap_or_default();
    names.first().map_or("", |name| name.as_str())
}

fn takes_interval(flag: &Arg) -> bool {
    syntax(flag).ends_with("FROM:TO") && !syntax(flag).contains(',')
}

fn starts_with_number(items: &[Spanned<DeValue>]) -> bool {
    let first = items.first().map(Spanned::get_ref);
    matches!(first, Some(DeValue::Integer(_) | DeValue::Float(_)))
}

/// `[0.01, 100, "log"]` as `0.01:100:log`. An infinite end is left out.
fn interval(ends: &[Spanned<DeValue>]) -> Option<String> {
    let end = |end: &Spanned<DeValue>| match end.get_ref() {
        DeValue::Float(float) if float.as_str().ends_with("inf") => Some(String::new()),
        other => spelled(other),
    };
    Some(ends.iter().map(end).collect::<Option<Vec<_>>>()?.join(":"))
}

/// One value for each entry of a table, in the file's order. `None` if the flag takes no names.
fn named_values(flag: &Arg, table: &DeTable) -> Option<Vec<String>> {
    let separator = match key_of(flag) {
        "function" | "log-likelihood" | "overlay" | "grid" => ": ",
        key if key == Field::Range.key() || syntax(flag).contains('=') => "=",
        _ => return None,
    };
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    let named = entries.into_iter().map(|(name, value)| {
        let value = match value.get_ref() {
            DeValue::Array(ends) if takes_interval(flag) => interval(ends),
            other => spelled(other),
        };
        Some(format!("{}{separator}{}", name.get_ref(), value?))
    });
    named.collect()
}

/// In double quotes, TOML reads the start of \theta, \beta, \frac, \rho, \eta and \nabla as a control character.
fn has_lost_backslash(value: &str, written: &str) -> bool {
    if value.contains(['\t', '\x08', '\x0c', '\x1b']) || value.replace("\r\n", "").contains('\r') {
        return true;
    }
    // A line break is meant as one, unless an escape put it inside maths and before a letter.
    let restored = value.replace('\n', "\0n");
    let is_command = |rest: &str| {
        let letters = rest
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        letters.len() > 1 && written.contains(&format!("\\{letters}"))
    };
    jplot::maths_in(&restored)
        .iter()
        .any(|maths| maths.split('\0').skip(1).any(is_command))
}

/// A value as it would be typed: a list with commas, and a list of lists with spaces between those.
fn spelled(value: &DeValue) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(integer) => Some(integer.to_string()),
        DeValue::Float(float) => Some(float.as_str().to_owned()),
        DeValue::Boolean(on) => Some(on.to_string()),
        DeValue::Array(items) => {
            let is_nested = items.iter().any(|item| item.get_ref().is_array());
            let items: Option<Vec<String>> =
                items.iter().map(|item| spelled(item.get_ref())).collect();
            Some(items?.join(if is_nested { " " } else { "," }))
        }
        DeValue::Datetime(_) | DeValue::Table(_) => None,
    }
}
