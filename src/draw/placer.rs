//! Finds room for labels. Every panel has one placer, which knows all that is in the way.

use kurbo::{Affine, Point, Rect, Size, Vec2};

use crate::scene::geometry::overlap;

/// The price of crossing a line that a label should never hide, and one that it had better not.
pub const SOLID: f64 = 1000.0;
pub const FAINT: f64 = 7.0;

/// Extra distances from an anchor at which labels are tried. Beyond `LEADER_FROM` they get a leader.
const REACHES: [f64; 8] = [0.0, 4.0, 13.0, 22.0, 34.0, 50.0, 75.0, 110.0];
const LEADER_FROM: f64 = 10.0;
/// Compass points, in sixteenths of a turn anticlockwise from east, best first.
const DIRECTIONS: [u8; 16] = [4, 2, 6, 0, 8, 14, 10, 12, 3, 5, 1, 7, 15, 9, 13, 11];
const PADDING: Size = Size::new(5.0, 2.0);
/// How far a label would rather stand from a solid line.
const BREATHING_ROOM: f64 = 4.0;

/// A rectangle that may be turned.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// Centred on the origin.
    local: Rect,
    to_local: Affine,
    bounds: Rect,
}

impl Footprint {
    pub fn turned(centre: Point, size: Size, angle: f64) -> Self {
        let (local, to_canvas) = (
            Rect::from_center_size(Point::ZERO, size),
            Affine::translate(centre.to_vec2()) * Affine::rotate(angle),
        );
        Self {
            local,
            to_local: to_canvas.inverse(),
            bounds: to_canvas.transform_rect_bbox(local),
        }
    }

    /// The part of a segment that lies on it, as shares of the segment.
    pub fn cut(&self, a: Point, b: Point) -> Option<(f64, f64)> {
        let is_clear = (a.x < self.bounds.x0 && b.x < self.bounds.x0)
            || (a.x > self.bounds.x1 && b.x > self.bounds.x1)
            || (a.y < self.bounds.y0 && b.y < self.bounds.y0)
            || (a.y > self.bounds.y1 && b.y > self.bounds.y1);
        if is_clear {
            None
        } else {
            overlap(self.to_local * a, self.to_local * b, self.local)
        }
    }

    pub fn crosses(&self, line: &[Point]) -> bool {
        line.array_windows().any(|&[a, b]| self.cut(a, b).is_some())
    }

    /// Two rectangles are apart just when one of their four axes separates them.
    pub fn overlaps(&self, other: &Self) -> bool {
        let meets = |a: &Self, b: &Self| {
            (a.to_local * b.to_local.inverse())
                .transform_rect_bbox(b.local)
                .overlaps(a.local)
        };
        self.bounds.overlaps(other.bounds) && meets(self, other) && meets(other, self)
    }
}

