//! Contour lines with their heights set upright in gaps of the line.

use kurbo::{Point, Size};

use super::canvas::Canvas;
use super::isolines::Isolines;
use super::placer::{Footprint, Placer, SOLID};
use crate::number::exact;
use crate::scene::{Layer, Pen};

const TEXT: f64 = 10.0;
/// The most places that are tried on one contour.
const TRIES: f64 = 80.0;

struct Site {
    centre: Point,
    angle: f64,
    /// Lower is better.
    blemish: f64,
}

/// `lines` has the pieces of each level. Labels line up outwards from `focus` where they can.
pub fn draw(
    canvas: &mut Canvas,
    isolines: &Isolines,
    lines: &[Vec<Vec<Point>>],
    placer: &mut Placer,
    mut focus: Point,
) {
    let palette = canvas.palette;
    let ink = |level: usize| {
        palette.legible_on(
            isolines.band(level, palette),
            isolines.band(level + 1, palette),
        )
    };
    let (mut gaps, mut labels) = (Vec::new(), Layer::default());
    for (level, pieces) in lines.iter().enumerate() {
        let text = canvas.fonts.set(&exact(isolines.heights[level]), TEXT);
        let size = Size::new(text.size().width + 4.0, text.size().height + 0.2);
        let spacing = (pieces.iter().map(|piece| length(piece)).sum::<f64>() / TRIES).max(5.0);
        let mut sites: Vec<Site> = pieces
            .iter()
            .flat_map(|piece| sites(piece, size.width, spacing, focus))
            .collect();
        sites.sort_by(|a, b| a.blemish.total_cmp(&b.blemish));
        let mut best: Option<(f64, &Site, Footprint)> = None;
        for site in &sites {
            if best.is_some_and(|(price, ..)| price <= site.blemish) {
                break;
            }
            let footprint = Footprint::turned(site.centre, size, site.angle);
            if placer
                .price(&footprint)
                .is_none_or(|price| price >= SOLID / 4.0)
            {
                continue;
            }
            // A label that touches a neighbouring contour could be read as that one's.
            let neighbours = [level.wrapping_sub(1), level + 1]
                .into_iter()
                .filter_map(|other| lines.get(other))
                .flatten();
            let price = site.blemish
                + 60.0 * neighbours.filter(|line| footprint.crosses(line)).count() as f64;
            if best.is_none_or(|(lowest, ..)| price < lowest) {
                best = Some((price, site, footprint));
            }
        }
        if let Some((_, site, footprint)) = best {
            labels.text(text, site.centre, site.angle, ink(level));
            placer.take(Footprint::turned(
                site.centre,
                size + Size::new(10.0, 1.0),
                site.angle,
            ));
            gaps.push(footprint);
            focus = site.centre;
        }
    }
    for (level, pieces) in lines.iter().enumerate() {
        let pen = Pen::solid(ink(level).mix(isolines.band(level + 1, palette), 0.5), 0.7);
        let cut = gaps.iter().fold(pieces.clone(), |pieces, gap| {
            pieces
                .iter()
                .flat_map(|piece| outside(piece, gap))
                .collect()
        });
        cut.iter()
            .for_each(|piece| canvas.backdrop.line(piece, pen));
    }
    canvas.backdrop.extend(&labels);
}

fn length(line: &[Point]) -> f64 {
    line.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

/// Places along a line, judged by how straight and level it is there and how near to `focus`.
fn sites(line: &[Point], width: f64, spacing: f64, focus: Point) -> Vec<Site> {
    let mut reached = vec![0.0];
    line.array_windows()
        .for_each(|[a, b]| reached.push(reached[reached.len() - 1] + a.distance(*b)));
    let whole = reached[reached.len() - 1];
    let at = |distance: f64| {
        let next = reached
            .partition_point(|&so_far| so_far <= distance)
            .clamp(1, line.len() - 1);
        line[next - 1].lerp(
            line[next],
            (distance - reached[next - 1]) / (reached[next] - reached[next - 1]).max(1e-9),
        )
    };
    let site = |middle: f64| {
        let (from, centre, to) = (
            at(middle - width / 2.0),
            at(middle),
            at(middle + width / 2.0),
        );
        let angle = ((to.y - from.y) / (to.x - from.x)).atan();
        let bend = centre.distance(from.midpoint(to));
        Site {
            centre: centre.midpoint(from.midpoint(to)),
            angle,
            blemish: 12.0 * bend + 14.0 * angle.abs() + 0.25 * centre.distance(focus),
        }
    };
    let middles = (0..)
        .map(|index| 0.6 * width + f64::from(index) * spacing)
        .take_while(|middle| middle + 0.6 * width < whole);
    middles
        .filter(|_| whole > 1.8 * width)
        .map(site)
        .filter(|site| site.blemish.is_finite())
        .collect()
}

/// The pieces of `line` that are not under `gap`.
fn outside(line: &[Point], gap: &Footprint) -> Vec<Vec<Point>> {
    let mut pieces = vec![line[..1].to_vec()];
    for &[a, b] in line.array_windows() {
        let last = pieces.len() - 1;
        match gap.cut(a, b) {
            None => pieces[last].push(b),
            Some((enter, leave)) => {
                pieces[last].extend((enter > 0.0).then(|| a.lerp(b, enter)));
                pieces.push(if leave < 1.0 {
                    vec![a.lerp(b, leave), b]
                } else {
                    vec![b]
                });
            }
        }
    }
    pieces.retain(|piece| piece.len() > 1);
    pieces
}
