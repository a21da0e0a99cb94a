//! The user's own line or region, as it was typed.

use crate::math::formula::Formula;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{limits, named_formula};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Relation {
    Equal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// A spelling comes before any that it starts with.
const SPELLINGS: [(&str, Relation); 8] = [
    ("<=", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("==", Relation::Equal),
    ("≤", Relation::AtMost),
    ("≥", Relation::AtLeast),
    ("<", Relation::Less),
    (">", Relation::Greater),
    ("=", Relation::Equal),
];

/// A formula, an equation, or a chain of inequalities such as `0 <= a <= 1`.
#[derive(Clone, Debug)]
pub(crate) struct Overlay {
    pub name: Option<String>,
    /// What follows the name.
    pub text: String,
    pub sides: Vec<Formula>,
    /// One between each two sides.
    pub relations: Vec<Relation>,
}

impl Overlay {
    pub fn parse(typed: &str) -> Result<Self> {
        let (name, text) = named_formula(typed);
        if text.chars().count() > limits::TEXT {
            refuse!(
                Field::Overlay,
                "--overlay may have at most {} characters",
                limits::TEXT
            );
        }
        let (mut sides, mut relations, mut rest) = (Vec::new(), Vec::new(), text);
        while let Some((left, relation, right)) = split_at_relation(rest) {
            if left.trim().is_empty() || right.trim().is_empty() {
                refuse!(
                    Field::Overlay,
                    "--overlay '{text}' needs a formula on each side, as in 'a + b <= 1'"
                );
            }
            sides.push(Formula::parse(left.trim(), Field::Overlay)?);
            relations.push(relation);
            rest = right;
        }
        sides.push(Formula::parse(rest.trim(), Field::Overlay)?);
        if relations.len() > 1 && relations.contains(&Relation::Equal) {
            refuse!(
                Field::Overlay,
                "--overlay '{text}': an equation has two sides; give --overlay again for another"
            );
        }
        if sides.iter().any(Formula::runs_over_rows) {
            refuse!(
                Field::Overlay,
                "--overlay '{text}' cannot run over rows: mean(…) and sum(…) belong in --function"
            );
        }
        Ok(Self {
            name: name.map(str::to_owned),
            text: text.to_owned(),
            sides,
            relations,
        })
    }
}

fn split_at_relation(text: &str) -> Option<(&str, Relation, &str)> {
    text.char_indices().find_map(|(index, _)| {
        let (left, rest) = text.split_at(index);
        let mut spellings = SPELLINGS.into_iter();
        spellings.find_map(|(sign, relation)| Some((left, relation, rest.strip_prefix(sign)?)))
    })
}
