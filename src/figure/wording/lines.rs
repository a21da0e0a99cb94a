//! The labels of overlays, and of the Hessian's axes.

use super::names::latex;
use super::studies::function_name;
use super::{Wording, equation};
use crate::figure::markup;
use crate::math::number::subscript;
use crate::request::{Overlay, Relation};

const EIGENVALUE_DIGITS: usize = 3;

impl Wording {
    /// Its name or else, unless values are hidden, its formula. `parameter` finds the index of a name.
    pub fn overlay_name(
        &self,
        overlay: &Overlay,
        parameter: &dyn Fn(&str) -> Option<usize>,
    ) -> Option<String> {
        if let Some(name) = &overlay.name {
            return Some(function_name(name));
        }
        let symbol = |name: &str| parameter(name).map(|index| latex(&self.symbol(index)));
        let mut source = overlay.sides[0].latex(&symbol);
        for (relation, side) in overlay.relations.iter().zip(&overlay.sides[1..]) {
            source += match relation {
                Relation::Equal => " = ",
                Relation::Less => " < ",
                Relation::AtMost => r" \le ",
                Relation::Greater => " > ",
                Relation::AtLeast => r" \ge ",
            };
            source += &side.latex(&symbol);
        }
        let formula = self.formula(&source);
        self.shows_values()
            .then(|| formula.unwrap_or_else(|| markup::literal(&overlay.text)))
    }

    /// "λ₁ = 0.764". `rank` counts from 0.
    pub fn eigenvalue_label(&self, rank: usize, value: f64) -> Vec<String> {
        let symbol = markup::variable(&format!("λ{}", subscript(rank + 1)));
        let value = self.rounded(value, EIGENVALUE_DIGITS);
        self.label(vec![equation(&symbol, &value), value], vec![symbol])
    }
}
