//! Chooses the view from which most of a surface is seen, and its low ground above all.

use kurbo::Vec2;

use super::camera::Camera;
use super::height_map::{HeightMap, Zone};
use crate::draw::annotations::Shares;
use crate::request::View;

/// Each with its handicap: from the first two, both axes rise to the right, as on a graph.
const AZIMUTHS: [(f64, f64); 8] = [
    (-60.0, 0.0),
    (-30.0, 0.01),
    (-120.0, 0.02),
    (-150.0, 0.03),
    (30.0, 0.07),
    (60.0, 0.09),
    (120.0, 0.09),
    (150.0, 0.07),
];
/// Any surface shows more from higher up, but less of its shape.
const ELEVATIONS: [(f64, f64); 4] = [(24.0, 0.0), (31.0, 0.02), (39.0, 0.12), (48.0, 0.4)];
/// What it is worth to see the minimum, and all the marks and steps, where all the surface is worth 1.
const MINIMUM_WORTH: f64 = 0.6;
const POINTS_WORTH: f64 = 0.25;
/// The floor lies below the J axis, by a share of it that shows the rings around the minimum's foot.
const LEAST_DROP: f64 = 0.45;
const MOST_DROP: f64 = 0.72;
/// A surface with this many minima has hills, and with this many they hide one another.
const HILLY: usize = 3;
const CROWDED: usize = 6;
/// Those of a crowded surface are seen only from here, with its handicap.
const STEEP_ELEVATION: (f64, f64) = (58.0, 0.5);
/// Hills need the height more than their floor does.
const DROP_UNDER_HILLS: f64 = 0.15;
const FOOT_CLEARANCE: f64 = 0.16;
/// What it is worth to look along a valley, so that both its walls are seen to rise.
const RISE_WORTH: f64 = 0.5;
/// Samples along a side of the table of heights, which is also how finely rays are followed.
const NODES: usize = 41;
/// The surface is looked at in every so many of those samples.
const STRIDE: usize = 4;
/// A point counts as seen only if the eye clears what is before it by this angle, in degrees.
const GRAZING: f64 = 4.0;

/// A surface in brief, with the points on it that the figure is about.
pub struct Sketch {
    /// Row by row.
    heights: Vec<f64>,
    minimum: Option<Shares>,
    /// Marks and steps.
    points: Vec<Shares>,
    /// How many minima are in view.
    minima: usize,
}

impl Sketch {
    pub fn new(
        height_map: &HeightMap,
        minimum: Option<Shares>,
        points: Vec<Shares>,
        minima: usize,
    ) -> Self {
        let heights = (0..NODES * NODES).map(|node| height_map.swept_height(place(node)));
        Self {
            heights: heights.collect(),
            minimum,
            points,
            minima,
        }
    }

    /// Points that the surface stays within: the samples that are shown, and those that it is cut off beside.
    pub fn samples(&self) -> impl Iterator<Item = Shares> {
        (0..self.heights.len()).filter_map(|node| {
            let ([a, b], height) = (place(node), self.heights[node]);
            let steps = [0, 1, -1, NODES as isize, -(NODES as isize)];
            let mut around = steps
                .into_iter()
                .filter_map(|step| self.heights.get(node.checked_add_signed(step)?));
            let is_needed = around.any(|&beside| Zone::for_height(beside) == Zone::Shown);
            (is_needed && !height.is_nan()).then_some([a, b, height.clamp(0.0, 1.0)])
        })
    }

    /// Along the ray from a point to the eye, how high it is over the surface.
    fn clearances(&self, from: Shares, towards_eye: Shares) -> impl Iterator<Item = f64> {
        let stride = 1.0 / (NODES - 1) as f64 / towards_eye[0].abs().max(towards_eye[1].abs());
        (1..NODES).map_while(move |step| {
            let [a, b, height] =
                [0, 1, 2].map(|axis| from[axis] + towards_eye[axis] * stride * step as f64);
            let is_in_box = height <= 1.0 && a.min(b) >= 0.0 && a.max(b) <= 1.0;
            is_in_box.then(|| height - self.height_near(a, b))
        })
    }

    fn sees(&self, from: Shares, towards_eye: Shares) -> bool {
        !self
            .clearances(from, towards_eye)
            .any(|clearance| clearance < 0.0)
    }

