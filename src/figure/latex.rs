//! Lays out LaTeX maths, which is also how it is checked.

use ratex_layout::{LayoutBox, LayoutOptions};
use ratex_types::math_style::MathStyle;

use super::markup::{self, Run};

/// The largest formula, in ems.
const MOST_WIDTH: f64 = 1000.0;
const MOST_HEIGHT: f64 = 20.0;

/// Fails with RaTeX's account of the first formula in `markup` that it cannot set.
pub fn check_maths(markup: &str) -> Result<(), String> {
    for run in markup::runs(markup) {
        if let Run::Maths(source) = run {
            lay_out(source).map_err(|why| format!("in ${source}$: {why}"))?;
        }
    }
    Ok(())
}

pub fn lay_out(source: &str) -> Result<LayoutBox, String> {
    let nodes = ratex_parser::parse(source).map_err(|error| error.message)?;
    let options = LayoutOptions {
        style: MathStyle::Text,
        ..LayoutOptions::default()
    };
    let layout = ratex_layout::layout(&nodes, &options);
    ratex_layout::validate_layout(&layout)?;
    let list = ratex_layout::to_display_list(&layout);
    if list.width.abs() < MOST_WIDTH && list.total_height().abs() < MOST_HEIGHT {
        Ok(layout)
    } else {
        Err("it is too large to draw".to_owned())
    }
}
