//! One language: its phrases and its numbers.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use toml::de::{DeTable, DeValue};

use crate::figure::latex::check_maths;
use crate::figure::markup::{self, Run};
use crate::math::number;
use crate::request::error::{Error, Result};
use crate::request::field::Field;
use crate::request::{Language, Locale, Sense, limits};

/// Declares a method for each phrase, named for its key, with an argument for each slot.
macro_rules! phrases {
    ($($key:ident($($slot:ident),*);)+) => {
        impl Catalogue {
            $(pub fn $key(&self, $($slot: &str),*) -> String {
                self.phrase(stringify!($key), &[$((stringify!($slot), $slot)),*])
            })+
        }

        #[cfg(test)]
        const PHRASES: &[(&str, &[&str])] = &[$((stringify!($key), &[$(stringify!($slot)),*])),+];
    };
}

phrases! {
    // Joining phrases
    named(name, value);

    // Titles
    cost_function(cost);
    log_likelihood(cost);
    history_title();
    boundary_title();
    agreement_title();
    fit_title();
    polynomial_title();
    validation_title();
    training_title();
    coefficients_title();
    hypothesis(input, formula);
    step_range(first, last);

    // Axes
    iteration_title();
    degree_title();
    coefficient();
    column(number);
    centred(name);
    standardised(name);
    scaled();
    actual(name);
    predicted();
    predicted_chance();
    undefined();

    // Kinds of cost
    no_penalty();
    raw_features();
    centred_features();
    standardised_features();
    degree(degree);

    // Notes under a title
    agreement_note();
    pale_is_held_out();
    unattained_fits();
    without_penalty(cost);
    sample(rows);
    years_since(name, date);
    arrows_note();
    skewed_arrows_note();
    unpenalised_contours();
    divided_residuals();
    contours_at(heights);
    negative_not_shown(cost);
    relative_height(height, cost);
    gap_below_maximum(height, cost);
    at_its_best(symbol);
    profile_of_symbols(symbols);
    profile_of_others();
    joint_regions();
    percent(number);
    fixed_values(values);
    fixed_symbols(symbols);
    fixed_count(count);
    best_values(values);
    best_symbols(symbols);
    best_count(count);
    good_values(values);
    good_symbols(symbols);
    good_count(count);
    moving_symbols(symbols);
    moving_count(count);

    // The minimum and its kin
    minimum();
    global_minimum();
    local_minimum();
    minimum_with(values);
    constrained_minimum();
    lowest_in_range();
    not_unique();
    penalised(cost);
    saddle();
    other_dips(count);
    more_dips(count);
    valley_floor();
    hessian_note();
    skewed_hessian_note();
    parabola();
    to_global_minimum();
    to_minimum();
    outside_range(name);
    outside_range_at(name, values);
    falls_at_edge(cost);
    separable();
    keeps_falling(cost);
    unbounded(cost);
    only_approaches(cost);

    // Points and lines
    slope(slope);
    best();
    best_fit();
    training();
    held_out();
    lowest_held_out(cost);

    // Descent
    descent();
    step(number);
    numbered_start(number);
    starting_at(point);
    full_batch();
    stochastic();
    batches(size);
    diverges();
    leaves_domain(cost);
    singular();
    no_minimum_ahead();
    out_of_view();

    // The description, for a screen reader
    described_cost(cost, panels);
    described_range(symbol, first, last);
    described_descent(name, cost);

    // The page
    page_rate();
    page_optimizer();
    page_step();
    page_run();
    page_pause();
    page_reset();
    page_hint();
    page_turn_hint();
    page_steps();
    page_stopped();
    page_converged();
    page_handle();
    page_surface();
}

/// Phrases that figures no longer use. A stored language file may still have them.
const RETIRED: [&str; 4] = [
    "described_minimum",
    "lowest",
    "lowest_found",
    "to_lowest_found",
];

/// The tables of a catalogue, whose keys are the names that options take.
#[derive(Clone, Copy, Debug)]
pub enum Section {
    Loss,
    Penalty,
    Optimizer,
    Panel,
}

impl Section {
    fn key(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Penalty => "penalty",
            Self::Optimizer => "optimizer",
            Self::Panel => "panel",
        }
    }
}

