//! The surface as it is drawn, against rays that are marched through the cost itself.

use std::sync::Arc;

use kurbo::{BezPath, PathEl, Point, Shape as _, Vec2};
use nalgebra::Vector3;
use proptest::prelude::*;

use super::height_map::HeightMap;
use super::paint::{BANDS, RING_WIDTH};
use crate::analysis::Analysis;
use crate::draw::Drawing;
use crate::draw::scene::{Color, Fonts, Plot, Shape, SolidPlot};
use crate::figure::resolve;
use crate::figure::spec::{Content, FigureSpec, Moment};
use crate::math::progress::Progress;
use crate::request::{Panel, Request, Source};
use crate::testing::seeded;

/// Steps of a ray across the floor.
const RAY_STEPS: f64 = 500.0;
/// How far, in units, what is drawn may lie from the truth.
const SLACK: f64 = 0.8;
/// Heights that differ by more than this within that distance lie on either side of a fold.
const STEEPEST: f64 = 0.04;

/// Gaussian hills and hollows on a shallow bowl over the unit square.
#[derive(Debug)]
struct Hills(Vec<(Point, f64)>);

impl Hills {
    fn seeded(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let hills = [1.0, -0.8, 0.7].map(|height| (Point::new(random.f64(), random.f64()), height));
        Self(hills.into())
    }

    fn cost(&self, at: Point) -> f64 {
        let mut cost = at.distance_squared(Point::new(0.5, 0.5));
        for &(top, height) in &self.0 {
            cost += height * (-30.0 * at.distance_squared(top)).exp();
        }
        cost
    }

    fn formula(&self) -> String {
        let mut formula = "(a-0.5)^2 + (b-0.5)^2".to_owned();
        for (Point { x, y }, height) in &self.0 {
            formula += &format!(" + ({height})*exp(-30*((a-{x})^2 + (b-{y})^2))");
        }
        formula
    }
}

fn request(formula: &str, range: &str) -> Request {
    let mut request = Request {
        source: Source::Formula(formula.to_owned()),
        ..Default::default()
    };
    let ranges = ["a", "b"].map(|name| format!("{name}={range}").parse().unwrap());
    request.sweep.ranges = ranges.into();
    request.look.panels = vec![Panel::Surface];
    request
}

struct Picture {
    spec: FigureSpec,
    plot: SolidPlot,
    shapes: Vec<Shape>,
}

impl Picture {
    fn of(request: Request) -> Self {
        let analysis = Analysis::for_figure(&request, &Progress::default()).unwrap();
        let fonts = Arc::new(Fonts::for_look(&request.look).unwrap());
        let spec = resolve::figure(&analysis, &request.look).unwrap();
        let drawing = Drawing::new(&spec, &fonts).unwrap();
        let Plot::Solid(plot) = drawing.scene.groups[0].plot.clone() else {
            panic!("a surface is solid");
        };
        let overlay = drawing.overlay(Moment::Finished);
        Self {
            spec,
            plot: *plot,
            shapes: [drawing.scene.backdrop.0, overlay.0].concat(),
        }
    }

