//! A course's figures, read from TOML. Each key becomes the flag of the same name.

use std::path::Path;

use clap::{Arg, ArgAction, Args, FromArgMatches};
use jplot::request::{Output, Source};
use jplot::{Error, Request, Result};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::flags::FigureFlags;

/// Keys that each say where a figure's cost comes from. A figure's own replaces the default's.
const SOURCES: [&str; 4] = ["data", "points", "example", "function"];

/// Defaults that a figure has no use for without a descent, or without data.
const OF_DESCENT: [&str; 5] = ["start", "iterations", "optimizer", "momentum", "batch-size"];
const OF_DATA: [&str; 7] = ["x", "y", "loss", "scale", "ridge", "lasso", "batch-size"];

pub struct Entry {
    /// Where its `[[figure]]` is, for messages.
    pub place: String,
    pub request: Request,
    pub outputs: Vec<Output>,
    settings: Vec<Setting>,
}

impl Entry {
    /// Where the key that `error` speaks of is, or else the figure.
    pub fn place_of(&self, error: &Error) -> &str {
        blamed(&self.settings, error).unwrap_or(&self.place)
    }
}

fn blamed<'a>(settings: &'a [Setting], error: &Error) -> Option<&'a str> {
    let option = error.field()?.key();
    settings
        .iter()
        .find(|setting| setting.key == option)
        .map(|setting| setting.place.as_str())
}

/// A key with the command-line words that it stands for.
#[derive(Clone)]
struct Setting {
    key: String,
    words: Vec<String>,
    place: String,
}

struct Reader<'a> {
    path: &'a Path,
    text: &'a str,
    flags: clap::Command,
    mistakes: Vec<String>,
}

/// The sound figures, and a message for each mistake.
pub fn read(path: &Path) -> Result<(Vec<Entry>, Vec<String>)> {
    let bytes = std::fs::read(path).map_err(Error::reading(path))?;
    let text = encoding_rs::UTF_8.decode(&bytes);
    let flags = FigureFlags::augment_args(
        clap::Command::new("")
            .no_binary_name(true)
            .disable_help_flag(true),
    );
    let mut reader = Reader {
        path,
        text: &text.0,
        flags,
        mistakes: Vec::new(),
    };
    if text.2 {
        reader.mistake(
            text.0.find('\u{fffd}').unwrap_or(0),
            "this is not UTF-8, as TOML must be: save it as UTF-8",
        );
        return Ok((Vec::new(), reader.mistakes));
    }
    let entries = match DeTable::parse(&text.0) {
        Ok(document) => reader.entries(document.get_ref()),
        Err(error) => {
            reader.mistake(error.span().map_or(0, |span| span.start), error.message());
            Vec::new()
        }
    };
    Ok((entries, reader.mistakes))
}

