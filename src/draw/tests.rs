//! Geometry read back from the scene.

use kurbo::{PathEl, Point, Rect, Shape as _};
use proptest::prelude::*;

use super::isolines::Isolines;
use super::placer::Footprint;
use super::*;
use crate::progress::Progress;
use crate::request::{Panel, Points, Rate, Request, Size, Source};
use crate::scene::{Color, Shape};
use crate::testing::{assert_near, seeded};

struct Picture {
    analysis: Analysis,
    shapes: Vec<Shape>,
    canvas: Rect,
}

fn request(rows: impl IntoIterator<Item = [f64; 2]>) -> Request {
    Request {
        source: Source::Points(Points::new(rows.into_iter().map(Vec::from).collect()).unwrap()),
        ..Default::default()
    }
}

impl Picture {
    fn of(request: &Request) -> Self {
        let analysis = Analysis::for_figure(request, &Progress::default()).unwrap();
        let drawing = Drawing::new(
            &analysis,
            &request.look,
            &Arc::new(Fonts::new(None).unwrap()),
        )
        .unwrap();
        let shapes = [
            drawing.overlay(Moment::Finished).0,
            drawing.scene.backdrop.0,
        ]
        .concat();
        Self {
            analysis,
            shapes,
            canvas: drawing.scene.size.to_rect(),
        }
    }

    /// Each text with its centre and footprint.
    fn labels(&self) -> Vec<(String, Point, Footprint)> {
        let label = |shape: &Shape| {
            let Shape::Text {
                text, transform, ..
            } = shape
            else {
                return None;
            };
            let (centre, [cos, sin, ..]) =
                (*transform * text.bounds.center(), transform.as_coeffs());
            Some((
                text.characters(),
                centre,
                Footprint::turned(centre, text.size(), sin.atan2(cos)),
            ))
        };
        self.shapes.iter().filter_map(label).collect()
    }

    /// The leftmost is the tick, where a contour has the same label.
    fn centre_of(&self, wanted: &str) -> Point {
        let centres = self
            .labels()
            .into_iter()
            .filter(|label| label.0 == wanted)
            .map(|label| label.1);
        centres.min_by(|a, b| a.x.total_cmp(&b.x)).unwrap()
    }

    fn corners(&self, is_wanted: impl Fn(Option<Color>, Option<Color>) -> bool) -> Vec<Vec<Point>> {
        let corners = |shape: &Shape| match shape {
            Shape::Path { path, fill, pen } if is_wanted(*fill, pen.map(|pen| pen.color)) => Some(
                path.elements()
                    .iter()
                    .filter_map(PathEl::end_point)
                    .collect(),
            ),
            _ => None,
        };
        self.shapes.iter().filter_map(corners).collect()
    }

    fn stars(&self) -> Vec<Point> {
        let star = Palette::of(&Look::default()).star;
        let centre = |corners: Vec<Point>| {
            (corners
                .iter()
                .map(|corner| corner.to_vec2())
                .sum::<kurbo::Vec2>()
                / 10.0)
                .to_point()
        };
        self.corners(|fill, _| fill == Some(star))
            .into_iter()
            .filter(|corners| corners.len() == 10)
            .map(centre)
            .collect()
    }
}

#[test]
fn the_star_sits_at_the_minimum_as_the_ticks_read() {
    // About the means (2, 3.75), Σxy = 20 and Σx² = 6.
    let mut request = request([[1.0, 1.0], [2.0, 2.0], [4.0, 11.0], [1.0, 1.0]]);
    request.sweep.ranges = ["-10:0", "2:7"].map(|range| range.parse().unwrap()).into();
    let (slope, intercept) = (20.0 / 6.0, 3.75 - 2.0 * 20.0 / 6.0);
    let picture = Picture::of(&request);
    let star = picture.stars()[0];
    let read = |at: f64, ticks: [(f64, f64); 2]| {
        ticks[0].1 + (at - ticks[0].0) / (ticks[1].0 - ticks[0].0) * (ticks[1].1 - ticks[0].1)
    };
    assert_near(
        read(
            star.x,
            [
                (picture.centre_of("−10").x, -10.0),
                (picture.centre_of("−2").x, -2.0),
            ],
        ),
        intercept,
        1e-3,
    );
    assert_near(
        read(
            star.y,
            [
                (picture.centre_of("4").y, 4.0),
                (picture.centre_of("7").y, 7.0),
            ],
        ),
        slope,
        1e-3,
    );
}

