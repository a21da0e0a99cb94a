//! The still figure, in groups that the script can hide and move.

use kurbo::{Rect, Vec2};

use crate::draw::Drawing;
use crate::draw::scene::{Layer, Scene, Shape};
use crate::export::svg;
use crate::figure::spec::Moment;

/// Around a panel, for a handle on its edge.
const MARGIN: Vec2 = Vec2::new(10.0, 6.0);
/// Text that is this near the middle of the figure was centred on it.
const CENTRED: f64 = 0.01;

pub struct Parts {
    pub svg: String,
    /// Each panel with its title.
    pub tiles: Vec<Rect>,
    /// What the panels share, above them and below.
    pub strips: [Rect; 2],
}

/// Whose a shape is that no panel drew.
enum Owner {
    Panel(usize),
    Strip(usize),
}

impl Parts {
    /// With descents, each overlay is written twice: `still` has them, and `bare` is shown once the reader takes over.
    pub fn new(drawing: &Drawing, has_descents: bool) -> Self {
        let scene = &drawing.scene;
        let moments: &[(&str, Moment)] = if has_descents {
            &[
                (" still", Moment::Finished),
                (" bare", Moment::WithoutDescents),
            ]
        } else {
            &[("", Moment::Finished)]
        };
        let (titles, strips) = loose_shapes(scene);
        let mut parts: Vec<(String, Layer)> = Vec::new();
        let mut tiles = Vec::new();
        for (index, (group, title)) in scene.groups.iter().zip(titles).enumerate() {
            let tile = bounds(&title).map_or(group.room, |title| title.union(group.room));
            tiles.push(
                tile.inflate(MARGIN.x, MARGIN.y)
                    .intersect(scene.size.to_rect()),
            );
            let backdrop = scene.backdrop.0[group.shapes.clone()].to_vec();
            parts.push((format!("panel{index}"), Layer(backdrop)));
            parts.push((format!("panel{index} title"), title));
            for &(class, moment) in moments {
                parts.push((
                    format!("panel{index}{class}"),
                    drawing.overlay_of(index, moment),
                ));
            }
        }
        let [above, mut below] = strips;
        parts.push(("strip0".to_owned(), above.clone()));
        parts.push(("strip1".to_owned(), below.clone()));
        for &(class, moment) in moments {
            let key = drawing.overlay_outside(moment);
            below.extend(&key);
            parts.push((format!("strip1{class}"), key));
        }
        let filled = parts.iter().filter(|(_, layer)| !layer.0.is_empty());
        let classed: Vec<(&str, &[Shape])> = filled
            .map(|(class, layer)| (class.as_str(), &layer.0[..]))
            .collect();
        Self {
            svg: svg::encode_parts(scene, &classed),
            tiles,
            strips: [above, below].map(|strip| bounds(&strip).unwrap_or(Rect::ZERO)),
        }
    }
}

/// The shapes outside every group: each panel's title, and the two strips.
fn loose_shapes(scene: &Scene) -> (Vec<Layer>, [Layer; 2]) {
    let mut titles = vec![Layer::default(); scene.groups.len()];
    let mut strips = [Layer::default(), Layer::default()];
    for (index, shape) in scene.backdrop.0.iter().enumerate() {
        if scene
            .groups
            .iter()
            .any(|group| group.shapes.contains(&index))
        {
            continue;
        }
        match owner(scene, shape.bounds()) {
            Owner::Panel(panel) => titles[panel].0.push(shape.clone()),
            Owner::Strip(strip) => strips[strip].0.push(shape.clone()),
        }
    }
    (titles, strips)
}

/// A title is the nearest panel's below it, unless it stands over the whole figure.
fn owner(scene: &Scene, shape: Rect) -> Owner {
    let centre = shape.center();
    let rooms = || scene.groups.iter().map(|group| group.room);
    if rooms().all(|room| room.y0 < centre.y) {
        return Owner::Strip(1);
    }
    let is_topmost = rooms().all(|room| room.y0 > centre.y);
    if is_topmost && (centre.x - scene.size.width / 2.0).abs() < CENTRED {
        return Owner::Strip(0);
    }
    let beneath = rooms()
        .enumerate()
        .filter(|(_, room)| room.y0 > centre.y && (room.x0..room.x1).contains(&centre.x));
    let nearest = beneath.min_by(|(_, a), (_, b)| a.y0.total_cmp(&b.y0));
    nearest.map_or(Owner::Strip(0), |(panel, _)| Owner::Panel(panel))
}

fn bounds(layer: &Layer) -> Option<Rect> {
    layer
        .0
        .iter()
        .map(Shape::bounds)
        .reduce(|all, one| all.union(one))
}
