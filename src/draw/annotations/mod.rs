//! What the curve, the map and the surface all carry: paths, sampled points and minima, with their labels.

mod marker;
mod minimum;
mod paths;
mod points;
mod projection;
mod track;

use kurbo::Point;
pub use marker::{Marker, arrowhead};
pub use projection::{Flat, Projection, Shares, spot};

use super::canvas::{Canvas, LABEL_TEXT, plate};
use super::moments::Moment;
use super::placer::Placer;
use crate::scene::{Color, Layer, Pen};

/// The price, as the placer counts, of each step to a shorter wording.
const TERSENESS: f64 = 45.0;

pub struct Annotator<'a, 'b> {
    pub canvas: &'a mut Canvas<'b>,
    pub projection: &'a dyn Projection,
    pub placer: &'a mut Placer,
    /// Indices into the analysis.
    pub studies: &'a [usize],
    /// Whether the panel is filled with colour, so that labels need plates and paths rims.
    pub on_color: bool,
}

/// A label that waits until every marker is known.
pub struct Wish {
    /// Where it may go, best first, each with the moment from which it would show there.
    anchors: Vec<(Point, Moment)>,
    radius: f64,
    /// Longest first.
    wordings: Vec<String>,
    pen: Pen,
    is_vital: bool,
}

impl Wish {
    /// A label beside one of `anchors`, in the colour of `pen`, and underlined by it if it is dashed.
    pub fn new(
        anchors: impl IntoIterator<Item = Point>,
        wordings: Vec<String>,
        pen: impl Into<Pen>,
    ) -> Self {
        let anchors = anchors.into_iter().map(|at| (at, Moment::ALWAYS)).collect();
        Self {
            anchors,
            radius: 4.0,
            wordings,
            pen: pen.into(),
            is_vital: false,
        }
    }

    /// Keeps clear of a marker on the anchor.
    pub fn around(self, marker: Marker) -> Self {
        Self {
            radius: marker.radius(),
            ..self
        }
    }

    /// Better drawn over a line, or away from its anchor, than not at all.
    pub fn vital(self, is_vital: bool) -> Self {
        Self { is_vital, ..self }
    }

    fn from(mut self, moment: Moment) -> Self {
        self.anchors.iter_mut().for_each(|(_, from)| *from = moment);
        self
    }
}

impl Annotator<'_, '_> {
    /// Draws everything, and places the labels of `more` after those of the minima and paths.
    pub fn annotate(&mut self, more: Vec<Wish>) {
        let paths = self.draw_paths(true);
        let (mut wishes, mut lesser) = (Vec::new(), Vec::new());
        for &index in self.studies {
            lesser.extend(self.draw_marks(index));
        }
        for &index in if self.canvas.look.hide_minimum {
            &[]
        } else {
            self.studies
        } {
            lesser.extend(self.draw_dips(index));
            wishes.extend(self.draw_minimum(index));
        }
        lesser.splice(..0, self.draw_ends());
        let mut granted: Vec<Wish> = Vec::new();
        for wish in wishes.into_iter().chain(paths).chain(more).chain(lesser) {
            // Costs that agree at a point share its label.
            let coincide = |other: &Wish| {
                other
                    .anchors
                    .iter()
                    .zip(&wish.anchors)
                    .any(|(a, b)| a.0.distance(b.0) < 1.0)
            };
            if !granted
                .iter()
                .any(|other| other.wordings == wish.wordings && coincide(other))
            {
                self.grant(&wish);
                granted.push(wish);
            }
        }
        self.count_steps();
    }

    pub fn grant(&mut self, wish: &Wish) {
        let texts: Vec<_> = wish
            .wordings
            .iter()
            .map(|words| self.canvas.fonts.set(words, LABEL_TEXT))
            .collect();
        let anchors: Vec<Point> = wish.anchors.iter().map(|(at, _)| *at).collect();
        let beside = texts.iter().zip(0..).filter_map(|(text, rank)| {
            let placement = self.placer.beside(&anchors, wish.radius, text.size())?;
            Some((
                text,
                placement,
                placement.price + TERSENESS * f64::from(rank),
            ))
        });
        let best = beside
            .min_by(|a, b| a.2.total_cmp(&b.2))
            .map(|(text, placement, _)| (text, placement));
        let apart = || {
            texts
                .iter()
                .find_map(|text| Some((text, self.placer.along_edge(text.size())?)))
        };
        let found = if wish.is_vital {
            best.or_else(apart)
        } else {
            best.filter(|(_, place)| !place.crosses_line())
        };
        let Some((text, placement)) = found else {
            return;
        };
        self.placer.commit(placement);

        let (mut label, rect) = (Layer::default(), placement.rect);
        placement
            .leader
            .iter()
            .for_each(|leader| label.line(leader, Pen::solid(wish.pen.color, 0.7)));
        if self.on_color || placement.crosses_line() {
            plate(&mut label, rect, self.canvas.palette);
        }
        if !wish.pen.dash.is_empty() {
            label.line(
                &[
                    (rect.x0 + 2.5, rect.y1 - 0.6),
                    (rect.x1 - 2.5, rect.y1 - 0.6),
                ]
                .map(Point::from),
                wish.pen,
            );
        }
        label.text(text.clone(), rect.center(), 0.0, wish.pen.color);
        self.canvas.reveal(
            wish.anchors
                .get(placement.anchor)
                .map_or(Moment::ALWAYS, |(_, from)| *from),
            label,
        );
    }

    /// Where costs share a panel, their colour says whose a point is.
    fn own_color(&self, index: usize, alone: Color) -> Color {
        if self.studies.len() > 1 {
            self.canvas.palette.cost(index, 1.0).color
        } else {
            alone
        }
    }

    fn marker(&mut self, marker: Marker, at: Point, color: Color, from: Moment) {
        let mut layer = Layer::default();
        marker.draw(&mut layer, at, color, self.canvas.palette);
        self.canvas.reveal(from, layer);
        self.placer.take_around(at, marker.radius());
    }
}
