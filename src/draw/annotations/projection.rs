//! How a panel shows the positions of its items.

use kurbo::{Point, Rect};

use crate::draw::chart::Chart;
use crate::figure::spec::Position;
use crate::math::geometry::overlap;
use crate::math::tolerance::POSITION_ERROR;

/// A position in a panel's box: 0 to 1 along each of up to three axes.
pub type Shares = [f64; 3];

pub trait Projection {
    fn shares(&self, position: Position) -> Shares;

    fn project(&self, shares: Shares) -> Point;

    /// Whether something opaque lies between this position and the eye.
    fn hides(&self, _shares: Shares) -> bool {
        false
    }

    /// The positions that a path passes from one step to the next, both included.
    fn route(&self, from: Position, to: Position) -> Vec<Shares> {
        vec![self.shares(from), self.shares(to)]
    }

    /// Where the point appears, if it is in view.
    fn locate(&self, position: Position) -> Option<Point> {
        let shares = self.shares(position);
        let inside = -POSITION_ERROR..=1.0 + POSITION_ERROR;
        let is_inside = shares.iter().all(|share| inside.contains(share));
        is_inside.then(|| self.project(shares))
    }
}

/// The part of the straight line between two positions that lies in the box.
pub fn clip(a: Shares, b: Shares) -> Option<[Shares; 2]> {
    let unit = Rect::new(0.0, 0.0, 1.0, 1.0).inset(POSITION_ERROR);
    let flat = overlap(Point::new(a[0], a[1]), Point::new(b[0], b[1]), unit)?;
    let tall = overlap(Point::new(a[2], a[2]), Point::new(b[2], b[2]), unit)?;
    let (enter, leave) = (flat.0.max(tall.0), flat.1.min(tall.1));
    let ends = [enter, leave].map(|share| between(a, b, share).map(|end| end.clamp(0.0, 1.0)));
    (enter <= leave).then_some(ends)
}

pub fn between(a: Shares, b: Shares, share: f64) -> Shares {
    [0, 1, 2].map(|axis| a[axis] + share * (b[axis] - a[axis]))
}

impl Projection for Chart {
    fn shares(&self, [across, up, _]: Position) -> Shares {
        [self.x.fraction(across), self.y.fraction(up), 0.5]
    }

    fn project(&self, [across, up, _]: Shares) -> Point {
        self.at(across, up)
    }
}