fn source(locale: Locale) -> &'static str {
    match locale {
        Locale::English => include_str!("../../../assets/lang/en.toml"),
        Locale::German => include_str!("../../../assets/lang/de.toml"),
        Locale::Spanish => include_str!("../../../assets/lang/es.toml"),
        Locale::French => include_str!("../../../assets/lang/fr.toml"),
        Locale::Portuguese => include_str!("../../../assets/lang/pt.toml"),
    }
}

#[derive(Debug)]
pub struct Catalogue {
    /// By key, which in a table is `table.name`.
    phrases: BTreeMap<Cow<'static, str>, Cow<'static, str>>,
}

/// One phrase of a file.
struct Phrase<'a> {
    key: Cow<'a, str>,
    text: Cow<'a, str>,
    /// Where its key starts in the file.
    offset: usize,
}

/// What is wrong with a file of phrases.
#[derive(Debug)]
struct Mistake {
    offset: usize,
    message: String,
}

impl Catalogue {
    pub fn new(language: &Language) -> Result<Self> {
        match language {
            Language::Bundled(locale) => Ok(Self::bundled(*locale)),
            Language::File(path) => Self::read(path).map_err(|error| error.about(Field::Lang)),
        }
    }

    /// When maximising, the phrases of the table `maximize` take the place of those with the same keys.
    pub fn for_sense(mut self, sense: Sense) -> Self {
        if sense == Sense::Maximize {
            for (key, text) in self.phrases.clone() {
                if let Some(replaced) = key.strip_prefix("maximize.") {
                    self.phrases.insert(replaced.to_owned().into(), text);
                }
            }
        }
        self
    }

    fn bundled(locale: Locale) -> Self {
        let entries = entries(source(locale)).expect("a test reads every bundled catalogue");
        let phrases = entries.into_iter().map(|entry| (entry.key, entry.text));
        Self {
            phrases: phrases.collect(),
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let file = std::fs::read_to_string(path).map_err(Error::reading(path))?;
        Self::overridden(&file).map_err(|Mistake { offset, message }| {
            let newlines = file.bytes().take(offset).filter(|&byte| byte == b'\n');
            let line = newlines.count() + 1;
            Error::data(format!("--lang {}, line {line}: {message}", path.display()))
        })
    }

    fn overridden(file: &str) -> Result<Self, Mistake> {
        let mut catalogue = Self::bundled(Locale::English);
        for Phrase { key, text, offset } in entries(file)? {
            if RETIRED.contains(&key.as_ref()) {
                continue;
            }
            catalogue
                .check_override(&key, &text)
                .map_err(|message| Mistake { offset, message })?;
            let (key, text) = (key.into_owned(), text.into_owned());
            catalogue.phrases.insert(key.into(), text.into());
        }
        Ok(catalogue)
    }

    fn check_override(&self, key: &str, text: &str) -> Result<(), String> {
        let Some(english) = self.phrases.get(key) else {
            let keys = self.phrases.keys();
            let nearest = keys.min_by_key(|known| strsim::levenshtein(known, key));
            let nearest = nearest.map_or("", |nearest| nearest);
            return Err(format!(
                "there is no phrase '{key}': did you mean '{nearest}'?"
            ));
        };
        if text.chars().count() > limits::TEXT {
            return Err(format!(
                "'{key}' may have at most {} characters",
                limits::TEXT
            ));
        } else if key == "decimal_mark" && text.chars().count() != 1 {
            return Err("'decimal_mark' must be one character, such as \",\"".to_owned());
        }
        let known = slots(english);
        if let Some(slot) = slots(text).iter().find(|slot| !known.contains(slot)) {
            return Err(format!(
                "'{key}' has no slot {{{slot}}}: in English it is \"{english}\""
            ));
        }
        check_maths(&markup::typed(text))
    }

    fn text(&self, key: &str) -> &str {
        self.phrases.get(key).map_or("", |text| text)
    }

    /// Slots are filled in one pass, so that a column named `{name}` stays as it is.
    fn phrase(&self, key: &str, values: &[(&str, &str)]) -> String {
        fill(self.text(key), |slot| {
            let value = values.iter().find(|(name, _)| *name == slot);
            value.map_or("", |(_, value)| value)
        })
    }

    /// What this language calls a loss or the like. One that it has no word for keeps its name.
    pub fn entry(&self, table: Section, name: &str) -> String {
        let key = format!("{}.{name}", table.key());
        if self.phrases.contains_key(key.as_str()) {
            self.phrase(&key, &[])
        } else {
            name.to_owned()
        }
    }

    /// Its tag, as HTML's `lang` takes it.
    pub fn language_code(&self) -> &str {
        self.text("code")
    }

    pub fn decimal_mark(&self) -> &str {
        self.text("decimal_mark")
    }

    /// With just the digits that it has, as suits a round or typed value.
    pub fn exact(&self, value: f64) -> String {
        self.localised(value, number::exact(value))
    }

    pub fn rounded(&self, value: f64, digits: usize) -> String {
        self.localised(value, number::typeset(value, digits))
    }

    pub fn count(&self, count: usize) -> String {
        self.exact(count as f64)
    }

    /// One label for each value, all in one notation.
    pub fn ticks(&self, values: &[f64]) -> Vec<String> {
        let labels = values.iter().zip(number::alike(values));
        labels
            .map(|(&value, label)| self.localised(value, label))
            .collect()
    }

    /// Items that hold numbers, which a comma would run together where it is the decimal mark.
    pub fn list(&self, items: &[String]) -> String {
        items.join(if self.decimal_mark() == "," {
            "; "
        } else {
            ", "
        })
    }

    /// Notes as one line, which breaks after a dot rather than before it.
    pub fn note_line(&self, notes: &[String]) -> String {
        notes.join("\u{a0}\u{a0}·  ")
    }

    /// "step 15: J = 0.02", in a frame of an animation.
    pub fn step_counter(&self, iteration: usize, cost_name: &str, cost: Option<f64>) -> String {
        const DIGITS: usize = 4;
        let name = self.step(&self.count(iteration));
        match cost {
            Some(cost) => self.named(
                &name,
                &super::equation(cost_name, &self.rounded(cost, DIGITS)),
            ),
            None => name,
        }
    }

    fn localised(&self, value: f64, figures: String) -> String {
        if value.is_nan() {
            self.undefined()
        } else {
            figures.replace('.', self.decimal_mark())
        }
    }
}

fn entries(file: &str) -> Result<Vec<Phrase<'_>>, Mistake> {
    let document = DeTable::parse(file).map_err(|error| Mistake {
        offset: error.span().map_or(0, |span| span.start),
        message: error.message().to_owned(),
    })?;
    let mut entries = Vec::new();
    gather(document.into_inner(), None, &mut entries)?;
    Ok(entries)
}

