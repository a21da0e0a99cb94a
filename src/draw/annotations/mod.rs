//! Paints a panel's items, whatever its projection, and places their labels.

mod counter;
mod label;
pub mod lines;
mod paths;
mod points;
mod projection;
mod track;

use kurbo::Size;
pub use label::AnchoredLabel;
pub use projection::{Projection, Shares, between};

use super::canvas::Canvas;
use super::placer::{PADDING, Placer};
use crate::figure::spec::{Items, Marker, PointItem, Position};

/// Points nearer than this are one on the page.
const SAME_POINT: f64 = 1.0;

/// What a panel's annotations lie on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Background {
    Paper,
    /// Labels need plates, and paths rims.
    Color,
}

impl Background {
    /// What a label adds to its text. Without a plate it needs little.
    fn padding(self) -> Size {
        match self {
            Self::Paper => Size::new(5.0, 2.0),
            Self::Color => PADDING,
        }
    }
}

pub struct Annotator<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    projection: &'a dyn Projection,
    placer: &'a mut Placer,
    background: Background,
    /// The area that labels have taken so far.
    plated: f64,
}

impl<'a, 'b> Annotator<'a, 'b> {
    pub fn new(
        canvas: &'a mut Canvas<'b>,
        projection: &'a dyn Projection,
        placer: &'a mut Placer,
        background: Background,
    ) -> Self {
        Self {
            canvas,
            projection,
            placer,
            background,
            plated: 0.0,
        }
    }

    /// Draws the paths and points, and places their labels among those of the lines, which are drawn already.
    pub fn annotate(&mut self, items: &Items, mut labels: Vec<AnchoredLabel>) {
        let tracks = self.draw_tracks(&items.paths, true);
        labels.extend(self.path_labels(&items.paths, &tracks));
        labels.extend(self.draw_points(&items.points));
        for path in &items.paths {
            labels.extend(self.draw_end(path, items.paths.len() == 1));
        }
        for track in &tracks {
            self.number_steps(track);
        }
        labels.sort_by_key(|label| label.priority);
        self.place_all(&labels);
        self.count_steps(items.counter.as_ref());
    }

    /// Returns their labels, for placing.
    pub fn draw_points(&mut self, points: &[PointItem]) -> Vec<AnchoredLabel> {
        let mut labels = Vec::new();
        for point in points {
            // These would cover a minimum that is so near, or lend it their label.
            let gives_way = matches!(point.marker, Marker::Saddle | Marker::Unpenalised);
            if !gives_way || !self.is_on_a_minimum(point, points) {
                labels.extend(self.draw_point(point));
            }
        }
        labels
    }

    fn is_on_a_minimum(&self, point: &PointItem, others: &[PointItem]) -> bool {
        let Some(at) = self.projection.locate(point.at) else {
            return false;
        };
        let minima = others.iter().filter(|other| {
            matches!(
                other.marker,
                Marker::Minimum | Marker::LocalMinimum | Marker::LocalMaximum
            )
        });
        let mut places = minima.filter_map(|other| self.projection.locate(other.at));
        places.any(|other| other.distance(at) < point.marker.radius())
    }

    fn is_hidden(&self, position: Position) -> bool {
        self.projection.hides(self.projection.shares(position))
    }
}
