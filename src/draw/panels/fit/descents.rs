//! Each descent's current fit, over a fading trail of earlier ones.

use std::sync::Arc;

use kurbo::Point;

use super::prediction::Painter;
use crate::draw::canvas::Canvas;
use crate::draw::chart::Chart;
use crate::draw::coincidence::DrawnLines;
use crate::draw::scene::Layer;
use crate::figure::spec::{FitDescent, Marker, Moment, Pen, Plane, Scatter};
use crate::math::geometry;

const TRAIL_WIDTH: f64 = 0.8;
const TRAIL_OPACITY: f64 = 0.35;
/// The most earlier fits of a descent.
const TRAIL_LENGTH: usize = 12;
/// A lone descent's trail is at most this many diagonals of the plot long, so that curves that wind
/// do not bury the rows. The trails of n descents together get 1/n of that.
const TRAIL_DIAGONALS: f64 = 10.0;
/// An earlier fit is left out unless it lies this far from the one before, in units.
const TRAIL_SPACING: f64 = 4.0;

/// Returns the lines of its trail and its end.
pub fn draw(
    canvas: &mut Canvas,
    scatter: &Arc<Scatter>,
    chart: &Chart,
    descent: &FitDescent,
    descent_count: usize,
    has_room_for_bars: bool,
    drawn: &mut DrawnLines,
) -> Vec<Vec<Point>> {
    let FitDescent {
        steps,
        pen,
        has_residuals,
    } = descent.clone();
    let mut lines = Vec::new();
    for earlier in trail(scatter, chart, descent, descent_count) {
        canvas.reveal(Moment::Iteration(steps[earlier.step].0 + 1), earlier.layer);
        lines.extend(earlier.lines);
    }
    let last = Painter {
        scatter,
        chart,
        prediction: &steps[steps.len() - 1].1,
    };
    let end = last.draw(&mut Layer::default(), pen, Marker::End);
    let last_pen = drawn.add(end.clone(), pen);
    lines.extend(end);

    let (scatter, chart) = (Arc::clone(scatter), chart.clone());
    canvas.animate(move |moment, layer| {
        if !moment.has_reached(Moment::START) {
            return;
        }
        let current = steps.partition_point(|(done, _)| *done <= moment.iteration()) - 1;
        let painter = Painter {
            scatter: &scatter,
            chart: &chart,
            prediction: &steps[current].1,
        };
        if has_residuals && has_room_for_bars && moment != Moment::Finished {
            painter.draw_residuals(layer, Pen::solid(pen.color.with_opacity(0.5), 0.7), 0.0);
        }
        let is_last = current + 1 == steps.len();
        painter.draw(layer, if is_last { last_pen } else { pen }, Marker::End);
    });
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
    descent: &FitDescent,
    descent_count: usize,
) -> Vec<Earlier> {
    if scatter.plane == Plane::Agreement {
        return Vec::new();
    }
    let pen = Pen::solid(descent.pen.color.with_opacity(TRAIL_OPACITY), TRAIL_WIDTH);
    // Steps 0 to 5 and then ever sparser, since a descent slows down.
    let steps = std::iter::successors(Some(0), |&step: &usize| {
        Some(step + 1 + step.saturating_sub(3) * 2 / 3)
    });
    let mut trail = Vec::new();
    let mut previous = Vec::new();
    let mut length_left =
        TRAIL_DIAGONALS * chart.area.size().to_vec2().hypot() / descent_count.pow(2) as f64;
    for step in steps.take_while(|&step| step + 1 < descent.steps.len()) {
        let painter = Painter {
            scatter,
            chart,
            prediction: &descent.steps[step].1,
        };
        let mut layer = Layer::default();
        let lines = painter.draw(&mut layer, pen, Marker::End);
        let landmarks = landmarks(&lines);
        let length: f64 = lines.iter().map(|line| geometry::length(line)).sum();
        if trail.len() < TRAIL_LENGTH && length <= length_left && are_apart(&landmarks, &previous) {
            length_left -= length;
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
