//! The surface as a few large shapes: bands of height, shade over them, and lines over that.
//!
//! Along any ray from above, nearer is higher. So bands painted from the lowest up hide one another
//! rightly with no sorting, and their edges follow the cost and never the facets. Shade and lines
//! are translucent, and so are cut to what the eye sees.

use kurbo::{BezPath, Point};
use nalgebra::Vector3;

use super::camera::Camera;
use super::faces::{Face, Faces, Vertex, in_box, is_sliver, on_canvas};
use super::height_map::{HeightMap, Tones, Zone};
use super::sheet::Sheet;
use super::sight::{Side, Sight};
use crate::draw::annotations::{Shares, between};
use crate::draw::isolines;
use crate::draw::scene::{Color, Layer};
use crate::figure::spec::{Palette, Pen};
use crate::math::bisection::bisect;
use crate::math::geometry::thinned;
use crate::math::parallel;

/// Bands of height and layers of shade, and the share of the light that is left under all of those.
pub const BANDS: usize = 36;
const SHADES: usize = 14;
const DEEPEST_SHADE: f64 = 0.55;
/// A surface of more triangles than this is rough: its features are so small that half the steps will do.
const ROUGH: usize = 20_000;
/// Right, up and towards the viewer, of unit length.
const LIGHT: Vector3<f64> = Vector3::new(-0.38, 0.69, 0.616);
/// The cosines of the angle to the light at which shade begins, and at which it is deepest.
const FULLY_LIT: f64 = 0.9;
const UNLIT: f64 = -0.4;
/// The least shade of the underside, which tells it from the top where they meet.
const UNDERSIDE_SHADE: f64 = 0.25;
/// Spaces between the lines of the net along each axis.
const NET: usize = 16;
pub const RING_WIDTH: f64 = 0.65;
/// A line is tested for being hidden at least this often, in units.
const SIGHT_SPACING: f64 = 5.0;
/// Bisections that find where something passes out of sight.
const HALVINGS: usize = 6;

/// About the nanoseconds that painting takes for each triangle.
const TRIANGLE_WORK: usize = 1000;

/// `count` − 1 values that part 0 to 1 evenly.
fn partition(count: usize) -> Vec<f64> {
    (1..count).map(|step| step as f64 / count as f64).collect()
}

/// What is painted, from the bottom up. None depends on another.
enum Coat {
    Bands,
    Shade,
    Lines,
}

pub struct Painter<'a> {
    pub height_map: &'a HeightMap<'a>,
    pub tones: Tones,
    pub camera: Camera,
    pub sight: &'a Sight,
    pub palette: Palette,
}

