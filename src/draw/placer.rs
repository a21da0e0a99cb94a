//! Finds room for labels. Every panel has one placer, which knows all that is in the way.

use std::f64::consts::FRAC_PI_8;

use kurbo::{Point, Rect, Size, Vec2};

pub use super::footprint::Footprint;
use super::footprint::bounds_of;

/// The penalty of crossing a line that a label should never hide, and one that it had better not.
pub const SOLID: f64 = 1000.0;
pub const FAINT: f64 = 7.0;
/// What a plate adds to its text. A line's box has some room of its own above and below.
pub const PADDING: Size = Size::new(8.0, 4.0);

/// Extra distances from an anchor at which labels are tried. Beyond `LEADER_FROM` they get a leader.
const REACHES: [f64; 13] = [
    0.0, 4.0, 12.0, 19.0, 27.0, 36.0, 46.0, 58.0, 74.0, 94.0, 120.0, 155.0, 200.0,
];
const LEADER_FROM: f64 = 10.0;
/// Compass points, in sixteenths of a turn anticlockwise from east, best first.
const DIRECTIONS: [u8; 16] = [4, 2, 6, 0, 8, 14, 10, 12, 3, 5, 1, 7, 15, 9, 13, 11];
/// Places along the edge, as shares of the free width and height, best first.
const EDGE_PLACES: [(f64, f64); 8] = [
    (1.0, 0.0),
    (0.0, 0.0),
    (0.5, 0.0),
    (1.0, 1.0),
    (0.0, 1.0),
    (0.5, 1.0),
    (1.0, 0.12),
    (0.0, 0.12),
];
const EDGE_MARGIN: f64 = 3.0;
/// How far a label would rather stand from a solid line.
const BREATHING_ROOM: f64 = 3.0;

/// The penalties of a unit of reach, and of each step down the lists of directions and anchors.
const REACH_PENALTY: f64 = 0.5;
const DIRECTION_PENALTY: f64 = 0.2;
const ANCHOR_PENALTY: f64 = 0.7;
const CRAMPED_PENALTY: f64 = 9.0;
/// The penalties of a leader that strikes a marker, and one that crosses a solid line.
const STRUCK_MARKER_PENALTY: f64 = 40.0;
const STRUCK_LINE_PENALTY: f64 = 28.0;
/// A label on a leader that stands this near to some other marker would be read as that one's.
const MISREAD_DISTANCE: f64 = 5.0;
const MISREAD_PENALTY: f64 = 25.0;
/// A leader may touch the line that its anchor lies on for this far.
const LEADER_ROOT: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub rect: Rect,
    pub leader: Option<[Point; 2]>,
    /// The index of the anchor that it stands beside.
    pub anchor: usize,
    /// How bad a place it is.
    pub penalty: f64,
}

impl Placement {
    /// Whether no place could be found that is clear of solid lines.
    pub fn crosses_line(&self) -> bool {
        self.penalty >= SOLID
    }
}

/// Points with the box that holds them, which spares most tests.
struct Polyline {
    points: Vec<Point>,
    bounds: Rect,
}

impl Polyline {
    fn new(points: Vec<Point>) -> Option<Self> {
        let bounds = bounds_of(points.iter().copied())?;
        Some(Self { points, bounds })
    }

    fn closed(mut corners: Vec<Point>) -> Option<Self> {
        corners.extend(corners.first().copied());
        Self::new(corners)
    }

    fn is_near(&self, footprint: &Footprint) -> bool {
        self.bounds.overlaps(footprint.bounds())
    }

    fn is_crossed_by(&self, footprint: &Footprint) -> bool {
        self.is_near(footprint) && footprint.crosses(&self.points)
    }
}

pub struct Placer {
    area: Rect,
    /// Text and leaders, which neither labels nor leaders may touch.
    taken: Vec<Footprint>,
    /// Labels may not cover these, and leaders had better not.
    markers: Vec<Footprint>,
    /// Lines, each with the penalty of crossing it.
    lines: Vec<(Polyline, f64)>,
    /// Closed outlines of what the figure is about.
    protected: Vec<Polyline>,
    /// Closed outlines of where no text may stand, even without a plate.
    covered: Vec<Polyline>,
}

