//! What the parameters are called, by the user and in the figure.

use crate::math::greek;
use crate::math::number::{SUBSCRIPTS, digit_among, subscript};
use crate::request::Notation;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

const MOST_LISTED: usize = 30;

#[derive(Clone, Debug)]
pub enum Parameters {
    /// θ₀, then a slope for each feature.
    Model {
        features: Vec<String>,
        notation: Notation,
    },
    /// A function's variables.
    Variables(Vec<String>),
}

impl Parameters {
    pub fn count(&self) -> usize {
        match self {
            Self::Model { features, .. } => features.len() + 1,
            Self::Variables(names) => names.len(),
        }
    }

    /// The parameter that no feature multiplies and no penalty reaches.
    pub fn intercept(&self) -> Option<usize> {
        matches!(self, Self::Model { .. }).then_some(0)
    }

    /// The name in reports and grids, whatever the notation.
    pub fn key(&self, index: usize) -> String {
        match self {
            Self::Model { .. } => format!("theta{index}"),
            Self::Variables(names) => names[index].clone(),
        }
    }

    /// The name for people.
    pub fn symbol(&self, index: usize) -> String {
        match self {
            Self::Model {
                notation: Notation::Theta,
                ..
            } => format!("θ{}", subscript(index)),
            Self::Model {
                notation: Notation::Beta,
                ..
            } => format!("β{}", subscript(index)),
            Self::Model { .. } if index == 0 => "b".to_owned(),
            Self::Model { features, .. } if features.len() == 1 => "w".to_owned(),
            Self::Model { .. } => format!("w{}", subscript(index)),
            Self::Variables(names) => variable_symbol(&names[index]),
        }
    }

    /// The column that a slope belongs to.
    pub fn feature(&self, index: usize) -> Option<&str> {
        let Self::Model { features, .. } = self else {
            return None;
        };
        Some(&features[index.checked_sub(1)?])
    }

    /// What a column of a recorded path may be headed.
    pub fn aliases(&self, index: usize) -> Vec<String> {
        let mut aliases = vec![self.key(index), self.symbol(index)];
        if let Self::Model { features, .. } = self {
            aliases.extend(["theta_", "θ", "beta", "beta_"].map(|stem| format!("{stem}{index}")));
            aliases.extend(match index {
                0 => ["b", "bias", "intercept"].map(str::to_owned).to_vec(),
                _ if features.len() == 1 => ["w", "weight", "slope"].map(str::to_owned).to_vec(),
                _ => vec![format!("w{index}")],
            });
            aliases.extend(self.feature(index).map(str::to_owned));
        }
        aliases
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let index = match self {
            Self::Model { features, notation } => find_coefficient(name, features, *notation),
            Self::Variables(names) => find_variable(name, names),
        };
        index.filter(|&index| index < self.count())
    }

    pub fn resolve(&self, field: Field, name: &str) -> Result<usize> {
        match self.find(name) {
            Some(index) => Ok(index),
            None => refuse!(
                field,
                "{field}: there is no parameter '{name}'; use one of {}",
                self.listed(self.count())
            ),
        }
    }

    /// The first `count` parameters, for a message.
    pub fn listed(&self, count: usize) -> String {
        let mut names = Vec::new();
        for index in 0..count.min(MOST_LISTED) {
            names.push(match self.feature(index) {
                Some(feature) => format!("{} ({feature})", self.key(index)),
                None => self.key(index),
            });
        }
        names.join(", ")
    }
}

/// θ₁ for theta1, μ for mu, and a₂ for a_2.
fn variable_symbol(name: &str) -> String {
    let plain = without_subscripts(name);
    let (stem, number) = indexed(&plain);
    let number = number.map(subscript).unwrap_or_default();
    match greek::letter(stem) {
        Some(letter) => format!("{letter}{number}"),
        None if stem.chars().count() == 1 => format!("{stem}{number}"),
        None => name.to_owned(),
    }
}

/// By its own name, or by another spelling of the same symbol.
fn find_variable(name: &str, names: &[String]) -> Option<usize> {
    let symbol = variable_symbol(name.trim());
    let exact = names.iter().position(|known| known == name);
    exact.or_else(|| {
        names
            .iter()
            .position(|known| variable_symbol(known) == symbol)
    })
}

/// By its symbol in any notation, or by its column. The notation in use goes before a column of the same name.
fn find_coefficient(name: &str, features: &[String], notation: Notation) -> Option<usize> {
    let spelled = spelled_out(name);
    let by_letter = match indexed(&spelled) {
        ("theta", Some(number)) => return Some(number),
        ("b" | "intercept" | "bias", None) => Some(0),
        ("w", None) if features.len() == 1 => Some(1),
        ("w" | "beta", number) => number,
        _ => None,
    };
    let folded = name.trim().to_lowercase();
    let exact = features.iter().position(|feature| feature == name);
    let feature = exact.or_else(|| {
        features
            .iter()
            .position(|feature| feature.to_lowercase() == folded)
    });
    let by_column = feature.map(|feature| feature + 1);
    if notation == Notation::Theta {
        by_column.or(by_letter)
    } else {
        by_letter.or(by_column)
    }
}

/// θ₁ and theta_1 both become theta1.
fn spelled_out(name: &str) -> String {
    let folded = without_subscripts(name.trim()).to_lowercase();
    folded.replace('θ', "theta").replace('β', "beta")
}

fn without_subscripts(name: &str) -> String {
    let mut plain = String::new();
    for character in name.chars().filter(|&character| character != '_') {
        plain.push(digit_among(SUBSCRIPTS, character).unwrap_or(character));
    }
    plain
}

/// Splits off a trailing number.
fn indexed(name: &str) -> (&str, Option<usize>) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem, name[stem.len()..].parse().ok())
}
