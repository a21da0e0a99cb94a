//! What the interactive page needs beyond the still figure.

use serde_json::{Map, Value, json};

use super::{FigureSpec, Span};
use crate::request::{Color, Rule};

pub struct PageSpec {
    pub figure: FigureSpec,
    /// Each of its panels alone, for small screens.
    pub panels: Vec<FigureSpec>,
    /// The part of the script's `PageData` that is about costs and descents.
    pub data: Map<String, Value>,
    /// The `Formulas` of each of its costs.
    pub formulas: Vec<Vec<ScriptFunction>>,
    /// By the name of their rule.
    pub schedules: Vec<ScriptFunction>,
    /// The optimizers on offer, each with its label.
    pub optimizers: Vec<(Rule, String)>,
    pub first_optimizer: Rule,
    pub parameters: Vec<PageField>,
    pub rate_symbol: String,
    /// Whether θ, J and the outcome of a run may be given away.
    pub shows_values: bool,
    /// Whether the still figure has descents that the reader's own replaces.
    pub has_runs: bool,
    /// The opacity of the still figure's paths once the reader has taken over.
    pub still_opacity: f64,

    pub accent: Color,
}

/// A name with its JavaScript.
pub type ScriptFunction = (&'static str, String);

/// A parameter that the reader can type.
pub struct PageField {
    pub key: String,
    pub symbol: String,
}

/// The script's `Span`.
pub fn script_span(span: &Span) -> Value {
    let [from, to] = span.extent.ends();
    json!({ "from": from, "to": to, "isLogarithmic": span.is_logarithmic() })
}
