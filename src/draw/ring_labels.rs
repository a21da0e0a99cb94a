//! Contour lines with their heights set upright in gaps of the line.

use kurbo::{Point, Size};

use super::canvas::Canvas;
use super::chart::Chart;
use super::footprint::Footprint;
use super::isolines;
use super::placer::{Placer, SOLID};
use super::scene::Layer;
use crate::figure::spec::{Contour, MapSpec, Pen};

const TEXT: f64 = 10.0;
/// The gap in the line is this much longer than its label.
const GAP: f64 = 4.0;
/// The digits fill this share of their line's height.
const DIGIT_SHARE: f64 = 0.85;
/// A label of one digit is narrower than this share of its height.
const LONE_DIGIT_SHAPE: f64 = 0.7;
/// Other labels and paths stay this far off.
const CLEARANCE: Size = Size::new(9.0, 2.5);
/// The most places that are tried on one contour, and the least distance between them.
const TRIES: f64 = 80.0;
const LEAST_SPACING: f64 = 4.0;
/// A line is labelled only if it is this many times as long as the label, and a ring if enough of it stays.
const SHORTEST_LINE: f64 = 1.8;
const SHORTEST_RING: f64 = 5.0;
/// The penalties for a unit of bend under a label, a radian of tilt, and a unit away from the label before.
const BEND: f64 = 12.0;
const TILT: f64 = 24.0;
const DISTANCE: f64 = 0.25;
/// A label that touches a neighbouring contour could be read as that one's.
const TOUCH: f64 = 60.0;
const WIDTH: f64 = 0.7;

/// A place for a label on its line.
#[derive(Clone, Copy, Debug)]
struct Site {
    centre: Point,
    angle: f64,
    penalty: f64,
}

impl Site {
    fn footprint(&self, size: Size) -> Footprint {
        Footprint::turned(self.centre, size, self.angle)
    }
}

/// Labels line up outwards from the minimum where they can.
pub fn draw(canvas: &mut Canvas, chart: &Chart, map: &MapSpec, placer: &mut Placer) {
    let (palette, field) = (canvas.palette, &map.field);
    let contours = field.contours.iter();
    let lines: Vec<Vec<Vec<Point>>> = contours
        .map(|contour| isolines::lines(&contour.outlines, |share| chart.at(share.x, share.y)))
        .collect();
    let focus = map.focus.map(|at| chart.place(at));
    let mut focus = focus
        .filter(|&at| chart.area.contains(at))
        .unwrap_or(chart.area.center());
    let mut gaps = Vec::new();
    let mut labels = Layer::default();
    for (level, contour) in field.contours.iter().enumerate() {
        let Some(name) = &contour.label else { continue };
        let text = canvas.fonts.set(name, TEXT);
        if let Some(site) = best_site(&lines, level, text.size(), focus, placer) {
            gaps.push(site.footprint(text.size() + Size::new(GAP, 0.0)));
            placer.take(site.footprint(text.size() + CLEARANCE));
            labels.text(text, site.centre, site.angle, field.ink(level, palette));
            focus = site.centre;
        }
    }
    for (level, mut pieces) in lines.into_iter().enumerate() {
        for gap in &gaps {
            pieces = pieces.iter().flat_map(|line| outside(line, gap)).collect();
        }
        let (ink, band) = (field.ink(level, palette), field.band(level + 1, palette));
        let pen = if field.contours[level].is_special {
            Pen::solid(ink.mix(band, 0.15), Contour::SPECIAL_WIDTH)
        } else {
            Pen::solid(ink.mix(band, 0.5), WIDTH)
        };
        for piece in &pieces {
            canvas.backdrop.line(piece, pen);
        }
    }
    canvas.backdrop.extend(&labels);
}