impl From<Rect> for Footprint {
    fn from(rect: Rect) -> Self {
        let centre = rect.center().to_vec2();
        Self {
            local: rect - centre,
            to_local: Affine::translate(-centre),
            bounds: rect,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub rect: Rect,
    pub leader: Option<[Point; 2]>,
    /// The index of the anchor that it stands beside.
    pub anchor: usize,
    /// How bad a place it is.
    pub price: f64,
}

impl Placement {
    /// Whether no place could be found that is clear of solid lines.
    pub fn crosses_line(&self) -> bool {
        self.price >= SOLID
    }
}

pub struct Placer {
    area: Rect,
    /// Text and leaders, which neither labels nor leaders may touch.
    taken: Vec<Footprint>,
    /// Labels may not cover these, and leaders had better not.
    markers: Vec<Footprint>,
    /// Lines, each with the price of crossing it.
    lines: Vec<(Vec<Point>, f64)>,
}

impl Placer {
    pub fn within(area: Rect) -> Self {
        Self {
            area,
            taken: Vec::new(),
            markers: Vec::new(),
            lines: Vec::new(),
        }
    }

    pub fn take(&mut self, footprint: impl Into<Footprint>) {
        self.taken.push(footprint.into());
    }

    pub fn take_around(&mut self, centre: Point, radius: f64) {
        self.markers
            .push(Rect::from_center_size(centre, (2.0 * radius, 2.0 * radius)).into());
    }

    pub fn avoid(&mut self, lines: impl IntoIterator<Item = Vec<Point>>, price: f64) {
        self.lines
            .extend(lines.into_iter().map(|line| (line, price)));
    }

    /// What it costs to put a label here, or `None` if that is not allowed.
    pub fn price(&self, footprint: &Footprint) -> Option<f64> {
        let is_free = self.area.contains_rect(footprint.bounds)
            && !self
                .taken
                .iter()
                .chain(&self.markers)
                .any(|taken| taken.overlaps(footprint));
        is_free.then(|| self.crossings(footprint))
    }

    fn crossings(&self, footprint: &Footprint) -> f64 {
        self.lines
            .iter()
            .filter(|(line, _)| footprint.crosses(line))
            .map(|(_, price)| price)
            .sum()
    }

    /// The best place for text of `size` beside one of `anchors`, best first, which are markers of `radius`.
    pub fn beside(&self, anchors: &[Point], radius: f64, size: Size) -> Option<Placement> {
        let size = size + PADDING;
        let mut best: Option<Placement> = None;
        for reach in REACHES {
            for (rank, &anchor) in anchors.iter().enumerate() {
                for (order, direction) in DIRECTIONS.into_iter().enumerate() {
                    let least = reach * 0.5 + order as f64 * 0.2 + rank as f64 * 0.7;
                    if best.is_some_and(|best| best.price <= least) {
                        break;
                    }
                    let heading =
                        Vec2::from_angle(-f64::from(direction) * std::f64::consts::FRAC_PI_8);
                    // On the square around the anchor, so that a corner clears the marker as a side does.
                    let side = heading / heading.x.abs().max(heading.y.abs());
                    let near = anchor + side * (radius + 0.5) + heading * reach;
                    let rect = Rect::from_center_size(
                        near + (side.x * size.width / 2.0, side.y * size.height / 2.0),
                        size,
                    );
                    let Some(crossings) = self.price(&rect.into()) else {
                        continue;
                    };
                    let leader = (reach > LEADER_FROM)
                        .then(|| [anchor + (near - anchor).normalize() * radius, near]);
                    let is_struck = |footprint: &&Footprint| {
                        leader.is_some_and(|line| footprint.crosses(&line))
                    };
                    if self.taken.iter().any(|taken| is_struck(&taken)) {
                        continue;
                    }
                    let struck = self
                        .markers
                        .iter()
                        .filter(is_struck)
                        .filter(|marker| !marker.bounds.contains(anchor));
                    let cramped =
                        self.crossings(&rect.inset(BREATHING_ROOM).into()) >= crossings + SOLID;
                    let price =
                        least + crossings + 9.0 * f64::from(cramped) + 40.0 * struck.count() as f64;
                    if best.is_none_or(|best| price < best.price) {
                        best = Some(Placement {
                            rect,
                            leader,
                            anchor: rank,
                            price,
                        });
                    }
                }
            }
        }
        best
    }

    /// The best place along the top or bottom edge, for text that belongs to no point.
    pub fn along_edge(&self, size: Size) -> Option<Placement> {
        let (size, inner) = (size + PADDING, self.area.inset(-3.0));
        let shares = [
            (1.0, 0.0),
            (0.0, 0.0),
            (0.5, 0.0),
            (1.0, 1.0),
            (0.0, 1.0),
            (0.5, 1.0),
            (1.0, 0.12),
            (0.0, 0.12),
        ];
        let priced = shares.into_iter().filter_map(|(across, down)| {
            let origin = inner.origin()
                + (
                    (inner.width() - size.width) * across,
                    (inner.height() - size.height) * down,
                );
            let rect = Rect::from_origin_size(origin, size);
            Some((self.price(&rect.into())?, rect))
        });
        let (price, rect) = priced.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Placement {
            rect,
            leader: None,
            anchor: 0,
            price,
        })
    }

    pub fn commit(&mut self, placement: Placement) {
        self.take(placement.rect);
        if let Some([from, to]) = placement.leader {
            self.take(Footprint::turned(
                from.midpoint(to),
                Size::new(from.distance(to), 1.0),
                (to - from).angle(),
            ));
        }
    }
}
