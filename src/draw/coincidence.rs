//! Lines that coincide. The upper is dashed, so that the lower shows through.

use kurbo::{Line, ParamCurveNearest as _, Point};

use super::scene::Layer;
use crate::figure::spec::{Dash, Pen};
use crate::math::geometry::{length, point_along};

/// The dashes of a line that lies on one other, and on more.
const DASHES_ON_TOP: [Dash; 2] = [&[3.0, 3.5], &[0.8, 4.2]];
/// A line is hidden if this share of so many points along it are this near another.
const COINCIDENT_SHARE: f64 = 0.8;
const TESTED_POINTS: usize = 24;
const COINCIDENT_DISTANCE: f64 = 0.9;
/// A shorter line has no room for dashes.
const SHORTEST: f64 = 22.0;

/// The lines that a panel has drawn so far. Each may have several pieces.
#[derive(Default)]
pub struct DrawnLines(Vec<Vec<Vec<Point>>>);

impl DrawnLines {
    /// Adds a line on top, and returns the pen with which it hides none of the others.
    pub fn add(&mut self, pieces: Vec<Vec<Point>>, mut pen: Pen) -> Pen {
        let hidden = self.0.iter().filter(|lower| is_hidden(lower, &pieces));
        if let count @ 1.. = hidden.count()
            && pen.dash.is_empty()
        {
            pen.dash = DASHES_ON_TOP[usize::from(count > 1)];
        }
        self.0.push(pieces);
        pen
    }

    /// The same for a line whose pieces are known only once `draw` has drawn it. Returns them.
    pub fn draw(
        &mut self,
        layer: &mut Layer,
        pen: Pen,
        draw: impl Fn(&mut Layer, Pen) -> Vec<Vec<Point>>,
    ) -> Vec<Vec<Point>> {
        let mut trial = Layer::default();
        let pieces = draw(&mut trial, pen);
        let open_pen = self.add(pieces.clone(), pen);
        if open_pen == pen {
            layer.extend(&trial);
        } else {
            draw(layer, open_pen);
        }
        pieces
    }
}

fn is_hidden(lower: &[Vec<Point>], upper: &[Vec<Point>]) -> bool {
    let is_covered = |at: Point| {
        let mut segments = upper.iter().flat_map(|piece| piece.array_windows());
        segments.any(|&[a, b]| {
            Line::new(a, b).nearest(at, 0.0).distance_sq < COINCIDENT_DISTANCE.powi(2)
        })
    };
    let whole: f64 = lower.iter().map(|piece| length(piece)).sum();
    let mut covered = 0.0;
    for piece in lower {
        let own = length(piece);
        let count = (TESTED_POINTS as f64 * own / whole).ceil();
        let points =
            (0..count as usize).map(|index| point_along(piece, (index as f64 + 0.5) / count));
        covered += own * points.filter(|&at| is_covered(at)).count() as f64 / count.max(1.0);
    }
    whole > SHORTEST && covered > COINCIDENT_SHARE * whole
}
