//! Each descent's current fit, over a fading trail of earlier ones.

use std::sync::Arc;

use kurbo::Point;

use super::hypothesis::Prediction;
use super::scatter::{Plane, Scatter};
use crate::cost::Predictor;
use crate::draw::canvas::Canvas;
use crate::draw::chart::Chart;
use crate::draw::scene::Layer;
use crate::figure::spec::{Marker, Moment, Pen};

pub const WIDTH: f64 = 1.8;
const TRAIL_WIDTH: f64 = 0.8;
const TRAIL_OPACITY: f64 = 0.35;
/// The most earlier fits of a descent.
const TRAIL_LENGTH: usize = 12;
/// An earlier fit is left out unless it lies this far from the one before, in units.
const TRAIL_SPACING: f64 = 4.0;

/// Draws the descents of one study, with the residuals of a lone one in its frames if `with_residuals`.
/// Returns the lines of their trails and ends.
pub fn draw(
    canvas: &mut Canvas,
    scatter: &Scatter,
    chart: &Chart,
    index: usize,
    with_residuals: bool,
) -> Vec<Vec<Point>> {
    let study = &canvas.analysis.studies[index];
    let Some(predictor) = study.cost.predictor() else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for (number, descent) in study.descents.iter().enumerate() {
        let pen = canvas.path_pen(index, number, WIDTH);
        let steps = descent.steps.iter();
        let iterations: Vec<usize> = steps.clone().map(|step| step.iteration).collect();
        let thetas: Vec<Vec<f64>> = steps.map(|step| study.slice.theta(&step.point)).collect();
        for earlier in trail(scatter, chart, predictor, &thetas, pen) {
            canvas.reveal(
                Moment::Iteration(iterations[earlier.step] + 1),
                earlier.layer,
            );
            lines.extend(earlier.lines);
        }
        let last = Prediction {
            scatter,
            predictor,
            theta: &thetas[thetas.len() - 1],
            marker: Marker::End,
        };
        lines.extend(last.draw(&mut Layer::default(), chart, pen));

        let with_residuals = with_residuals && study.descents.len() == 1;
        let (cost, scatter, chart) = (Arc::clone(&study.cost), scatter.clone(), chart.clone());
        canvas.animate(move |moment, layer| {
            let is_begun = moment.has_reached(Moment::START);
            let Some(predictor) = cost.predictor().filter(|_| is_begun) else {
                return;
            };
            let current = iterations.partition_point(|&done| done <= moment.iteration()) - 1;
            let hypothesis = Prediction {
                scatter: &scatter,
                predictor,
                theta: &thetas[current],
                marker: Marker::End,
            };
            if with_residuals && moment != Moment::Finished {
                let bars = Pen::solid(pen.color.with_opacity(0.5), 0.7);
                hypothesis.draw_residuals(layer, &chart, bars, 0.0);
            }
            hypothesis.draw(layer, &chart, pen);
        });
    }
    lines
}

/// A fit that a descent leaves behind.
struct Earlier {
    /// Its place among the descent's steps.
    step: usize,
    layer: Layer,
    lines: Vec<Vec<Point>>,
}

fn trail(
    scatter: &Scatter,
    chart: &Chart,
    predictor: &dyn Predictor,
    thetas: &[Vec<f64>],
    pen: Pen,
) -> Vec<Earlier> {
    if scatter.plane == Plane::Agreement {
        return Vec::new();
    }
    let pen = Pen::solid(pen.color.with_opacity(TRAIL_OPACITY), TRAIL_WIDTH);
    // Steps 0 to 5 and then ever sparser, since a descent slows down.
    let steps = std::iter::successors(Some(0), |&step: &usize| {
        Some(step + 1 + step.saturating_sub(3) * 2 / 3)
    });
    let mut trail = Vec::new();
    let mut previous = Vec::new();
    for step in steps.take_while(|&step| step + 1 < thetas.len()) {
        let hypothesis = Prediction {
            scatter,
            predictor,
            theta: &thetas[step],
            marker: Marker::End,
        };
        let mut layer = Layer::default();
        let lines = hypothesis.draw(&mut layer, chart, pen);
        let landmarks = landmarks(&lines);
        if trail.len() < TRAIL_LENGTH && are_apart(&landmarks, &previous) {
            trail.push(Earlier { step, layer, lines });
            previous = landmarks;
        }
    }
    trail
}

/// The ends of each line, and a few points between them, which move when it does.
fn landmarks(lines: &[Vec<Point>]) -> Vec<Point> {
    let mut landmarks = Vec::new();
    for line in lines {
        landmarks.extend((0..=4).map(|quarter| line[quarter * (line.len() - 1) / 4]));
    }
    landmarks
}

fn are_apart(one: &[Point], other: &[Point]) -> bool {
    let mut pairs = one.iter().zip(other);
    one.len() != other.len() || pairs.any(|(a, b)| a.distance(*b) >= TRAIL_SPACING)
}
