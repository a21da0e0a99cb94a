//! Whether the lowest or the highest point is sought.

/// English words for the terminal and the report, each with what takes its place when maximising.
const OPPOSITES: [(&str, &str); 11] = [
    ("minimum", "maximum"),
    ("Minimum", "Maximum"),
    ("minima", "maxima"),
    ("lowest", "highest"),
    ("Lower", "Higher"),
    ("low", "high"),
    ("falling", "rising"),
    ("falls", "rises"),
    ("descent", "ascent"),
    ("Descent", "Ascent"),
    ("Cost", "Maximize"),
];

/// A maximum of J is found as the minimum of the cost −J.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sense {
    #[default]
    Minimize,
    Maximize,
}

impl Sense {
    /// The user's J for a cost that is minimised, and the other way round.
    pub fn signed(self, value: f64) -> f64 {
        match self {
            Self::Minimize => value,
            // Unlike negation, this never gives −0.
            Self::Maximize => 0.0 - value,
        }
    }

    /// English text about minimising, reworded for this sense. It must hold none of the user's names.
    pub fn worded(self, text: &str) -> String {
        if self == Self::Minimize {
            return text.to_owned();
        }
        let mut worded = String::new();
        for piece in text.split_inclusive(|character: char| !character.is_alphabetic()) {
            let word = piece.trim_end_matches(|character: char| !character.is_alphabetic());
            let opposite = OPPOSITES.iter().find(|(low, _)| *low == word);
            worded += opposite.map_or(word, |(_, high)| high);
            worded += &piece[word.len()..];
        }
        worded
    }
}
