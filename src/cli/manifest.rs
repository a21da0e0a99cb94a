//! A course's figures, read from TOML.

use std::path::{Path, PathBuf};

use jplot::request::{Output, Source};
use jplot::{Error, Field, Request, Result};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::setting::{Flags, Setting};

const SOURCES: &[Field] = &[Field::Data, Field::Points, Field::Example, Field::Grid];
/// The keys of each group say one thing in different ways, so a figure's own replaces any of the defaults'.
const ALTERNATIVES: [&[Field]; 2] = [
    SOURCES,
    &[Field::Function, Field::Model, Field::Degree, Field::Grid],
];

pub struct Manifest {
    /// The sound figures.
    pub entries: Vec<FigureSpec>,
    /// A message for each mistake.
    pub mistakes: Vec<String>,
}

pub struct FigureSpec {
    /// Where its `[[figure]]` is, for messages.
    pub place: String,
    pub request: Request,
    pub outputs: Vec<Output>,
    own: Vec<Setting>,
    inherited: Vec<Setting>,
}

impl FigureSpec {
    /// Where the figure itself sets `field`, if it does.
    pub fn own_place(&self, field: Field) -> Option<&str> {
        let setting = self.own.iter().find(|setting| setting.is(field))?;
        Some(&setting.place)
    }

    /// The flags that it inherits and those that it sets, wherever they stand in the file.
    pub fn words(&self) -> [Vec<String>; 2] {
        [&self.inherited, &self.own].map(|settings| {
            let words = settings.iter().flat_map(|setting| &setting.words);
            words.cloned().collect()
        })
    }

    /// The message for `error`, at the key that is at fault or else at the figure.
    pub fn mistake(&self, error: &Error) -> String {
        let mut settings = self.own.iter().chain(&self.inherited);
        let blamed = error
            .field()
            .and_then(|field| settings.find(|setting| setting.is(field)));
        format!(
            "{}: {error}",
            blamed.map_or(&self.place, |setting| &setting.place)
        )
    }
}

pub fn read(path: &Path) -> Result<Manifest> {
    let bytes = std::fs::read(path).map_err(Error::reading(path))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let mut reader = Reader {
        path,
        text: &text,
        flags: Flags::new(),
        mistakes: Vec::new(),
    };
    let mut entries = Vec::new();
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        reader.mistake(
            offset,
            "this is not UTF-8, as TOML must be: save it as UTF-8",
        );
    } else {
        match DeTable::parse(&text) {
            Ok(document) => entries = reader.entries(document.get_ref()),
            Err(error) => {
                reader.mistake(error.span().map_or(0, |span| span.start), error.message())
            }
        }
    }
    Ok(Manifest {
        entries,
        mistakes: reader.mistakes,
    })
}

struct Reader<'a> {
    path: &'a Path,
    text: &'a str,
    flags: Flags,
    mistakes: Vec<String>,
}

impl Reader<'_> {
    fn place(&self, offset: usize) -> String {
        let breaks = self.text.bytes().take(offset).filter(|&byte| byte == b'\n');
        format!("{}, line {}", self.path.display(), breaks.count() + 1)
    }

    fn mistake(&mut self, offset: usize, message: impl std::fmt::Display) {
        self.mistakes
            .push(format!("{}: {message}", self.place(offset)));
    }

    fn entries(&mut self, document: &DeTable) -> Vec<FigureSpec> {
        let mut defaults = Some(Vec::new());
        let mut figures: &[Spanned<DeValue>] = &[];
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

    /// `None` if any key is wrong.
    fn settings(&mut self, table: &DeTable) -> Option<Vec<Setting>> {
        let mut keys: Vec<_> = table.iter().collect();
        keys.sort_by_key(|(key, _)| key.span().start);
        let mut settings = Vec::new();
        for (key, value) in keys {
            let offset = key.span().start;
            let written = self.text.get(value.span()).unwrap_or_default();
            match self
                .flags
                .setting(key.get_ref(), value.get_ref(), written, self.place(offset))
            {
                Ok(setting) => settings.push(setting),
                Err(message) => self.mistake(offset, message),
            }
        }
        (settings.len() == table.len()).then_some(settings)
    }

    /// `defaults` is `None` if they have a mistake.
    fn entry(
        &mut self,
        figure: &Spanned<DeValue>,
        defaults: Option<&[Setting]>,
    ) -> Option<FigureSpec> {
        let Some(table) = figure.get_ref().as_table() else {
            self.mistake(figure.span().start, "each figure is a [[figure]] table");
            return None;
        };
        let own = self.settings(table)?;
        let inherited = defaults?
            .iter()
            .filter(|default| !is_replaced(default, &own));
        let mut entry = FigureSpec {
            place: self.place(figure.span().start),
            request: Request::default(),
            outputs: Vec::new(),
            inherited: inherited.cloned().collect(),
            own,
        };
        match self.resolve(&mut entry) {
            Ok(()) => Some(entry),
            Err(error) => {
                self.mistakes.push(entry.mistake(&error));
                None
            }
        }
    }

    /// Passes over the defaults that this figure has no use for.
    fn resolve(&mut self, entry: &mut FigureSpec) -> Result<()> {
        self.fill(entry)?;
        let has_own_source = entry.own.iter().any(|own| own.is_among(SOURCES));
        if has_own_source && !entry.request.has_rows() {
            // The figure's own data wins over a default function that has no use for it.
            entry
                .inherited
                .retain(|default| !default.is(Field::Function));
            self.fill(entry)?;
        }
        let inapplicable = entry.request.inapplicable();
        entry
            .inherited
            .retain(|default| !default.is_among(&inapplicable));
        self.fill(entry)?;

        entry.request.validate()?;
        if entry.outputs.is_empty() {
            return Err(Error::Usage(
                "this figure needs an output, such as output = \"curve.svg\"".into(),
            ));
        }
        match &entry.request.source {
            Source::Stdin => return Err(needs_a_file("data")),
            Source::Grid(path) if path == Path::new("-") => return Err(needs_a_file("grid")),
            _ => {}
        }
        Ok(())
    }

    /// Sets the entry's request and outputs from its settings.
    fn fill(&mut self, entry: &mut FigureSpec) -> Result<()> {
        let settings = [&entry.inherited[..], &entry.own].concat();
        let flags = self
            .flags
            .parse(&settings)
            .map_err(|message| Error::Usage(message.into()))?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        // Joining the parts again gives Windows one kind of separator.
        let located = |name| folder.join(name).components().collect::<PathBuf>();
        let outputs = flags.output.iter().map(located).map(Output::new);
        entry.outputs = outputs.collect::<Result<_>>()?;
        entry.request = flags.into_request(folder);
        entry.request.look.shares_renames = entry.own_place(Field::Rename).is_none();
        entry
            .request
            .prepare_for(entry.outputs.iter().map(Output::format));
        Ok(())
    }
}

fn needs_a_file(key: &str) -> Error {
    Error::Usage(format!("{key} must name a file, not standard input").into())
}

fn is_replaced(default: &Setting, own: &[Setting]) -> bool {
    own.iter().any(|own| {
        own.key == default.key
            || ALTERNATIVES
                .iter()
                .any(|group| own.is_among(group) && default.is_among(group))
    })
}
