//! What a table is read for.

/// What the columns are wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose<'a> {
    Regression,
    /// The target may be words.
    Classification,
    /// A typed hypothesis. Those of its `words` that name columns are features.
    Model {
        words: &'a [String],
        classifies: bool,
    },
    /// A typed cost over the rows. It has a target only if it asks for one.
    Function {
        words: &'a [String],
    },
    /// One column per parameter, each known by any of several names, and optionally one called `cost`.
    Path(&'a [Vec<String>]),
    /// One or two parameters and then a cost, which is NaN where it is missing or not finite.
    Grid,
}