fn gather<'a>(
    table: DeTable<'a>,
    parent: Option<&str>,
    entries: &mut Vec<Phrase<'a>>,
) -> Result<(), Mistake> {
    for (key, value) in table {
        let offset = key.span().start;
        let key = match parent {
            Some(parent) => format!("{parent}.{}", key.get_ref()).into(),
            None => key.into_inner(),
        };
        match value.into_inner() {
            DeValue::String(text) => entries.push(Phrase { key, text, offset }),
            DeValue::Table(inner) if parent.is_none() => gather(inner, Some(&key), entries)?,
            _ => {
                let message = format!("'{key}' must be text in quotes");
                return Err(Mistake { offset, message });
            }
        }
    }
    Ok(())
}

/// A phrase as markup, with `value` of each `{slot}` outside its maths.
fn fill<'a>(text: &str, mut value: impl FnMut(&str) -> &'a str) -> String {
    let mut filled = String::new();
    for run in markup::runs(&markup::typed(text)) {
        let Run::Words(mut rest) = run else {
            filled += &run.to_markup();
            continue;
        };
        while let Some((before, opened)) = rest.split_once('{')
            && let Some((slot, after)) = opened.split_once('}')
        {
            filled += before;
            filled += value(slot);
            rest = after;
        }
        filled += rest;
    }
    filled
}