fn best_site(
    lines: &[Vec<Vec<Point>>],
    level: usize,
    size: Size,
    focus: Point,
    placer: &Placer,
) -> Option<Site> {
    let paths: Vec<Measured> = lines[level]
        .iter()
        .map(|line| Measured::new(line))
        .collect();
    let spacing = (paths.iter().map(Measured::length).sum::<f64>() / TRIES).max(LEAST_SPACING);
    let mut sites = Vec::new();
    for path in &paths {
        sites.extend(path.sites(size.width + GAP, spacing, focus));
    }
    // A lone digit is misread when it is tilted: 1 as 7, 6 as 9.
    if size.width < LONE_DIGIT_SHAPE * size.height {
        sites.iter_mut().for_each(|site| site.angle = 0.0);
    }
    sites.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
    let neighbours = [level.checked_sub(1), Some(level + 1)].map(|other| lines.get(other?));
    let mut best: Option<Site> = None;
    for mut site in sites {
        let to_beat = best.map_or(f64::INFINITY, |best| best.penalty);
        if to_beat <= site.penalty {
            break;
        }
        let penalty = placer.penalty(&site.footprint(size + CLEARANCE));
        if penalty.is_none_or(|penalty| penalty >= SOLID / 4.0) {
            continue;
        }
        let footprint = site.footprint(Size::new(size.width + GAP, DIGIT_SHARE * size.height));
        for neighbour in neighbours.iter().flatten() {
            if neighbour.iter().any(|line| footprint.crosses(line)) {
                site.penalty += TOUCH;
            }
        }
        // The gap must not take in the far side of a thin ring too.
        let passes: usize = lines[level]
            .iter()
            .map(|line| passes(line, &footprint))
            .sum();
        if site.penalty < to_beat && passes <= 1 {
            best = Some(site);
        }
    }
    best
}

/// How many times a line runs under `footprint`.
fn passes(line: &[Point], footprint: &Footprint) -> usize {
    let cuts = line
        .array_windows()
        .filter_map(|&[a, b]| footprint.cut(a, b));
    cuts.filter(|&(enter, _)| enter > 0.0).count()
}

/// A line with the distance along it to each of its points.
struct Measured<'a> {
    points: &'a [Point],
    distances: Vec<f64>,
}

impl<'a> Measured<'a> {
    fn new(points: &'a [Point]) -> Self {
        let mut distances = vec![0.0];
        for (index, [a, b]) in points.array_windows().enumerate() {
            distances.push(distances[index] + a.distance(*b));
        }
        Self { points, distances }
    }

    fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// `distance` is from zero to less than the length.
    fn at(&self, distance: f64) -> Point {
        let next = self.distances.partition_point(|&so_far| so_far <= distance);
        let (before, after) = (self.distances[next - 1], self.distances[next]);
        self.points[next - 1].lerp(self.points[next], (distance - before) / (after - before))
    }

    /// Places for a label of `width`, judged by how straight and level the line is there and how near to `focus`.
    fn sites(&self, width: f64, spacing: f64, focus: Point) -> Vec<Site> {
        let mut sites = Vec::new();
        let is_ring = self.points.first() == self.points.last();
        let shortest = if is_ring {
            SHORTEST_RING
        } else {
            SHORTEST_LINE
        };
        let mut start = 1.0;
        while self.length() > shortest * width && start + width < self.length() - 1.0 {
            let (from, to) = (self.at(start), self.at(start + width));
            let middle = self.at(start + width / 2.0);
            let angle = ((to.y - from.y) / (to.x - from.x)).atan();
            let bend = middle.distance(from.midpoint(to));
            sites.push(Site {
                centre: middle.midpoint(from.midpoint(to)),
                angle,
                penalty: BEND * bend + TILT * angle.abs() + DISTANCE * middle.distance(focus),
            });
            start += spacing;
        }
        sites.retain(|site| site.penalty.is_finite());
        sites
    }
}

/// The pieces of `line` that are not under `gap`.
fn outside(line: &[Point], gap: &Footprint) -> Vec<Vec<Point>> {
    let mut pieces = Vec::new();
    let mut piece = line[..1].to_vec();
    for &[a, b] in line.array_windows() {
        if let Some((enter, leave)) = gap.cut(a, b) {
            if enter > 0.0 {
                piece.push(a.lerp(b, enter));
            }
            pieces.push(std::mem::take(&mut piece));
            if leave < 1.0 {
                piece.push(a.lerp(b, leave));
            }
        }
        piece.push(b);
    }
    pieces.push(piece);
    pieces.retain(|piece| piece.len() > 1);
    pieces
}
