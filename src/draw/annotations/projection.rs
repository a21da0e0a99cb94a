//! How a panel shows points of the cost.

use kurbo::{Point, Rect};

use crate::analysis::Study;
use crate::analysis::descent::Step;
use crate::draw::chart::Chart;
use crate::figure::spec::Marker;
use crate::math::geometry::overlap;

/// A point this far outside the box is outside only by rounding.
const ROUNDING: f64 = 1e-9;

/// A position in a panel's box: 0 to 1 along each of up to three axes.
pub type Shares = [f64; 3];

pub trait Projection {
    fn shares(&self, step: &Step) -> Shares;

    fn project(&self, shares: Shares) -> Point;

    /// Whether something opaque lies between this position and the eye.
    fn hides(&self, _shares: Shares) -> bool {
        false
    }

    /// The positions that a path passes from one step to the next, both included.
    fn route(&self, from: &Step, to: &Step) -> Vec<Shares> {
        vec![self.shares(from), self.shares(to)]
    }

    /// Whether a path needs arrows and numbers to show its order. Against time it does not.
    fn needs_direction(&self) -> bool {
        true
    }

    /// Which of the axes is J's, if one is.
    fn cost_axis(&self) -> Option<usize> {
        Some(2)
    }

    /// For a point that is in view but for its J: an arrow at that end of the J axis, and where it stands.
    fn off_cost_axis(&self, step: &Step) -> Option<(Marker, Point)> {
        let (axis, mut shares) = (self.cost_axis()?, self.shares(step));
        let (marker, inwards) = if shares[axis] < 0.0 {
            (Marker::Below, -1.0)
        } else {
            (Marker::Above, 1.0)
        };
        shares[axis] = shares[axis].clamp(0.0, 1.0);
        let is_inside = shares
            .iter()
            .all(|share| (-ROUNDING..=1.0 + ROUNDING).contains(share));
        is_inside.then(|| {
            (
                marker,
                self.project(shares) + (0.0, inwards * marker.radius()),
            )
        })
    }

    /// Where the point appears, if it is in view.
    fn locate(&self, step: &Step) -> Option<Point> {
        let shares = self.shares(step);
        let inside = -ROUNDING..=1.0 + ROUNDING;
        let is_inside = shares.iter().all(|share| inside.contains(share));
        is_inside.then(|| self.project(shares))
    }
}

/// The part of the straight line between two positions that lies in the box.
pub fn clip(a: Shares, b: Shares) -> Option<[Shares; 2]> {
    let unit = Rect::new(0.0, 0.0, 1.0, 1.0).inset(ROUNDING);
    let flat = overlap(Point::new(a[0], a[1]), Point::new(b[0], b[1]), unit)?;
    let tall = overlap(Point::new(a[2], a[2]), Point::new(b[2], b[2]), unit)?;
    let (enter, leave) = (flat.0.max(tall.0), flat.1.min(tall.1));
    let ends = [enter, leave].map(|share| between(a, b, share).map(|end| end.clamp(0.0, 1.0)));
    (enter <= leave).then_some(ends)
}

pub fn between(a: Shares, b: Shares, share: f64) -> Shares {
    [0, 1, 2].map(|axis| a[axis] + share * (b[axis] - a[axis]))
}

/// Which two values of a step a flat chart plots.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Plotted {
    Parameters,
    CostByParameter,
    CostByIteration,
}

pub struct Flat<'a> {
    chart: &'a Chart,
    plotted: Plotted,
}

impl<'a> Flat<'a> {
    pub fn map(chart: &'a Chart) -> Self {
        let plotted = Plotted::Parameters;
        Self { chart, plotted }
    }

    pub fn curve(chart: &'a Chart) -> Self {
        let plotted = Plotted::CostByParameter;
        Self { chart, plotted }
    }

    pub fn history(chart: &'a Chart) -> Self {
        let plotted = Plotted::CostByIteration;
        Self { chart, plotted }
    }
}

impl Projection for Flat<'_> {
    fn shares(&self, step: &Step) -> Shares {
        let (x, y) = match self.plotted {
            Plotted::Parameters => (step.point[0], step.point[1]),
            Plotted::CostByParameter => (step.point[0], step.cost),
            Plotted::CostByIteration => (step.iteration as f64, step.cost),
        };
        [self.chart.x.fraction(x), self.chart.y.fraction(y), 0.5]
    }

    fn project(&self, [across, up, _]: Shares) -> Point {
        self.chart.at(across, up)
    }

    fn cost_axis(&self) -> Option<usize> {
        (self.plotted != Plotted::Parameters).then_some(1)
    }

    fn needs_direction(&self) -> bool {
        self.plotted != Plotted::CostByIteration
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