    fn height_map(&self) -> HeightMap<'_> {
        let panel = &self.spec.panels[0];
        let Content::Surface(surface) = &panel.content else {
            panic!("the panel is a surface");
        };
        HeightMap::new(panel, surface)
    }

    fn edges(&self) -> [Vec2; 3] {
        [1, 2, 3].map(|corner| self.plot.corners[corner] - self.plot.corners[0])
    }

    fn project(&self, [a, b, height]: [f64; 3]) -> Point {
        let edges = self.edges();
        self.plot.corners[0] + edges[0] * a + edges[1] * b + edges[2] * height
    }

    fn height(&self, cost: f64) -> f64 {
        self.spec.panels[0].axes[2].span.fraction(cost)
    }

    /// The height at which the ray through a point of the canvas first meets the cost.
    fn first_hit(&self, hills: &Hills, at: Point) -> Option<f64> {
        // The ray is at right angles to both rows of the projection, and `base` is where it is at height 0.
        let [a, b, up] = self.edges();
        let ray = Vector3::new(a.x, b.x, up.x).cross(&Vector3::new(a.y, b.y, up.y));
        let offset = at - self.plot.corners[0];
        let base = Point::new(offset.cross(b), a.cross(offset)).to_vec2() / a.cross(b);
        let run = Vec2::new(ray.x, ray.y) / ray.z;
        let steps = (RAY_STEPS * run.hypot().max(1.0)) as usize;
        let mut was_above = None;
        for step in 0..=steps {
            let share = -0.01 + 1.02 * step as f64 / steps as f64;
            let height = if self.plot.view.elevation > 0.0 {
                1.0 - share
            } else {
                share
            };
            let ground = (base + run * height).to_point();
            if ground.x.min(ground.y) < 0.0 || ground.x.max(ground.y) > 1.0 {
                continue;
            }
            let is_above = height > self.height(hills.cost(ground));
            if was_above.replace(is_above) == Some(!is_above) {
                return Some(height);
            }
        }
        None
    }

    /// The least and greatest heights that the eye meets around a point. `None` at an edge or a fold.
    fn heights_around(&self, hills: &Hills, at: Point) -> Option<[f64; 2]> {
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        for shift in [
            (0.0, 0.0),
            (-1.0, -1.0),
            (-1.0, 1.0),
            (1.0, -1.0),
            (1.0, 1.0),
        ] {
            let height = self.first_hit(hills, at + Vec2::from(shift) * SLACK)?;
            range = [range[0].min(height - 0.004), range[1].max(height + 0.004)];
        }
        (range[1] - range[0] < STEEPEST).then_some(range)
    }

    /// The points of the rings that lie on the surface.
    fn ring_points(&self) -> Vec<Point> {
        let mut points = Vec::new();
        for shape in &self.shapes {
            if let Shape::Path { path, pen, .. } = shape
                && pen.is_some_and(|pen| pen.width == RING_WIDTH)
            {
                points.extend(path.elements().iter().filter_map(PathEl::end_point));
            }
        }
        points
    }

    /// The opaque bands, in painting order.
    fn bands(&self) -> impl DoubleEndedIterator<Item = (&BezPath, Color)> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Union { path, color } if color.alpha == 255 => Some((path, *color)),
            _ => None,
        })
    }

    /// The solid star on the surface, as against the one in the key.
    fn star(&self) -> Option<Point> {
        let star = Some(self.spec.palette.star);
        let mut stars = self.shapes.iter().filter_map(|shape| match shape {
            Shape::Path { path, fill, .. } if *fill == star => Some(path.bounding_box().center()),
            _ => None,
        });
        stars.find(|&at| self.plot.area.contains(at))
    }
}

fn hills_seen_from(hills: &Hills, azimuth: i32, elevation: i32) -> Picture {
    let mut request = request(&hills.formula(), "0:1");
    request.look.view = Some(format!("{azimuth},{elevation}").parse().unwrap());
    Picture::of(request)
}

