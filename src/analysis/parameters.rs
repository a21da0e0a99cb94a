//! What the parameters are called, by the user and in the figure.

use crate::error::{Result, refuse};
use crate::field::Field;
use crate::number::{SUBSCRIPTS, subscript};
use crate::request::Notation;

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
            Self::Variables(names) => match indexed(&spelled_out(&names[index])) {
                ("theta", number) => format!("θ{}", number.map(subscript).unwrap_or_default()),
                ("beta", number) => format!("β{}", number.map(subscript).unwrap_or_default()),
                (letter, Some(number)) if letter.len() == 1 => {
                    format!("{}{}", &names[index][..1], subscript(number))
                }
                _ => names[index].clone(),
            },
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
        let spelled = spelled_out(name);
        let (features, notation) = match self {
            Self::Model { features, notation } => (features, *notation),
            Self::Variables(names) => {
                let is_symbol =
                    indexed(&spelled).1.is_some() || matches!(spelled.as_str(), "theta" | "beta");
                let same =
                    |known: &String| known == name || is_symbol && spelled_out(known) == spelled;
                return names
                    .iter()
                    .position(|known| known == name)
                    .or_else(|| names.iter().position(same));
            }
        };
        let by_column = || {
            let folded = || {
                features
                    .iter()
                    .position(|feature| feature.to_lowercase() == name.trim().to_lowercase())
            };
            Some(
                features
                    .iter()
                    .position(|feature| feature == name)
                    .or_else(folded)?
                    + 1,
            )
        };
        let by_letter = match indexed(&spelled) {
            ("b" | "intercept" | "bias", None) => Some(0),
            ("w", None) if features.len() == 1 => Some(1),
            ("w" | "beta", number) => number,
            _ => None,
        };
        let index = match (indexed(&spelled), notation) {
            (("theta", Some(number)), _) => Some(number),
            (_, Notation::Theta) => by_column().or(by_letter),
            _ => by_letter.or_else(by_column),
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

/// θ₁ and theta_1 both become theta1.
fn spelled_out(name: &str) -> String {
    let plain = |c: char| {
        SUBSCRIPTS
            .iter()
            .position(|&digit| digit == c)
            .map_or(c, |digit| (b'0' + digit as u8).into())
    };
    name.trim()
        .to_lowercase()
        .replace('θ', "theta")
        .replace('β', "beta")
        .chars()
        .filter(|&c| c != '_')
        .map(plain)
        .collect()
}

/// Splits off a trailing number.
fn indexed(name: &str) -> (&str, Option<usize>) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem, name[stem.len()..].parse().ok())
}