#[test]
fn a_curve_that_leaves_the_top_is_cut_and_still_a_parabola() {
    let mut request = Request::default();
    request.look.cost_range = Some("0:2".parse().unwrap());
    let picture = Picture::of(&request);
    let green = Palette::of(&request.look).curve;
    let (star, line) = (
        picture.stars()[0],
        picture.corners(|_, pen| pen == Some(green)).concat(),
    );
    let bend = (star.y - line[0].y) / (line[0].x - star.x).powi(2);
    assert!(
        line.len() > 30
            && line
                .iter()
                .all(|at| (star.y - bend * (at.x - star.x).powi(2) - at.y).abs() < 0.1)
    );
}

#[test]
fn contours_of_a_thin_valley_are_single_rings_at_their_heights() {
    for loss in ["squared", "absolute"] {
        let mut request = request(
            (1990..2020)
                .map(f64::from)
                .map(|year| [year, year + (year * 7.0) % 5.0]),
        );
        request.cost.losses = vec![loss.parse().unwrap()];
        let picture = Picture::of(&request);
        let study = &picture.analysis.studies[0];
        let terrain = study.terrain.as_ref().unwrap();
        let height = 3.0 * study.minima.lowest.as_ref().unwrap().cost;
        let [across, up] = terrain.plane();
        // The lines are thinned in the units that they are placed in.
        let rings = Isolines::at(terrain, vec![height])
            .lines(0, |share| (share.to_vec2() * 1e4).to_point());
        assert!(
            rings.len() == 1 && rings[0].first() == rings[0].last(),
            "{loss}"
        );
        rings[0].iter().for_each(|at| {
            assert_near(
                terrain
                    .slice
                    .value(&[across.at(at.x / 1e4), up.at(at.y / 1e4)]),
                height,
                1e-4,
            )
        });
    }
}

#[test]
fn frames_start_at_the_start_and_end_at_the_end() {
    let mut request = Request::default();
    (request.descent.rates, request.descent.iterations) = (vec![Rate::Given(0.001)], Some(50_000));
    let frames: Vec<usize> = moments(&Picture::of(&request).analysis, Some(20))
        .into_iter()
        .map(Moment::iteration)
        .collect();
    assert!(frames.len() == 20 && frames.is_sorted_by(|a, b| a < b));
    assert!(frames[0] == 0 && frames[10] < 1000 && frames[19] == 50_000);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_label_overlaps_another_or_the_star_or_leaves_the_canvas(
        (x_power, y_power, offset) in (-6..7, -6..7, prop::sample::select(&[0.0, 3.0, 2000.0][..])),
        panels in prop::sample::select(vec![
            &[Panel::Curve][..], &[Panel::Contour], &[Panel::Surface], &[Panel::Fit, Panel::Curve], &[Panel::Contour, Panel::History],
        ]),
        (width, height, font_size) in (6.0..12.0, 3.8..7.0, prop::option::of(7.0..13.0)),
        (azimuth, elevation, reach) in (-180..180, -60..90, prop::option::of(0.5..40.0)),
        seed in any::<u64>(),
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (x_unit, y_unit) = (10f64.powi(x_power), 10f64.powi(y_power));
        let mut request = request((1..9).map(f64::from).map(|x| [(x + offset) * x_unit, (x + 3.0 * random.f64()) * y_unit]));
        let (look, slope) = (&mut request.look, y_unit / x_unit);
        (look.panels, look.size, look.font_size) = (panels.to_vec(), Size::Inches([width, height]), font_size);
        look.view = Some(format!("{azimuth},{elevation}").parse().unwrap());
        request.sweep.ranges.extend(reach.map(|reach: f64| format!("{}:{}", -slope, reach * slope).parse().unwrap()));
        let marks = if panels.contains(&Panel::Curve) { format!("0,{:.1e}", 0.4 * slope) } else { "0,0".to_owned() };
        request.sweep.marks = vec![marks.parse().unwrap()];
        request.descent.rates.extend((seed % 2 == 0 || panels.contains(&Panel::History)).then_some(Rate::Auto));

        let picture = Picture::of(&request);
        let labels = picture.labels();
        let edges: Vec<Point> = picture.canvas.path_elements(0.1).filter_map(|element| element.end_point()).chain([Point::ZERO]).collect();
        for (index, (text, centre, footprint)) in labels.iter().enumerate() {
            prop_assert!(picture.canvas.contains(*centre) && !footprint.crosses(&edges), "{text} leaves the canvas");
            for (other, _, other_footprint) in &labels[..index] {
                prop_assert!(!footprint.overlaps(other_footprint), "{text} overlaps {other}");
            }
            for star in picture.stars() {
                prop_assert!(!footprint.overlaps(&Rect::from_center_size(star, (9.0, 9.0)).into()), "{text} covers the star");
            }
        }
    }
}