impl Painter<'_> {
    pub fn paint(&self, layer: &mut Layer, Faces(faces): &Faces) {
        let triangles: usize = faces
            .iter()
            .map(|face| face.sheet.mesh.triangles.len())
            .sum();
        let coarseness = if triangles > ROUGH { 2 } else { 1 };
        let coats = [Coat::Bands, Coat::Shade, Coat::Lines];
        let painted = parallel::map(triangles * TRIANGLE_WORK, coats, |coat| {
            let mut layer = Layer::default();
            match coat {
                Coat::Bands => self.paint_bands(&mut layer, faces, BANDS / coarseness),
                Coat::Shade => self.paint_shade(&mut layer, faces, SHADES / coarseness),
                Coat::Lines => self.draw_lines(&mut layer, faces),
            }
            layer
        });
        for coat in painted {
            layer.0.extend(coat.0);
        }
    }

    fn draw_lines(&self, layer: &mut Layer, faces: &[Face; 2]) {
        let ink = self.shadow();
        let net = if self.palette.is_print() {
            Pen::solid(ink.with_opacity(0.2), 0.35)
        } else {
            Pen::solid(Color::WHITE.with_opacity(0.3), 0.4)
        };
        self.draw_net(layer, faces, net);
        self.draw_rings(layer, Pen::solid(ink.with_opacity(0.55), RING_WIDTH));
        self.draw_edges(layer, faces, Pen::solid(ink.with_opacity(0.75), 0.6));
    }

    /// Where the surface ends, and where it turns away from the eye.
    fn draw_edges(&self, layer: &mut Layer, faces: &[Face; 2], pen: Pen) {
        for face in faces {
            for rim in face.sheet.rims().iter().filter(|rim| !is_sliver(rim)) {
                let rim: Vec<Shares> = rim.iter().map(|vertex| vertex.shares).collect();
                self.draw_seen(layer, &rim, face.side, pen);
            }
        }
    }

    fn shadow(&self) -> Color {
        if self.palette.is_print() {
            Color::BLACK
        } else {
            Color::hex(0x06224a)
        }
    }

    /// Each band reaches under the next one to be painted, so that no seam can show.
    fn paint_bands(&self, layer: &mut Layer, faces: &[Face; 2], bands: usize) {
        let steps = partition(bands);
        let mut tones = faces.each_ref().map(|face| {
            let sheet = &face.sheet;
            sheet.levels(|vertex| self.tones.at(vertex.shares[2]), &steps)
        });
        for turn in 0..bands {
            let (band, ranks) = if self.camera.is_above() {
                (turn, [turn, turn + 1])
            } else {
                let band = bands - 1 - turn;
                (band, [band.saturating_sub(1), band])
            };
            let mut region = BezPath::new();
            for (face, tones) in faces.iter().zip(&mut tones) {
                face.add_outlines(tones.band(ranks, on_canvas), &mut region);
            }
            layer.union(
                region,
                self.palette.surface(band as f64 / (bands - 1) as f64),
            );
        }
    }

    /// Layers that lie within one another, so that shade deepens with no seam.
    fn paint_shade(&self, layer: &mut Layer, faces: &[Face; 2], layers: usize) {
        let steps = partition(layers + 1);
        let mut regions = vec![BezPath::new(); layers];
        for face in faces {
            let seen = face.sheet.mesh.cut(
                |vertex| self.sight.sees(vertex.shares, face.side),
                |from, to| Vertex::new(between(from.shares, to.shares, 0.5), &self.camera),
                HALVINGS,
            );
            let seen = Sheet::new(seen.part(|_| true));
            let mut shades = seen.levels(|vertex| self.shade(vertex.shares, face.side), &steps);
            for (depth, region) in (1..).zip(&mut regions) {
                face.add_outlines(shades.band([depth, layers], on_canvas), region);
            }
        }
        let opacity = 1.0 - DEEPEST_SHADE.powf(1.0 / layers as f64);
        for region in regions {
            layer.union(region, self.shadow().with_opacity(opacity));
        }
    }

    /// From 0 where a side faces the light to 1 where it faces away.
    fn shade(&self, shares: Shares, side: Side) -> f64 {
        let normal = self.camera.normal(self.height_map.slope(shares)) * side.sign();
        let shade = (FULLY_LIT - normal.dot(&LIGHT)) / (FULLY_LIT - UNLIT);
        match side {
            Side::Top => shade,
            Side::Under => UNDERSIDE_SHADE + (1.0 - UNDERSIDE_SHADE) * shade,
        }
    }

    /// The lines along which one parameter is constant.
    fn draw_net(&self, layer: &mut Layer, faces: &[Face; 2], pen: Pen) {
        let steps = partition(NET);
        for face in faces {
            for axis in 0..2 {
                let mut net = face.sheet.levels(|vertex| vertex.shares[axis], &steps);
                for line in (0..steps.len()).flat_map(|level| net.lines(level, in_box)) {
                    self.draw_seen(layer, &line, face.side, pen);
                }
            }
        }
    }

    /// The floor's contours, lifted to their heights.
    fn draw_rings(&self, layer: &mut Layer, pen: Pen) {
        // Lines come thinned for the scale that they are placed at.
        let [scale, ..] = self.camera.lengths();
        for contour in &self.height_map.field.contours {
            let height = self.height_map.heights.fraction(contour.height);
            if Zone::for_height(height) != Zone::Shown {
                continue;
            }
            for line in isolines::lines(&contour.outlines, |share| {
                (share.to_vec2() * scale).to_point()
            }) {
                let lifted = line.iter().map(|at| [at.x / scale, at.y / scale, height]);
                let ring: Vec<Shares> = lifted.collect();
                for piece in pieces(&self.camera, &ring, |at| self.shows_ring(at)) {
                    layer.line(&piece, pen);
                }
            }
        }
    }

    /// A contour also runs round each gap, where there is no surface for it to lie on.
    fn shows_ring(&self, shares @ [a, b, _]: Shares) -> bool {
        let is_in_gap =
            self.height_map.field.has_gaps && self.height_map.swept_height([a, b]).is_nan();
        !is_in_gap && !self.sight.hides(shares)
    }

    fn draw_seen(&self, layer: &mut Layer, line: &[Shares], side: Side, pen: Pen) {
        for piece in pieces(&self.camera, line, |shares| self.sight.sees(shares, side)) {
            layer.line(&piece, pen);
        }
    }
}

/// The pieces of a line that are `wanted`, on the canvas.
pub fn pieces(
    camera: &Camera,
    line: &[Shares],
    wanted: impl Fn(Shares) -> bool,
) -> Vec<Vec<Point>> {
    let mut pieces = Vec::new();
    let mut last = line[0];
    let mut piece: Vec<Point> = Vec::from_iter(wanted(last).then(|| camera.project(last)));
    for &[from, to] in line.array_windows() {
        let length = (camera.project(to) - camera.project(from)).hypot2().sqrt();
        let stops = (length / SIGHT_SPACING).ceil() as usize;
        for stop in 1..=stops {
            let here = between(from, to, stop as f64 / stops as f64);
            let is_wanted = wanted(here);
            if is_wanted == piece.is_empty() {
                let ends = if is_wanted {
                    [here, last]
                } else {
                    [last, here]
                };
                let edge = bisect(ends, &wanted, |a, b| between(a, b, 0.5), HALVINGS);
                piece.push(camera.project(edge));
            }
            if is_wanted && stop == stops {
                piece.push(camera.project(here));
            } else if !is_wanted && !piece.is_empty() {
                pieces.push(thinned(&piece));
                piece.clear();
            }
            last = here;
        }
    }
    if !piece.is_empty() {
        pieces.push(thinned(&piece));
    }
    pieces
}
