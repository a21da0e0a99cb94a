//! The titles of axes.

use super::{Wording, equation, raised};
use crate::analysis::Study;
use crate::data::dataset::Dataset;
use crate::figure::markup;
use crate::math::number::subscript;
use crate::request::Scale;

/// A longer name gives way, so that wrapping never cuts off the word for its scaling.
const LONGEST_SCALED_NAME: usize = 32;

impl Wording {
    /// From the whole title to the bare symbol.
    pub fn parameter_titles(&self, studies: &[&Study], axis: usize) -> Vec<String> {
        let index = self.moving[axis];
        let mut scale = studies[0].scale();
        // Where scalings are compared, the names of the costs say which is which.
        if self.varying.contains(&super::Difference::Scale) {
            scale = Scale::None;
        }
        let scoring = studies[0].cost.scoring().filter(|_| self.has_slopes);
        let feature = scoring.zip(index.checked_sub(1));
        let meaning =
            match feature.and_then(|(scoring, slope)| self.telling_name(&scoring.data, slope)) {
                Some(name) => Some(self.in_units(&name, scale)),
                None => (scale != Scale::None).then(|| self.scale_name(scale)),
            };
        let scaled = (scale != Scale::None).then(|| self.scaled());
        let symbol = self.symbol(index);
        let details = meaning.into_iter().chain(scaled);
        let mut titles: Vec<String> = details
            .map(|detail| self.qualified(&symbol, &detail))
            .collect();
        titles.push(symbol);
        titles
    }

    /// "size, standardised"
    pub fn feature_title(&self, data: &Dataset, index: usize) -> String {
        let letter = match data.input_names.len() {
            1 => "x".to_owned(),
            _ => format!("x{}", subscript(index + 1)),
        };
        self.in_units(
            &self.column_title(&data.input_names[index], &letter),
            data.input_scale(),
        )
    }

    /// "price", or "admitted (1 = yes)"
    pub fn target_title(&self, data: &Dataset) -> String {
        let name = self.column_title(&data.target_name, "y");
        match &data.classes {
            Some([no, yes]) if [no, yes] != ["0", "1"] => {
                self.qualified(&name, &equation("1", &markup::literal(yes)))
            }
            _ => name,
        }
    }

    pub fn actual_title(&self, data: &Dataset) -> String {
        self.actual(&self.target_title(data))
    }

    pub fn predicted_title(&self, data: &Dataset) -> String {
        match data.classes {
            Some(_) => self.predicted_chance(),
            None => self.predicted(),
        }
    }

    /// "admitted = no" and "admitted = yes"
    pub fn class_names(&self, data: &Dataset) -> Option<[String; 2]> {
        let target = match self.names.column(&data.target_name) {
            Some(column) if !column.is_named => markup::variable("y"),
            Some(_) | None => self.column_name(&data.target_name),
        };
        let classes = data.classes.as_ref()?.each_ref();
        Some(classes.map(|class| equation(&target, &markup::literal(class))))
    }

    /// A feature's name, such as "TV" or "TV²", unless that would be "x" or "column 1".
    pub(super) fn telling_name(&self, data: &Dataset, feature: usize) -> Option<String> {
        let telling = |input: usize| {
            let column = self.names.column(&data.input_names[input])?;
            column.is_telling.then_some(&column.name)
        };
        if data.degree.is_none() {
            return telling(feature).cloned();
        }
        let mut factors = Vec::new();
        for (input, &power) in data.powers[feature].iter().enumerate() {
            if power > 0 {
                factors.push(raised(telling(input)?, power));
            }
        }
        Some(factors.join("\u{a0}·\u{a0}"))
    }

    /// "x (column 1)" for a column with no name, so that the axis matches the formula over it.
    fn column_title(&self, key: &str, letter: &str) -> String {
        match self.names.column(key) {
            Some(column) if !column.is_named => {
                self.qualified(&markup::variable(letter), &column.name)
            }
            Some(_) | None => self.column_name(key),
        }
    }

    fn column_name(&self, key: &str) -> String {
        match self.names.column(key) {
            Some(column) => column.name.clone(),
            None => markup::literal(key),
        }
    }

    fn in_units(&self, name: &str, scale: Scale) -> String {
        let is_words = markup::plain(name) == name;
        let short = match name.char_indices().nth(LONGEST_SCALED_NAME) {
            Some((end, _)) if is_words => format!("{}…", &name[..end]),
            _ => name.to_owned(),
        };
        match scale {
            Scale::None => name.to_owned(),
            Scale::Center => self.centred(&short),
            Scale::Standard => self.standardised(&short),
        }
    }
}
