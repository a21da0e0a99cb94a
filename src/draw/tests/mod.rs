//! Geometry read back from the scene.

mod axes;
mod heights;
mod invariants;
mod labels;
mod layout;
mod lines;
mod pairs;
mod panels;
mod paths;
mod rings;

use std::sync::Arc;

use kurbo::{PathEl, Point, Rect, Shape as _, Vec2};

use super::Drawing;
use super::footprint::Footprint;
use crate::analysis::Analysis;
use crate::draw::scene::{Color, Fonts, Group, Plot, Shape};
use crate::figure::resolve;
use crate::figure::spec::{FigureSpec, Moment, Palette, Pen};
use crate::math::grid::Pair;
use crate::math::progress::Progress;
use crate::request::{Example, Points, Request, Source};

fn of_rows(rows: impl IntoIterator<Item = Pair>) -> Request {
    let points = Points::new(rows.into_iter().map(Vec::from).collect()).unwrap();
    Request {
        source: Source::Points(points),
        ..Default::default()
    }
}

fn of_example(example: Example) -> Request {
    Request {
        source: Source::Example(example),
        ..Default::default()
    }
}

fn of_formula(formula: &str, ranges: [&str; 2]) -> Request {
    let mut request = Request {
        source: Source::Formula(formula.to_owned()),
        ..Default::default()
    };
    request.sweep.ranges = ranges.map(|range| range.parse().unwrap()).into();
    request
}

/// Eight noisy points near a line, `offset` from the origin, in these powers of ten.
fn of_noisy_line(seed: u64, offset: f64, [x_power, y_power]: [i32; 2]) -> Request {
    let mut random = fastrand::Rng::with_seed(seed);
    let (x_unit, y_unit) = (10f64.powi(x_power), 10f64.powi(y_power));
    let xs = (1..9).map(f64::from);
    of_rows(xs.map(|x| [(x + offset) * x_unit, (x + 3.0 * random.f64()) * y_unit]))
}

fn analyse(request: &Request) -> crate::Result<Analysis> {
    Analysis::for_figure(request, &Progress::default())
}

struct Picture {
    analysis: Analysis,
    spec: FigureSpec,
    palette: Palette,
    shapes: Vec<Shape>,
    groups: Vec<Group>,
    canvas: Rect,
}

struct Lettering {
    characters: String,
    centre: Point,
    footprint: Footprint,
}

struct Outline {
    corners: Vec<Point>,
    bounds: Rect,
    fill: Option<Color>,
    pen: Option<Pen>,
}

impl Picture {
    fn of(request: &Request) -> Self {
        let analysis = analyse(request).unwrap();
        let fonts = Arc::new(Fonts::for_look(&request.look).unwrap());
        let spec = resolve::figure(&analysis, &request.look).unwrap();
        let drawing = Drawing::new(&spec, &fonts).unwrap();
        let overlay = drawing.overlay(Moment::Finished);
        Self {
            analysis,
            spec,
            palette: Palette::new(&request.look),
            shapes: [drawing.scene.backdrop.0, overlay.0].concat(),
            groups: drawing.scene.groups,
            canvas: drawing.scene.size.to_rect(),
        }
    }

    fn texts(&self) -> Vec<Lettering> {
        let mut texts = Vec::new();
        for shape in &self.shapes {
            if let Shape::Text {
                text, transform, ..
            } = shape
            {
                let centre = *transform * text.bounds.center();
                let [cos, sin, ..] = transform.as_coeffs();
                texts.push(Lettering {
                    characters: text.characters(),
                    centre,
                    footprint: Footprint::turned(centre, text.size(), sin.atan2(cos)),
                });
            }
        }
        texts
    }

    #[track_caller]
    fn assert_texts_stay_apart(&self, case: &str) {
        let (texts, stars) = (self.texts(), self.stars());
        for (
            index,
            Lettering {
                characters,
                footprint,
                ..
            },
        ) in texts.iter().enumerate()
        {
            assert!(
                self.canvas.contains_rect(footprint.bounds()),
                "{case}: {characters} leaves the canvas"
            );
            for other in &texts[..index] {
                assert!(
                    !footprint.overlaps(&other.footprint),
                    "{case}: {characters} overlaps {}",
                    other.characters
                );
            }
            for &star in &stars {
                let centre = Rect::from_center_size(star, (9.0, 9.0));
                assert!(
                    !footprint.overlaps(&centre.into()),
                    "{case}: {characters} covers the star"
                );
            }
        }
    }

    /// The centres of the texts that hold `words`.
    fn find(&self, words: &str) -> Vec<Point> {
        let mut texts = self.texts();
        texts.retain(|text| text.characters.contains(words));
        texts.iter().map(|text| text.centre).collect()
    }

    fn outlines(&self) -> Vec<Outline> {
        let mut outlines = Vec::new();
        for shape in &self.shapes {
            if let Shape::Path { path, fill, pen } = shape {
                let corners = path.elements().iter().filter_map(PathEl::end_point);
                outlines.push(Outline {
                    corners: corners.collect(),
                    bounds: path.bounding_box(),
                    fill: *fill,
                    pen: *pen,
                });
            }
        }
        outlines
    }

    /// The lines that are drawn in `color`.
    fn lines(&self, color: Color) -> Vec<Outline> {
        let mut lines = self.outlines();
        lines.retain(|line| {
            line.fill.is_none() && line.pen.is_some_and(|pen| pen.color.rgb == color.rgb)
        });
        lines
    }

    fn plates(&self) -> Vec<Rect> {
        let fill = self
            .palette
            .paper
            .with_opacity(super::canvas::PLATE_OPACITY);
        let mut plates = self.outlines();
        plates.retain(|outline| outline.fill == Some(fill));
        plates.iter().map(|plate| plate.bounds).collect()
    }

    /// The centres of the markers of this fill and number of corners.
    fn markers(&self, fill: Color, corners: usize) -> Vec<Point> {
        let mut centres = Vec::new();
        for outline in self.outlines() {
            if outline.fill == Some(fill) && outline.corners.len() == corners {
                let sum: Vec2 = outline.corners.iter().map(|at| at.to_vec2()).sum();
                centres.push((sum / corners as f64).to_point());
            }
        }
        centres
    }

    fn stars(&self) -> Vec<Point> {
        self.markers(self.palette.star, 10)
    }

    /// The plot of each panel that has a flat one.
    fn areas(&self) -> Vec<Rect> {
        let areas = self.groups.iter().filter_map(|group| match &group.plot {
            Plot::Flat(area) => Some(*area),
            Plot::Solid(_) => None,
        });
        areas.collect()
    }

    /// The values that a point of the canvas stands for in a flat panel.
    fn read(&self, group: usize, at: Point) -> Pair {
        let Plot::Flat(area) = &self.groups[group].plot else {
            panic!("panel {group} is a surface");
        };
        let across = (at.x - area.x0) / area.width();
        let up = (area.y1 - at.y) / area.height();
        let axes = &self.spec.panels[group].axes;
        [axes[0].span.at(across), axes[1].span.at(up)]
    }
}