fn elevations() -> impl Strategy<Value = i32> {
    prop_oneof![4 => 12..70, 1 => -50..-12]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(8) })]

    #[test]
    fn no_hidden_ring_is_drawn(seed: u64, azimuth in -180..180, elevation in elevations()) {
        let hills = Hills::seeded(seed);
        let picture = hills_seen_from(&hills, azimuth, elevation);
        let levels: Vec<f64> = picture.plot.levels.iter().map(|&cost| picture.height(cost)).collect();
        let points = picture.ring_points();
        prop_assert!(points.len() > 30);
        let mut checked = 0;
        for &at in points.iter().step_by(1 + points.len() / 150) {
            if let Some([low, high]) = picture.heights_around(&hills, at) {
                checked += 1;
                let is_on_ring = levels.iter().any(|level| (low..=high).contains(level));
                prop_assert!(is_on_ring, "at {at} the eye meets heights {low} to {high}, of {levels:?} on {}", hills.formula());
            }
        }
        prop_assert!(checked >= 10, "only {checked} points lay clear of a fold");
    }

    #[test]
    fn each_point_has_the_colour_of_the_nearest_ground(seed: u64, azimuth in -180..180, elevation in elevations()) {
        let hills = Hills::seeded(seed);
        let picture = hills_seen_from(&hills, azimuth, elevation);
        let tones = picture.height_map().tones();
        let palette = picture.spec.palette;
        let mut random = fastrand::Rng::with_seed(seed);
        let mut checked = 0;
        for _ in 0..80 {
            let ground = Point::new(random.f64(), random.f64());
            let at = picture.project([ground.x, ground.y, picture.height(hills.cost(ground))]);
            let Some(heights) = picture.heights_around(&hills, at) else {
                continue;
            };
            let [low, high] = heights.map(|height| (tones.at(height) * BANDS as f64) as usize);
            let expected: Vec<Color> = (low..=high).map(|band| palette.surface(band as f64 / (BANDS - 1) as f64)).collect();
            let topmost = picture.bands().rfind(|(path, _)| path.contains(at));
            prop_assert!(topmost.is_some_and(|(_, color)| expected.contains(&color)), "at {at}");
            checked += 1;
        }
        prop_assert!(checked >= 10, "only {checked} points lay clear of a fold");
    }
}

#[test]
fn a_minimum_behind_a_hill_has_no_solid_star() {
    // A pit at the far side of a ridge, and at its near side once the view has turned round.
    let formula = "2*exp(-40*b^2) - exp(-20*(a^2 + (b-0.6)^2))";
    for (view, is_seen) in [("-80,35", false), ("100,60", true)] {
        let mut request = request(&format!("{formula} + 0.3*(b-0.6)^2"), "-1:1");
        request.look.view = Some(view.parse().unwrap());
        request.look.cost_range = Some("-1.2:2.2".parse().unwrap());
        assert_eq!(Picture::of(request).star().is_some(), is_seen, "{view}");
    }
}

#[test]
fn under_a_logarithm_the_star_is_at_the_tip_of_the_funnel() {
    let mut request = request("(a-1)^2 + (b-1)^2", "-2:3");
    request.look.log = true;
    request.look.view = Some("-60,10".parse().unwrap());
    let picture = Picture::of(request);
    let tip = picture.project([0.6, 0.6, 0.0]);
    assert!(picture.star().unwrap().distance(tip) < 1.5);
}

#[test]
fn a_bowl_that_is_cut_off_has_a_level_round_rim() {
    let mut request = request("a^2 + b^2", "-1:1");
    request.look.cost_range = Some("0:0.64".parse().unwrap());
    request.look.view = Some("-60,90".parse().unwrap());
    let picture = Picture::of(request);
    let [across, up, _] = picture.edges();
    let centre = picture.project([0.5, 0.5, 1.0]);
    let (top_band, _) = picture.bands().next_back().unwrap();
    let corners = top_band.elements().iter().filter_map(PathEl::end_point);
    let radii = corners.map(|at| {
        let offset = at - centre;
        2.0 * offset.cross(up).hypot(across.cross(offset)) / across.cross(up).abs()
    });
    // The band's inner edge lies below 0.79.
    let rim: Vec<f64> = radii.filter(|&radius| radius > 0.79).collect();
    assert!(rim.len() > 40 && rim.iter().all(|radius| (radius - 0.8).abs() < 0.003));
}

#[test]
fn under_a_constraint_a_mark_lies_on_the_unpenalised_surface() {
    let mut request = Request {
        source: Source::Example(crate::request::Example::Signals),
        ..Default::default()
    };
    request.cost.penalties = vec![crate::request::Penalty::Ridge(30.0)];
    request.cost.constraint = true;
    request.sweep.marks = vec!["2.5,1.5".parse().unwrap()];
    request.look.panels = vec![Panel::Surface];
    let picture = Picture::of(request);
    let height_map = picture.height_map();
    let [a, b, height] = height_map.shares(picture.spec.panels[0].items.points[0].at);
    assert!((height - height_map.swept_height([a, b])).abs() < 1e-3);
}
