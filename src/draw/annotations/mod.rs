//! What the curve, the map and the surface all carry: paths, sampled points and minima, with their labels.

mod counter;
mod label;
mod minimum;
mod paths;
mod points;
mod projection;
mod track;

use kurbo::{Point, Size};
pub use label::Label;
pub use projection::{Flat, Projection, Shares, between, spot};

use super::canvas::Canvas;
pub use super::marker::arrowhead;
use super::placer::{PADDING, Placer};
use crate::analysis::descent::Step;
use crate::draw::scene::{Color, Layer};
use crate::figure::spec::{Marker, Moment};

/// Points nearer than this are one on the page.
const SAME_POINT: f64 = 1.0;

/// What a panel's annotations lie on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    Paper,
    /// Labels need plates, and paths rims.
    Color,
}

impl Ground {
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
    /// Indices into the analysis.
    studies: &'a [usize],
    ground: Ground,
    /// The area that labels have taken so far.
    plated: f64,
}

/// The labels of a panel, in the order in which they get room.
#[derive(Default)]
struct Labels {
    notes: Vec<Label>,
    minima: Vec<Label>,
    paths: Vec<Label>,
    lesser: Vec<Label>,
}

impl<'a, 'b> Annotator<'a, 'b> {
    pub fn new(
        canvas: &'a mut Canvas<'b>,
        projection: &'a dyn Projection,
        placer: &'a mut Placer,
        studies: &'a [usize],
        ground: Ground,
    ) -> Self {
        Self {
            canvas,
            projection,
            placer,
            studies,
            ground,
            plated: 0.0,
        }
    }

    /// Draws everything, and places the labels of `more` after those of the minima and paths.
    pub fn annotate(&mut self, more: Vec<Label>) {
        let Labels {
            notes,
            minima,
            paths,
            lesser,
        } = self.draw_all();
        self.place_all(&[notes, minima, paths, more, lesser].concat());
        self.count_steps();
    }

    /// Draws everything, for a panel whose neighbour has the labels. The user's notes are still shown.
    pub fn annotate_markers(&mut self) {
        let notes = self.draw_all().notes;
        self.place_all(&notes);
    }

    fn draw_all(&mut self) -> Labels {
        let tracks = self.draw_tracks();
        let mut labels = Labels {
            paths: self.path_labels(&tracks),
            notes: self.draw_notes(),
            ..Labels::default()
        };
        for &index in self.studies {
            labels.lesser.extend(self.draw_marks(index));
        }
        if !self.canvas.look.hide_minimum {
            for &index in self.studies {
                labels.lesser.extend(self.draw_dips(index));
                labels.minima.extend(self.draw_minimum(index));
                labels.minima.extend(self.draw_edge(index));
                labels.minima.extend(self.draw_saddles(index));
            }
        }
        labels.lesser.splice(..0, self.draw_ends());
        for drawn in &tracks {
            self.number_steps(&drawn.track);
        }
        labels
    }

    /// Where costs share a panel, their colour says whose a point is.
    fn own_color(&self, index: usize, alone: Color) -> Color {
        if self.studies.len() > 1 {
            self.canvas.palette.cost(index, 1.0).color
        } else {
            alone
        }
    }

    fn is_hidden(&self, step: &Step) -> bool {
        self.projection.hides(self.projection.shares(step))
    }

    /// Marks a point if its θ is in view, and returns where and with what.
    fn mark(
        &mut self,
        marker: Marker,
        step: &Step,
        color: Color,
        from: Moment,
    ) -> Option<(Marker, Point)> {
        let in_view = self.projection.locate(step).map(|at| (marker, at));
        let (marker, at) = in_view.or_else(|| self.projection.off_cost_axis(step))?;
        let mut layer = Layer::default();
        if in_view.is_some() && self.is_hidden(step) {
            marker.draw_ghost(&mut layer, at, color, self.canvas.palette);
        } else {
            marker.draw(&mut layer, at, color, self.canvas.palette);
        }
        self.canvas.reveal(from, layer);
        self.placer.take_around(at, marker.radius());
        Some((marker, at))
    }
}
