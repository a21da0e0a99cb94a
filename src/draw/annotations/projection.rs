//! How a panel shows points of the cost.

use kurbo::{Point, Rect};

use crate::analysis::Study;
use crate::descent::Step;
use crate::draw::chart::Chart;
use crate::scene::geometry::overlap;
use crate::sweep::Pair;

/// A position in a panel's box: 0 to 1 along each of up to three axes.
pub type Shares = [f64; 3];

pub trait Projection {
    fn shares(&self, step: &Step) -> Shares;

    fn project(&self, shares: Shares) -> Point;

    /// How many local minima can be marked before they confuse.
    fn most_dips(&self) -> usize {
        60
    }

    /// Where the point appears, if it is in view.
    fn locate(&self, step: &Step) -> Option<Point> {
        let shares = self.shares(step);
        shares
            .iter()
            .all(|share| (-1e-9..=1.0 + 1e-9).contains(share))
            .then(|| self.project(shares))
    }

    /// The visible part of the straight line between two points.
    fn span(&self, from: &Step, to: &Step) -> Option<[Point; 2]> {
        let (a, b) = (self.shares(from), self.shares(to));
        let unit = Rect::new(0.0, 0.0, 1.0, 1.0).inset(1e-9);
        let within =
            |i: usize, j: usize| overlap(Point::new(a[i], a[j]), Point::new(b[i], b[j]), unit);
        let (flat, tall) = (within(0, 1)?, within(2, 2)?);
        let (enter, leave) = (flat.0.max(tall.0), flat.1.min(tall.1));
        let at = |share: f64| {
            self.project([0, 1, 2].map(|i| (a[i] + share * (b[i] - a[i])).clamp(0.0, 1.0)))
        };
        (enter <= leave).then(|| [at(enter), at(leave)])
    }
}

/// A flat chart, with the two values of a step that it plots.
pub struct Flat<'a>(pub &'a Chart, pub fn(&Step) -> Pair);

impl Projection for Flat<'_> {
    fn shares(&self, step: &Step) -> Shares {
        let Self(chart, plotted) = self;
        let [x, y] = plotted(step);
        [chart.x.fraction(x), chart.y.fraction(y), 0.5]
    }

    fn project(&self, [across, up, _]: Shares) -> Point {
        self.0.at(across, up)
    }
}

/// A θ as a point that a projection can show.
pub fn spot(study: &Study, theta: &[f64], cost: f64) -> Step {
    Step {
        iteration: 0,
        point: study.slice.point(theta),
        cost,
    }
}