/// The distinct slots of a phrase, in the order of the alphabet.
fn slots(text: &str) -> Vec<String> {
    let mut slots = Vec::new();
    fill(text, |slot| {
        slots.push(slot.to_owned());
        ""
    });
    slots.sort();
    slots.dedup();
    slots
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::request::{Choice, Panel};

    #[test]
    fn english_has_each_phrase_with_its_slots_and_no_other() {
        let english = Catalogue::bundled(Locale::English);
        for (key, arguments) in PHRASES {
            let mut arguments = arguments.to_vec();
            arguments.sort();
            assert_eq!(slots(&english.phrases[*key]), arguments, "{key}");
        }
        let outside_tables = english.phrases.keys().filter(|key| !key.contains('.'));
        assert_eq!(
            outside_tables.count(),
            PHRASES.len() + ["code", "decimal_mark"].len()
        );
        for panel in Panel::ALL {
            assert_ne!(english.text(&format!("panel.{}", panel.name())), "");
        }
    }

    #[test]
    fn every_language_is_complete_with_matching_slots() {
        let english = Catalogue::bundled(Locale::English);
        for &locale in Locale::ALL {
            let catalogue = Catalogue::bundled(locale);
            assert_eq!(catalogue.language_code(), locale.name());
            assert!(
                catalogue.phrases.keys().eq(english.phrases.keys()),
                "{locale:?}"
            );
            for (key, text) in &catalogue.phrases {
                assert_eq!(slots(text), slots(english.text(key)), "{locale:?}: {key}");
                assert_eq!(english.check_override(key, text), Ok(()));
                assert!(!text.is_empty(), "{locale:?}: {key}");
            }
        }
    }

    #[test]
    fn no_phrase_speaks_of_a_minimum_when_maximising() {
        // Only a loss, which is never maximised, has classes or held-out rows.
        const OF_A_LOSS: &str =
            "separable training_title validation_title unattained_fits lowest_held_out";
        const STEMS: &str = "minim mínim cost kosten coût custo lowest tiefst downhill bergab abajo \
            fall fällt baja décroî desc abstieg valley";
        for &locale in Locale::ALL {
            let plain = Catalogue::bundled(locale);
            for (key, text) in &Catalogue::bundled(locale)
                .for_sense(Sense::Maximize)
                .phrases
            {
                let base = key.strip_prefix("maximize.").unwrap_or(key);
                assert_eq!(slots(text), slots(&plain.phrases[base]), "{key}");
                let words = fill(text, |_| "").to_lowercase();

                let is_wrong = STEMS.split_whitespace().any(|stem| words.contains(stem));
                assert!(
                    !is_wrong || OF_A_LOSS.split_whitespace().any(|known| known == key),
                    "{locale:?}: {key} = {text}"
                );
            }
        }
    }

    #[test]
    fn a_loss_without_a_phrase_keeps_its_name() {
        let german = Catalogue::bundled(Locale::German);
        assert_eq!(german.entry(Section::Loss, "absolute"), "absoluter Fehler");
        assert_eq!(german.entry(Section::Loss, "hinge"), "hinge");
    }

    #[test]
    fn a_value_is_never_read_as_a_slot() {
        let english = Catalogue::bundled(Locale::English);
        assert_eq!(english.named("{value} $a$", "1"), "{value} $a$: 1");
    }

    #[test]
    fn a_decimal_comma_separates_numbers_with_semicolons() {
        let french = Catalogue::bundled(Locale::French);
        assert_eq!(
            french.list(&french.ticks(&[-0.5, 0.0, 1.25])),
            "−0,5; 0; 1,25"
        );
    }

    #[test]
    fn a_file_overrides_only_what_it_names() {
        let file = "hypothesis = '$\\hat{y}$ = {formula}'\n[loss]\nrss = 'SSE'";
        let catalogue = Catalogue::overridden(file).unwrap();
        assert_eq!(
            markup::plain(&catalogue.hypothesis("x", "a")),
            "$\\hat{y}$ = a"
        );
        assert_eq!(catalogue.entry(Section::Loss, "rss"), "SSE");
        assert_eq!(catalogue.minimum(), "minimum");
        for (file, hint) in [
            ("minimun = 'x'", "'minimum'"),
            ("step = 'no. {n}'", "{number}"),
            ("step = 3", "quotes"),
            ("decimal_mark = ''", "one character"),
        ] {
            let message = Catalogue::overridden(file).unwrap_err().message;
            assert!(message.contains(hint), "{message}");
        }
    }

    #[test]
    fn a_stored_file_may_have_retired_phrases() {
        for key in RETIRED {
            let file = format!("{key} = \"old\"\nminimum = \"Tiefpunkt\"");
            assert_eq!(Catalogue::overridden(&file).unwrap().minimum(), "Tiefpunkt");
        }
    }
}