impl Reader<'_> {
    fn place(&self, offset: usize) -> String {
        let line = self
            .text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count()
            + 1;
        format!("{}, line {line}", self.path.display())
    }

    fn mistake(&mut self, offset: usize, message: impl std::fmt::Display) {
        self.mistakes
            .push(format!("{}: {message}", self.place(offset)));
    }

    fn entries(&mut self, document: &DeTable) -> Vec<Entry> {
        let (mut defaults, mut figures): (_, &[Spanned<DeValue>]) = (Some(Vec::new()), &[]);
        for (key, value) in document {
            match (key.get_ref().as_ref(), value.get_ref()) {
                ("defaults", DeValue::Table(table)) => defaults = self.settings(table),
                ("figure", DeValue::Array(tables)) => figures = tables,
                (other, _) => self.mistake(
                    key.span().start,
                    format!("'{other}' does not belong here: use [defaults] and [[figure]]"),
                ),
            }
        }
        if figures.is_empty() && self.mistakes.is_empty() {
            self.mistake(0, "there is no [[figure]] to draw");
        }
        figures
            .iter()
            .filter_map(|figure| self.entry(figure, defaults.as_deref()))
            .collect()
    }

    fn entry(&mut self, figure: &Spanned<DeValue>, defaults: Option<&[Setting]>) -> Option<Entry> {
        let start = figure.span().start;
        let Some(table) = figure.get_ref().as_table() else {
            self.mistake(start, "each figure is a [[figure]] table");
            return None;
        };
        let own = self.settings(table)?;
        let defaults = defaults?;
        let has =
            |settings: &[Setting], key: &str| settings.iter().any(|setting| setting.key == key);
        let own_source = SOURCES.iter().any(|key| has(&own, key));
        let descends = has(&own, "descend") || has(defaults, "descend");
        let is_function = has(if own_source { &own } else { defaults }, "function");
        let applies = |Setting { key, .. }: &&Setting| {
            let is_among = |keys: &[&str]| keys.contains(&key.as_str());
            !(has(&own, key)
                || own_source && is_among(&SOURCES)
                || !descends && is_among(&OF_DESCENT)
                || is_function && is_among(&OF_DATA))
        };
        let mut settings: Vec<Setting> = defaults
            .iter()
            .filter(applies)
            .chain(&own)
            .cloned()
            .collect();
        // The data file follows `--`, and so must come last.
        settings.sort_by_key(|setting| setting.key == "data");
        let place = self.place(start);
        match self.request(&settings) {
            Ok((request, outputs)) => {
                return Some(Entry {
                    place,
                    request,
                    outputs,
                    settings,
                });
            }
            Err(error) => self.mistakes.push(format!(
                "{}: {error}",
                blamed(&settings, &error).unwrap_or(&place)
            )),
        }
        None
    }

    fn request(&mut self, settings: &[Setting]) -> Result<(Request, Vec<Output>)> {
        let flags = self.parse(settings.iter().flat_map(|setting| &setting.words))?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let outputs = flags
            .output
            .iter()
            .map(|name| Output::new(folder.join(name)))
            .collect::<Result<Vec<_>>>()?;
        let request = flags.into_request(folder);
        request.validate()?;
        match (&outputs[..], &request.source) {
            ([], _) => Err(Error::Usage(
                "this figure needs an output, such as output = \"curve.svg\"".into(),
            )),
            (_, Source::Stdin) => Err(Error::Usage(
                "data must name a file, not standard input".into(),
            )),
            _ => Ok((request, outputs)),
        }
    }

    /// `None` if any key is wrong. Each is parsed alone, so that a mistake is named by its own line.
    fn settings(&mut self, table: &DeTable) -> Option<Vec<Setting>> {
        let mut keys: Vec<_> = table.iter().collect();
        keys.sort_by_key(|(key, _)| key.span().start);
        let checked = keys.into_iter().map(|(key, value)| {
            let setting = self
                .setting(key, value.get_ref())
                .and_then(|setting| self.parse(&setting.words).map(|_| setting));
            setting
                .map_err(|error| self.mistake(key.span().start, error))
                .ok()
        });
        checked.collect::<Vec<_>>().into_iter().collect()
    }

    fn setting(&self, key: &Spanned<DeString>, value: &DeValue) -> Result<Setting> {
        let (place, key) = (self.place(key.span().start), key.get_ref().as_ref());
        let name = |flag: &Arg| flag.get_long().unwrap_or(flag.get_id().as_str()).to_owned();
        let Some(flag) = self
            .flags
            .get_arguments()
            .find(|flag| name(flag) == key.replace('_', "-"))
        else {
            let names = self.flags.get_arguments().map(name);
            let likely = names
                .max_by(|a, b| strsim::jaro(a, key).total_cmp(&strsim::jaro(b, key)))
                .filter(|name| strsim::jaro(name, key) > 0.7);
            let hint = likely.map_or(
                "keys are the long options of `jplot --help`".to_owned(),
                |name| format!("did you mean '{name}'?"),
            );
            return Err(Error::Usage(format!("unknown key '{key}': {hint}").into()));
        };
        let wrong = |wanted: &str| Error::Usage(format!("'{key}' must be {wanted}").into());
        let prefix = match (flag.get_long(), flag.get_short()) {
            (Some(long), _) => format!("--{long}="),
            (None, Some(short)) => format!("-{short}="),
            (None, None) => String::new(),
        };
        let values = match (flag.get_action(), value) {
            (ArgAction::SetTrue, DeValue::Boolean(on)) => {
                return Ok(Setting {
                    place,
                    key: name(flag),
                    words: Vec::from_iter(on.then(|| format!("--{}", name(flag)))),
                });
            }
            (ArgAction::SetTrue, _) => return Err(wrong("true or false")),
            (ArgAction::Append, DeValue::Array(items)) => {
                items.iter().map(|item| spelled(item.get_ref())).collect()
            }
            _ => spelled(value).map(|value| vec![value]),
        };
        let values = values.ok_or_else(|| wrong("text, a number or a list of those"))?;
        // In double quotes TOML reads the start of \theta, \beta, \frac and \rho as a control character.
        if key != "delimiter"
            && values.iter().any(|value| {
                value.contains(['\t', '\x08', '\x0c', '\x1b']) || value.contains("\rho")
            })
        {
            return Err(wrong(
                "in single quotes to keep its backslashes, as in '$\\theta$'",
            ));
        }
        let words = flag
            .is_positional()
            .then(|| "--".to_owned())
            .into_iter()
            .chain(values.iter().map(|value| format!("{prefix}{value}")));
        Ok(Setting {
            key: name(flag),
            words: words.collect(),
            place,
        })
    }

    fn parse<'w>(&mut self, words: impl IntoIterator<Item = &'w String>) -> Result<FigureFlags> {
        let flags = self
            .flags
            .try_get_matches_from_mut(words)
            .and_then(|matches| FigureFlags::from_arg_matches(&matches));
        flags.map_err(|error| {
            let message = error.to_string();
            let first_paragraph = message
                .trim_start_matches("error: ")
                .split("\n\n")
                .next()
                .unwrap_or_default();
            Error::Usage(
                first_paragraph
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
                    .into(),
            )
        })
    }
}

/// A value as it would be typed: a list with commas, and a list of lists with spaces between those.
fn spelled(value: &DeValue) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(integer) => Some(integer.to_string()),
        DeValue::Float(float) => Some(float.as_str().to_owned()),
        DeValue::Boolean(on) => Some(on.to_string()),
        DeValue::Array(items) => {
            let separator = if items.iter().any(|item| item.get_ref().is_array()) {
                " "
            } else {
                ","
            };
            Some(
                items
                    .iter()
                    .map(|item| spelled(item.get_ref()))
                    .collect::<Option<Vec<_>>>()?
                    .join(separator),
            )
        }
        DeValue::Datetime(_) | DeValue::Table(_) => None,
    }
}