    /// How far below the J axis the floor must lie, for the eye to see under the surface to the minimum's foot.
    fn drop_needed(&self, towards_eye: Shares) -> f64 {
        self.minimum.map_or(0.0, |[a, b, _]| {
            self.clearances([a, b, 0.0], towards_eye)
                .fold(0.0, f64::max)
        })
    }

    /// How far the surface bends up or down from its middle to the viewer's left and right.
    fn rise_across(&self, [a, b, _]: Shares) -> f64 {
        let sideways = Vec2::new(a, b).normalize().turn_90() / 2.0;
        let [left, middle, right] = [-sideways, Vec2::ZERO, sideways].map(|offset| {
            self.height_near(0.5 + offset.x, 0.5 + offset.y)
                .clamp(0.0, 1.0)
        });
        // `max` turns a gap into no rise.
        (left.midpoint(right) - middle).abs().max(0.0)
    }

    fn height_near(&self, a: f64, b: f64) -> f64 {
        let [column, row] = [a, b].map(|share| (share * (NODES - 1) as f64 + 0.5) as usize);
        self.heights[row * NODES + column]
    }

    /// The merit of a direction if nothing were hidden from it.
    fn most_merit(&self, towards_eye: Shares) -> f64 {
        1.0 + RISE_WORTH * self.rise_across(towards_eye)
            + MINIMUM_WORTH * f64::from(self.minimum.is_some())
            + POINTS_WORTH * f64::from(!self.points.is_empty())
    }

    /// How well the surface shows from one direction.
    fn merit(&self, towards_eye: Shares) -> f64 {
        let mut seen = 0.0;
        let mut whole = f64::MIN_POSITIVE;
        for row in (STRIDE / 2..NODES).step_by(STRIDE) {
            for node in (row * NODES + STRIDE / 2..(row + 1) * NODES).step_by(STRIDE) {
                let ([a, b], height) = (place(node), self.heights[node]);
                if Zone::for_height(height) == Zone::Shown {
                    let weight = 1.2 - height;
                    whole += weight;
                    seen += weight * f64::from(self.sees([a, b, height], towards_eye));
                }
            }
        }
        let points = self.points.iter();
        let points_seen = points.filter(|&&at| self.sees(at, towards_eye)).count();
        let sees_minimum = self.minimum.is_some_and(|at| self.sees(at, towards_eye));
        seen / whole
            + RISE_WORTH * self.rise_across(towards_eye)
            + MINIMUM_WORTH * f64::from(sees_minimum)
            + POINTS_WORTH * points_seen as f64 / self.points.len().max(1) as f64
    }
}

fn place(node: usize) -> [f64; 2] {
    [node % NODES, node / NODES].map(|index| index as f64 / (NODES - 1) as f64)
}

/// One camera for all the surfaces, which looks from `asked` if that is given.
pub fn camera(sketches: &[Sketch], asked: Option<View>) -> Camera {
    let view = asked.unwrap_or_else(|| best_view(sketches));
    if sketches.iter().all(|sketch| sketch.minima >= HILLY) {
        return Camera::new(view, -DROP_UNDER_HILLS);
    }
    let towards_eye = Camera::new(view, 0.0).towards_eye();
    let drops = sketches
        .iter()
        .map(|sketch| sketch.drop_needed(towards_eye));
    let drop = drops.fold(0.0, f64::max) + FOOT_CLEARANCE;
    Camera::new(view, -drop.clamp(LEAST_DROP, MOST_DROP))
}

fn best_view(sketches: &[Sketch]) -> View {
    let mut best = (f64::NEG_INFINITY, AZIMUTHS[0].0, ELEVATIONS[0].0);
    let is_crowded = sketches.iter().any(|sketch| sketch.minima >= CROWDED);
    for (azimuth, turned) in AZIMUTHS {
        for (elevation, raised) in ELEVATIONS
            .into_iter()
            .chain(is_crowded.then_some(STEEP_ELEVATION))
        {
            let lowered = View {
                azimuth,
                elevation: elevation - GRAZING,
            };
            let towards_eye = Camera::new(lowered, 0.0).towards_eye();
            let score = |merit: fn(&Sketch, Shares) -> f64| {
                let merits = sketches.iter().map(|sketch| merit(sketch, towards_eye));
                merits.sum::<f64>() / sketches.len() as f64 - turned - raised
            };
            if score(Sketch::most_merit) > best.0 {
                let score = score(Sketch::merit);
                if score > best.0 {
                    best = (score, azimuth, elevation);
                }
            }
        }
    }
    let (_, azimuth, elevation) = best;
    View { azimuth, elevation }
}
