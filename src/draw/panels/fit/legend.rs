//! The fit panel's key: which line is which θ, and for a few rows the sum that makes its J.

use kurbo::{Point, Rect};

use crate::analysis::Study;
use crate::draw::canvas::Canvas;
use crate::draw::captions;
use crate::draw::moments::Moment;
use crate::loss::Scoring;
use crate::number::{exact, round_to_digits, typeset};
use crate::objective::Sample;
use crate::request::{Loss, Penalty};
use crate::scene::{Layer, Pen, Words};

const TEXT: f64 = 10.5;
pub const ROW: f64 = 14.0;
const SWATCH: f64 = 15.0;
/// The most rows of data whose sum is written out.
const SUMMED_ROWS: usize = 5;

pub struct Entry {
    /// `None` for a descent, whose θ changes.
    pub theta: Option<Vec<f64>>,
    pub pen: Pen,
    /// Longest first.
    pub wordings: Vec<String>,
    pub from: Moment,
}

/// "J(0.5) = (0.25 + 1 + 2.25)/6 = 0.58", then shorter ways to say it.
pub fn wordings(study: &Study, model: &Scoring, sample: &Sample, prefix: &str) -> Vec<String> {
    let point = study.slice.point(&sample.theta);
    let cost = captions::cost_text(study, sample.cost);
    let symbol = format!(
        "{prefix}J({})",
        captions::coordinates(study, &point).join(", ")
    );
    let sum = arithmetic(model, &sample.theta).map(|sum| format!("{symbol} = {sum} = {cost}"));
    sum.into_iter()
        .chain([format!("{symbol} = {cost}"), format!("{prefix}J = {cost}")])
        .collect()
}

fn arithmetic(model: &Scoring, theta: &[f64]) -> Option<String> {
    let rows = model.data.rows();
    if rows > SUMMED_ROWS || model.penalty != Penalty::None || model.loss.classifies() {
        return None;
    }
    // Squares are written whole, and their half goes into the divisor.
    let doubling = if model.loss.is_quadratic() { 2.0 } else { 1.0 };
    let term = |row: usize| {
        let target = model.data.target[row];
        let residual = model.data.predict(theta, row) - target;
        let term = if residual.abs() < 1e-12 * target.abs() {
            0.0
        } else {
            doubling * model.loss.value(residual)
        };
        // A term that a student could work out by hand is given whole.
        typeset(
            term,
            if (round_to_digits(term, 6) - term).abs() <= 1e-12 * term {
                6
            } else {
                4
            },
        )
    };
    let terms = (0..rows).map(term).collect::<Vec<_>>().join(" + ");
    Some(if model.loss == Loss::Rss {
        terms
    } else {
        format!(
            "({terms})/{}",
            exact((doubling / model.loss.weight(rows)).round())
        )
    })
}

/// Draws the entries down from the top left of `area`.
pub fn draw(canvas: &mut Canvas, entries: &[Entry], area: Rect, as_dots: bool) {
    let width = area.width() - SWATCH - 12.0;
    for (row, entry) in entries.iter().enumerate() {
        let left = Point::new(area.x0 + 6.0, area.y0 + (row as f64 + 0.5) * ROW);
        let fitting = entry
            .wordings
            .iter()
            .find(|words| canvas.fonts.set(words, TEXT).size().width <= width);
        let Some(words) = fitting.or(entry.wordings.last()) else {
            continue;
        };
        let text = canvas
            .fonts
            .set_within(&Words::Plain(words.clone()), TEXT, width + 0.5, 1);
        let mut layer = Layer::default();
        if as_dots {
            layer.dot(left + (SWATCH / 2.0, 0.0), 3.0, entry.pen.color);
        } else {
            layer.line(&[left, left + (SWATCH, 0.0)], entry.pen);
        }
        layer.text_from(text, left + (SWATCH + 5.0, 0.0), canvas.palette.ink);
        canvas.reveal(entry.from, layer);
    }
}