impl Placer {
    pub fn within(area: Rect) -> Self {
        Self {
            area,
            taken: Vec::new(),
            markers: Vec::new(),
            lines: Vec::new(),
            protected: Vec::new(),
            covered: Vec::new(),
        }
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn take(&mut self, footprint: impl Into<Footprint>) {
        self.taken.push(footprint.into());
    }

    pub fn take_around(&mut self, centre: Point, radius: f64) {
        let square = Rect::from_center_size(centre, (2.0 * radius, 2.0 * radius));
        self.markers.push(square.into());
    }

    pub fn avoid(&mut self, lines: impl IntoIterator<Item = Vec<Point>>, penalty: f64) {
        for line in lines.into_iter().filter_map(Polyline::new) {
            self.lines.push((line, penalty));
        }
    }

    /// Keeps every plate out of a polygon.
    pub fn protect(&mut self, outline: Vec<Point>) {
        self.protected.extend(Polyline::closed(outline));
    }

    /// Keeps all text out of a polygon.
    pub fn cover(&mut self, outline: Vec<Point>) {
        self.covered.extend(Polyline::closed(outline));
    }

    /// What it costs to put bare text here, or `None` if that is not allowed.
    pub fn penalty(&self, footprint: &Footprint) -> Option<f64> {
        self.is_free(footprint).then(|| self.crossings(footprint))
    }

    /// As `penalty`, for text on a plate.
    fn plate_penalty(&self, rect: Rect) -> Option<f64> {
        let footprint = Footprint::from(rect);
        let is_allowed = self.is_free(&footprint) && !touches_any(&footprint, &self.protected);
        is_allowed.then(|| self.crossings(&footprint))
    }

    fn is_free(&self, footprint: &Footprint) -> bool {
        let mut obstacles = self.taken.iter().chain(&self.markers);
        self.area.contains_rect(footprint.bounds())
            && !obstacles.any(|obstacle| obstacle.overlaps(footprint))
            && !touches_any(footprint, &self.covered)
    }

    fn crossings(&self, footprint: &Footprint) -> f64 {
        self.lines
            .iter()
            .filter(|(line, _)| line.is_crossed_by(footprint))
            .map(|(_, penalty)| penalty)
            .sum()
    }

    /// Whether any line, however faint, runs through `rect`.
    pub fn is_struck(&self, rect: Rect) -> bool {
        self.crossings(&rect.into()) > 0.0
    }

    fn crosses_solid_line(&self, footprint: &Footprint) -> bool {
        self.lines
            .iter()
            .any(|(line, penalty)| *penalty >= SOLID && line.is_crossed_by(footprint))
    }

    /// The best place for a box of `size` beside one of `anchors`, best first, which are markers of `radius`.
    pub fn beside(&self, anchors: &[Point], radius: f64, size: Size) -> Option<Placement> {
        let mut best: Option<Placement> = None;
        for reach in REACHES {
            for (rank, &anchor) in anchors.iter().enumerate() {
                for (order, direction) in DIRECTIONS.into_iter().enumerate() {
                    let least = reach * REACH_PENALTY
                        + order as f64 * DIRECTION_PENALTY
                        + rank as f64 * ANCHOR_PENALTY;
                    let to_beat = best.map_or(f64::INFINITY, |best| best.penalty);
                    if to_beat <= least {
                        break;
                    }
                    let heading = Vec2::from_angle(-f64::from(direction) * FRAC_PI_8);
                    // On the square around the anchor, so that a corner clears the marker as a side does.
                    let side = heading / heading.x.abs().max(heading.y.abs());
                    let near = anchor + side * (radius + 0.5) + heading * reach;
                    let root = anchor + (near - anchor).normalize() * radius;
                    let candidate = Placement {
                        rect: rect_beyond(near, side, size),
                        leader: (reach > LEADER_FROM).then_some([root, near]),
                        anchor: rank,
                        penalty: least,
                    };
                    best = self.with_penalty(candidate, anchor, to_beat).or(best);
                }
            }
        }
        best
    }

    /// The candidate with its whole penalty, if it is allowed and that is below `to_beat`.
    fn with_penalty(
        &self,
        mut candidate: Placement,
        anchor: Point,
        to_beat: f64,
    ) -> Option<Placement> {
        candidate.penalty += self.plate_penalty(candidate.rect)?;
        if candidate.penalty >= to_beat {
            return None;
        }
        if let Some(leader) = candidate.leader {
            candidate.penalty += self.leader_penalty(leader, anchor)?;
            let surroundings = candidate.rect.inset(MISREAD_DISTANCE).into();
            if self.markers.iter().any(|it| it.overlaps(&surroundings)) {
                candidate.penalty += MISREAD_PENALTY;
            }
        }
        if self.crosses_solid_line(&candidate.rect.inset(BREATHING_ROOM).into()) {
            candidate.penalty += CRAMPED_PENALTY;
        }
        (candidate.penalty < to_beat).then_some(candidate)
    }

    fn leader_penalty(&self, leader: [Point; 2], anchor: Point) -> Option<f64> {
        if self.taken.iter().any(|taken| taken.crosses(&leader)) {
            return None;
        }
        let mut penalty = 0.0;
        for marker in &self.markers {
            if marker.crosses(&leader) && !marker.bounds().contains(anchor) {
                penalty += STRUCK_MARKER_PENALTY;
            }
        }
        let [root, tip] = leader;
        let clear_of_root = root + (tip - root).normalize() * LEADER_ROOT;
        if self.crosses_solid_line(&Footprint::along([clear_of_root, tip])) {
            penalty += STRUCK_LINE_PENALTY;
        }
        Some(penalty)
    }

    /// The best place along the top or bottom edge, for text that belongs to no point.
    pub fn along_edge(&self, size: Size) -> Option<Placement> {
        let size = size + PADDING;
        let inner = self.area.inset(-EDGE_MARGIN);
        let free = inner.size() - size;
        let placements = EDGE_PLACES.into_iter().filter_map(|(across, down)| {
            let origin = inner.origin() + (free.width * across, free.height * down);
            let rect = Rect::from_origin_size(origin, size);
            Some(Placement {
                rect,
                leader: None,
                anchor: 0,
                penalty: self.plate_penalty(rect)?,
            })
        });
        placements.min_by(|a, b| a.penalty.total_cmp(&b.penalty))
    }

    pub fn commit(&mut self, placement: Placement) {
        // Plates that touched would read as one.
        self.take(placement.rect.inset(1.0));
        self.taken.extend(placement.leader.map(Footprint::along));
    }
}

fn touches_any(footprint: &Footprint, outlines: &[Polyline]) -> bool {
    outlines
        .iter()
        .any(|outline| outline.is_near(footprint) && footprint.touches(&outline.points))
}

/// The rectangle that has `near` on its outline and lies on `side` of it.
fn rect_beyond(near: Point, side: Vec2, size: Size) -> Rect {
    let shift = Vec2::new(side.x * size.width, side.y * size.height) / 2.0;
    Rect::from_center_size(near + shift, size)
}
