//! The shaded facets of a surface.

use kurbo::Point;
use nalgebra::Vector3;

use super::camera::Camera;
use crate::analysis::Terrain;
use crate::draw::annotations::Shares;
use crate::draw::axis::Axis;
use crate::draw::palette::Palette;
use crate::progress::Progress;
use crate::scene::geometry::{clip_polygon_by, polygon};
use crate::scene::{Color, Layer, Pen};
use crate::sweep::{Grid, Linspace};

/// Facets a side, whatever `--steps` is. A bowl needs fewer than a landscape.
const BOWL_FACETS: usize = 32;
const LANDSCAPE_FACETS: usize = 40;
/// Right, up and towards the viewer.
const LIGHT: [f64; 3] = [-0.35, 0.72, 0.6];

/// Returns a few of the mesh's lines, which show where on the canvas it lies.
pub fn draw(
    layer: &mut Layer,
    terrain: &Terrain,
    camera: &Camera,
    heights: &Axis,
    palette: Palette,
) -> Vec<Vec<Point>> {
    let facets = if terrain.slice.cost.is_convex() {
        BOWL_FACETS
    } else {
        LANDSCAPE_FACETS
    };
    let axes = terrain.plane().map(|interval| Linspace {
        interval,
        steps: facets + 1,
    });
    let grid = Grid::sweep(&terrain.slice, &axes, &Progress::default());
    let costs = grid.costs();
    let height = |cost: f64| {
        if cost.is_nan() {
            cost
        } else {
            heights.fraction(cost).max(-0.05)
        }
    };
    let vertex = |i: usize, j: usize| {
        [
            i as f64 / facets as f64,
            j as f64 / facets as f64,
            height(costs[(j, i)]),
        ]
    };
    let at = |a: f64, b: f64| {
        [
            a,
            b,
            height(
                terrain
                    .slice
                    .value(&[axes[0].interval.at(a), axes[1].interval.at(b)]),
            ),
        ]
    };
    // A height field hides only what lies behind it on the floor, so far to near is the painter's order.
    let ordered = |axis: usize, step: usize| {
        if camera.near_end(axis) == 1.0 {
            step
        } else {
            facets - 1 - step
        }
    };
    for (i, j) in
        (0..facets * facets).map(|count| (ordered(0, count % facets), ordered(1, count / facets)))
    {
        let corners = [
            vertex(i, j),
            vertex(i + 1, j),
            vertex(i + 1, j + 1),
            vertex(i, j + 1),
        ];
        let between =
            |a: Shares, b: Shares, share: f64| [0, 1, 2].map(|k| a[k] + share * (b[k] - a[k]));
        let defined = clip_polygon_by(
            &corners,
            |corner| if corner[2].is_nan() { -1.0 } else { 1.0 },
            |a, b, _| last_defined(a, b, at),
        );
        let kept = clip_polygon_by(&defined, |corner| 1.0 + 1e-9 - corner[2], between);
        if kept.len() < 3 {
            continue;
        }
        let height = kept.iter().map(|corner| corner[2].max(0.0)).sum::<f64>() / kept.len() as f64;
        // Most of a bowl is low, so the colours are spread as the square root.
        let color = shaded(
            palette.relief(if terrain.slice.cost.is_convex() {
                height.sqrt()
            } else {
                height
            }),
            [0, 1, 2, 3].map(|corner| camera.turn(defined[corner % defined.len()])),
        );
        // The outline is the mesh, and also closes the seams that anti-aliasing would leave.
        let outline = Pen::solid(
            color.mix(
                if palette.is_print() {
                    Color::BLACK
                } else {
                    Color::WHITE
                },
                0.2,
            ),
            0.4,
        );
        layer.path(
            polygon(
                &kept
                    .iter()
                    .map(|&corner| camera.project(corner))
                    .collect::<Vec<_>>(),
            ),
            Some(color),
            Some(outline),
        );
    }
    let every_other = || (0..=facets).step_by(2);
    let rib = |at: &dyn Fn(usize) -> Shares| {
        every_other()
            .map(at)
            .filter(|corner| corner[2] <= 1.0)
            .map(|corner| camera.project(corner))
            .collect()
    };
    (0..=facets)
        .step_by(4)
        .flat_map(|k| [rib(&|i| vertex(i, k)), rib(&|j| vertex(k, j))])
        .collect()
}

/// Where the function's domain ends between two corners, of which just one is defined.
fn last_defined(a: Shares, b: Shares, at: impl Fn(f64, f64) -> Shares) -> Shares {
    let (mut inside, mut outside) = if a[2].is_nan() { (b, a) } else { (a, b) };
    for _ in 0..16 {
        let middle = at(
            inside[0].midpoint(outside[0]),
            inside[1].midpoint(outside[1]),
        );
        *(if middle[2].is_nan() {
            &mut outside
        } else {
            &mut inside
        }) = middle;
    }
    inside
}

fn shaded(color: Color, corners: [[f64; 3]; 4]) -> Color {
    let [a, b, c, d] = corners.map(Vector3::from);
    let normal = (c - a).cross(&(d - b)).normalize();
    let lit = (normal * normal.z.signum())
        .dot(&Vector3::from(LIGHT))
        .clamp(0.0, 1.0);
    color.mix(Color::hex(0x101828), 0.38 * (1.0 - lit).powf(1.5))
}
